// Divergent integer arithmetic of 16 bits, alone and in pairs.

class Binary16<SDPatternOperator op, string name, list<Predicate> predicates, bit saturates = false>
    : Pat<(V16 (op $a, $b)), !con((Named<name>.I $a, $b),
                                  !dag(Named<name>.I, !if(saturates, [1], []<int>), ?))>,
      Requires<predicates>;

multiclass AddSub16<SDNode op, SDNode unsignedSat, SDNode signedSat, string name> {
  foreach saturates = [false, true] in {
    defvar node = !if(saturates, unsignedSat, op);
    def : Binary16<node, "V_" # name # "_U16_e64", [HasFirst16], saturates>;
    def : Binary16<node, "V_" # name # "_NC_U16_e64", [HasOpSelOnAll16], saturates>;
    foreach form = [Fake16, True16] in
      def : Binary16<node, "V_" # name # "_NC_U16" # form.Suffix, form.Predicates, saturates>;
  }
  foreach form = OpSelForms16 in
    def : Binary16<signedSat, "V_" # name # "_I16" # form.Suffix, form.Predicates, true>;
  let Predicates = [HasPacked16] in {
    def : Pat<(VPair (op $a, $b)), (Named<"V_PK_" # name # "_U16">.I $a, $b)>;
    def : Pat<(VPair (unsignedSat $a, $b)), (Named<"V_PK_" # name # "_U16">.I $a, $b, 1)>;
    def : Pat<(VPair (signedSat $a, $b)), (Named<"V_PK_" # name # "_I16">.I $a, $b, 1)>;
  }
}
defm : AddSub16<add, uaddsat, saddsat, "ADD">;
defm : AddSub16<sub, usubsat, ssubsat, "SUB">;

// These have an encoding of their own on gfx10.
defvar Encodings16 = [Form16<HasFirst16, "">, Form16<HasOpSelOnAll16, "_opsel">, Fake16, True16];

multiclass Simple16<SDNode op, string name> {
  foreach form = Encodings16 in
    def : Binary16<op, "V_" # name # form.Suffix, form.Predicates>;
  def : Pat<(VPair (op $a, $b)), (Named<"V_PK_" # name>.I $a, $b)>, Requires<[HasPacked16]>;
}
defm : Simple16<mul, "MUL_LO_U16">;
defm : Simple16<smin, "MIN_I16">;
defm : Simple16<smax, "MAX_I16">;
defm : Simple16<umin, "MIN_U16">;
defm : Simple16<umax, "MAX_U16">;

class Absolute16<string subtract, Form16 form>
    : Pat<(V16 (abs V16:$a)), (Named<"V_MAX_I16" # form.Suffix>.I $a, (Named<subtract>.I 0, $a))>,
      Requires<form.Predicates>;
def : Absolute16<"V_SUB_U16_e64", Encodings16[0]>;
def : Absolute16<"V_SUB_NC_U16_e64", Encodings16[1]>;
foreach form = [Fake16, True16] in
  def : Absolute16<"V_SUB_NC_U16" # form.Suffix, form>;
def : Pat<(VPair (abs VPair:$a)), (V_PK_MAX_I16 $a, (V_PK_SUB_I16 0, $a))>, Requires<[HasPacked16]>;

multiclass Shift16<SDNode op, string name> {
  foreach form = Encodings16 in
    def : Pat<(V16 (op $a, (i16 (Amount16 $n)))), (Named<"V_" # name # form.Suffix>.I $n, $a)>,
          Requires<form.Predicates>;
  def : Pat<(VPair (op $a, v2i16:$n)), (Named<"V_PK_" # name>.I $n, $a)>, Requires<[HasPacked16]>;
}
defm : Shift16<shl, "LSHLREV_B16">;
defm : Shift16<srl, "LSHRREV_B16">;
defm : Shift16<sra, "ASHRREV_I16">;

foreach form = OpSelForms16 in
  let Predicates = form.Predicates in {
    def : Pat<(V16 (G_AMDGPU_SMED3 $a, $b, $c)), (Named<"V_MED3_I16" # form.Suffix>.I $a, $b, $c)>;
    def : Pat<(V16 (G_AMDGPU_UMED3 $a, $b, $c)), (Named<"V_MED3_U16" # form.Suffix>.I $a, $b, $c)>;
  }
foreach form = [Form16<HasFirst16, "">, Form16<HasOpSelOnAll16, "_gfx9">, Form16<HasFake16, "_gfx9_fake16">,
                Form16<HasTrue16, "_gfx9_t16">] in
  def : Pat<(V16 (add (OneUse<mul> $a, $b), $c)), (Named<"V_MAD_U16" # form.Suffix>.I $a, $b, $c)>,
        Requires<form.Predicates>, FitsBus;
def : Pat<(VPair (add (OneUse<mul> $a, $b), $c)), (V_PK_MAD_U16 $a, $b, $c)>,
      Requires<[HasPacked16]>, FitsBus;

foreach op = [and, or, xor] in {
  defvar name = "V_" # !toupper(!cast<string>(op));
  def : Binary16<op, name # "_B32_e64", [LacksTrue16]>;
  def : Binary16<op, name # "_B16_t16_e64", [HasTrue16]>;
}

foreach holder = Holders16 in {
  defvar Widen = holder.Widen;
  defvar Narrow = holder.Narrow;
  def : Pat<(V16 (bswap $a)), (Narrow (V_PERM_B32_e64 0, (Widen $a), (S_MOV_B32 0x0c0c0001)))>,
        Requires<!listconcat(holder.Predicates, [HasPerm])>;
}

foreach form = OpSelForms16 in {
  defm : Median<V16, smin, smax, Named<"V_MED3_I16" # form.Suffix>.I, form.Predicates>;
  defm : Median<V16, umin, umax, Named<"V_MED3_U16" # form.Suffix>.I, form.Predicates>;
}

// The first encoding clears the high half, which then needs no mask.
let Predicates = [HasFirst16] in {
  foreach op = [NamedOp<add, "ADD_U">, NamedOp<sub, "SUB_U">, NamedOp<mul, "MUL_LO_U">,
                NamedOp<smin, "MIN_I">, NamedOp<smax, "MAX_I">, NamedOp<umin, "MIN_U">,
                NamedOp<umax, "MAX_U">] in
    def : Pat<(V32 (zext (V16 (OneUse<op.Op> $a, $b)))), (Named<"V_" # op.Name # "16_e64">.I $a, $b)>;
  foreach op = [NamedOp<shl, "LSHLREV_B">, NamedOp<srl, "LSHRREV_B">, NamedOp<sra, "ASHRREV_I">] in {
    defvar shifted = (V16 (OneUse<op.Op> $a, i16:$n));
    defvar inst = (Named<"V_" # op.Name # "16_e64">.I $n, $a);
    def : Pat<(V32 (zext shifted)), inst>;
    def : Pat<(V64 (zext shifted)), (VectorPair inst, (V_MOV_B32_e32 0))>;
  }
}
