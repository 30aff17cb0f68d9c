// How a description says what its instructions mean. See docs/semantics.md.
#ifndef TESSEL_SEMANTICS_TD
#define TESSEL_SEMANTICS_TD

// Mixed into an Instruction.
class Means<code text> {
  code Meaning = text;
}

// The same for instructions that are defined elsewhere. It overrides any earlier meaning.
class Semantics<list<Instruction> instructions, code text> {
  list<Instruction> Instructions = instructions;
  code Text = text;
}

// Names are spelled as in MIR, without `@`. The operands are the results, then the arguments.
class IntrinsicSemantics<list<string> names, code text> {
  list<string> Names = names;
  code Text = text;
}

// Any number of `name(parameters) = expression;` and `name(parameters) { statements }`.
class SemanticFunctions<code text> {
  code Text = text;
}
// These replace earlier functions of their names, for all callers.
class OverridingFunctions<code text> : SemanticFunctions<text>;

// For registers whose classes and parts do not show it.
class RegisterSize<list<Register> registers, int size> {
  list<Register> Registers = registers;
  int Size = size;
}

// A register that has one value throughout a function.
class FixedRegister<Register reg, code value> {
  Register Reg = reg;
  code Text = value;
}

// For a bank whose values are not simply the low bits of their registers: the value that
// `$register` holds, and a register that holds `$value`.
class BankLayout<RegisterBank bank, code read, code hold> {
  RegisterBank Bank = bank;
  code Read = read;
  code Hold = hold;
}

// The immediate that stands for `target-flags(flags) $symbol`. Both have 64 bits.
class TargetFlagSemantics<string flags, code text> {
  string Flags = flags;
  code Text = text;
}

include "TesselSemantics/Functions.td"
include "TesselSemantics/Moves.td"
include "TesselSemantics/Integer.td"
include "TesselSemantics/Float.td"
include "TesselSemantics/Effects.td"
include "TesselSemantics/Hooks.td"

#endif // TESSEL_SEMANTICS_TD
