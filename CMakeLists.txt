cmake_minimum_required(VERSION 3.25)
project(Tessel VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An instruction selector in the style of GlobalISel")

option(TESSEL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TESSEL_INSTALL "Install Tessel with the rest of the build" ${PROJECT_IS_TOP_LEVEL})
option(TESSEL_BUILD_FUZZERS "Build the fuzzers instead of the tools; see the preset 'fuzz'" OFF)
option(TESSEL_WERROR "Treat compiler warnings as errors" OFF)
set(TESSEL_OPTIMIZED_LIBRARIES "" CACHE STRING "Libraries to optimize a little in a debug build")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# Joining the files of each library makes a build from nothing several times as fast.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
# As part of another project, build only what that needs.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TESSEL_INSTALL)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

# Only the libraries are position-independent, whatever an outer project asks.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

include(utils/cmake/Tessel.cmake)

# tessel-tblgen looks for its includes from where it lies, here as when it is installed.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
set(Tessel_TARGETS_DIR ${PROJECT_SOURCE_DIR}/targets CACHE INTERNAL "The targets' descriptions")

add_subdirectory(lib)
add_subdirectory(tblgen)
add_subdirectory(targets)

if(TESSEL_BUILD_FUZZERS)
  # An instrumented pattern compiler would be slow to build and to run.
  set(TESSEL_TBLGEN ${PROJECT_SOURCE_DIR}/build/bin/tessel-tblgen CACHE FILEPATH
      "The tessel-tblgen that compiles the fuzzers' tables")
  add_executable(Tessel::tessel-tblgen IMPORTED GLOBAL)
  set_target_properties(Tessel::tessel-tblgen PROPERTIES IMPORTED_LOCATION ${TESSEL_TBLGEN})
  add_subdirectory(test/fuzz)
else()
  add_subdirectory(utils)
  if(TESSEL_INSTALL)
    include(utils/cmake/Package.cmake)
  endif()
  if(TESSEL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(test)
  endif()
  # Without the fuzzers' runtime they are only compiled, and sanitizers add nothing to that.
  if(TESSEL_BUILD_TESTS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    add_subdirectory(test/fuzz)
  endif()
endif()
