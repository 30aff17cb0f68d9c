// Turns calls, returns and a function's own arguments into copies, accesses to the stack and the
// target's instructions. What it builds around those is generic, and need not be legal.
#pragma once

#include "Assignment.h"

#include "Legalize/Builder.h"

namespace tessel::legalize {

/// The values that a function returns, and the memory that they take if registers cannot.
struct CallResults {
  llvm::MutableArrayRef<CallValue> Values;
  uint64_t Size = 0;
  uint64_t Alignment = 1;
};

struct CallRequest {
  enum TailCall : uint8_t { Never, IfPossible, Always };

  /// A symbol or a virtual register.
  MachineOperand Callee;
  const Convention *Rules;
  llvm::ArrayRef<CallValue> Arguments;
  /// The call defines their registers, unless it becomes a tail call.
  CallResults Results = {};
  TailCall Tail = Never;
  uint32_t Flags = 0;
};

class CallLowering {
public:
  explicit CallLowering(Capabilities &Can) : Can(Can) {}

  /// Comes after that of the capabilities.
  void startFunction(MachineFunction &Function);

  /// Defines the registers of Arguments. Only the types of Results matter.
  void receive(Builder &B, const Convention &Rules, llvm::ArrayRef<CallValue> Arguments,
               llvm::ArrayRef<CallValue> Results, bool IsVariadic);
  /// After that, in a variadic function: makes the `va_list` at Address start at its other
  /// arguments.
  void startList(Builder &B, VReg Address);
  /// In words.
  unsigned getListSize() const { return OwnRules->ResultAddress ? 4 : 1; }
  void giveBack(Builder &B, const CallResults &Results);

  /// Whether the request would become a tail call.
  bool canTailCall(const CallRequest &Request);
  /// The instruction that calls.
  MachineInstr &call(Builder &B, const CallRequest &Request);

  VReg getAddressOf(Builder &B, uint32_t Object) const;
  uint32_t createObject(uint64_t Size, uint64_t Alignment);

  /// The function has a tail call that overwrites its own arguments. Set it before `receive`.
  bool ReusesArgumentSlots = false;
  /// Not empty once something could not be lowered.
  std::string Refusal;

private:
  using Copies = llvm::SmallVector<std::pair<Location, VReg>, 8>;

  bool fitsRegisters(llvm::ArrayRef<CallValue> Results);
  Placement place(Assignment &Places, const CallValue &Value, const Convention &Rules);
  Placement placeResult(Assignment &Places, const CallValue &Value);
  void takeApart(Builder &B, const CallValue &Value, const Placement &Where, Copies &Parts);
  void putTogether(Builder &B, const CallValue &Value, const Placement &Where,
                   llvm::ArrayRef<VReg> Parts);
  llvm::SmallVector<VReg, 2> read(Builder &B, const CallValue &Value, const Placement &Where);
  VReg readStack(Builder &B, const Location &From, Output Result);
  void writeStack(Builder &B, const Copies &Parts, bool IsTail);
  // Variadic.cpp.
  void saveVariadic(Builder &B, const Assignment &Places);
  void saveRegisters(Builder &B, uint32_t Object, llvm::ArrayRef<PhysReg> Free, LLT Type);

  void adjustStack(Builder &B, Opcode Opc, uint64_t Size) const;
  MachineOperand prepareCallee(Builder &B, MachineOperand Callee, Opcode Opc);
  uint32_t createFixedObject(uint64_t Size, int64_t Offset, bool IsConstant);
  MachineMemOperand describeObject(uint32_t Object, LLT Type, uint64_t Offset,
                                   unsigned Flags) const;
  const Convention &getResultRules() const;

  Capabilities &Can;
  MachineFunction *MF = nullptr;
  LLT Word, Pointer;
  const Convention *OwnRules = nullptr;
  uint64_t OwnStackSize = 0;
  /// Where the caller wants the results, if they do not fit registers.
  std::optional<VReg> ResultAddress;
  std::optional<uint32_t> FarArguments;
  uint32_t FirstVariadic = 0;
  /// Where values are passed whole: the objects that save the integer and the float registers.
  std::array<std::optional<uint32_t>, 2> SaveAreas;
  std::optional<uint8_t> CalleeTag;
};

} // namespace tessel::legalize
