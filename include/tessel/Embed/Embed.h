// The embedding API: selection for a compiler that does not link LLVM's code generator.
//
//   Expected<Processor> CPU = Processor::create(getRISCVTarget(), {.Triple = "riscv64"});
//   Function F(*CPU, "twice");
//   const RegType X = {LLT::scalar(64), "gprb"};
//   const Operand A = F.argument(X, "x10");
//   F.copyTo("x10", F.value(TargetOpcode::G_ADD, X, {A, A}));
//   F.add("PseudoRET", {F.physical("x10").implicit()});
//   if (Error Fault = F.select())
//     return Fault;
//   for (const InstrView Instr : F.instrs(0))
//     outs() << Instr.getOpcodeName() << '\n';
//
// Errors. Building never fails on the spot. A Function keeps its first fault, ignores what follows,
// and returns the fault from `verify` and `select`. Nothing prints, throws or exits.
//
// Threads. A Processor is constant, and any number of threads may share it. A Function is for one
// thread at a time, but any number may call its const members while none changes it.
//
// Lifetimes. A Function keeps its Processor alive, and copies every string and array that it is
// given. A TargetDefinition's table must outlive them; the built-in ones always do. An Operand
// serves only the Function that made it, until that is reset; any other use is a fault. Views, and
// the strings that they return, last until their Function is next changed or is destroyed.
#pragma once

#include "tessel/Embed/Function.h"
#include "tessel/Embed/PrintMIR.h"
