kernel void saxpy(float a, global const float *x, global float *y) {
  const unsigned index = __builtin_amdgcn_workitem_id_x();
  y[index] += a * x[index];
}
