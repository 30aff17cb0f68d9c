tessel_add_target(AArch64 DESCRIPTION AArch64.td SOURCES AArch64Target.cpp)
