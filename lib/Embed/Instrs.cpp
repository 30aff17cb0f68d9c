// Adds instructions to a function. What needs the whole function is left to the verifier.
#include "FunctionState.h"

#include "tessel/MIR/ConstantOperands.h"
#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel::embed {

using MO = MachineOperand;
using MMO = MachineMemOperand;

static std::optional<Opcode> findOpcode(FunctionState &S, OpcodeRef Named) {
  const std::optional<unsigned> Opc = Named.Number ? std::optional<unsigned>(Named.Number)
                                                   : S.find(table::NameKind::Instr, Named.Name);
  if (!Opc || !S.isOpen() ||
      !S.require(*Opc < S.MF.getTarget().Instrs.size() && *Opc != TargetOpcode::Undescribed &&
                     *Opc != TargetOpcode::UndescribedGeneric,
                 "there is no opcode " + Twine(*Opc)))
    return std::nullopt;
  return *Opc;
}

/// Puts the implicit operands last, led by those that the description lists.
static void completeImplicitOperands(const TargetDescription &Target, const table::Instr &Desc,
                                     SmallVectorImpl<MO> &Operands) {
  SmallVector<MO, 4> Given;
  copy_if(Operands, std::back_inserter(Given), std::mem_fn(&MO::isImplicit));
  erase_if(Operands, std::mem_fn(&MO::isImplicit));
  for (const bool IsDef : {true, false}) {
    for (const PhysReg Reg : IsDef ? Target.getImplicitDefs(Desc) : Target.getImplicitUses(Desc)) {
      Operands.push_back(MO::physical(Reg, RegState::Implicit | (IsDef ? RegState::Define : 0)));
      auto *Same = find_if(Given, [&](const MO &Each) {
        return Each.isIdenticalTo(Operands.back()) && Each.isDef() == IsDef;
      });
      if (Same != Given.end()) {
        Operands.back() = *Same;
        Given.erase(Same);
      }
    }
  }
  append_range(Operands, Given);
}

/// The types of the value and of the address, if MI is a generic load, store or atomic operation.
static std::optional<std::pair<LLT, LLT>> getAccessedTypes(const MachineFunction &MF,
                                                           const MachineInstr &MI) {
  using namespace TargetOpcode;
  const Opcode Opc = MI.getOpcode();
  const unsigned Address = Opc == G_ATOMIC_CMPXCHG_WITH_SUCCESS ? 2 : 1;
  const bool Accesses = (Opc >= G_LOAD && Opc <= G_ZEXTLOAD) || Opc == G_STORE ||
                        (Opc >= G_ATOMIC_CMPXCHG_WITH_SUCCESS && Opc < G_FENCE);
  if (!Accesses || MI.getNumOperands() <= Address || !MI.getOperand(0).isVirtualReg() ||
      !MI.getOperand(Address).isVirtualReg())
    return std::nullopt;
  return std::pair(MF.getType(MI.getReg(0)), MF.getType(MI.getReg(Address)));
}

static MMO convert(FunctionState &S, const MachineInstr &MI, const Access &Given) {
  MMO Made = {.Ranges = Given.Ranges.empty() ? Given.Ranges : ArrayRef(Given.Ranges).copy(S.Ranges),
              .MemoryType = Given.Type,
              .AddressSpace = Given.AddressSpace,
              .Flags = Given.Flags,
              .Ordering = Given.Ordering};
  if (const auto Types = getAccessedTypes(S.MF, MI)) {
    Made.MemoryType = Given.Type.isValid() ? Given.Type : Types->first;
    Made.AddressSpace = Types->second.getAddressSpace();
  }
  const table::Instr &Desc = S.MF.getDesc(MI);
  if (!Made.is(MMO::Load | MMO::Store))
    Made.Flags |=
        (Desc.is(table::MayLoad) ? MMO::Load : 0) | (Desc.is(table::MayStore) ? MMO::Store : 0);
  S.require(Made.is(MMO::Load | MMO::Store), S.MF.getOpcodeName(MI) + " does not access memory");
  S.require(Made.Flags < 2 * MMO::Invariant && Made.AddressSpace <= LLT::MaxAddressSpace &&
                isValidAtomicOrdering(static_cast<unsigned>(Made.Ordering)) &&
                static_cast<unsigned>(Made.Ordering) != 3, // Set aside for `consume`.
            "an access has unknown flags, or an unknown ordering or address space");
  if (Made.MemoryType.isValid())
    S.checkType(Made.MemoryType);
  if (S.checkAlignment(Given.Alignment))
    Made.LogAlign = Log2_64(Given.Alignment);
  if (!Given.SyncScope.empty() && S.checkWord(Given.SyncScope, "scope") && S.isOpen())
    Made.Text = S.MF.saveText(describeMemOperand(Made, Given.SyncScope));
  return Made;
}

