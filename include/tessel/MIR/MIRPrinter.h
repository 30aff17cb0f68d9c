// Prints functions as llc would.
#pragma once

#include "tessel/MIR/MIRFile.h"
#include "tessel/MIR/MachineFunction.h"

#include "llvm/Support/raw_ostream.h"

namespace tessel {

/// Prints the file's IR module, if it has one.
void printModule(llvm::raw_ostream &OS, const MIRFile &File);

/// Prints MF as one YAML document. Simplify leaves out of its registers and blocks what the reader
/// can infer, like llc's `-simplify-mir`.
void printFunction(llvm::raw_ostream &OS, const MachineFunction &MF, bool Simplify = false);

/// Prints a function that was built, and copies from Keys what it does not hold.
void printFunction(llvm::raw_ostream &OS, const MachineFunction &MF, const FunctionDocument &Keys);

/// Prints the text that a function was read from, marked `failedISel` if it HasFailed.
void printAsItCame(llvm::raw_ostream &OS, const FunctionDocument &Document, bool HasFailed);

/// One instruction for a message: every register shows its bank or class, and its type.
std::string describeInstr(const MachineFunction &MF, const MachineInstr &MI);
/// As in llc's remarks.
std::string describeInstrLikeLlc(const MachineFunction &MF, const MachineInstr &MI);

/// As in `(load syncscope("agent") acquire (s32))`, from the fields of Access.
std::string describeMemOperand(const MachineMemOperand &Access, llvm::StringRef SyncScope);

/// `%7` or `%name`.
std::string describeReg(const MachineFunction &MF, VReg Reg);

} // namespace tessel
