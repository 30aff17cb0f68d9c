#include "Trace.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel::semantics {

using namespace TargetOpcode;

std::string quote(const MachineFunction &MF, const MachineInstr &MI) {
  constexpr size_t MaxLength = 200;
  const std::string Text = describeInstr(MF, MI);
  return "`" + Text.substr(0, MaxLength) + (Text.size() > MaxLength ? "...`" : "`");
}

Trace::Trace(const MachineFunction &MF, Unknowns &Shared, bool IsGeneric, uint32_t IgnoredFlags)
    : MF(MF), Blocks(MF.blocks().size()), Shared(Shared), Machine(Shared.Machine),
      Terms(Shared.Terms), IsGeneric(IsGeneric), IgnoredFlags(IgnoredFlags),
      Values(MF.getNumVRegs()) {}

void Trace::giveUp(const MachineInstr &MI, const Twine &Reason) const {
  throw EarlyVerdict{{Verdict::Unmodelled, (Reason + ": " + quote(MF, MI)).str(),
                      IsGeneric ? &MI : nullptr, IsGeneric ? nullptr : &MI}};
}

unsigned Trace::getWidth(VReg Reg, const MachineInstr &User) const {
  const LLT Type = MF.getType(Reg);
  if (Type.isScalable() || Type.getSizeInBits() > TermPool::MaxWidth)
    giveUp(User, "a type is scalable or too wide");
  if (Type.isValid())
    return Type.getSizeInBits();
  if (!MF.getInfo(Reg).Class)
    giveUp(User, "the class of " + describeReg(MF, Reg) + " is not described");
  return Machine.getClassWidth(MF.getInfo(Reg).Class);
}

BankId Trace::getBank(VReg Reg) const {
  const VRegInfo &Info = MF.getInfo(Reg);
  if (Info.Bank || !Info.Class)
    return Info.Bank;
  return MF.getTarget().getBankOfClass(Info.Class, MF.getType(Reg).getSizeInBits());
}

unsigned Trace::getWidthIn(VReg Reg, const MachineInstr &MI) const {
  const unsigned Width = getWidth(Reg, MI);
  const auto HasType = [&](const MachineOperand &Each) {
    return Each.isImplicit() || (isWholeReg(Each) && MF.getType(Each.getReg()).isValid());
  };
  const bool IsCopy = MI.getOpcode() == COPY;
  if (!MF.getType(Reg).isValid() || MF.getDesc(MI).is(table::IsGeneric) || MI.isPhi() ||
      (IsCopy && all_of(MI.operands(), HasType)))
    return Width;
  // A plain copy of a value that fills the low bits needs no register around it.
  const bool HasLayout = Machine.Defs.find(table::MeaningKind::BankHold, getBank(Reg)) != nullptr;
  if (IsCopy && !HasLayout)
    return Width;
  RegClassId Class = MF.getInfo(Reg).Class;
  if (!Class)
    Class = MF.getSubtarget().findDefaultClass(getBank(Reg), Width);
  return Class ? std::max(Machine.getClassWidth(Class), Width) : Width;
}

Term Trace::hold(Term Value, VReg Reg, unsigned Width, const MachineInstr &User) {
  if (Terms.getWidth(Value) == Width)
    return Value;
  return check(Machine.holdInRegister(Value, getBank(Reg), Width), User);
}

Term Trace::read(const MachineOperand &Use, const MachineInstr &User) {
  const VReg Reg = Use.getReg();
  Term Value = valueOf(Reg);
  if ((Use.Flags & RegState::Undef) || !MF.getVRegDef(Reg))
    Value = Terms.undefined(getWidth(Reg, User));
  if (Value == Term::None)
    giveUp(User, describeReg(MF, Reg) + " is used ahead of its definition");
  Value = hold(Value, Reg, getWidthIn(Reg, User), User);
  if (Use.getSubReg())
    Value = Machine.readSubRegister(Value, Use.getSubReg());
  if (Value == Term::None)
    giveUp(User, "a subregister lies outside " + describeReg(MF, Reg));
  return Value;
}

void Trace::define(const MachineOperand &Def, Term Value, const MachineInstr &MI,
                   BlockTrace &Into) {
  if (Def.isPhysicalReg()) {
    Machine.writeRegister(Def.getPhysReg(), Value, Into.Exit);
    return;
  }
  const VReg Reg = Def.getReg();
  if (Def.getSubReg() || valueOf(Reg) != Term::None)
    giveUp(MI, describeReg(MF, Reg) + " is defined in parts, or more than once");
  const unsigned Width = getWidth(Reg, MI);
  valueOf(Reg) = Terms.getWidth(Value) == Width
                     ? Value
                     : check(Machine.readFromRegister(Value, getBank(Reg), Width), MI);
}

