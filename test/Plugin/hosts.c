// The host keeps its pipeline, its outputs and its options.

// DEFINE: %{strict} = env TESSEL_STRICT=1 TESSEL_STATS=1
// DEFINE: %{riscv} = --target=riscv64-linux-gnu -O2 %s

// Another target compiles as if there were no plugin, which says so once.
// RUN: %clang -fglobal-isel -w --target=powerpc64le -O2 -S %s -o %t.s 2>&1 | FileCheck %s --check-prefix=OTHER -DKIND=warning
// RUN: clang -fglobal-isel --target=powerpc64le -O2 -S %s -o - | diff - %t.s
// RUN: %clang --target=x86_64 -O2 -Werror -S %s -o %t.s 2>&1 | count 1
// RUN: clang --target=x86_64 -O2 -S %s -o - | diff - %t.s
// RUN: %{strict} not %clang --target=x86_64 -O2 -S %s -o %t.s 2>&1 | FileCheck %s --check-prefix=OTHER -DKIND=error
// OTHER: [[KIND]]: tessel: nothing is selected: there is no target for the triple

// RUN: %clang -fno-global-isel %{riscv} -S -o %t.s 2>&1 | FileCheck %s --check-prefix=DAG -DKIND=warning
// RUN: clang %{riscv} -S -o - | diff - %t.s
// RUN: %{strict} not %clang -fno-global-isel %{riscv} -S -o %t.s 2>&1 | FileCheck %s --check-prefix=DAG -DKIND=error
// DAG: [[KIND]]: tessel: nothing is selected: the command asks for another selector

// RUN: %clang %{riscv} -Wall -Werror -c -o %t.o 2>&1 | count 0
// RUN: %{strict} %clang %{riscv} -c -o %t.o 2>&1 | FileCheck %s
// RUN: %{strict} %clang -fglobal-isel -Wno-global-isel %{riscv} -c -o %t.o 2>&1 | FileCheck %s

// Nothing is selected, or said, where no code is generated or the pipeline stops early.
// RUN: %{strict} %clang %{riscv} -S -emit-llvm -o %t.ll 2>&1 | count 0
// RUN: %{strict} %llc -mattr=+d -stop-before=instruction-select %t.ll -o %t.mir 2>&1 | count 0
// RUN: grep -q G_MUL %t.mir

// RUN: %{strict} %llc -start-before=instruction-select %t.mir -o %t.s 2>&1 | FileCheck %s
// RUN: %{strict} %llc -run-pass=instruction-select %t.mir -o %t.selected.mir 2>&1 | FileCheck %s
// CHECK: tessel: 2 selected, 0 left to LLVM

// RUN: %llc -time-passes %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=TIME
// RUN: %clang %{riscv} -ftime-report -c -o %t.o 2>&1 | FileCheck %s --check-prefix=TIME
// TIME-NOT: {{IRTranslator|Legalizer|RegBankSelect}}
// TIME: %) Tessel lowering
// TIME-NOT: {{IRTranslator|Legalizer|RegBankSelect}}

// RUN: %{strict} %clang %{riscv} -g -gsplit-dwarf -mno-relax -c -o %t.o 2>&1 | FileCheck %s
// RUN: llvm-dwarfdump %t.dwo | FileCheck %s --check-prefix=DWARF
// DWARF: DW_AT_name ("product")
// DWARF: DW_TAG_variable
// DWARF-NEXT: DW_AT_location
// DWARF: DW_AT_name ("Result")

// A linker compiles several modules in one process, each on a thread.
// RUN: clang %{riscv} -flto=thin -c -o %t.1.o
// RUN: clang %{riscv} -flto=thin -c -o %t.2.o -Dproduct=product2 -Dswap=swap2
// RUN: %{strict} ld.lld-22 -shared --thinlto-jobs=2 --load-pass-plugin=%plugin \
// RUN:   %t.1.o %t.2.o -o %t.so 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE-COUNT-2: tessel: 2 selected, 0 left to LLVM

long observe(long);

long product(long A, long B) {
  const long Result = A * B;
  return observe(Result) + Result;
}

unsigned long swap(unsigned long Value) { return __builtin_bswap64(Value); }
