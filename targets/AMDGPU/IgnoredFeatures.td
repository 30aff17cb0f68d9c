// Features of LLVM's target on which no rule depends. Any other is refused.

// Tuning, and choices that passes before or after selection make.
def : IgnoredFeatures<[
  "DumpCode", "allocate1_5xvgprs", "auto-waitcnt-before-barrier", "back-off-barrier", "cumode",
  "dumpcode", "enable-ds128", "enable-prt-strict-null", "fast-denormal-f32", "fast-fmaf",
  "flat-for-global", "full-rate-64-ops", "half-rate-64-ops", "ldsbankcount16", "ldsbankcount32",
  "load-store-opt", "max-hard-clause-length-32", "max-hard-clause-length-63",
  "max-private-element-size-16", "max-private-element-size-4", "max-private-element-size-8",
  "precise-memory", "promote-alloca", "sdwa", "si-scheduler", "sramecc-support",
  "trap-handler", "unaligned-buffer-access", "unaligned-scratch-access", "vopd", "xnack-support"]>;

// Faults of the hardware that later passes work around.
def : IgnoredFeatures<[
  "inst-fwd-prefetch-bug", "lds-branch-vmem-war-hazard", "nsa-clause-bug", "nsa-to-vmem-bug",
  "offset-3f-bug", "priv-enabled-trap2-nop-bug", "sgpr-init-bug", "smem-to-vector-write-hazard",
  "user-sgpr-init16-bug", "valu-trans-use-hazard", "vcmpx-exec-war-hazard", "vcmpx-permlane-hazard",
  "vmem-to-scalar-write-hazard"]>;

// Front ends list what a processor can do. Rules go by the processor, so they would not notice if
// one of these were taken away.
def : IgnoredFeatures<[
  "16-bit-insts", "a16", "add-min-max-insts", "add-no-carry-insts", "add-sub-u64-insts",
  "ashr-pk-insts", "atomic-buffer-global-pk-add-f16-insts",
  "atomic-buffer-global-pk-add-f16-no-rtn-insts", "atomic-buffer-pk-add-bf16-inst",
  "atomic-csub-no-rtn-insts", "atomic-ds-pk-add-16-insts", "atomic-fadd-no-rtn-insts",
  "atomic-fadd-rtn-insts", "atomic-flat-pk-add-16-insts", "atomic-fmin-fmax-flat-f32",
  "atomic-fmin-fmax-flat-f64", "atomic-fmin-fmax-global-f32", "atomic-fmin-fmax-global-f64",
  "atomic-global-pk-add-bf16-inst", "bf16-cvt-insts", "bf16-pk-insts", "bf16-trans-insts",
  "bf8-cvt-scale-insts", "bitop3-insts", "bvh-dual-bvh-8-insts", "ci-insts", "cube-insts",
  "cvt-norm-insts", "cvt-pk-f16-f32-inst", "cvt-pknorm-vop2-insts", "cvt-pknorm-vop3-insts",
  "dl-insts", "dot1-insts", "dot10-insts", "dot11-insts", "dot12-insts", "dot13-insts",
  "dot2-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts", "dot7-insts", "dot8-insts",
  "dot9-insts", "dpp", "dpp8", "ds-src2-insts", "extended-image-insts",
  "f16bf16-to-fp6bf6-cvt-scale-insts", "f32-to-f16bf16-cvt-sr-insts", "flat-address-space",
  "flat-atomic-fadd-f32-inst", "flat-buffer-global-fadd-f64-inst", "flat-global-insts",
  "flat-inst-offsets", "flat-scratch-insts", "fma-mix-bf16-insts", "fma-mix-insts", "fmacf64-inst",
  "fmaf", "fp4-cvt-scale-insts", "fp64", "fp6bf6-cvt-scale-insts", "fp8-conversion-insts",
  "fp8-cvt-scale-insts", "fp8-insts", "fp8e5m3-insts", "g16", "gds", "get-wave-id-inst",
  "gfx10-3-insts", "gfx10-insts", "gfx10_a-encoding", "gfx10_b-encoding", "gfx11-insts",
  "gfx7-gfx8-gfx9-insts", "gfx8-insts", "gfx9-insts", "gws", "ieee-minimum-maximum-insts",
  "image-insts", "int-clamp-insts", "inv-2pi-inline-imm", "lerp-inst", "lshl-add-u64-inst",
  "mad-mac-f32-insts", "mad-mix-insts", "mad-u32-inst", "mai-insts", "mcast-load-insts", "movrel",
  "pk-add-min-max-insts", "pk-fmac-f16-inst", "prng-inst", "qsad-insts", "s-memrealtime",
  "s-memtime-inst", "s-wakeup-barrier-inst", "sad-insts", "scalar-flat-scratch-insts",
  "setprio-inc-wg-inst", "tanh-insts", "tensor-cvt-lut-insts", "transpose-load-f4f6-insts",
  "unaligned-ds-access", "vmem-pref-insts", "vmem-to-lds-load-insts", "vop3p", "vscnt", "xf32-insts"], /*mayBeOff=*/false>;
