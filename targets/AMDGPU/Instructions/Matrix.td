// Products of matrices whose elements are spread over the lanes of a wave: D = A * B + C.

def : SemanticFunctions<[{
  // The shape is the side of D and how many such blocks there are. The controls permute the factors.
  matrix_product(side, blocks, left, right, a, b, c, controls) =
      unknown("matrix", width(c), zext(side, 8), zext(blocks, 8), zext(left, 8), zext(right, 8), a, b,
              c, zext(controls, 32));
  sparse_product(side, left, right, a, b, c, places, controls) =
      unknown("sparse matrix", width(c), zext(side, 8), zext(left, 8), zext(right, 8), a, b, c,
              zext(places, 32), zext(controls, 32));

  // A row of A, and a column of B, lie in `count` lanes that are `stride` apart.
  row_by_column(a, b, c, left, right, signs, row, column, stride, count) {
    let x = in_lane(a, row + (count - 1) * stride);
    let y = in_lane(b, column + (count - 1) * stride);
    let sum = count == 1 ? c :
              row_by_column(a, b, c, left, right, signs, row, column, stride, count - 1);
    left < halves ? sum + trunc(integer_dot(x, y, left & 63, signs), 32) :
                    float_dot(x, y, sum, left, right)
  }

  // Of one register of an MFMA's result, which holds its rows in runs.
  mfma_element(side, blocks, left, right, a, b, c, place) {
    let run = width(c) == 64 ? 1 : 4;
    let abreast = side == 4 ? 16 : 1;
    let runs = 64 / abreast / side;
    let groups = side / (run * runs);
    let quarter = own_lane / side;
    let row = place % run + run * (quarter % runs) + run * runs * (place / run % groups);
    let block = quarter / runs + abreast * (place / (run * groups));
    row_by_column(a, b, c, left, right, zext(3, 2), row + side * block,
                  own_lane % side + side * block, side * blocks, 64 / (side * blocks))
  }
  // WMMA has no blocks. In the controls, bits 0 and 1 say which factors are signed.
  wmma_element(left, right, a, b, c, place, controls) {
    let upper = own_lane >> 4;
    HasRepeatedWMMA ?
        row_by_column(a, b, c, left, right, controls[1:0], upper + place * (wave_size / 16),
                      own_lane & 15, 0, 1) :
    IsWave32 ? row_by_column(a, b, c, left, right, controls[1:0], upper * 8 + place, own_lane & 15,
                             16, 2) :
    unmodelled("this WMMA in a wave of 64")
  }
  matrix_part(side, blocks, left, right, a, b, c, first, controls) {
    let size = left == doubles ? 64 : 32;
    width(c) > size ?
        concat(matrix_part(side, blocks, left, right, a, b, high_half(c),
                           first + width(c) / size / 2, controls),
               matrix_part(side, blocks, left, right, a, b, low_half(c), first, controls)) :
    blocks == 0 ? wmma_element(left, right, a, b, c, first, controls) :
                  mfma_element(side, blocks, left, right, a, b, c, first)
  }
  concrete_matrix_product(side, blocks, left, right, a, b, c, controls) =
      zext(controls, 32) >> 2 != 0 || left == doubles && blocks > 1 ?
          unmodelled("a matrix product that permutes, saturates or has narrow sums") :
          matrix_part(side, blocks, left, right, a, b, c, 0, zext(controls, 32));
}]>;

