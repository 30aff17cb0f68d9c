cmake_minimum_required(VERSION 3.25)
project(Expressions CXX)

find_package(Tessel REQUIRED)

add_executable(expressions Expressions.cpp)
target_link_libraries(expressions PRIVATE Tessel::DAG Tessel::Embed Tessel::AMDGPU Tessel::RISCV)
