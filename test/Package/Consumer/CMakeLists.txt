# A project that builds the examples against an installed Tessel, or against one that it fetches.
cmake_minimum_required(VERSION 3.25)
project(Consumer CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Tessel GIT_REPOSITORY ${REPOSITORY} GIT_TAG main OVERRIDE_FIND_PACKAGE)
  FetchContent_MakeAvailable(Tessel)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_subdirectory(${EXAMPLES}/embedding embedding)
add_subdirectory(${EXAMPLES}/custom-target custom-target)
