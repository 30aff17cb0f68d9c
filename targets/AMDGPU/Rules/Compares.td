// Compares, and the selects that read their lane masks.

multiclass IntegerCompare<CondCode condition, string name, int number, string scalarName = name> {
  def : Pat<(S32 (setcc S32:$a, S32:$b, condition)), (Named<"S_CMP_" # scalarName # "32">.I $a, $b)>;
  defvar Extended = !if(!eq(!substr(name, 3), "I"), Signed16, Unsigned16);
  def : Pat<(S32 (setcc S16:$a, S16:$b, condition)),
            (Named<"S_CMP_" # scalarName # "32">.I (Extended $a), (Extended $b))>,
        Requires<[Has16BitInsts]>;
  foreach type = [i32, i64] in
    def : Pat<(Bool (setcc type:$a, type:$b, condition)),
              (Named<"V_CMP_" # name # type.Size # "_e64">.I $a, $b)>;
  foreach form = Forms16 in
    def : Pat<(Bool (setcc i16:$a, i16:$b, condition)),
              (Named<"V_CMP_" # name # "16" # form.Suffix>.I $a, $b)>, Requires<form.Predicates>;
  foreach wave = Waves in
    foreach type = [i32, i64] in
      def : Pat<!dag(wave.Type, [(int_amdgcn_icmp type:$a, type:$b, number)], ?),
                (Named<"V_CMP_" # name # type.Size # "_e64">.I $a, $b)>, Requires<wave.Predicates>;
}
defm : IntegerCompare<SETEQ, "EQ_U", 32>;
defm : IntegerCompare<SETNE, "NE_U", 33, "LG_U">;
defm : IntegerCompare<SETULT, "LT_U", 36>;
defm : IntegerCompare<SETULE, "LE_U", 37>;
defm : IntegerCompare<SETUGT, "GT_U", 34>;
defm : IntegerCompare<SETUGE, "GE_U", 35>;
defm : IntegerCompare<SETLT, "LT_I", 40>;
defm : IntegerCompare<SETLE, "LE_I", 41>;
defm : IntegerCompare<SETGT, "GT_I", 38>;
defm : IntegerCompare<SETGE, "GE_I", 39>;
let Predicates = [HasScalarCompare64] in {
  def : Pat<(S32 (seteq S64:$a, S64:$b)), (S_CMP_EQ_U64 $a, $b)>;
  def : Pat<(S32 (setne S64:$a, S64:$b)), (S_CMP_LG_U64 $a, $b)>;
}

// The number is that of the predicate in LLVM IR.
class FloatCondition<CondCode condition, string name, int number> {
  CondCode Condition = condition;
  string Name = name;
  int Number = number;
}
// An unordered compare is the negation of the opposite ordered one.
defvar FloatConditions = [
  FloatCondition<SETOEQ, "EQ", 1>, FloatCondition<SETOGT, "GT", 2>, FloatCondition<SETOGE, "GE", 3>,
  FloatCondition<SETOLT, "LT", 4>, FloatCondition<SETOLE, "LE", 5>, FloatCondition<SETONE, "LG", 6>,
  FloatCondition<SETO, "O", 7>, FloatCondition<SETUO, "U", 8>, FloatCondition<SETUEQ, "NLG", 9>,
  FloatCondition<SETUGT, "NLE", 10>, FloatCondition<SETUGE, "NLT", 11>,
  FloatCondition<SETULT, "NGE", 12>, FloatCondition<SETULE, "NGT", 13>,
  FloatCondition<SETUNE, "NEQ", 14>];
foreach test = FloatConditions in
  foreach kind = Floats in {
    defvar output = (FloatInst<kind, "CMP_" # test.Name>.I $amods, $a, $bmods, $b);
    def : Pat<(Bool (setcc kind.A, kind.B, test.Condition)), output>, Requires<kind.Predicates>;
    foreach wave = Waves in
      if !ne(kind.Type, f16) then
        def : Pat<!dag(wave.Type, [(int_amdgcn_fcmp kind.A, kind.B, test.Number)], ?), output>,
              Requires<wave.Predicates>;
  }

foreach wave = Waves in
  foreach test = [[0, 0], [15, 1]] in
    def : Pat<(ValueOn<[wave.Type], [SGPR]> (int_amdgcn_fcmp (ValueOn<[f16, f32, f64]> srcvalue), srcvalue, test[0])),
              !if(test[1], (COPY wave.Exec), (Named<"S_MOV" # wave.Suffix>.I 0))>, Requires<wave.Predicates>;

foreach kind = Floats in {
  defvar test = FloatInst<kind, "CMP_CLASS">.I;
  defvar Narrow = !if(!eq(kind.Suffix, True16.Suffix), WholeToHalf, AsIs);
  let Predicates = kind.Predicates in {
    def : Pat<(Bool (G_IS_FPCLASS kind.A, timm:$classes)),
              (test $amods, $a, (Narrow (V_MOV_B32_e32 $classes)))>;
    def : Pat<(Bool (int_amdgcn_class kind.A, V32:$classes)), (test $amods, $a, (Narrow $classes))>;
    if !ne(kind.Suffix, True16.Suffix) then
      def : Pat<(Bool (int_amdgcn_class kind.A, S32:$classes)), (test $amods, $a, $classes)>;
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