/// An instruction that is in no block yet, or null after a fault.
static MachineInstr *createInstr(FunctionState &S, OpcodeRef Named, const Operand *Result,
                                 ArrayRef<Operand> Given, ArrayRef<Access> Accesses = {},
                                 uint32_t Flags = 0) {
  const std::optional<Opcode> Opc = findOpcode(S, Named);
  SmallVector<MO, 8> Operands;
  if (Result)
    Operands.push_back(S.unwrap(Result->def()).value_or(MO()));
  for (const Operand &Each : Given)
    Operands.push_back(S.unwrap(Each).value_or(MO()));
  if (!Opc || !S.isOpen())
    return nullptr;
  const TargetDescription &Target = S.MF.getTarget();
  completeImplicitOperands(Target, Target.Instrs[*Opc], Operands);
  if (!S.require(Operands.size() <= UINT16_MAX, "an instruction may have at most 65535 operands") ||
      !S.require(Accesses.size() <= MachineInstr::MaxMemOperands,
                 "an instruction may have at most " + Twine(MachineInstr::MaxMemOperands) +
                     " accesses") ||
      !S.require((Flags & ~MachineInstr::SpelledFlags) == 0, "an instruction has unknown flags"))
    return nullptr;
  MachineInstr &MI = S.MF.createInstr(*Opc, Operands, Flags);
  MI.SourceOffset = S.Origin;
  if (!Accesses.empty())
    MI.Memory = S.MF.addMemOperands(to_vector<1>(
        map_range(Accesses, [&](const Access &Each) { return convert(S, MI, Each); })));
  return S.isOpen() ? &MI : nullptr;
}

void Function::add(OpcodeRef Opc, ArrayRef<Operand> Operands, ArrayRef<Access> Accesses,
                   uint32_t Flags) {
  if (MachineInstr *MI = createInstr(*State, Opc, nullptr, Operands, Accesses, Flags))
    State->MF.insert(*MI, State->Block, nullptr);
}

Operand Function::value(OpcodeRef Opc, RegType Result, ArrayRef<Operand> Inputs,
                        ArrayRef<Access> Accesses, uint32_t Flags) {
  const Operand Reg = createReg(Result);
  if (MachineInstr *MI = createInstr(*State, Opc, &Reg, Inputs, Accesses, Flags))
    State->MF.insert(*MI, State->Block, nullptr);
  return Reg;
}

Operand Function::constant(RegType Result, int64_t Value) {
  if (!State->checkType(Result.Type))
    return {};
  const unsigned Bits = Result.Type.getScalarSizeInBits();
  if (!isIntN(Bits, Value) && !isUIntN(Bits, Value))
    return State->fail(Twine(Value) + " does not fit in " + Result.Type.str());
  return constant(Result, APInt(64, Value).sextOrTrunc(Bits));
}

Operand Function::constant(RegType Result, const APInt &Value) {
  if (Value.getBitWidth() == 0 || Value.getBitWidth() != Result.Type.getSizeInBits() ||
      Result.Type.isVector())
    return State->fail("an integer of " + Twine(Value.getBitWidth()) +
                       " bits cannot have the type " + Result.Type.str());
  return value(TargetOpcode::G_CONSTANT, Result, State->wrap(makeIntOperand(State->MF, Value)));
}

Operand Function::floatConstant(RegType Result, const APFloat &Value) {
  const std::optional<MO> Constant = makeFloatOperand(State->MF, Value);
  if (!Constant)
    return State->fail("a floating-point constant must be a half, a bfloat, a float or a double");
  return value(TargetOpcode::G_FCONSTANT, Result, State->wrap(*Constant));
}

/// False if the block already had it.
static bool markLiveIn(MachineBasicBlock &MBB, PhysReg Reg) {
  if (any_of(MBB.LiveIns, [&](const MachineBasicBlock::LiveIn &Each) { return Each.Reg == Reg; }))
    return false;
  MBB.LiveIns.push_back({Reg, {}});
  return true;
}

static void addLiveInTo(FunctionState &S, BlockId Block, StringRef Register) {
  const std::optional<unsigned> Reg = S.find(table::NameKind::Register, Register);
  if (Reg && S.require(*Reg != 0, "'noreg' cannot be live") &&
      markLiveIn(S.MF.getBlock(Block), *Reg) && Block == 0)
    S.MF.LiveIns.push_back({static_cast<PhysReg>(*Reg), std::nullopt});
}

void Function::addLiveIn(StringRef Register) { addLiveInTo(*State, State->Block, Register); }

Operand Function::argument(RegType Result, StringRef Register) {
  FunctionState &S = *State;
  addLiveInTo(S, 0, Register);
  const Operand Reg = createReg(Result);
  // It goes ahead of all that could overwrite the register.
  if (MachineInstr *Copy = createInstr(S, TargetOpcode::COPY, &Reg, physical(Register))) {
    S.MF.insert(*Copy, 0, S.LastArgument ? S.LastArgument->getNext() : S.MF.getBlock(0).First);
    S.LastArgument = Copy;
  }
  return Reg;
}

Operand Function::copyFrom(RegType Result, StringRef Register) {
  return value(TargetOpcode::COPY, Result, physical(Register));
}

void Function::copyTo(StringRef Register, Operand Value) {
  add(TargetOpcode::COPY, {physical(Register).def(), Value});
}

void Function::setOrigin(uint32_t Origin) { State->Origin = Origin; }

} // namespace tessel::embed
