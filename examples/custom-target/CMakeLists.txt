cmake_minimum_required(VERSION 3.25)
project(Acme CXX)

find_package(Tessel REQUIRED)

tessel_add_target(Acme DESCRIPTION Acme.td INCLUDE_DIRS ${Tessel_TARGETS_DIR}/Example
                  HOOKS AcmeHooks.h SOURCES AcmeHooks.cpp)
tessel_add_llc(acme-llc TARGETS Acme)
