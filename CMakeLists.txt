cmake_minimum_required(VERSION 3.25)
project(Tessel VERSION 0.1.0 LANGUAGES C CXX)

option(TESSEL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TESSEL_BUILD_FUZZERS "Build the fuzzers instead of the tools; see the preset 'fuzz'" OFF)
option(TESSEL_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

include(utils/cmake/Tessel.cmake)

add_subdirectory(lib)
add_subdirectory(tblgen)
add_subdirectory(targets)

if(TESSEL_BUILD_FUZZERS)
  # An instrumented pattern compiler would be slow to build and to run.
  set(TESSEL_TBLGEN ${PROJECT_SOURCE_DIR}/build/bin/tessel-tblgen CACHE FILEPATH
      "The tessel-tblgen that compiles the fuzzers' tables")
  add_executable(tessel-tblgen IMPORTED GLOBAL)
  set_target_properties(tessel-tblgen PROPERTIES IMPORTED_LOCATION ${TESSEL_TBLGEN})
  add_subdirectory(test/fuzz)
else()
  add_subdirectory(utils)
  if(TESSEL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(test)
    add_subdirectory(test/fuzz)
  endif()
endif()