/// None for an operand that is only text.
Term Trace::getConstant(const MachineOperand &Given, const MachineInstr &MI) {
  using enum OperandKind;
  switch (Given.Kind) {
  case Imm:
  case CImm:
  case FPImm:
  case Predicate:
  case SubRegIndex:
    return Terms.constant(64, Given.Value);
  case Block:
    return Terms.constant(64, Given.Id);
  case FrameIndex:
  case Global:
  case ExternalSymbol:
  case ConstantPool:
  case BlockAddress:
  case JumpTable:
    return check(Machine.applyTargetFlags(Given.Tag ? MF.getTargetFlags(Given.Tag) : "",
                                          Shared.getAddress(MF, Given)),
                 MI);
  default:
    return Term::None;
  }
}

Operand Trace::makeOperand(const MachineOperand &Given, const MachineInstr &MI) {
  if (Given.isPhysicalReg())
    return Operand::physical(Given.getPhysReg());
  if (!Given.isVirtualReg())
    return Operand::immediate(getConstant(Given, MI));
  const unsigned Elements =
      MF.getDesc(MI).is(table::IsGeneric) ? MF.getType(Given.getReg()).getNumElements() : 1;
  if (Given.isDef())
    return Operand::result(getWidthIn(Given.getReg(), MI), Elements);
  Operand Input = Operand::value(read(Given, MI), Elements);
  if (Given.getSubReg()) {
    Input.Whole = read(MachineOperand::use(Given.getReg()), MI);
    Input.SubReg = Given.getSubReg();
  }
  return Input;
}

Instance Trace::makeInstance(const MachineInstr &MI) {
  const uint32_t Flags = MI.getFlags() & ~(MI.getOpcode() == G_PTR_ADD ? 0 : IgnoredFlags);
  Instance Instr = {
      .Opc = MI.getOpcode(), .NumResults = MI.getNumDefs(), .Flags = Terms.constant(32, Flags)};
  for (const MachineOperand &Given : MI.operands().take_front(MI.getNumExplicitOperands())) {
    if (Given.Kind == OperandKind::Intrinsic)
      Instr.Intrinsic = MF.getText(Given.Id);
    else
      Instr.Operands.push_back(makeOperand(Given, MI));
  }
  if (const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI); !Accesses.empty()) {
    const MachineMemOperand &Access = Accesses.front();
    Instr.MemoryBits = Access.MemoryType.getSizeInBits();
    Instr.MemorySpace = Access.AddressSpace;
    Instr.MemoryAlign = Terms.constant(APInt(64, 1) << std::min<unsigned>(Access.LogAlign, 63));
    Instr.MemoryOrdering = Terms.constant(64, to_underlying(Access.Ordering));
  }
  return Instr;
}

void Trace::forgetSetting(PhysReg Reg, BlockTrace &Into) const {
  Into.LeftSet.remove_if([&](const auto &Entry) { return Machine.overlap(Entry.first, Reg); });
}

static ArrayRef<MachineOperand> getImplicitOperands(const MachineInstr &MI) {
  return MI.operands().drop_front(MI.getNumExplicitOperands());
}

/// A call, a return or an instruction without semantics may read any register that it names.
void Trace::observeRegisters(const MachineInstr &MI, Effect &Observed, BlockTrace &Into) {
  for (const MachineOperand &Each : MI.operands())
    if (Each.Kind == OperandKind::RegMask)
      Observed.Arguments.push_back(Terms.function(MF.getText(Each.Id), 64));
  for (const MachineOperand &Each : getImplicitOperands(MI)) {
    if (Each.isDef())
      continue;
    if (Each.isVirtualReg()) {
      // Selection may give a narrow value a wider register than its bank's default.
      const Term Held = read(Each, MI);
      const bool IsNarrow = IsGeneric && Terms.getWidth(Held) < 64;
      Observed.Arguments.push_back(IsNarrow ? Terms.anyext(Held, 64) : Held);
      continue;
    }
    Observed.Arguments.push_back(check(Machine.readRegister(Each.getPhysReg(), Into.Exit), MI));
    Observed.Arguments.push_back(Terms.constant(64, Each.getPhysReg()));
    forgetSetting(Each.getPhysReg(), Into);
  }
  if (MF.getDesc(MI).is(table::IsCall))
    Into.Exit.clear();
}

unsigned Trace::getWidthOfDef(const MachineOperand &Def, const MachineInstr &MI) const {
  return Def.isVirtualReg() ? getWidthIn(Def.getReg(), MI)
                            : Machine.getRegisterWidth(Def.getPhysReg());
}

