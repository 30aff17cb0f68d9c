# Helpers for Tessel's own libraries and tools.

include(${CMAKE_CURRENT_LIST_DIR}/TesselFunctions.cmake)

function(tessel_set_warnings name)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                         $<$<BOOL:${TESSEL_WERROR}>:-Werror>)
  # Clang reports a deprecated call inside libstdc++ 12's own std::stable_sort.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  add_library(TesselSanitizerOptions INTERFACE)
  target_sources(TesselSanitizerOptions INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_LIST_DIR}/SanitizerOptions.cpp>)
  link_libraries($<BUILD_INTERFACE:TesselSanitizerOptions>)
endif()

function(tessel_set_optimization name flag)
  target_compile_options(${name} PRIVATE ${flag})
  set_target_properties(${name} PROPERTIES TESSEL_OPTIMIZATION ${flag})
endfunction()

# For code whose speed hardly matters: optimizing for size takes a third less time to compile.
function(tessel_set_cold name)
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    tessel_set_optimization(${name} -Os)
  endif()
endfunction()

# So that a plugin can hold it. Hidden symbols keep the code as direct as in an executable.
function(tessel_set_relocatable name)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

# Shares a precompiled header among the targets that are compiled alike, so call it last.
function(tessel_precompile_headers name)
  # A compiler cache would miss on every unit, since the header differs between build folders.
  if(CMAKE_CXX_COMPILER_LAUNCHER OR CMAKE_DISABLE_PRECOMPILE_HEADERS OR
     NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    return()
  endif()
  get_target_property(type ${name} TYPE)
  get_property(flag TARGET ${name} PROPERTY TESSEL_OPTIMIZATION)
  if(type STREQUAL EXECUTABLE)
    set(holder TesselProgramHeaders${flag})
  else()
    set(holder TesselLibraryHeaders${flag})
  endif()
  if(NOT TARGET ${holder})
    file(CONFIGURE OUTPUT ${holder}.cpp CONTENT "")
    add_library(${holder} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${holder}.cpp)
    target_include_directories(${holder} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
    target_precompile_headers(${holder} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Precompiled.h)
    set_target_properties(${holder} PROPERTIES UNITY_BUILD OFF)
    if(NOT type STREQUAL EXECUTABLE)
      tessel_set_relocatable(${holder})
    endif()
    if(flag)
      tessel_set_optimization(${holder} ${flag})
    endif()
  endif()
  target_precompile_headers(${name} REUSE_FROM ${holder})
endfunction()

# Makes TesselX known as Tessel::X, here and in the installed package.
function(tessel_export name)
  string(REGEX REPLACE "^Tessel" "" short ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${short})
  get_target_property(type ${name} TYPE)
  if(type STREQUAL EXECUTABLE AND NOT TARGET Tessel::${short})
    add_executable(Tessel::${short} ALIAS ${name})
  elseif(NOT TARGET Tessel::${short})
    add_library(Tessel::${short} ALIAS ${name})
  endif()
  if(TESSEL_INSTALL)
    install(TARGETS ${name} EXPORT Tessel
            RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
  endif()
endfunction()

# Lets the users of a library include these headers of the current source folder by bare names.
function(tessel_export_headers name folder)
  target_include_directories(${name} INTERFACE $<INSTALL_INTERFACE:include/tessel/${folder}>)
  if(TESSEL_INSTALL)
    install(FILES ${ARGN} DESTINATION include/tessel/${folder})
  endif()
endfunction()

# tessel_add_library(NAME [COLD] [INTERNAL] [FOLDERS folder... [EXCEPT file...]] [SOURCES file...]
#                    [LINK library...])
# It holds the C++ of the folders and the sources, and is installed unless it is INTERNAL.
function(tessel_add_library name)
  cmake_parse_arguments(ARG "COLD;INTERNAL" "" "FOLDERS;EXCEPT;SOURCES;LINK" ${ARGN})
  foreach(folder IN LISTS ARG_FOLDERS)
    file(GLOB found RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(REMOVE_ITEM found ${ARG_EXCEPT})
    list(APPEND ARG_SOURCES ${found})
  endforeach()
  add_library(${name} STATIC ${ARG_SOURCES})
  # Headers that are not installed go by their paths under lib/.
  target_include_directories(${name} PRIVATE ${Tessel_SOURCE_DIR}/lib)
  if(ARG_COLD)
    tessel_set_cold(${name})
  endif()
  if(name IN_LIST TESSEL_OPTIMIZED_LIBRARIES)
    tessel_set_optimization(${name} -O1)
  endif()
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${Tessel_SOURCE_DIR}/include>
                                            $<INSTALL_INTERFACE:include>)
  target_include_directories(${name} SYSTEM PUBLIC "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  tessel_set_relocatable(${name})
  tessel_set_warnings(${name})
  tessel_precompile_headers(${name})
  if(NOT ARG_INTERNAL)
    tessel_export(${name})
  endif()
endfunction()

# tessel_add_tool(NAME [SHARED_RUNTIME] [INTERNAL] SOURCES file... LINK library...)
# A tool that links a shared C++ library needs SHARED_RUNTIME: exceptions fail between two runtimes.
function(tessel_add_tool name)
  cmake_parse_arguments(ARG "SHARED_RUNTIME;INTERNAL" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  # The expression keeps generators with several configurations from adding a folder.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${Tessel_BINARY_DIR}/bin>)
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  target_link_options(${name} PRIVATE LINKER:--as-needed LINKER:--gc-sections)
  if(NOT ARG_SHARED_RUNTIME)
    # Loading shared libraries would take longer than selecting a small kernel.
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  tessel_set_cold(${name})
  tessel_set_warnings(${name})
  tessel_precompile_headers(${name})
  if(NOT ARG_INTERNAL)
    tessel_export(${name})
  endif()
endfunction()

# tessel_add_plugin(NAME SOURCES file... LINK library...)
# lib/<NAME>.so, for a program that links LLVM's shared library to load.
function(tessel_add_plugin name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} MODULE ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${Tessel_BINARY_DIR}/lib TESSEL_SHARED_LLVM ON)
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  target_link_options(${name} PRIVATE LINKER:--gc-sections LINKER:--exclude-libs,ALL)
  tessel_set_relocatable(${name})
  tessel_set_warnings(${name})
  tessel_precompile_headers(${name})
  tessel_export(${name})
endfunction()
