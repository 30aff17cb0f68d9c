// A kernel with local memory, private memory, a call and inline assembly becomes an object file on
// each generation. Its descriptor is that of LLVM's own selector, but for its registers and its size.

// DEFINE: %{cpu} =
// DEFINE: %{flags} = --target=amdgcn-amd-amdhsa -mcpu=%{cpu} -nogpulib %s
// DEFINE: %{describe} = grep -E "^.{1,4}amdhsa_" | grep -vE "next_free|inst_pref"
// DEFINE: %{check} = env TESSEL_STRICT=1 TESSEL_STATS=1 %clang %{flags} -O2 -c -o %t.o \
// DEFINE:     -mllvm -verify-machineinstrs 2>&1 | FileCheck %s --check-prefix=STATS && \
// DEFINE:   llvm-readelf --notes %t.o | FileCheck %s --check-prefix=NOTES && \
// DEFINE:   %clang %{flags} -O2 -S -o - | %{describe} > %t.ours && \
// DEFINE:   clang -fglobal-isel -Wno-global-isel %{flags} -O2 -S -o - | %{describe} | diff - %t.ours

// REDEFINE: %{cpu} = tahiti
// RUN: %{check}
// REDEFINE: %{cpu} = gfx900
// RUN: %{check}
// RUN: FileCheck %s --input-file=%t.ours
// RUN: env TESSEL_STRICT=1 %clang %{flags} -O0 -g -c -o %t.o -mllvm -verify-machineinstrs
// REDEFINE: %{cpu} = gfx1030
// RUN: %{check}
// RUN: env TESSEL_STRICT=1 TESSEL_COMBINE=1 %clang %{flags} -O2 -c -o %t.o -mllvm -verify-machineinstrs
// REDEFINE: %{cpu} = gfx1100
// RUN: %{check}
// RUN: env TESSEL_STRICT=1 %clang %{flags} -O0 -g -c -o %t.o -mllvm -verify-machineinstrs

// STATS: tessel: 3 selected, 0 left to LLVM
// NOTES: .group_segment_fixed_size: 256
// NOTES: .name: rotate_scaled
// CHECK: .amdhsa_group_segment_fixed_size 256
// CHECK: .amdhsa_user_sgpr_kernarg_segment_ptr 1
// CHECK: .amdhsa_system_sgpr_private_segment_wavefront_offset 1

__attribute__((noinline)) float scale(float Value, float Factor) { return Value * Factor + 1.5f; }

kernel void rotate_scaled(global float *Data, float Factor, int Index) {
  local float Row[64];
  volatile float Own[20];
  const uint Lane = __builtin_amdgcn_workitem_id_x();
  for (int At = 0; At != 20; ++At)
    Own[At] = Data[Lane + At];
  Row[Lane & 63] = scale(Own[Index], Factor);
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
  float Next = Row[Lane + 1 & 63];
  __asm__("v_mov_b32 %0, %0" : "+v"(Next));
  if (Lane < Index)
    Data[Lane] = Next;
}
