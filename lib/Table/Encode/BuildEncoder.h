// Encodes one instruction of an output, as a template that the executor has only to fill in.
#pragma once

#include "ValueEncoder.h"

#include "tessel/MIR/MachineOperand.h"

namespace tessel::encode {

bytecode::Literal toLiteral(const MachineOperand &Operand, uint8_t Place);

/// The last one of a rule takes its opcode from the Commit. Returns whether it also takes the
/// root's place, and so ends the rule.
bool putBuild(Piece &Made, const ValueEncoder &Values, form::Rule Rule, form::Action Action,
              bool IsLast);

/// For small bytecode: without its opcode, and all that depends on that.
void putSharedBuild(Piece &Made, const ValueEncoder &Values, form::Action Action);

} // namespace tessel::encode
