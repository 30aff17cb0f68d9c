// The scalar ALU.

def : SemanticFunctions<[{
  // A shift reads only as many bits of its amount as its value needs.
  amount(x, k) = k[width(x) == 64 ? 5 : width(x) == 32 ? 4 : 3 : 0];
  shift_left(x, k) = x << amount(x, k);
  shift_right(x, k) = x >> amount(x, k);
  shift_signed(x, k) = ashr(x, amount(x, k));

  unsigned_field(x, first, size) = zext_from(shift_right(x, first), size);
  signed_field(x, first, size) =
      size == 0 ? 0 : sext_from(shift_signed(x, first), umin(zext(size, 8), width(x)));

  lowest_one(x) = x == 0 ? -1 : zext(ctz(x), 32);
  highest_one(x) = x == 0 ? -1 : zext(clz(x), 32);
  highest_unlike_sign(x) = highest_one(sign(x) ? ~x : x);

  // An index counts registers upwards from the subregister `first`, and is unsigned.
  indexed_bit(first, index, size) = subreg_offset(first) + zext(index, 64) * size;
  read_indexed(all, first, index) {
    let place = indexed_bit(first, index, width($0));
    place < width(all) ? trunc(all >> place) : undef
  }
  write_indexed(all, first, index, x) {
    let place = indexed_bit(first, index, width(x));
    place < width(all) ? all & ~(zext(ones(width(x))) << place) | zext(x) << place : undef
  }
}]>;

