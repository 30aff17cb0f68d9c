// On RV32 with D, a 64-bit integer may lie in a float register.
// RUN: %strict %clang --target=riscv32-linux-gnu -march=rv32gc -O0 -S %s -o - | FileCheck %s
// RUN: %strict %clang --target=riscv32-linux-gnu -march=rv32gc -O2 -S %s -o - | FileCheck %s

// CHECK-LABEL: {{^}}low2:
// CHECK: fld
// CHECK: lw a0
int low(long long x) { return x; }
int low2(volatile long long *p) { return *p; }
