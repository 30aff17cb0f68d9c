# What a project that uses Tessel may call. See docs/installing.md.

# Makes <name>GenTable.inc. Further arguments are folders to include from.
function(tessel_compile_description name description)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/${name}GenTable.inc)
  cmake_path(ABSOLUTE_PATH description)
  set(flags ${TESSEL_TBLGEN_FLAGS})
  foreach(dir IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH dir)
    list(APPEND flags -I ${dir})
  endforeach()
  add_custom_command(
    OUTPUT ${table}
    COMMAND Tessel::tessel-tblgen ${flags} -emit=cpp ${description} -o ${table} -d ${table}.d
    DEPENDS Tessel::tessel-tblgen ${description}
    DEPFILE ${table}.d
    COMMENT "Compiling the rules of ${name}"
    VERBATIM)
endfunction()

# tessel_add_target(NAME DESCRIPTION X.td [INCLUDE_DIRS dir...] [HOOKS header...]
#                   [KNOWN_BITS function] [SOURCES file...])
# The library Tessel::<NAME>, whose <NAME>Target.h declares tessel::get<NAME>Target(). That header
# and <NAME>Target.cpp are generated, unless the second is among the sources.
function(tessel_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "DESCRIPTION;KNOWN_BITS" "INCLUDE_DIRS;HOOKS;SOURCES")
  if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$" OR NOT ARG_DESCRIPTION OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "expected tessel_add_target(NAME DESCRIPTION X.td ...), where NAME can be "
                        "part of a C++ name")
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR})
  set(table ${folder}/${name}GenTable.inc)
  tessel_compile_description(${name} ${ARG_DESCRIPTION} ${ARG_INCLUDE_DIRS})

  if(NOT ${name}Target.cpp IN_LIST ARG_SOURCES)
    list(TRANSFORM ARG_HOOKS REPLACE ".+" "#include \"\\0\"\n")
    list(JOIN ARG_HOOKS "" includes)
    set(known_bits nullptr)
    if(ARG_KNOWN_BITS)
      set(known_bits "&${ARG_KNOWN_BITS}()")
    endif()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Target.h.in ${name}Target.h @ONLY)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Target.cpp.in ${name}Target.cpp @ONLY)
    list(APPEND ARG_SOURCES ${folder}/${name}Target.cpp)
  endif()

  add_library(Tessel${name} STATIC ${ARG_SOURCES} ${table})
  add_library(Tessel::${name} ALIAS Tessel${name})
  target_link_libraries(Tessel${name} PUBLIC Tessel::Select)
  target_include_directories(Tessel${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_include_directories(Tessel${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()

# tessel_add_llc(NAME TARGETS name...)
# A program like tessel-llc for these targets, which may include AArch64, AMDGPU and RISCV.
function(tessel_add_llc name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "TARGETS")
  if(NOT ARG_TARGETS OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "expected tessel_add_llc(NAME TARGETS name...)")
  endif()
  list(TRANSFORM ARG_TARGETS REPLACE ".+" "#include \"\\0Target.h\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  list(TRANSFORM ARG_TARGETS REPLACE ".+" "tessel::get\\0Target()" OUTPUT_VARIABLE definitions)
  list(JOIN definitions ", " definitions)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Llc.cpp.in ${name}.cpp @ONLY)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  list(TRANSFORM ARG_TARGETS PREPEND Tessel::)
  target_link_libraries(${name} PRIVATE Tessel::LlcDriver ${ARG_TARGETS})
endfunction()
