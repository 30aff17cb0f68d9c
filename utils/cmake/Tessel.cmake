# Helpers for Tessel's libraries, tools and targets.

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
  link_libraries(TesselSanitizerOptions)
endif()

# For code whose speed hardly matters: optimizing for size takes a third less time to compile.
function(tessel_set_cold name)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Os>)
endfunction()

# tessel_add_library(NAME [COLD] SOURCES file... [LINK library...])
function(tessel_add_library name)
  cmake_parse_arguments(ARG "COLD" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  if(ARG_COLD)
    tessel_set_cold(${name})
  endif()
  target_include_directories(${name} PUBLIC ${Tessel_SOURCE_DIR}/include)
  target_include_directories(${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  # The plugin holds them too. Hidden symbols keep the code as direct as in an executable.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  tessel_set_warnings(${name})
endfunction()

# tessel_add_tool(NAME [SHARED_RUNTIME] SOURCES file... LINK library...)
# A tool that links a shared C++ library needs SHARED_RUNTIME: exceptions fail between two runtimes.
function(tessel_add_tool name)
  cmake_parse_arguments(ARG "SHARED_RUNTIME" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  target_link_options(${name} PRIVATE LINKER:--as-needed LINKER:--gc-sections)
  if(NOT ARG_SHARED_RUNTIME)
    # Loading shared libraries would take longer than selecting a small kernel.
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  tessel_set_cold(${name})
  tessel_set_warnings(${name})
endfunction()

# tessel_add_plugin(NAME SOURCES file... LINK library...)
# lib/<NAME>.so, for a program that links LLVM's shared library to load.
function(tessel_add_plugin name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} MODULE ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES PREFIX "" TESSEL_SHARED_LLVM ON)
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  target_link_options(${name} PRIVATE LINKER:--gc-sections LINKER:--exclude-libs,ALL)
  tessel_set_warnings(${name})
endfunction()

# tessel_add_target(NAME DESCRIPTION X.td SOURCES file...)
# The library Tessel<NAME>. One of its sources includes <NAME>GenTable.inc.
function(tessel_add_target name)
  cmake_parse_arguments(ARG "" "DESCRIPTION" "SOURCES" ${ARGN})
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}GenTable.inc)
  add_custom_command(
    OUTPUT ${generated}
    COMMAND tessel-tblgen -Werror -emit=cpp ${CMAKE_CURRENT_SOURCE_DIR}/${ARG_DESCRIPTION}
            -o ${generated} -d ${generated}.d
    DEPENDS tessel-tblgen ${ARG_DESCRIPTION}
    DEPFILE ${generated}.d
    COMMENT "Compiling the rules of ${name}")
  tessel_add_library(Tessel${name} SOURCES ${ARG_SOURCES} ${generated} LINK TesselSelect)
  target_include_directories(Tessel${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(Tessel${name} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