class Tuple<string prefix, int words> {
  RegisterClass Class = !cast<RegisterClass>(
      !if(!eq(words, 1), !subst("Reg_", "GPR_", prefix), prefix) # !mul(words, 32));
}

// The kinds of element of A and of B, and their width.
class Factors<string left, int width, string right = left> {
  string Kinds = left # ", " # right;
  int Bits = width;
}
def InF16 : Factors<"halves", 16>;
def InBF16 : Factors<"brain_halves", 16>;
def InF32 : Factors<"singles", 32>;
def InF64 : Factors<"doubles", 64>;
def InI8 : Factors<"64 + 8", 8>;
def InI4 : Factors<"64 + 4", 4>;
class SmallFactors<list<string> left, list<string> right> : Factors<left[1], 8, right[1]> {
  string Name = left[0] # "_" # right[0];
}
defvar SmallPairs = !listflatten(!foreach(a, SmallFloats,
                                          !foreach(b, SmallFloats, SmallFactors<a, b>)));

//===-- MFMA ---------------------------------------------------------------===//

class MFMA<string result, int side, int depth, string type, Factors factors, int blocks,
           Predicate predicate, string intrinsicType = type> {
  defvar shape = result # "_" # side # "X" # side # "X" # depth;
  string Name = shape # type;
  string Intrinsic = !tolower(!subst("_", ".", shape # intrinsicType));
  int FactorWords = !div(!mul(side, depth, blocks, factors.Bits), 2048);
  int Words = !div(!mul(side, side, blocks, !if(!eq(result, "F64"), 2, 1)), 64);
  int Side = side;
  int Blocks = blocks;
  string Kinds = factors.Kinds;
  list<Predicate> Predicates = [HasMatrix, predicate];
  // A result of more than four registers must be its own addend, or apart from it.
  string Tail = !if(!gt(Words, 4), "_mac", "");
}
// Three shapes with several blocks, and two with one that are two and four times as deep.
multiclass MFMAShapes<string result, int depth, string type, Factors factors, Predicate predicate,
                      Predicate singleBlock = predicate> {
  def : MFMA<result, 4, depth, type, factors, 16, predicate>;
  def : MFMA<result, 16, depth, type, factors, 4, predicate>;
  def : MFMA<result, 32, depth, type, factors, 2, predicate>;
  def : MFMA<result, 32, !mul(depth, 2), type, factors, 1, singleBlock>;
  def : MFMA<result, 16, !mul(depth, 4), type, factors, 1, singleBlock>;
}
multiclass MFMAPair<string result, int depth, string type, Factors factors, Predicate predicate,
                    string intrinsicType = type> {
  def : MFMA<result, 32, depth, type, factors, 1, predicate, intrinsicType>;
  def : MFMA<result, 16, !mul(depth, 2), type, factors, 1, predicate, intrinsicType>;
}
def HasFirstMFMAs : Predicate<"!FeatureGFX940Insts">;
defm : MFMAShapes<"F32", 1, "F32", InF32, HasMatrix>;
defm : MFMAShapes<"F32", 4, "F16", InF16, HasMatrix>;
defm : MFMAShapes<"I32", 4, "I8", InI8, HasMatrix, HasFirstMFMAs>;
defm : MFMAShapes<"F32", 2, "BF16", InBF16, HasFirstMFMAs>;
defm : MFMAShapes<"F32", 4, "BF16_1K", InBF16, HasVectorAccumulators>;
def : MFMA<"F64", 16, 4, "F64", InF64, 1, HasVectorAccumulators>;
def : MFMA<"F64", 4, 4, "F64", InF64, 4, HasVectorAccumulators>;
defm : MFMAPair<"I32", 16, "I8", InI8, Has<FeatureGFX940Insts>, "_I8">;
defm : MFMAPair<"F32", 4, "XF32", InF32, Has<FeatureXF32>, "_XF32">;
foreach pair = SmallPairs in
  defm : MFMAPair<"F32", 16, "_" # pair.Name, pair, Has<FeatureFP8>>;
defm : MFMAPair<"F32", 16, "_F16", InF16, Has<FeatureGFX950Insts>>;
defm : MFMAPair<"I32", 32, "_I8", InI8, Has<FeatureGFX950Insts>>;
defvar MFMAs = !instances<MFMA>();

def : SemanticFunctions<"permutes(a, b, c) = concat(c[2:0], b[3:0], a[2:0], zext(0, 2));">;
foreach op = MFMAs in {
  defvar factor = Tuple<"AV_", op.FactorWords>.Class;
  defvar product = "matrix_product(" # op.Side # ", " # op.Blocks # ", " # op.Kinds;
  def : IntrinsicMeans<"mfma." # op.Intrinsic, product # ", $1, $2, $3, permutes($4, $5, $6))">;
  foreach form = [["", "AReg_"], ["_vgprcd", "VReg_"]] in {
    defvar sums = Tuple<form[1], op.Words>.Class;
    let isConvergent = true, Constraints = !if(!empty(op.Tail), "", "$src2 = $dst") in
    def V_MFMA_#op.Name#op.Tail#form[0]#_e64
        : ModeVALU<sums, [factor, factor, sums], [], [i32imm, i32imm, i32imm]>,
          Means<product # ", $src0, $src1, $src2, permutes($field0, $field1, $field2))">;
  }
}

// Half of A is zeros, and is left out. A register says where the others stand.
class SparseMFMA<string result, int side, int depth, string type, Factors factors,
                 Predicate predicate> {
  string Name = result # "_" # side # "X" # side # "X" # depth # "_" # type;
  int FactorWords = !div(!mul(side, depth, factors.Bits), 4096);
  int Words = !div(!mul(side, side), 64);
  string Product = "sparse_product(" # side # ", " # factors.Kinds;
  list<Predicate> Predicates = [predicate];
}
multiclass SparseMFMAs<string result, string type, Factors factors, Predicate predicate> {
  foreach side = [16, 32] in {
    defvar depth = !div(8192, !mul(side, factors.Bits));
    def : SparseMFMA<result, side, depth, type, factors, predicate>;
    if !ne(factors, InBF16) then
      def : SparseMFMA<result, side, !mul(depth, 2), type, factors, Has<FeatureGFX950Insts>>;
  }
}
defm : SparseMFMAs<"F32", "F16", InF16, Has<FeatureGFX940Insts>>;
defm : SparseMFMAs<"F32", "BF16", InBF16, Has<FeatureGFX940Insts>>;
defm : SparseMFMAs<"I32", "I8", InI8, Has<FeatureGFX940Insts>>;
foreach pair = SmallPairs in
  defm : SparseMFMAs<"F32", pair.Name, pair, Has<FeatureFP8>>;
defvar SparseMFMAList = !instances<SparseMFMA>();
foreach op = SparseMFMAList in {
  defvar sums = Tuple<"AV_", op.Words>.Class;
  let isConvergent = true, Constraints = "$field2 = $dst" in
  def V_SMFMAC_#op.Name#_e64
      : ModeVALU<sums, [Tuple<"AV_", op.FactorWords>.Class, Tuple<"AV_", !mul(op.FactorWords, 2)>.Class,
                    VGPR_32], [], [i32imm, i32imm, sums]>,
        Means<op.Product # ", $src0, $src1, $field2, $src2, permutes($field0, $field1, 0))">;
  def : IntrinsicMeans<"smfmac." # !tolower(!subst("_", ".", op.Name)),
                       op.Product # ", $1, $2, $3, $4, permutes($5, $6, 0))">;
}

//===-- WMMA ---------------------------------------------------------------===//

class WMMA<string result, int depth, string type, Factors factors, bit isRepeated,
           bit isSparse = false, string tie = ""> {
  string Name = !if(isSparse, "SWMMAC_", "WMMA_") # result # "_16X16X" # depth # "_" # type # tie;
  string Intrinsic = !tolower(!subst("_", ".", Name));
  string Element = !cond(!eq(result, "BF16") : "i16", true : !tolower(result));
  // Factors of fewer than 16 bits come as words.
  string FactorElement = !cond(!eq(factors, InF16) : "f16", !eq(factors, InBF16) : "i16", true : "i32");
  int Depth = depth;
  bit IsRepeated = isRepeated;
  bit IsSparse = isSparse;
  bit IsInteger = !eq(result, "I32");
  bit IsNarrow = !eq(!find(result, "32"), -1);
  // Small floats have no modifiers.
  bit IsPlain = !isa<SmallFactors>(factors);
  int RowWords = !div(!mul(depth, factors.Bits), 32);
  string Product = !if(isSparse, "sparse_product(16, ", "matrix_product(16, 0, ") # factors.Kinds;
  list<Predicate> Predicates = [!if(isRepeated, HasRepeatedWMMA, HasSpreadWMMA)];
}
multiclass WMMAs<int depth, bit isRepeated, bit isSparse = false> {
  def : WMMA<"F32", depth, "F16", InF16, isRepeated, isSparse>;
  def : WMMA<"F32", depth, "BF16", InBF16, isRepeated, isSparse>;
  foreach tie = !if(isRepeated, ["", "_TIED"], [""]) in {
    def : WMMA<"F16", depth, "F16", InF16, isRepeated, isSparse, tie>;
    def : WMMA<"BF16", depth, "BF16", InBF16, isRepeated, isSparse, tie>;
  }
  def : WMMA<"I32", depth, "IU8", InI8, isRepeated, isSparse>;
  def : WMMA<"I32", depth, "IU4", InI4, isRepeated, isSparse>;
  if !not(isRepeated) then {
    def : WMMA<"I32", !mul(depth, 2), "IU4", InI4, false, isSparse>;
    foreach pair = SmallPairs in
      def : WMMA<"F32", depth, pair.Name, pair, false, isSparse>;
  }
}
defm : WMMAs<16, true>;
defm : WMMAs<16, false>;
defm : WMMAs<32, false, true>;
defvar WMMAList = !instances<WMMA>();

// One of those in a wave of a size.
class SizedWMMA<WMMA op, Wave wave> {
  defvar lanes = !shl(1, wave.Log2);
  defvar shared = !if(op.IsRepeated, 1, !div(lanes, 16));
  string Name = "V_" # op.Name # !if(op.IsRepeated, "_twoaddr_w" # lanes, "_w" # lanes # "_twoaddr");
  defvar left = !div(op.RowWords, !if(op.IsSparse, !mul(shared, 2), shared));
  defvar right = !div(op.RowWords, shared);
  RegisterClass A = Tuple<"VReg_", !if(left, left, 1)>.Class;
  RegisterClass B = Tuple<"VReg_", !if(right, right, 1)>.Class;
  RegisterClass C = Tuple<"VReg_", !div(!if(!and(op.IsNarrow, !not(op.IsRepeated)), 128, 256), lanes)>.Class;
  ValueType Result = !cast<ValueType>("v" # !div(C.Size, !if(op.IsNarrow, 16, 32)) # op.Element);
  list<ValueType> Factors = !foreach(count, !foreach(size, [A.Size, B.Size],
                                                     !div(size, !if(!eq(op.FactorElement, "i32"), 32, 16))),
                                     !cast<ValueType>(!if(!eq(count, 1), "", "v" # count) # op.FactorElement));
}

def : SemanticFunctions<[{
  wmma_controls(signs, saturates, is_narrow, high) = concat(high[0], zext(is_narrow, 1), saturates[0], signs);
  signs_of(a, b) = concat(b[0], a[0]);
}]>;
foreach op = WMMAList in {
  defvar narrow = !cast<int>(op.IsNarrow);
  defvar index = !if(op.IsSparse, "trunc(%, " # !mul(op.Depth, 16) # " / wave_size), ", "");
  foreach wave = Waves in {
    defvar sized = SizedWMMA<op, wave>;
    defvar a = sized.A;
    defvar b = sized.B;
    defvar c = sized.C;
    defvar factors = !if(op.IsPlain, (ins a:$src0, b:$src1),
                         (ins i32imm:$modifiers0, a:$src0, i32imm:$modifiers1, b:$src1));
    defvar hasOwnModifiers = !and(!not(op.IsSparse), !or(op.IsRepeated, !not(op.IsInteger)));
    defvar sums = !con(!if(hasOwnModifiers, (ins i32imm:$modifiers2), (ins)), (ins c:$src2),
                       !if(op.IsSparse, (ins VGPR_32:$src3), (ins)));
    defvar isLongest = !and(!eq(op.Name, "SWMMAC_I32_16X16X64_IU4"), !eq(wave.Log2, 5));
    defvar fields = !con(
        !if(!and(op.IsSparse, !not(isLongest)), (ins Zero:$key), (ins)),
        !if(op.IsInteger, (ins i32imm:$clamp), (ins)),
        !if(!and(op.IsRepeated, op.IsNarrow), (ins Zero:$op_sel, Zero:$op_sel_hi), (ins)),
        !cond(!and(op.IsSparse, op.IsPlain) : (ins),
              !and(op.IsInteger, !not(op.IsRepeated)) : (ins Zero:$neg_lo),
              true : (ins Zero:$neg_lo, Zero:$neg_hi)));
    def "" # sized.Name
        : Inst<(outs c:$dst), !con(factors, sums, fields)>,
          Means<op.Product # ", $src0, $src1, $src2, " # !subst("%", "$src3", index) #
                "wmma_controls(signs_of(optional($modifiers0), optional($modifiers1)), " #
                "optional($clamp), " # narrow # ", optional($modifiers2) >> 2))"> {
      let Uses = [EXEC];
      let isConvergent = !not(op.IsRepeated);
      let Constraints = "@earlyclobber $dst, $src2 = $dst";
    }
  }
  // Both kinds of WMMA go by one intrinsic.
  defvar isShared = !and(op.IsRepeated, !eq(!find(op.Name, "TIED"), -1));
  if !not(isShared) then
    def : IntrinsicMeans<op.Intrinsic, op.Product # !if(op.IsInteger,
        ", $2, $4, $5, " # !subst("%", "$6", index) #
            "wmma_controls(signs_of($1, $3), " # !if(op.IsSparse, "$7", "$6") # ", 0, 0))",
        ", $1, $2, $3, " # !subst("%", "$4", index) # "wmma_controls(zext(0, 2), 0, " # narrow #
            ", " # !if(!and(op.IsNarrow, !not(op.IsSparse)), "$4", "0") # "))")>;
}
