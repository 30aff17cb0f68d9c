// Matrix, dot and buffer operations and bfloat run, and give what plain arithmetic does.
// DEFINE: %{cpu} =
// DEFINE: %{build} = clang -x cl -cl-std=CL2.0 -O2 -nogpulib --target=amdgcn-amd-amdhsa -mcpu=%{cpu} \
// DEFINE:   -S -emit-llvm %s -o %t.ll && %strict %llc %t.ll -stop-after=instruction-select -o %t.mir && \
// DEFINE:   %python %S/Inputs/products.py %t.mir %{cpu}
// REDEFINE: %{cpu} = gfx908
// RUN: %{build}
// REDEFINE: %{cpu} = gfx942
// RUN: %{build}
// REDEFINE: %{cpu} = gfx1100
// RUN: %{build}
// REDEFINE: %{cpu} = gfx1201
// RUN: %{build}
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))
#define LANE __builtin_amdgcn_workitem_id_x()

// Three matrices of 16 by 16, row by row. Each lane holds the elements that the manuals give it.
kernel void matrix(global const half *a, global const half *b, global float *c) {
  int own = LANE % 16, group = LANE / 16;
#if defined(__GFX9__)
  enum { Factors = 4, Sums = 4, First = 4, Step = 1, Skip = 4 };
#define PRODUCT(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#elif defined(__GFX11__)
  enum { Factors = 16, Sums = 8, First = 1, Step = 2, Skip = 0 };
#define PRODUCT __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#else
  enum { Factors = 8, Sums = 8, First = 8, Step = 1, Skip = 8 };
#define PRODUCT __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#endif
  VECTOR(half, Factors) row, column;
  VECTOR(float, Sums) sums;
  for (int k = 0; k < Factors; ++k) {
    row[k] = a[own * 16 + group * Skip + k];
    column[k] = b[(group * Skip + k) * 16 + own];
  }
  for (int i = 0; i < Sums; ++i)
    sums[i] = c[(group * First + i * Step) * 16 + own];
  sums = PRODUCT(row, column, sums);
  for (int i = 0; i < Sums; ++i)
    c[(group * First + i * Step) * 16 + own] = sums[i];
}

kernel void dots(global const uint *a, global const uint *b, global uint *c) {
  c[LANE] = __builtin_amdgcn_udot4(a[LANE], b[LANE], c[LANE], false) +
            __builtin_amdgcn_udot8(a[LANE], b[LANE], 0, false);
}

// The descriptor has room for four words. What lies beyond reads as zero.
kernel void buffers(global uint *a, global uint *b, global uint *c) {
  __amdgpu_buffer_rsrc_t from = __builtin_amdgcn_make_buffer_rsrc(a, 0, 16, 0x27000);
  __amdgpu_buffer_rsrc_t to = __builtin_amdgcn_make_buffer_rsrc(c, 0, 32, 0x27000);
  uint word = __builtin_amdgcn_raw_buffer_load_b32(from, LANE * 4, 0, 0);
  __builtin_amdgcn_raw_ptr_buffer_atomic_add_i32(word + b[LANE], to, LANE * 4, 0, 0);
}

kernel void brain(global const float *a, global const float *b, global float *c) {
  c[LANE] = (__bf16)((__bf16)a[LANE] * (__bf16)b[LANE]);
}
