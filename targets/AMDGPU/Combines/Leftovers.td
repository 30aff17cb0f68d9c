// What LLVM's legalizer leaves when it expands an operation with a constant operand.

class Identity<Instruction op, int neutral>
    : Rewrite<(match (op WordOrDouble:$d, $x, neutral)), (apply (GIReplaceReg $d, $x))>;
class Folded<Instruction op, code value, code guard = "true">
    : Rewrite<(match (op WordOrDouble:$d, imm:$a, imm:$b), guard), (apply (G_CONSTANT $d, value))>;

def drop_leftovers : GICombineGroup<
  !foreach(op, [G_SHL, G_LSHR, G_ASHR, G_ADD, G_SUB, G_OR, G_XOR], Identity<op, 0>) # [
  Folded<G_AND, "$a & $b">, Folded<G_OR, "$a | $b">, Folded<G_XOR, "$a ^ $b">,
  Folded<G_ADD, "uint64_t($a) + $b">, Folded<G_SUB, "uint64_t($a) - $b">,
  Folded<G_MUL, "uint64_t($a) * $b">,
  Folded<G_SHL, "uint64_t($a) << $b", "$b >= 0 && $b < sizeInBits($d)">,
  Rewrite<(match (G_AND WordOrDouble:$d, $x, 0)), (apply (G_CONSTANT $d, 0))>,
  Rewrite<(match (G_OR WordOrDouble:$d, 0, $x)), (apply (GIReplaceReg $d, $x))>,
  Rewrite<(match (G_AND i32:$d, $x, imm:$k), "isMask_64($k) && maskedValueIsZero($x, uint32_t(~$k))"),
          (apply (GIReplaceReg $d, $x))>,
  Rewrite<(match (G_TRUNC i16:$half, i32:$x), (G_ZEXT i32:$d, $half),
                 "maskedValueIsZero($x, 0xffff0000)"), (apply (GIReplaceReg $d, $x))>,
  Rewrite<(match (G_SELECT WordOrDouble:$d, $c, $x, $x)), (apply (GIReplaceReg $d, $x))>]>;
