// Vectors whose elements are all one constant.

def : SemanticFunctions<[{
  fill(x) = for_elements(width($0) / width(x), x);
  byte_at(size) { require($shift % 8 == 0 && $shift < size); trunc(uimm($imm, 8) << $shift, size) }
  // Ones come in from below.
  byte_over_ones { require($shift == 264 || $shift == 272); trunc((uimm($imm,
          8) + 1 << $shift - 256) - 1, 32) }
  byte_mask = for_elements(8, sext(uimm($imm, 8)[element_index], 8));
}]>;

// The constant, repeated over a word.
def repeated : GuardFunction<["k", "size"], [{
  uint64_t mask = ~uint64_t(0) >> (64 - $size);
  return (uint64_t($k) & mask) * ($size == 8 ? 0x0101010101010101 :
                                  $size == 16 ? 0x0001000100010001 :
                                  $size == 32 ? 0x100000001 : 1);
}]>;
def byteShift : GuardFunction<["v"], "$v == 0 ? 0 : countr_zero(uint64_t($v)) & 56"> ;
def isOneByte : GuardFunction<["v"], "uint64_t($v) >> byteShift($v) < 256">;
def isByteOverOnes
    : GuardFunction<["v"],
                    "$v < 0x10000 ? ($v & 255) == 255 : ($v & 0xffff) == 0xffff && $v < 0x1000000">;
def isByteMask : GuardFunction<["v"], "(uint64_t($v) & 0x0101010101010101) * 255 == uint64_t($v)">;
def byteMaskOf
    : GuardFunction<["v"], "(uint64_t($v) & 0x0101010101010101) * 0x0102040810204080 >> 56">;

class Splat<Arrangement a, dag output, code guard, int bonus = 10>
    : Pat<(a.Value (splat (Element imm:$k))), output>, GuardedBy<guard> {
  let AddedComplexity = bonus;
}
class FromImmediate<Arrangement a, dag operands, code element>
    : Inst<(outs a.Class:$d), operands>, Means<"fill(" # element # ")">;

defvar OneImmediate = (ins Immediate:$imm);
defvar ShiftedImmediate = (ins Immediate:$imm, Immediate:$shift);
def MOVID : FromImmediate<InHalf<64>, OneImmediate, "byte_mask">;
def MOVIv2d_ns : FromImmediate<InFull<64>, OneImmediate, "byte_mask">;
foreach a = Bytes in
  def MOVI#a.Short#_ns : FromImmediate<a, OneImmediate, "uimm($imm, 8)[7:0]">;

foreach a = Vectors in {
  defvar all = "repeated($k, " # a.Size # ")";
  def : Splat<a,
              (!cast<Instruction>(!if(!eq(a.Bits, 64), MOVID, MOVIv2d_ns)) !strconcat("byteMaskOf(",
                                                                                      all, ")")),
              "isByteMask(" # all # ")", 20>;
  def : Splat<a, (!cast<Instruction>(!if(!eq(a.Bits, 64), MOVIv8b_ns, MOVIv16b_ns)) "$k & 255"),
              all # " == repeated($k, 8)", 15>;
}

foreach a = Arranged<[16, 32]>.All in
  foreach each = [["MOVI", ""], ["MVNI", "~"]] in {
    defvar value = "(" # each[1] # "$k & " # !sub(!shl(1, a.Size), 1) # ")";
    defvar place = "byteShift(" # value # ")";
    def each[0]#a.Name : FromImmediate<a, ShiftedImmediate, each[1] # "byte_at(" # a.Size # ")">;
    def : Splat<a, (Named<each[0] # a.Name>.I !strconcat(value, " >> ", place), place),
                "isOneByte(" # value # ")">;
    if !eq(a.Size, 32) then {
      defvar ones = "(" # value # " < 0x10000 ? 8 : 16)";
      def each[0]#a.Short#_msl : FromImmediate<a, ShiftedImmediate, each[1] # "byte_over_ones">;
      def : Splat<a, (Named<each[0] # a.Short # "_msl">.I !strconcat(value, " >> ", ones),
                                                          !strconcat("256 + ", ones)),
                  "isByteOverOnes(" # value # ")", 9>;
    }
  }

foreach a = Arranged<[32, 64]>.All in {
  def FMOV#a.FloatName#_ns : FromImmediate<a, OneImmediate, "small_float($imm, " # a.Size # ")">;
  def : Splat<a, (Named<"FMOV" # a.FloatName # "_ns">.I !strconcat("encodeFloat($k, ",
                                                                   !cast<string>(a.Size), ")")),
              "isSmallFloat($k, " # a.Size # ")", 8>;
}
