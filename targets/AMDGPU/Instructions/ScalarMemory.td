// SMEM instructions. They drop the low two bits of the base and of each offset, one by one.

def : SemanticFunctions<[{
  whole_dwords(x) = x & -4;
  // Southern Islands counts the immediate in dwords. The sum does not wrap.
  scalar_offset(is_signed) {
    let k = optional($offset);
    let sum = whole_dwords(zext(optional($soffset), 64)) +
              whole_dwords(IsSI ? uimm(k, 8) * 4 : is_signed ? simm(k, 21) : uimm(k, 20));
    require(!sign(sum), "the offset of a scalar load must not be negative in sum");
    sum
  }
  scalar_buffer_address(rsrc, offset, policy) =
      concat(policy[2:0], rsrc, whole_dwords(zext(offset, 64)));
}]>;

class ScalarWidth<string name, ValueType type, RegisterClass class_> {
  string Name = name;
  ValueType Type = type;
  RegisterClass Class = class_;
}
defvar ScalarWidths = [
  ScalarWidth<"DWORD", i32, SReg_32_XM0_XEXEC>, ScalarWidth<"DWORDX2", v2i32, SReg_64_XEXEC>,
  ScalarWidth<"DWORDX4", v4i32, SReg_128>, ScalarWidth<"DWORDX8", v8i32, SReg_256>,
  ScalarWidth<"DWORDX16", v16i32, SReg_512>];

multiclass ScalarLoad<string mode, dag address, code meaning> {
  defvar operands = !con(address, (ins Zero:$policy));
  foreach w = ScalarWidths in {
    def NAME#w.Name#mode : Load<w.Class, operands, []>, Means<meaning>;
    if !gt(w.Type.Size, 32) then
      let Constraints = "@earlyclobber $dst" in
      def NAME#w.Name#mode#_ec : Load<w.Class, operands, []>, Means<meaning>;
  }
}
multiclass ScalarLoads<RegisterClass base, code meaning> {
  defm "" : ScalarLoad<"_IMM", (ins base:$base, i32imm:$offset), meaning>;
  defm "" : ScalarLoad<"_SGPR", (ins base:$base, SReg_32:$soffset), meaning>;
  defm "" : ScalarLoad<"_SGPR_IMM", (ins base:$base, SReg_32:$soffset, i32imm:$offset), meaning>;
}
defm S_LOAD_ : ScalarLoads<SReg_64,
    "load(global_memory, whole_dwords($base) + scalar_offset(1), width($dst))">;
defm S_BUFFER_LOAD_ : ScalarLoads<SReg_128_XNULL,
    "load(buffer_memory, scalar_buffer_address($base, scalar_offset(0), $policy), width($dst))">;