void Trace::defineByEvent(ArrayRef<MachineOperand> Operands, const MachineInstr &MI,
                          Effect &Observed, BlockTrace &Into) {
  for (const MachineOperand &Def : Operands)
    if (Def.isDef())
      define(Def, Observed.Results.emplace_back(Terms.variable(getWidthOfDef(Def, MI), "result")),
             MI, Into);
}

/// Such an instruction matches only itself, with the same operands.
void Trace::runOpaque(const MachineInstr &MI, const Instance &Instr, std::string Reason,
                      BlockTrace &Into) {
  Effect Observed = {.Name = Instr.Intrinsic.empty() ? MF.getOpcodeName(MI) : Instr.Intrinsic};
  bool ReadsUndefinedBits = false;
  for (const MachineOperand &Each : MI.operands().take_front(MI.getNumExplicitOperands())) {
    Term Value = Term::None;
    if (Each.isDef())
      continue;
    if (Each.isPhysicalReg()) {
      Value = check(Machine.readRegister(Each.getPhysReg(), Into.Exit), MI);
    } else if (Each.isVirtualReg()) {
      Value = read(Each, MI);
      ReadsUndefinedBits |= getWidthIn(Each.getReg(), MI) != getWidth(Each.getReg(), MI);
    } else {
      Value = getConstant(Each, MI);
      // Metadata may have been renumbered.
      if (Value == Term::None && !MF.getText(Each.Id).starts_with("!"))
        Value = Terms.function(MF.getText(Each.Id), 64);
    }
    if (Value != Term::None)
      Observed.Arguments.push_back(Value);
  }
  observeRegisters(MI, Observed, Into);
  if (MF.getDesc(MI).is(table::MayLoad | table::MayStore | table::HasSideEffects | table::IsCall |
                        table::IsTerminator | table::IsReturn)) {
    defineByEvent(MI.operands(), MI, Observed, Into);
    RecentLoads.clear();
    Into.Events.push_back({&MI, std::move(Observed), Terms.boolean(true), {}, std::move(Reason)});
    return;
  }
  // Its results would be undefined, and so would never be compared.
  if (ReadsUndefinedBits)
    giveUp(MI, Reason);
  for (const auto &[Index, Def] : enumerate(MI.operands())) {
    if (!Def.isDef())
      continue;
    const Term Result = Terms.function((Observed.Name + "." + Twine(Index)).str(),
                                       getWidthOfDef(Def, MI), Observed.Arguments);
    define(Def, Result, MI, Into);
    Gaps.push_back({&MI, Result, Reason});
  }
}

void Trace::notePromises(const MachineInstr &MI, const Instance &Instr, const Outcome &Done) {
  const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI);
  if (Done.Observed && Done.Observed->Loads.size() == 1 && Accesses.size() == 1 &&
      !Accesses[0].Ranges.empty())
    Shared.Promises[Done.Observed->Loads[0].Value] = {
        .Ranges = Accesses[0].Ranges, .Width = Accesses[0].MemoryType.getScalarSizeInBits()};
  const Opcode Opc = MI.getOpcode();
  if (Opc != G_ASSERT_ZEXT && Opc != G_ASSERT_SEXT && Opc != G_ASSERT_ALIGN)
    return;
  Term Input = Instr.Operands[1].Value;
  const unsigned Width = Terms.getWidth(Input);
  if (Terms[Input].Op == TermOp::Extract && Terms[Input].Detail == 0)
    Input = Terms[Input].Operands[0];
  const uint64_t Amount = MI.getOperand(2).Value;
  if (Terms[Input].Op != TermOp::Variable || Instr.Operands[1].Elements != 1)
    return;
  if (Opc == G_ASSERT_ALIGN)
    Shared.Promises[Input].ZeroLowBits = std::min<unsigned>(countr_zero(Amount), Width);
  else if (Amount < Width && Shared.Promises.lookup(Input).Ranges.empty())
    Shared.Promises[Input] = {
        .Bits = static_cast<unsigned>(Amount), .Width = Width, .IsSigned = Opc == G_ASSERT_SEXT};
}

void Trace::notePhysicalOperands(const MachineInstr &MI, BlockTrace &Into) {
  for (const MachineOperand &Each : reverse(MI.operands())) {
    if (!Each.isPhysicalReg() || !Each.getPhysReg())
      continue;
    const bool Sets = Each.isDef() && !Each.isImplicit() && !(Each.Flags & RegState::Dead);
    if (Sets && Machine.isFixed(Each.getPhysReg())) {
      if (!Terms.getConstant(check(Machine.readRegister(Each.getPhysReg(), Into.Exit), MI)))
        giveUp(MI, "a register that is taken to keep its value is written");
    } else if (Sets) {
      Into.LeftSet[Each.getPhysReg()] = &MI;
    } else if (!IsGeneric || Each.isDef()) {
      // Selection sets registers such as flags for its own instructions to read.
      forgetSetting(Each.getPhysReg(), Into);
    }
  }
}

