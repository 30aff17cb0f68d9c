// The generic instructions are those of the MIR that Tessel reads, so they come from the installed
// LLVM even where the rest of the headers are another release's.
include "GenericOpcodes.td"

// The other shared instructions that an earlier release lacks.
multiclass UnlessDefined<dag results, dag operands, bit hasEffects = false> {
  if !not(!exists<Instruction>(NAME)) then
    def NAME : StandardPseudoInstruction {
      let OutOperandList = results;
      let InOperandList = operands;
      let hasSideEffects = hasEffects;
    }
}
defm COPY_LANEMASK : UnlessDefined<(outs unknown:$dst), (ins unknown:$src, unknown:$lanes)>;
defm FAKE_USE : UnlessDefined<(outs), (ins variable_ops)>;
defm INIT_UNDEF : UnlessDefined<(outs unknown:$dst), (ins)>;
defm RELOC_NONE : UnlessDefined<(outs), (ins unknown:$symbol), true>;
