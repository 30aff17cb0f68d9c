// Products of matrices.

// Where sums cannot be in vector registers, they pass through accumulator registers.
foreach op = MFMAs in {
  defvar product = (Amdgcn<"mfma." # op.Intrinsic>.I $a, $b, $c, timm:$size, timm:$block, timm:$lanes);
  defvar operands = (ops $a, $b, $c, $size, $block, $lanes);
  defvar name = "V_MFMA_" # op.Name # op.Tail;
  defvar inAccumulators = !setdagop(operands, Named<name # "_e64">.I);
  def : Pat<(AGPR product), inAccumulators>, Requires<op.Predicates>;
  def : Pat<(VGPR product), !setdagop(operands, Named<name # "_vgprcd_e64">.I)>,
        Requires<!listconcat(op.Predicates, [HasVectorAccumulators])>;
  if !or(!eq(op.Predicates[1], HasMatrix), !eq(op.Predicates[1], HasFirstMFMAs)) then
    def : Pat<(VGPR product), (COPY_TO_REGCLASS inAccumulators, Tuple<"VReg_", op.Words>.Class)>,
          Requires<!listconcat(op.Predicates, [Predicate<"!HasVectorAccumulators">])>;
}

foreach op = SparseMFMAList in
  def : Pat<(ValueOn<[], [VGPR, AGPR]> (Amdgcn<"smfmac." # !tolower(op.Name)>.I
                                            $a, $b, $c, $places, timm:$size, timm:$block)),
            (Named<"V_SMFMAC_" # op.Name # "_e64">.I $a, $b, $places, $size, $block, $c)>,
        Requires<op.Predicates>;

foreach op = WMMAList in
  foreach wave = Waves in {
    defvar sized = SizedWMMA<op, wave>;
    defvar left = ValueOn<[sized.Factors[0]], [VGPR]>;
    defvar right = ValueOn<[sized.Factors[1]], [VGPR]>;
    defvar picksHalf = !and(op.IsNarrow, !not(op.IsSparse));
    defvar places = !if(op.IsSparse, (ops ValueOn<!if(!and(!eq(op.Depth, 64), !eq(wave.Log2, 5)), [i32], [i16, i32])>:$places), (ops));
    defvar input = !if(op.IsInteger,
        !con((ops timm:$signedA, left:$a, timm:$signedB, right:$b, VGPR:$c), places, (ops timm:$clamp)),
        !con((ops left:$a, right:$b, VGPR:$c), places,
             !cond(!not(picksHalf) : (ops), op.IsRepeated : (ops timm:$high), true : (ops 0))));
    defvar factors = !cond(op.IsPlain : (ops $a, $b),
                           op.IsInteger : (ops "8 | $signedA & 1", $a, "8 | $signedB & 1", $b),
                           true : (ops HighFromHigh, $a, HighFromHigh, $b));
    defvar sums = !cond(op.IsSparse : (ops $c, $places),
                        !and(op.IsInteger, !not(op.IsRepeated)) : (ops $c),
                        !and(picksHalf, op.IsRepeated) : (ops "8 | ($high & 1) << 2", $c),
                        true : (ops HighFromHigh, $c));
    def : Pat<(ValueOn<[sized.Result], [VGPR]> !setdagop(input, Amdgcn<op.Intrinsic>.I)),
              !setdagop(!con(factors, sums, !if(op.IsInteger, (ops "$clamp & 1"), (ops))),
                        Named<sized.Name>.I)>, Requires<op.Predicates # wave.Predicates>;
  }
