// A table starts with its magic and version, and is the same on every run.
// RUN: tessel-tblgen -I %S/Inputs %s -o %t.1 -d %t.d
// RUN: tessel-tblgen -I %S/Inputs %s -o %t.2
// RUN: cmp %t.1 %t.2
// RUN: od -c -N 12 %t.1 | FileCheck %s --check-prefix=HEADER
// HEADER: T E S S E L \r \n 002 \0 \0 \0
// RUN: FileCheck %s --check-prefix=DEPS < %t.d
// DEPS: outputs.td.tmp.1: {{.*}}Toy.td

// The C++ form compiles, with code beyond the guard language as hooks, and other text as text.
// RUN: tessel-tblgen -I %S/Inputs %s -emit=cpp -o %t.inc
// RUN: FileCheck %s --check-prefix=CPP < %t.inc
// RUN: clang++ -std=c++20 -fsyntax-only -I %root/include -isystem %llvm_include \
// RUN:   -DGENERATED='"%t.inc"' -x c++ %S/Inputs/hooks.inc
// CPP-NOT: exit(1)
// CPP-DAG: "fragment_prime\056{{[0-9a-f]+}}"
// CPP-DAG: {"pickBase", pickBase}
include "Toy.td"

def prime : ImmLeaf<i32, [{ return isPrime(Imm); }]>;
def wide : IntImmLeaf<i32, [{ return Imm.getActiveBits() > 3; }]>;
def cheap : PatFrag<(ops node:$a, node:$b), (sub $a, $b), [{ return true; }]> {
  let PredicateCodeUsesOperands = true;
  let GISelPredicateCode = [{ return MF.getInfo(Operands[1]->getReg()).NumUses == 1; }];
}
def base : ComplexPattern<i32, 1, "pickBase">;
def : GIComplexOperandMatcher<s32, "pickBase">, GIComplexPatternEquiv<base>;

def : Pat<(add GPR:$a, prime:$k), (ADDI $a, $k)>;
def : Pat<(and GPR:$a, wide:$k), (ADDI $a, $k)>;
def : Pat<(cheap GPR:$a, base:$b), (SUB $a, $b)>, Requires<[Predicate<"isPrime(7)">]>;
def : RefusePat<(i32 undef), "\"); exit(1); //\\">;
