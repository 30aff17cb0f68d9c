// llc's stack colouring crashes on the lifetime markers of objects that have no names.
// RUN: clang --target=riscv64-linux-gnu -O2 -S -emit-llvm %s -o %t.ll
// RUN: llc -global-isel -stop-before=instruction-select %t.ll -o %t.mir
// RUN: tessel-llc %t.mir -o %t.selected.mir
// RUN: llc -global-isel -start-after=instruction-select -verify-machineinstrs %t.selected.mir -o - | FileCheck %s
// CHECK: call use

void use(char *);
void f(int c) { if (c) { char a[64]; use(a); } else { char b[128]; use(b); } }
