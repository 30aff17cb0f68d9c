// Programs that one clang command builds in strict mode print what Clang's own build prints.

// DEFINE: %{run} = bash %S/Inputs/run-both.sh %plugin
// RUN: %{run} %s %t rv64gc -O2 -fPIC | FileCheck %s
// RUN: %{run} %s %t rv64gc -O0 -g | FileCheck %s
// RUN: %{run} %s %t rv32gc -O2 -g -fno-pic | FileCheck %s
// RUN: env TESSEL_COMBINE=1 %{run} %s %t rv64gc_zba_zbb -O2 -g | FileCheck %s
// RUN: env TESSEL_COMBINE=1 %{run} %S/../RISCV/Inputs/floats.c %t rv64gc -O1 | count 2
// RUN: %{run} %S/../RISCV/Inputs/halves.c %t rv64gc_zfh -O2 | count 1
// RUN: %{run} %S/../RISCV/Inputs/halves.c %t rv32gc_zfh -O0 | count 1
// CHECK: tables {{[0-9a-f]+}}
// CHECK-NEXT: calls {{[0-9a-f]+}}
// CHECK-NEXT: swapped 0807060504030201
// CHECK-NEXT: reversed 10e060a020c04080

#include "report.h"

#include <stdarg.h>

int Shared[4] = {3, 1, 4, 1};
static volatile uint64_t Ascending = 0x0102030405060708;
extern int Absent __attribute__((weak));

static NOINLINE int pick(int Case, int Value) {
  switch (Case) {
  case 0: return Value * 7;
  case 1: return Value >> 3;
  case 2: return Value / 10;
  case 3: return Shared[Value & 3];
  case 4: return (int)(Value * 1.7182818);
  case 5: return &Absent == 0;
  default: return -Value;
  }
}

static NOINLINE int sum(int Count, ...) {
  va_list List;
  va_start(List, Count);
  int Sum = 0;
  while (Count--)
    Sum += va_arg(List, int);
  va_end(List);
  return Sum;
}

static NOINLINE int fill(int Count) {
  volatile short Cells[Count];
  for (int At = 0; At != Count; ++At)
    Cells[At] = At * -300;
  return Cells[Count / 2];
}

static NOINLINE void print(const char *Name, uint64_t Value) {
  while (*Name)
    putchar(*Name++);
  for (int Shift = 60; Shift >= 0; Shift -= 4)
    putchar("0123456789abcdef"[Value >> Shift & 15]);
  putchar('\n');
}

int main(int Argc, char **Argv) {
  for (int Case = 0; Case != 8; ++Case)
    mix(pick(Case * Argc, 1234 + Case));
  report("tables");
  int (*volatile Indirect)(int) = fill;
  mix(sum(11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, Argc));
  mix(Indirect(9 + Argc));
  report("calls");
  // LLVM's legalizer gets these two wrong on RV64 without Zbb.
  print("swapped ", __builtin_bswap64(Ascending));
  print("reversed ", __builtin_bitreverse64(Ascending));
  return 0;
}
