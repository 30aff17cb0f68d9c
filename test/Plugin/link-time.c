// With -flto it is the linker that selects, and it has to be given the plugin.

// DEFINE: %{build} = %clang %linux -O2 %s -o %t
// RUN: %strict TESSEL_STATS=1 %{build} -flto -Wl,--load-pass-plugin=%plugin 2>&1 | FileCheck %s --check-prefix=STATS
// RUN: qemu-riscv64 %t | FileCheck %s
// RUN: llvm-nm %t | not grep tessel
// RUN: %strict TESSEL_STATS=1 %{build} -flto=thin -O0 -Wl,--load-pass-plugin=%plugin 2>&1 | FileCheck %s --check-prefix=STATS
// RUN: qemu-riscv64 %t | FileCheck %s
// RUN: %strict %clang %linux -O2 -flto -ffat-lto-objects -w -c %s -o %t.o
// STATS: tessel: 1 selected, 0 left to LLVM

// Without it SelectionDAG selects. LLVM's own GlobalISel would swap the bytes wrongly.
// RUN: %{build} -flto 2>&1 | FileCheck %s --check-prefix=MISSING -DKIND=warning
// RUN: qemu-riscv64 %t | FileCheck %s
// RUN: %strict not %{build} -flto 2>&1 | FileCheck %s --check-prefix=MISSING -DKIND=error
// RUN: not %{build} -flto=thin -fglobal-isel 2>&1 | FileCheck %s --check-prefix=MISSING -DKIND=error
// MISSING: [[KIND]]: {{.*}}-Wl,--load-pass-plugin={{.*}}TesselPlugin.so

// CHECK: efcdab8967452301

int printf(const char *, ...);
volatile unsigned long Word = 0x0123456789abcdef;
int main(void) { printf("%lx\n", __builtin_bswap64(Word)); }
