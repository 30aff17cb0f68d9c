// On RV32 with D, a 64-bit integer takes no detour through a float register.
// RUN: %strict %clang --target=riscv32-linux-gnu -march=rv32gc -O0 -S %s -o - | FileCheck %s
// RUN: %strict %clang --target=riscv32-linux-gnu -march=rv32gc -O2 -S %s -o - | FileCheck %s

// CHECK-LABEL: {{^}}low2:
// CHECK-NOT: fld
// CHECK: lw a{{[01]}}, 0(a{{[01]}})
int low(long long x) { return x; }
int low2(volatile long long *p) { return *p; }
