// Features of LLVM's target on which no rule depends. Any other is refused.

// Tuning, and choices that passes before or after selection make.
def : IgnoredFeatures<[
  "DumpCode", "allocate1_5xvgprs", "auto-waitcnt-before-barrier", "back-off-barrier",
  "block-vgpr-csr", "cumode", "dumpcode", "enable-ds128", "enable-prt-strict-null",
  "fast-denormal-f32", "fast-fmaf", "full-rate-64-ops", "half-rate-64-ops", "kernarg-preload",
   "ldsbankcount32", "load-store-opt", "max-hard-clause-length-32",
  "max-hard-clause-length-63", "max-private-element-size-16", "max-private-element-size-4",
  "max-private-element-size-8", "precise-memory", "promote-alloca", "relaxed-buffer-oob-mode",
  "safe-cu-prefetch", "safe-smem-prefetch", "sdwa", "si-scheduler", "sramecc-support", "tgsplit",
  "trap-handler", "unaligned-buffer-access", "unaligned-scratch-access", "vopd", "xnack-support"]>;

// Faults of the hardware that later passes work around.
def : IgnoredFeatures<[
  "inst-fwd-prefetch-bug", "lds-branch-vmem-war-hazard", "nsa-clause-bug",
  "nsa-to-vmem-bug", "offset-3f-bug", "priv-enabled-trap2-nop-bug", "sgpr-init-bug",
  "smem-to-vector-write-hazard", "user-sgpr-init16-bug", "valu-trans-use-hazard",
  "vcmpx-exec-war-hazard", "vcmpx-permlane-hazard", "vmem-to-scalar-write-hazard"]>;

// Front ends list what a processor can do. Rules go by the processor, so they would not notice if
// one of these were taken away.
def : IgnoredFeatures<[
  "16-bit-insts", "a16", "add-min-max-insts", "add-no-carry-insts", "add-sub-u64-insts",
  "ashr-pk-insts", "atomic-buffer-pk-add-bf16-inst", "atomic-csub-no-rtn-insts",
  "atomic-global-pk-add-bf16-inst", "bf16-cvt-insts", "bf16-pk-insts", "bf16-trans-insts",
  "bf8-cvt-scale-insts", "bitop3-insts", "bvh-dual-bvh-8-insts", "cube-insts", "cvt-norm-insts",
  "cvt-pk-f16-f32-inst", "cvt-pknorm-vop2-insts", "cvt-pknorm-vop3-insts", "dpp", "dpp8",
  "ds-src2-insts", "f16bf16-to-fp6bf6-cvt-scale-insts", "f32-to-f16bf16-cvt-sr-insts",
  "flat-address-space", "flat-global-insts", "flat-inst-offsets", "flat-scratch-insts",
  "fma-mix-bf16-insts", "fmaf", "fp4-cvt-scale-insts", "fp64", "fp6bf6-cvt-scale-insts",
  "fp8-cvt-scale-insts", "fp8e5m3-insts", "g16", "get-wave-id-inst", "gfx10_a-encoding",
  "gfx10_b-encoding", "gfx7-gfx8-gfx9-insts", "int-clamp-insts", "inv-2pi-inline-imm", "lerp-inst",
  "mad-u32-inst", "mcast-load-insts", "permlane16-swap", "permlane32-swap", "pk-add-min-max-insts",
  "pk-fmac-f16-inst", "prng-inst", "qsad-insts", "s-memrealtime", "s-memtime-inst",
  "s-wakeup-barrier-inst", "sad-insts", "scalar-flat-scratch-insts", "setprio-inc-wg-inst",
  "tanh-insts", "tensor-cvt-lut-insts", "transpose-load-f4f6-insts", "unaligned-ds-access",
  "vmem-pref-insts", "vop3p", "vscnt"], /*mayBeOff=*/false>;
