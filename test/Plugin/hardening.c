// Nothing that a flag or an attribute asks for is dropped.

// DEFINE: %{asm} = %clang --target=riscv64-linux-gnu -march=rv64gc -O2 -S %s -o - -mllvm -verify-machineinstrs
// RUN: %{asm} -fstack-protector-strong -fstack-clash-protection | FileCheck %s --check-prefixes=CHECK,STACK
// RUN: %{asm} -O0 -fstack-protector-all | FileCheck %s --check-prefix=CANARY
// RUN: not %{asm} -ffixed-x10 2>&1 | grep "register required, but has been reserved"
// RUN: %{asm} -fsanitize=kcfi | FileCheck %s --check-prefixes=CHECK,KCFI
// RUN: %{asm} -march=rv64gc_zicfilp1p0 -menable-experimental-extensions -fcf-protection=branch \
// RUN:   -mcf-branch-label-scheme=unlabeled | FileCheck %s --check-prefixes=CHECK,PADS

void fill(char *), report(void) __attribute__((nomerge, noreturn));

// CHECK-LABEL: {{^}}guarded:
// STACK: __stack_chk_guard
// STACK: call __stack_chk_fail
// CANARY: __stack_chk_guard
int guarded(void) {
  char Buffer[32];
  fill(Buffer);
  return Buffer[0];
}

// CHECK-LABEL: {{^}}probed:
// STACK: sub sp, sp, [[PAGE:[a-z0-9]+]]
// STACK-NEXT: sd zero, 0(sp)
__attribute__((no_stack_protector)) void probed(long Size) { fill(__builtin_alloca(Size)); }

// CHECK-LABEL: {{^}}indirect:
// KCFI: lw {{.*}}, -4(a0)
// KCFI: ebreak
// PADS: lpad
// CHECK: jalr a0
int indirect(int (*Callee)(void)) { return Callee() + 1; }

// CHECK-LABEL: {{^}}guaranteed:
// CHECK-NOT: ret
// CHECK: jr
int guaranteed(int (*Callee)(void *)) {
  __attribute__((musttail)) return ((int (*)(int (*)(void *)))Callee)(Callee);
}

// CHECK-LABEL: {{^}}handler:
// CHECK: mret
__attribute__((interrupt("machine"))) void handler(void) { fill(0); }

// CHECK-LABEL: {{^}}kept_apart:
// CHECK-COUNT-2: call report
int kept_apart(int A, int *B) {
  if (A == 3)
    report();
  if (*B == 9)
    report();
  return 0;
}