/// Two equal loads with no other event between them yield one value, so either may serve for both.
void Trace::shareRepeatedLoad(const MachineInstr &MI, const Instance &Instr, Outcome &Done) {
  const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI);
  if (!is_contained({G_LOAD, G_ZEXTLOAD, G_SEXTLOAD}, MI.getOpcode()) || Accesses.size() != 1 ||
      !Accesses[0].isUnordered() || Done.Observed->Loads.size() != 1)
    return RecentLoads.clear();
  const std::array<uint64_t, 6> Key = {MI.getOpcode(),
                                       MF.getType(MI.getReg(0)).getRaw(),
                                       Accesses[0].MemoryType.getRaw(),
                                       Accesses[0].AddressSpace,
                                       reinterpret_cast<uintptr_t>(Accesses[0].Ranges.data()),
                                       to_underlying(Instr.Operands[1].Value)};
  const Outcome &First = RecentLoads.try_emplace(Key, Done).first->second;
  Done.Results = First.Results;
  Done.Observed->Loads[0].Value = First.Observed->Loads[0].Value;
}

void Trace::runInstr(const MachineInstr &MI, BlockTrace &Into) {
  const Instance Instr = makeInstance(MI);
  if (!Machine.hasMeaning(Instr)) {
    const StringRef Name = Instr.Intrinsic.empty() ? MF.getOpcodeName(MI) : Instr.Intrinsic;
    runOpaque(MI, Instr, (Name + " has no semantics").str(), Into);
    return;
  }
  const bool PassesRegisters = MF.getDesc(MI).is(table::IsCall | table::IsReturn);
  // What a call passes is read before anything that it defines is written.
  PhysicalState State = PassesRegisters ? Into.Exit : PhysicalState();
  Expected<Outcome> Done = Machine.execute(Instr, PassesRegisters ? State : Into.Exit);
  if (!Done || (PassesRegisters && !Done->Observed)) {
    runOpaque(MI, Instr, Done ? "a call or return has no effect" : toString(Done.takeError()),
              Into);
    return;
  }
  if (PassesRegisters) {
    observeRegisters(MI, *Done->Observed, Into);
    defineByEvent(getImplicitOperands(MI), MI, *Done->Observed, Into);
  }
  if (IsGeneric && Done->Observed)
    shareRepeatedLoad(MI, Instr, *Done);
  for (const auto &[Def, Value] : zip(MI.defs(), Done->Results))
    if (Def.isVirtualReg() || PassesRegisters)
      define(Def, Value, MI, Into);
  if (IsGeneric)
    notePromises(MI, Instr, *Done);
  if (Done->BranchIf != Term::None) {
    Branches.emplace_back(Done->BranchIf, Done->BranchTarget);
    Into.NextAssumed = Terms.binary(TermOp::And, Into.NextAssumed, Done->Assumed);
    Into.FirstBranch = Into.FirstBranch ? Into.FirstBranch : &MI;
  }
  if (Done->Observed) {
    Into.Events.push_back({&MI, std::move(*Done->Observed), Done->Assumed, Done->Required});
    return;
  }
  for (const Outcome::Requirement &Required : Done->Required)
    Conditions.push_back({&MI, Required});
}

void Trace::runBlock(BlockId Block) {
  BlockTrace &Into = Blocks[Block];
  Into.NextAssumed = Terms.boolean(true);
  Branches.clear();
  RecentLoads.clear();
  for (const MachineInstr &MI : MF.getBlock(Block)) {
    if (MI.isPhi() || MF.getDesc(MI).is(table::IsDebug) ||
        is_contained({LIFETIME_START, LIFETIME_END, CFI_INSTRUCTION, PSEUDO_PROBE, FAKE_USE,
                      JUMP_TABLE_DEBUG_INFO, G_INVOKE_REGION_START},
                     MI.getOpcode()))
      continue;
    if (!Branches.empty() && !MF.getDesc(MI).is(table::IsTerminator))
      giveUp(MI, "an instruction follows a branch");
    runInstr(MI, Into);
    notePhysicalOperands(MI, Into);
  }
  Into.Next = Terms.constant(64, Block + 1);
  for (const auto &[Condition, Target] : reverse(Branches))
    Into.Next = Terms.select(Condition, Target, Into.Next);
}

void Trace::run(ArrayRef<BlockId> Order) {
  for (const BlockId Block : Order)
    runBlock(Block);
}

} // namespace tessel::semantics
