// AND with a constant that no immediate holds, alone or next to a shift.

def widthOf : GuardFunction<["mask"], "bit_width(asUnsigned($mask))">;
def isLowMask : GuardFunction<["mask"], "isMask_64(asUnsigned($mask))">;
// The ones below bit $k.
def below : GuardFunction<["k"], "(int64_t(1) << $k) - 1">;
def isShiftAmount : GuardFunction<["k"], "$k > 0 && $k < xlen()">;

// A mask that changes nothing, or nothing that is read.
let AddedComplexity = 40 in {
  def : Pat<(X (and $a, imm:$mask)), (COPY $a)>,
        GuardedBy<"asUnsigned(~($mask | knownZeros($a))) == 0">;
  foreach size = [8, 16, 32] in
    def : Pat<(X (LowBinary<size, and> $a, imm:$mask)), (COPY $a)>,
          GuardedBy<"countr_one($mask) == " # size>;
}

// Two shifts clear one end of a register. A mask with other users is built once instead, unless
// it is that of an extension: later passes know those pairs of shifts.
def : Pat<(X (and $a, imm:$mask)),
          (SRLI (SLLI $a, "xlen() - widthOf($mask)"), "xlen() - widthOf($mask)")>,
      GuardedBy<"isLowMask($mask) && (hasOneUse($mask) || $mask == 0xffff || $mask == 0xffffffff)">;
def : Pat<(X (and $a, imm:$mask)), (SLLI (SRLI $a, "countr_zero($mask)"), "countr_zero($mask)")>,
      GuardedBy<"!isInt<32>($mask) && isMask_64(~$mask) && hasOneUse($mask)">;
def : Pat<(i64 (and $a, imm:$mask)),
          (SLLI (SRLIW $a, "countr_zero($mask)"), "countr_zero($mask)")>,
      GuardedBy<"isShiftedMask_64($mask) && widthOf($mask) == 32 && !($mask & 1)">,
      Requires<[IsRV64]>;

// A field that is moved down to bit zero.
def : Pat<(X (and (OneUse<srl> $a, (X imm:$k)), imm:$mask)),
          (SRLI (SLLI $a, "xlen() - widthOf($mask) - $k"), "xlen() - widthOf($mask)")>,
      GuardedBy<"isLowMask($mask) && isShiftAmount($k) && widthOf($mask) + $k < xlen()">;
let AddedComplexity = 20 in
def : Pat<(i64 (and (srl $a, (i64 imm:$k)), imm:$mask)), (SRLIW $a, $k)>,
      GuardedBy<"$k > 0 && $k < 32 && $mask == below(32 - $k)">, Requires<[IsRV64]>;

// The mask's bits that the shift drops do not matter.
def : Pat<(X (srl (OneUse<and> $a, imm:$mask), (X imm:$k))),
          (SRLI (SLLI $a, "xlen() - widthOf($mask)"), "xlen() - widthOf($mask) + $k")>,
      GuardedBy<[{!isInt<12>($mask) && isShiftAmount($k) && $k < widthOf($mask) &&
                  widthOf($mask) < xlen() && isLowMask($mask | below($k))}]>;
let AddedComplexity = 5 in
def : Pat<(i64 (srl (and $a, imm:$mask), (i64 imm:$k))), (SRLIW $a, $k)>,
      GuardedBy<"$k > 0 && $k < 32 && ($mask | below($k)) == 0xffffffff">, Requires<[IsRV64]>;

// Nor do those that end up above the byte that is stored.
let AddedComplexity = 3 in
def : Pat<(X (LowBinary<8, srl> (and $a, imm:$mask), (X imm:$k))), (SRLI $a, $k)>,
      GuardedBy<"isShiftAmount($k) && $k <= xlen() - 8 && ($mask >> $k & 0xff) == 0xff">;

let HasOneUse = true in
def zext_once : PatFrag<(ops node:$a), (zext $a)>;

// A field that is moved up from bit zero.
def : Pat<(X (shl (OneUse<and> $a, imm:$mask), (X imm:$k))),
          (SRLI (SLLI $a, "xlen() - widthOf($mask)"), "xlen() - widthOf($mask) - $k")>,
      GuardedBy<[{!isInt<12>($mask) && isLowMask($mask) && isShiftAmount($k) &&
                  widthOf($mask) + $k < xlen() && asUnsigned(~($mask | knownZeros($a))) != 0}]>;
def : Pat<(X (and (OneUse<shl> $a, (X imm:$k)), imm:$mask)),
          (SRLI (SLLI $a, "xlen() - widthOf($mask) + $k"), "xlen() - widthOf($mask)")>,
      GuardedBy<[{isShiftAmount($k) && $k < widthOf($mask) && widthOf($mask) < xlen() &&
                  isLowMask($mask | below($k))}]>;
def : Pat<(i64 (shl (zext_once i32:$a), (i64 imm:$k))), (SRLI (SLLI $a, 32), "32 - $k")>,
      GuardedBy<"$k > 0 && $k < 32">, Requires<[IsRV64, LacksZba]>;

// An index that is a field of a word, scaled.
let AddedComplexity = 30 in {
  def : Pat<(X (shl (OneUse<and> (OneUse<srl> $a, (X imm:$j)), imm:$mask), (X imm:$k))),
            (ANDI (SRLI $a, "$j - $k"), "$mask << $k")>,
        GuardedBy<"isShiftAmount($j) && $k > 0 && $k < $j && $k < 12 && isUInt<11>($mask) && isUInt<11>($mask << $k)">;
  def : Pat<(i64 (shl (OneUse<and> (OneUse<srl> $a, (i64 imm:$j)), imm:$mask), (i64 imm:$k))),
            (SLLI (SRLIW $a, $j), $k)>,
        GuardedBy<"$j > 0 && $j < 32 && $mask == below(32 - $j) && isShiftAmount($k)">,
        Requires<[IsRV64]>;
}
