// Compares, and the selects that read their lane masks.

multiclass IntegerCompare<CondCode condition, string name, string scalarName = name> {
  def : Pat<(S32 (setcc S32:$a, S32:$b, condition)), (Named<"S_CMP_" # scalarName # "32">.I $a, $b)>;
  defvar Extended = !if(!eq(!substr(name, 3), "I"), Signed16, Unsigned16);
  def : Pat<(S32 (setcc S16:$a, S16:$b, condition)),
            (Named<"S_CMP_" # scalarName # "32">.I (Extended $a), (Extended $b))>,
        Requires<[IsGFX9Plus]>;
  foreach type = [i32, i64] in
    def : Pat<(Bool (setcc type:$a, type:$b, condition)),
              (Named<"V_CMP_" # name # type.Size # "_e64">.I $a, $b)>;
  foreach form = Forms16 in
    def : Pat<(Bool (setcc i16:$a, i16:$b, condition)),
              (Named<"V_CMP_" # name # "16" # form.Suffix>.I $a, $b)>, Requires<form.Predicates>;
}
defm : IntegerCompare<SETEQ, "EQ_U">;
defm : IntegerCompare<SETNE, "NE_U", "LG_U">;
defm : IntegerCompare<SETULT, "LT_U">;
defm : IntegerCompare<SETULE, "LE_U">;
defm : IntegerCompare<SETUGT, "GT_U">;
defm : IntegerCompare<SETUGE, "GE_U">;
defm : IntegerCompare<SETLT, "LT_I">;
defm : IntegerCompare<SETLE, "LE_I">;
defm : IntegerCompare<SETGT, "GT_I">;
defm : IntegerCompare<SETGE, "GE_I">;
let Predicates = [IsGFX9Plus] in {
  def : Pat<(S32 (seteq S64:$a, S64:$b)), (S_CMP_EQ_U64 $a, $b)>;
  def : Pat<(S32 (setne S64:$a, S64:$b)), (S_CMP_LG_U64 $a, $b)>;
}

multiclass FloatCompare<CondCode condition, string name> {
  foreach kind = Floats in
    def : Pat<(Bool (setcc kind.A, kind.B, condition)),
              (FloatInst<kind, "CMP_" # name>.I $amods, $a, $bmods, $b)>, Requires<kind.Predicates>;
}
defm : FloatCompare<SETOEQ, "EQ">;
defm : FloatCompare<SETOGT, "GT">;
defm : FloatCompare<SETOGE, "GE">;
defm : FloatCompare<SETOLT, "LT">;
defm : FloatCompare<SETOLE, "LE">;
defm : FloatCompare<SETONE, "LG">;
defm : FloatCompare<SETO, "O">;
// An unordered compare is the negation of the opposite ordered one.
defm : FloatCompare<SETUO, "U">;
defm : FloatCompare<SETUEQ, "NLG">;
defm : FloatCompare<SETUGT, "NLE">;
defm : FloatCompare<SETUGE, "NLT">;
defm : FloatCompare<SETULT, "NGE">;
defm : FloatCompare<SETULE, "NGT">;
defm : FloatCompare<SETUNE, "NEQ">;

foreach kind = Floats in {
  defvar test = FloatInst<kind, "CMP_CLASS">.I;
  defvar Narrow = !if(!eq(kind.Suffix, True16.Suffix), WholeToHalf, AsIs);
  let Predicates = kind.Predicates in {
    def : Pat<(Bool (G_IS_FPCLASS kind.A, timm:$classes)),
              (test $amods, $a, (Narrow (V_MOV_B32_e32 $classes)))>;
    def : Pat<(Bool (int_amdgcn_class kind.A, V32:$classes)), (test $amods, $a, (Narrow $classes))>;
  }
}

// The modifiers of a select change only the sign bit, so they suit any 32-bit value.
def : Pat<(V32 (select Bool:$c, (Mods32 $t, $tmods), (Mods32 $f, $fmods))),
          (V_CNDMASK_B32_e64 $fmods, $f, $tmods, $t, $c)>;
def : Pat<(VPair (select Bool:$c, $t, $f)), (V_CNDMASK_B32_e64 0, $f, 0, $t, $c)>;
def : Pat<(V16 (select Bool:$c, $t, $f)), (V_CNDMASK_B32_e64 0, $f, 0, $t, $c)>,
      Requires<[LacksTrue16]>;
def : Pat<(V16 (select Bool:$c, $t, $f)), (V_CNDMASK_B16_t16_e64 $f, $t, $c)>,
      Requires<[HasTrue16]>;
def : Pat<(VBits64 (select Bool:$c, $t, $f)),
          (VectorPair (V_CNDMASK_B32_e64 0, (Low $f), 0, (Low $t), $c),
                      (V_CNDMASK_B32_e64 0, (High $f), 0, (High $t), $c))>;
