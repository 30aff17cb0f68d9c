cmake_minimum_required(VERSION 3.25)
project(SumArray CXX)

find_package(Tessel REQUIRED)

add_executable(sum-array SumArray.cpp)
target_link_libraries(sum-array PRIVATE Tessel::Embed Tessel::RISCV)
