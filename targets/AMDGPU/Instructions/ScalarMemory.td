// SMEM instructions. For dwords they drop the low two bits of the base and of each offset, one by one.

def : SemanticFunctions<[{
  whole_dwords(x) = x & -4;
  // The sum does not wrap. A literal is an immediate of 32 bits.
  scalar_offset(is_signed, is_literal, rounding) {
    let k = optional($offset);
    let sum = (zext(optional($soffset), 64) & rounding) +
              (rounding & (CountsScalarDwords ? uimm(k, is_literal ? 32 : 8) * 4 :
                           HasWideOffsets ? (is_signed ? simm(k, 24) : uimm(k, 23)) :
                           is_signed && HasScalarBothOffsets ? simm(k, 21) : uimm(k, 20)));
    require(!sign(sum), "the offset of a scalar load must not be negative in sum");
    sum
  }
  scalar_buffer_address(rsrc, offset, policy) = concat(cache_policy(policy), rsrc, offset);
}]>;

class ScalarWidth<string name, ValueType type, RegisterClass class_> {
  string Name = name;
  ValueType Type = type;
  RegisterClass Class = class_;
}
defvar ScalarWidths = [
  ScalarWidth<"DWORD", i32, SReg_32_XM0_XEXEC>, ScalarWidth<"DWORDX2", v2i32, SReg_64_XEXEC>,
  ScalarWidth<"DWORDX4", v4i32, SReg_128>, ScalarWidth<"DWORDX8", v8i32, SReg_256>,
  ScalarWidth<"DWORDX16", v16i32, SReg_512>,
  ScalarWidth<"DWORDX3", v3i32, SReg_96>];

multiclass ScalarLoad<string mode, dag address, code meaning> {
  defvar operands = !con(address, (ins Zero:$policy));
  foreach w = !filter(w, ScalarWidths, !not(!and(!eq(mode, "_IMM_ci"), !eq(w.Type, v3i32)))) in {
    def NAME#w.Name#mode : Load<w.Class, operands, []>, Means<meaning>;
    if !and(!gt(w.Type.Size, 32), !ne(mode, "_IMM_ci")) then
      let Constraints = "@earlyclobber $dst" in
      def NAME#w.Name#mode#_ec : Load<w.Class, operands, []>, Means<meaning>;
  }
}
// In `meaning`, SIZE stands for the bits loaded, ROUND for the mask of each part of the address, and
// LITERAL for whether the immediate is one.
class ScalarMeaning<code meaning, string size, string round, string literal = "0"> {
  code Text = !subst("SIZE", size, !subst("ROUND", round, !subst("LITERAL", literal, meaning)));
}
multiclass ScalarLoads<RegisterClass base, code meaning> {
  defvar whole = ScalarMeaning<meaning, "width($dst)", "-4">.Text;
  defvar modes = [(ins base:$base, i32imm:$offset), (ins base:$base, SReg_32:$soffset),
                  (ins base:$base, SReg_32:$soffset, i32imm:$offset)];
  defm "" : ScalarLoad<"_IMM", modes[0], whole>;
  defm "" : ScalarLoad<"_IMM_ci", modes[0], ScalarMeaning<meaning, "width($dst)", "-4", "1">.Text>;
  defm "" : ScalarLoad<"_SGPR", modes[1], whole>;
  defm "" : ScalarLoad<"_SGPR_IMM", modes[2], whole>;
  foreach w = [UByte, SByte, UShort, SShort] in
    foreach i = [0, 2] in
      def NAME#w.DSName#!if(i, "_SGPR_IMM", "_IMM")
          : Load<SReg_32_XM0_XEXEC, !con(modes[i], (ins Zero:$policy)), []>,
            Means<w.Extend # "(" # ScalarMeaning<meaning, !cast<string>(w.Size), "-1">.Text # ")">;
}
defm S_LOAD_ : ScalarLoads<SReg_64,
    "load(global_memory, ($base & ROUND) + scalar_offset(1, LITERAL, ROUND), SIZE)">;
defm S_BUFFER_LOAD_ : ScalarLoads<SReg_128_XNULL, [{
  load(buffer_memory, scalar_buffer_address($base, scalar_offset(0, LITERAL, ROUND), $policy), SIZE)
}]>;
