// Nothing that a flag asks for is dropped, and each flag picks its instructions.

// DEFINE: %{asm} = %strict %clang --target=aarch64-linux-gnu -O2 -S %s -o - -mllvm -verify-machineinstrs
// RUN: %{asm} -mbranch-protection=standard -fstack-protector-strong -fPIC -moutline-atomics \
// RUN:   | FileCheck %s --check-prefixes=CHECK,HARD
// RUN: %{asm} -march=armv8.9-a -fno-pic -mcmodel=large | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: %{asm} -mno-outline-atomics -mcmodel=tiny | FileCheck %s --check-prefixes=CHECK,OLD

void fill(char *);

// CHECK-LABEL: {{^}}guarded:
// HARD: {{paciasp|hint #25}}
// HARD: __stack_chk_guard
// HARD: {{autiasp|hint #29}}
// HARD: bl __stack_chk_fail
int guarded(void) {
  char Buffer[32];
  fill(Buffer);
  return Buffer[0];
}

// CHECK-LABEL: {{^}}jumps:
// HARD: {{bti c|hint #34}}
// HARD: br x{{16|17}}
// OLD: br x0
int jumps(int (*Callee)(void)) { return Callee(); }

// CHECK-LABEL: {{^}}counts:
// HARD: bl __aarch64_ldadd4_acq_rel
// NEW: ldaddal
// OLD: ldaxr
// OLD: stlxr
int counts(int *Counter) { return __atomic_fetch_add(Counter, 1, __ATOMIC_SEQ_CST); }

// CHECK-LABEL: {{^}}least:
// NEW: smin x0, x0, x1
// OLD: csel x0
long least(long A, long B) { return A < B ? A : B; }

static int Own;
// CHECK-LABEL: {{^}}own:
// HARD: adrp
// NEW: :abs_g3:Own
// OLD: adr x0, Own
int *own(void) { return &Own; }

_Thread_local int Each;
// CHECK-LABEL: {{^}}each:
// HARD: .tlsdesccall Each
// NEW: :tprel_hi12:Each
int *each(void) { return &Each; }
