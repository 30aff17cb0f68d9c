// tessel-run gives the same results for generic MIR, with and without banks, and for selected MIR.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -x cl -cl-std=CL2.0 -O2 -nogpulib --target=amdgcn-amd-amdhsa -S -emit-llvm %s -o k.ll
// RUN: sed -i 's/, !mmra ![0-9]*//' k.ll
// RUN: %strict %llc -mcpu=gfx900 k.ll -stop-before=regbankselect -o generic.mir
// RUN: %strict %llc -mcpu=gfx900 k.ll -stop-after=instruction-select -o gfx900.mir
// RUN: %strict %llc -mcpu=gfx1100 k.ll -stop-after=instruction-select -o gfx1100.mir
// RUN: tessel-llc -mcpu=gfx900 -run-pass=regbankselect generic.mir -o banks.mir
// RUN: tessel-llc -mcpu=gfx900 -run-pass=regbankselect,instruction-select -validate generic.mir -o text.mir

// RUN: tessel-llc -mcpu=gfx900 -run-pass=regbankselect -explain-function=collatz generic.mir -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY
// WHY: it joins lanes that have parted at
// WHY: after a loop that lanes leave at different times, at SI_LOOP

#define LANE __builtin_amdgcn_workitem_id_x()

// DEFINE: %{each} = bash -c 'for f in generic banks text gfx900; do tessel-run -mcpu=gfx900 $f.mir "$@"; done; \
// DEFINE:                      tessel-run -mcpu=gfx1100 gfx1100.mir "$@"' --

// RUN: %{each} -kernel=collatz -global=8 'i32[8]=1..' | FileCheck %s --check-prefix=STEPS
// STEPS-COUNT-5: 0 1 7 2 5 8 16 3
kernel void collatz(global int *io) {
  int steps = 0;
  for (int n = io[LANE]; n != 1; ++steps)
    n = n % 2 ? 3 * n + 1 : n / 2;
  io[LANE] = steps;
}

// Three waves of 32, or two of 64, meet at the barrier.
// RUN: %{each} -kernel=mirror -global=96 -local=96 'u32[96]=0..' 'u32[1]' | FileCheck %s --check-prefix=MIRROR
// MIRROR-COUNT-5: {{95 94 93[0-9[:space:]]* 2 1 0[[:space:]]+argument 1:[[:space:]]+4560$}}
kernel void mirror(global uint *io, global atomic_uint *sum) {
  local uint shared[96];
  shared[LANE] = io[LANE];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  io[LANE] = shared[95 - LANE];
  __opencl_atomic_fetch_add(sum, LANE, __ATOMIC_RELAXED, __OPENCL_MEMORY_SCOPE_DEVICE);
}

// Only the odd lanes are active, so the first one is lane 1.
// RUN: %{each} -kernel=across -global=6 'u32[6]=10..' | FileCheck %s --check-prefix=ACROSS
// ACROSS-COUNT-5: 10 114013 12 114013 14 114013
kernel void across(global uint *io) {
  uint own = io[LANE];
  if (LANE % 2)
    io[LANE] = 10000 * __builtin_amdgcn_readfirstlane(own) + __builtin_amdgcn_ds_bpermute(12, own) +
               100 * (uint)__builtin_amdgcn_ballot_w64(own > 11);
}

// RUN: %{each} -kernel=scale -global=4 'f32[4]=1,2,3,-4' f32=2.5 | FileCheck %s --check-prefix=SCALE
// RUN: printf '# The buffer\r\n\r\nf32[4]=1,2,3,-4\r\n' > arguments.txt
// RUN: %{each} -kernel=scale -global=4 -arguments=arguments.txt f32=2.5 | FileCheck %s --check-prefix=SCALE
// SCALE-COUNT-5: 2.5 5 7.5 -10
kernel void scale(global float *io, float factor) {
  volatile float own[4];
  own[LANE] = io[LANE];
  io[LANE] = own[LANE] * factor;
}

// RUN: not tessel-run -mcpu=gfx900 gfx900.mir -kernel=scale -global=4 'f32[3]' f32=1 -o out 2>&1 | FileCheck %s --check-prefix=WILD
// RUN: not ls out0.bin
// WILD: gfx900.mir:{{[0-9]+:[0-9]+}}: error: lane 3 loads 4 bytes at offset 12 of argument 0, which has 12
// RUN: not tessel-run -mcpu=gfx900 gfx900.mir -kernel=collatz -global=1 'i32[1]=0' -max-steps=5000 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: gfx900.mir:{{[0-9]+:[0-9]+}}: error: a wave has not ended after 5000 instructions
// RUN: not tessel-run -mcpu=gfx900 gfx900.mir -kernel=clock 'u64[1]' 2>&1 | FileCheck %s --check-prefix=UNMODELLED
// UNMODELLED: gfx900.mir:{{[0-9]+:[0-9]+}}: error: it cannot be run: the event 'hardware register'
kernel void clock(global ulong *out) { *out = __builtin_amdgcn_s_getreg(1); }