// The meaning names the sources `a` and `b`.
class SALU<RegisterClass dst, list<DAGOperand> sources, code meaning>
    : Inst<(outs dst:$dst), !dag(ins, sources, !foreach(i, !range(sources), "src" # i))>,
      Means<"let a = $src0; let b = optional($src1); " # meaning>;

// It also sets SCC, by default to whether the result `r` is not zero.
class FlagSALU<RegisterClass dst, list<DAGOperand> sources, code meaning, code flag = "r != 0">
    : SALU<dst, sources, "let r = " # meaning # "; SCC = " # flag # "; r"> {
  let Defs = [SCC];
}

defvar ScalarTwo = [SSrc32, SSrc32];

foreach size = [32, 64] in {
  defvar dst = !cast<RegisterClass>("SReg_" # size);
  defvar source = !cast<RegisterOperand>("SSrc" # size);
  def S_MOV_B#size : SALU<dst, [source], "a">;
  def S_BREV_B#size : SALU<dst, [source], "reverse(a)">;
  def S_FF1_I32_B#size : SALU<SReg_32, [source], "lowest_one(a)">;
  def S_FLBIT_I32_B#size : SALU<SReg_32, [source], "highest_one(a)">;
  def S_BCNT1_I32_B#size : FlagSALU<SReg_32, [source], "zext(popcount(a))">;
  def S_NOT_B#size : FlagSALU<dst, [source], "~a">;
  foreach op = [["AND", "a & b"], ["OR", "a | b"], ["XOR", "a ^ b"], ["NAND", "~(a & b)"],
                ["NOR", "~(a | b)"], ["XNOR", "~(a ^ b)"], ["ANDN2", "a & ~b"],
                ["ORN2", "a | ~b"]] in
    def S_#op[0]#_B#size : FlagSALU<dst, [source, source], op[1]>;
  foreach op = [["LSHL_B", "shift_left(a, b)"], ["LSHR_B", "shift_right(a, b)"],
                ["ASHR_I", "shift_signed(a, b)"], ["BFE_U", "unsigned_field(a, b, b[22:16])"],
                ["BFE_I", "signed_field(a, b, b[22:16])"]] in
    def S_#op[0]#size : FlagSALU<dst, [source, SSrc32], op[1]>;
  let Uses = [SCC] in
  def S_CSELECT_B#size : SALU<dst, [source, source], "SCC ? a : b">;
  let Uses = [M0] in
  def S_MOVRELS_B#size : SALU<dst, [dst], "read_indexed(whole($src0), subreg($src0), M0)">;
}
def S_MOV_B64_IMM_PSEUDO : SALU<SReg_64, [i64imm], "a">;

def S_FLBIT_I32 : SALU<SReg_32, [SSrc32], "highest_unlike_sign(a)">;
foreach size = [8, 16] in
  def S_SEXT_I32_I#size : SALU<SReg_32, [SSrc32], "sext_from(a, " # size # ")">;
def S_ABS_I32 : FlagSALU<SReg_32, [SSrc32], "abs(a)">;

def S_MUL_I32 : SALU<SReg_32, ScalarTwo, "a * b">;
def S_MUL_HI_U32 : SALU<SReg_32, ScalarTwo, "umulh(a, b)">;
def S_MUL_HI_I32 : SALU<SReg_32, ScalarTwo, "smulh(a, b)">;
def S_BFM_B32 : SALU<SReg_32, ScalarTwo, "shift_left(zext_from(ones(32), a[4:0]), b)">;
def S_PACK_LL_B32_B16 : SALU<SReg_32, ScalarTwo, "concat(low_half(b), low_half(a))">;
def S_PACK_LH_B32_B16 : SALU<SReg_32, ScalarTwo, "concat(high_half(b), low_half(a))">;
def S_PACK_HL_B32_B16 : SALU<SReg_32, ScalarTwo, "concat(low_half(b), high_half(a))">;
def S_PACK_HH_B32_B16 : SALU<SReg_32, ScalarTwo, "concat(high_half(b), high_half(a))">;

def S_ADD_I32 : FlagSALU<SReg_32, ScalarTwo, "a + b", "sadd_overflows(a, b, 0)">;
def S_SUB_I32 : FlagSALU<SReg_32, ScalarTwo, "a - b", "ssub_overflows(a, b, 0)">;
def S_ADD_U32 : FlagSALU<SReg_32, ScalarTwo, "a + b", "uadd_overflows(a, b, 0)">;
def S_SUB_U32 : FlagSALU<SReg_32, ScalarTwo, "a - b", "usub_overflows(a, b, 0)">;
let Uses = [SCC] in {
  def S_ADDC_U32 : FlagSALU<SReg_32, ScalarTwo, "a + b + zext(SCC)", "uadd_overflows(a, b, SCC)">;
  def S_SUBB_U32 : FlagSALU<SReg_32, ScalarTwo, "a - b - zext(SCC)", "usub_overflows(a, b, SCC)">;
}
def S_ADD_U64_PSEUDO : FlagSALU<SReg_64, [SSrc64, SSrc64], "a + b", "undef(1)">;
def S_SUB_U64_PSEUDO : FlagSALU<SReg_64, [SSrc64, SSrc64], "a - b", "undef(1)">;
foreach op = [["ADD", "a + b"], ["SUB", "a - b"], ["MUL", "a * b"]] in
  def S_#op[0]#_U64 : SALU<SReg_64, [SSrc64, SSrc64], op[1]>;
foreach k = 1...4 in
  def S_LSHL#k#_ADD_U32 : FlagSALU<SReg_32, ScalarTwo, "(a << " # k # ") + b",
                                   "high_half((uwide(a) << " # k # ") + uwide(b)) != 0">;

def S_MIN_I32 : FlagSALU<SReg_32, ScalarTwo, "smin(a, b)", "slt(a, b)">;
def S_MIN_U32 : FlagSALU<SReg_32, ScalarTwo, "umin(a, b)", "a < b">;
// Generations differ on the flag of a tie.
def S_MAX_I32 : FlagSALU<SReg_32, ScalarTwo, "smax(a, b)", "a == b ? undef(1) : sgt(a, b)">;
def S_MAX_U32 : FlagSALU<SReg_32, ScalarTwo, "umax(a, b)", "a == b ? undef(1) : a > b">;

// The orderings of integers, as both units name them.
defvar IntegerOrders = [["LT_U", "a < b"], ["LE_U", "a <= b"], ["GT_U", "a > b"],
                        ["GE_U", "a >= b"], ["LT_I", "slt(a, b)"], ["LE_I", "sle(a, b)"],
                        ["GT_I", "sgt(a, b)"], ["GE_I", "sge(a, b)"]];

let Defs = [SCC] in
class ScalarCompare<RegisterOperand source, code test>
    : Inst<(outs), (ins source:$src0, source:$src1)>,
      Means<"let a = $src0; let b = $src1; SCC = " # test>;
foreach test = IntegerOrders in
  def S_CMP_#test[0]#"32" : ScalarCompare<SSrc32, test[1]>;
foreach test = [["EQ_U", "a == b"], ["LG_U", "a != b"]] in {
  def S_CMP_#test[0]#"32" : ScalarCompare<SSrc32, test[1]>;
  def S_CMP_#test[0]#"64" : ScalarCompare<SSrc64, test[1]>;
}

// The lengths of vector that can be indexed by a register.
defvar IndexedLengths = [2, 3, 4, 5, 8, 9, 10, 11, 12, 16, 32];

class ScalarIndirectWrite<int size, DAGOperand element>
    : Inst<!dag(outs, [!cast<RegisterClass>("SReg_" # size)], ["dst"]),
           !dag(ins, [!cast<RegisterClass>("SReg_" # size), element, i32imm],
                ["vector", "element", "first"])>,
      Means<"write_indexed($vector, $first, M0, $element)"> {
  let Constraints = "$vector = $dst";
  let Uses = [M0];
  let hasSideEffects = true;
}
foreach length = IndexedLengths in
  def S_INDIRECT_REG_WRITE_MOVREL_B32_V#length : ScalarIndirectWrite<!mul(length, 32), SSrc32>;
foreach length = [2, 4, 8, 16] in
  def S_INDIRECT_REG_WRITE_MOVREL_B64_V#length : ScalarIndirectWrite<!mul(length, 64), SSrc64>;
