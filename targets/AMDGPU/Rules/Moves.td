// Constants, addresses, and copies that are more than copies.

foreach type = [i1, i16, i32] in
  def : Pat<(ValueOn<[type], [SGPR]> imm:$k), (S_MOV_B32 $k)>;
def : Pat<(V32 imm:$k), (V_MOV_B32_e32 $k)>;
def : Pat<(V1 imm:$k), (V_MOV_B32_e32 $k)>;
def : Pat<(V64 imm:$k), (V_MOV_B64_PSEUDO $k)>;
def : Pat<(S64 imm:$k), (S_MOV_B64 $k)>, GuardedBy<"isInlineInteger($k)">;
def : Pat<(S64 imm:$k), (S_MOV_B64_IMM_PSEUDO $k)>;
foreach wave = Waves in
  def : Pat<(Bool imm:$k), (Named<"S_MOV" # wave.Suffix>.I $k)>, Requires<wave.Predicates>;

// A float is moved as its bits.
def : Pat<(ValueOn<[f16, f32], [SGPR]> fpimm:$k), (S_MOV_B32 "$k")>;
def : Pat<(f32 fpimm:$k), (V_MOV_B32_e32 "$k")>;
def : Pat<(f64 fpimm:$k), (V_MOV_B64_PSEUDO "$k")>;
// Zero, and 0.5, 1, 2 and 4 with either sign.
def : Pat<(ValueOn<[f64], [SGPR]> fpimm:$k), (S_MOV_B64 "$k")>, GuardedBy<[{
  uint64_t exponent = $k >> 52 & 0x7ff;
  return $k == 0 || ($k << 12 == 0 && exponent >= 1022 && exponent <= 1025);
}]>;
def : Pat<(ValueOn<[f64], [SGPR]> fpimm:$k), (S_MOV_B64_IMM_PSEUDO "$k")>;

foreach constant = [(i16 imm:$k), (f16 fpimm:$k)] in {
  def : Pat<constant, (V_MOV_B32_e32 "$k")>, Requires<[LacksTrue16]>;
  def : Pat<constant, (V_MOV_B16_t16_e64 "$k")>, Requires<[HasTrue16]>;
}

// Only local and private addresses come as such; others are already computed from the PC.
foreach address = [frameindex, globaladdr] in {
  def : Pat<(S32 address:$a), (S_MOV_B32 $a)>;
  def : Pat<(V32 address:$a), (V_MOV_B32_e32 $a)>;
}

foreach bank = [SGPR, VGPR] in
  def : Pat<(bank (G_BITCAST bank:$x)), (COPY $x)>;

// Only the lowest bit of a boolean in a register means anything, but a mask needs one in each lane.
foreach wave = Waves in
  foreach constant = [(i1 imm:$k), (through_copies (trunc (i32 imm:$k)))] in
    def : Pat<(Bool (COPY (ValueOn<[i1], [SGPR, VGPR]> constant))),
              (Named<"S_MOV" # wave.Suffix>.I "-($k & 1)")>, Requires<wave.Predicates>;
def : Pat<(Bool (COPY S1:$x)), (V_CMP_NE_U32_e64 0, (S_AND_B32 1, $x))>;
def : Pat<(Bool (COPY V1:$x)), (V_CMP_NE_U32_e64 0, (V_AND_B32_e32 1, $x))>;

def : RefusePat<(SGPR (COPY VGPR:$x)), "a value of each lane cannot be copied to a scalar register">;
def : RefusePat<(Bool (G_PHI variable_ops)),
                "a divergent boolean phi must be lowered to lane-mask operations before selection">;

// Only a half whose mask may clear a bit needs an AND.
def keepsLow : GuardFunction<["mask"], "uint32_t(knownOnes($mask)) == 0xffffffff">;
def keepsHigh : GuardFunction<["mask"], "knownOnes($mask) >> 32 == -1">;
multiclass PointerMask<ValueOn narrow, ValueOn wide, Instruction and, OutPatFrag pair> {
  def : Pat<(G_PTRMASK narrow:$p, i32:$mask), (and $p, $mask)>;
  def : Pat<(G_PTRMASK wide:$p, i64:$mask), (pair (and (Low $p), (Low $mask)), (High $p))>,
        GuardedBy<"keepsHigh($mask)">;
  def : Pat<(G_PTRMASK wide:$p, i64:$mask), (pair (Low $p), (and (High $p), (High $mask)))>,
        GuardedBy<"keepsLow($mask)">;
}
defm : PointerMask<S32, S64, S_AND_B32, ScalarPair>;
defm : PointerMask<V32, V64, V_AND_B32_e64, VectorPair>;
def : Pat<(G_PTRMASK S64:$p, S64:$mask), (S_AND_B64 $p, $mask)>;
def : Pat<(G_PTRMASK V64:$p, i64:$mask),
          (VectorPair (V_AND_B32_e64 (Low $p), (Low $mask)),
                      (V_AND_B32_e64 (High $p), (High $mask)))>;
