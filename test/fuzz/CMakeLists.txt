# Every build with tests compiles the fuzzers, so that they keep up with the libraries. Only the
# preset 'fuzz' links them.
add_custom_target(fuzzers)

# add_fuzzer(NAME SOURCES file... LINK library...)
function(add_fuzzer name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  if(TESSEL_BUILD_FUZZERS)
    add_executable(${name} ${ARG_SOURCES})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
  else()
    add_library(${name} OBJECT ${ARG_SOURCES})
    target_compile_options(${name} PRIVATE -O0)
  endif()
  target_link_libraries(${name} PRIVATE TesselFuzzSupport ${ARG_LINK})
  tessel_set_warnings(${name})
endfunction()

tessel_add_library(TesselFuzzSupport COLD INTERNAL SOURCES Fuzzer.cpp LINK TesselMIR)
target_compile_definitions(TesselFuzzSupport PUBLIC
  TESSEL_SOURCE_DIR="${Tessel_SOURCE_DIR}" TESSEL_TABLE_DIR="${CMAKE_CURRENT_BINARY_DIR}")

add_fuzzer(fuzz-reader SOURCES ReaderFuzzer.cpp
  LINK TesselAMDGPU TesselCombine TesselDAG TesselRISCV)
add_fuzzer(fuzz-selector SOURCES SelectorFuzzer.cpp FormLibrary.cpp FunctionGenerator.cpp
  LINK TesselAMDGPU TesselCombine TesselDAG TesselRISCV TesselValidate)
add_fuzzer(fuzz-table SOURCES TableFuzzer.cpp LINK TesselExplain)
target_include_directories(fuzz-table PRIVATE ${Tessel_SOURCE_DIR}/lib)
add_fuzzer(fuzz-guard SOURCES GuardFuzzer.cpp LINK LLVMTableGen)
target_include_directories(fuzz-guard PRIVATE ${Tessel_SOURCE_DIR}/tblgen ${Tessel_SOURCE_DIR}/lib)

if(TESSEL_BUILD_FUZZERS)
  # Guards need little of the pattern compiler, all of which would double the time of this build.
  file(GLOB guard_sources ${Tessel_SOURCE_DIR}/tblgen/Model/*.cpp
                          ${Tessel_SOURCE_DIR}/tblgen/Guard/*.cpp)
  target_sources(fuzz-guard PRIVATE ${guard_sources})
  get_source_file_property(include_folders ${Tessel_SOURCE_DIR}/tblgen/Model/Records.cpp
                           TARGET_DIRECTORY TesselTableGen COMPILE_DEFINITIONS)
  target_compile_definitions(fuzz-guard PRIVATE ${include_folders})

  foreach(description ${Tessel_SOURCE_DIR}/targets/Example/Example.td
                      ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/Varied.td)
    cmake_path(GET description STEM name)
    add_custom_command(
      OUTPUT ${name}.tsl
      COMMAND Tessel::tessel-tblgen ${description} -o ${name}.tsl
      DEPENDS Tessel::tessel-tblgen ${description})
    target_sources(fuzz-table PRIVATE ${name}.tsl)
  endforeach()
endif()
