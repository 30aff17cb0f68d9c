#include "tessel/Run/Program.h"

#include "Code.h"

#include "tessel/Analysis/DivergentFlow.h"
#include "tessel/Analysis/Uniformity.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace tessel::semantics;

namespace tessel::run {

using namespace TargetOpcode;
using MO = MachineOperand;

namespace {

class Compiler {
public:
  Compiler(Code &Out, const LaneFacts &Facts, const MachineFunction &MF, World &Outside,
           Reading Read)
      : Out(Out), Terms(Out.Terms), Machine(Out.Machine), Facts(Facts), MF(MF), Outside(Outside),
        Read(Read), WaveMasks(findWaveMasks(Facts, MF)), IsMask(MF.getNumVRegs()),
        Variables(MF.getNumVRegs()) {}

  void run();

private:
  struct Fault {
    std::string Message;
  };
  template <typename T> static T check(Expected<T> Result) {
    if (!Result)
      throw Fault{toString(Result.takeError())};
    return std::move(*Result);
  }

  void placeRegister(VReg Reg);
  void layOutFrame();
  void compileBlock(BlockId Block);
  void moveJoinsUp(std::vector<Step> &Steps);
  Step compile(const MachineInstr &MI, function_ref<void()> Describe);
  void describeInstr(const MachineInstr &MI);
  void describeOutcome(const Outcome &Done);
  void describeEdge(BlockId From, BlockId To);
  Instance makeInstance(const MachineInstr &MI);
  Operand makeInput(const MO &Given, const MachineInstr &MI);
  Term getConstant(const MO &Given);
  Term getContents(VReg Reg);
  Term readAs(VReg Reg, bool WantsMask);
  bool takesMask(const MachineInstr &MI, const MO &Given) const;
  Slot add(Term T);
  Operation::Kind classify(Term T);
  Place findPlace(Term Variable);

  Code &Out;
  TermPool &Terms;
  Executor &Machine;
  const LaneFacts &Facts;
  const MachineFunction &MF;
  World &Outside;
  const Reading Read;
  const BitVector WaveMasks;
  /// By register: whether it is a condition that is held as a bit for each lane.
  BitVector IsMask;
  std::vector<Term> Variables;
  DenseMap<Term, Place> PlacesOfVariables;
  Term FrameBase = Term::None;
  std::vector<uint64_t> ObjectOffsets;

  DenseMap<Term, Slot> Constants;
  /// The rows that steps share, in runs by their lengths; and how many of each this one has taken.
  DenseMap<unsigned, std::pair<SmallVector<uint32_t>, unsigned>> Shared;
  // Of the step at hand.
  Step Made;
  DenseMap<Term, Slot> Slots;
  const Effect *Observed = nullptr;
  bool TaintsUndefined = false;
};

} // namespace

void Compiler::placeRegister(VReg Reg) {
  const VRegInfo &Info = MF.getInfo(Reg);
  const LLT Type = MF.getType(Reg);
  const BankId Bank = LaneFacts::getBank(MF, Reg);
  const bool IsGeneric = Info.Def && MF.getDesc(*Info.Def).is(table::IsGeneric);
  Place &Own = Out.Places.emplace_back(Place{
      Out.NumRows, Type.isValid() ? Type.getSizeInBits() : Machine.getClassWidth(Info.Class)});
  if (Type == LLT::scalar(1)) {
    const bool IsFromRegister =
        Info.Def && Info.Def->getOpcode() == COPY && Info.Def->getOperand(1).isPhysicalReg();
    // Ahead of banks, a class only says what a branch will need.
    IsMask[indexOf(Reg)] = IsGeneric
                               ? Bank == Facts.Mask && !Info.Class && Read == Reading::AsWritten
                               : Bank == Facts.Mask || (!Bank && IsFromRegister);
  }
  if (IsMask[indexOf(Reg)])
    Own.Width = Out.WaveSize;
  Own.IsScalar = IsMask[indexOf(Reg)] || WaveMasks[indexOf(Reg)] ||
                 (Bank == Facts.Scalar && (Read == Reading::AsWritten || !Type.isValid()));
  if (Info.Def || Info.NumUses != 0)
    Out.NumRows += (std::min(Own.Width, TermPool::MaxWidth) + 63) / 64;
}

/// The caller has put the fixed objects where its own frame ends.
void Compiler::layOutFrame() {
  constexpr uint64_t MostBytes = uint64_t{1} << 32;
  const auto GetSize = [&](const StackObject &Each) {
    return std::min<uint64_t>(std::max<int64_t>(Each.Size, 0), MostBytes);
  };
  for (const StackObject &Each : MF.StackObjects)
    if (Each.FixedOffset)
      Out.FrameSize = std::max(Out.FrameSize, *Each.FixedOffset % MostBytes + GetSize(Each));
  for (const StackObject &Each : MF.StackObjects) {
    ObjectOffsets.push_back(
        Each.FixedOffset.value_or(alignTo(Out.FrameSize, std::min(Each.Alignment, MostBytes))));
    if (!Each.FixedOffset)
      Out.FrameSize = ObjectOffsets.back() + GetSize(Each);
  }
  constexpr unsigned FrameAlignment = 256;
  Out.FrameSize = alignTo(Out.FrameSize, FrameAlignment);
  FrameBase = Terms.variable(64, "frame");
}

Place Compiler::findPlace(Term Variable) {
  if (!PlacesOfVariables.contains(Variable))
    for (const auto &[FirstBit, Each] : Machine.getInitialState())
      PlacesOfVariables.try_emplace(Each, Place{FirstBit, Terms.getWidth(Each), true});
  return PlacesOfVariables.lookup(Variable);
}

Operation::Kind Compiler::classify(Term T) {
  const auto IsLoaded = [&](const Transfer &Each) { return Each.Value == T; };
  switch (Terms[T].Op) {
  case TermOp::Variable:
    return T == FrameBase                                   ? Operation::FrameBase
           : Observed && any_of(Observed->Loads, IsLoaded)  ? Operation::Load
           : Observed && is_contained(Observed->Results, T) ? Operation::Event
                                                            : Operation::Read;
  case TermOp::Undefined:
    return TaintsUndefined ? Operation::Tainted : Operation::Noise;
  case TermOp::Function:
    return StringSwitch<Operation::Kind>(Terms.getName(T))
        .Case("lane", Operation::Lane)
        .Case("exec", Operation::Active)
        .Case("ballot", Terms[T].Operands.size() == 1 ? Operation::Ballot : Operation::Unknown)
        .Case("in lane", Terms[T].Operands.size() == 2 ? Operation::InLane : Operation::Unknown)
        .Default(Operation::Unknown);
  default:
    return Operation::Compute;
  }
}

/// Adds what works the term out, unless the step has it already.
Slot Compiler::add(Term T) {
  const APInt *Value = Terms.getConstant(T);
  DenseMap<Term, Slot> &Known = Value ? Constants : Slots;
  if (const auto Found = Known.find(T); Found != Known.end())
    return Found->second;
  Slot Result = {static_cast<uint32_t>(Out.Scratch.size()), Terms.getWidth(T)};
  if (Value) {
    for (const uint64_t Word : ArrayRef(Value->getRawData(), Value->getNumWords()))
      Out.Scratch.emplace_back().fill(Word);
    return Constants[T] = Result;
  }
  Operation Op = {classify(T), T, {}};
  for (const Term Each : Terms[T].Operands)
    Op.Inputs.push_back(add(Each));
  if (Op.Does == Operation::Read)
    Op.From = findPlace(T);
  if (Op.Does == Operation::Load)
    for (const Transfer &Each : Observed->Loads)
      if (Each.Value == T)
        Op.Inputs.push_back(add(Each.Address));
  auto &[Runs, NumTaken] = Shared[Result.getNumRows()];
  if (NumTaken == Runs.size()) {
    Runs.push_back(Out.Scratch.size());
    Out.Scratch.resize(Out.Scratch.size() + Result.getNumRows());
  }
  Op.Result = {Runs[NumTaken++], Result.Width};
  Made.IsScalar &= Op.Does != Operation::Ballot && Op.Does != Operation::InLane;
  return Slots[T] = Made.Operations.emplace_back(std::move(Op)).Result;
}

Term Compiler::getContents(VReg Reg) {
  const Place &Own = Out.Places[indexOf(Reg)];
  if (Own.Width == 0 || Own.Width > TermPool::MaxWidth ||
      (!MF.getInfo(Reg).Type && !MF.getInfo(Reg).Class))
    throw Fault{"a register has no known width"};
  Term &Known = Variables[indexOf(Reg)];
  if (Known == Term::None)
    PlacesOfVariables[Known = Terms.variable(Own.Width, "register")] = Own;
  return Known;
}

Term Compiler::readAs(VReg Reg, bool WantsMask) {
  const Term Contents = getContents(Reg);
  if (MF.getType(Reg) != LLT::scalar(1) || IsMask[indexOf(Reg)] == WantsMask)
    return Contents;
  return WantsMask ? check(Machine.holdInRegister(Contents, Facts.Mask, Out.WaveSize))
                   : check(Machine.readFromRegister(Contents, Facts.Mask, 1));
}

/// Whether an instruction sees a condition as the bits of all lanes.
bool Compiler::takesMask(const MachineInstr &MI, const MO &Given) const {
  if (MF.getDesc(MI).is(table::IsGeneric))
    return false;
  const MO &Result = MI.getOperand(0);
  if (MI.getOpcode() == COPY && Result.isVirtualReg() && MF.getInfo(Result.getReg()).Type)
    return IsMask[Result.Id];
  const BankId Bank = LaneFacts::getBank(MF, Given.getReg());
  return !Bank || Bank == Facts.Mask;
}

Term Compiler::getConstant(const MO &Given) {
  using enum OperandKind;
  if (is_contained({Imm, CImm, FPImm, Predicate, SubRegIndex}, Given.Kind))
    return Terms.constant(64, Given.Value);
  if (Given.Kind == Block)
    return Terms.constant(64, Given.Id);
  if (Given.Kind == FrameIndex)
    return Terms.binary(TermOp::Add, FrameBase,
                        Terms.constant(APInt(64, ObjectOffsets[Given.Value])));
  if (Given.Kind < Global || Given.Kind > JumpTable)
    return Term::None;
  const APInt Address(64, check(Outside.getAddress(MF, Given)) + Given.Value);
  return check(Machine.applyTargetFlags(Given.Tag ? MF.getTargetFlags(Given.Tag) : "",
                                        Terms.constant(Address)));
}

Operand Compiler::makeInput(const MO &Given, const MachineInstr &MI) {
  if (!Given.isVirtualReg())
    return Operand::immediate(getConstant(Given));
  const bool IsGeneric = MF.getDesc(MI).is(table::IsGeneric);
  Operand Input = Operand::value(readAs(Given.getReg(), takesMask(MI, Given)),
                                 IsGeneric ? MF.getType(Given.getReg()).getNumElements() : 1);
  if (!Given.getSubReg())
    return Input;
  Input.SubReg = Given.getSubReg();
  Input.Whole = std::exchange(Input.Value, Machine.readSubRegister(Input.Value, Input.SubReg));
  if (Input.Value == Term::None)
    throw Fault{"a subregister lies outside its register"};
  return Input;
}

Instance Compiler::makeInstance(const MachineInstr &MI) {
  const table::Instr &Desc = MF.getDesc(MI);
  const ArrayRef<table::Operand> Described = MF.getTarget().getOperands(Desc);
  Instance Instr = {.Opc = MI.getOpcode(),
                    .NumResults = MI.getNumDefs(),
                    .Flags = Terms.constant(32, Out.TracksTaint ? MI.getFlags() : 0)};
  for (const auto &[Index, Given] :
       enumerate(MI.operands().take_front(MI.getNumExplicitOperands()))) {
    if (Given.Kind == OperandKind::Intrinsic) {
      Instr.Intrinsic = MF.getText(Given.Id);
    } else if (Given.isPhysicalReg()) {
      Instr.Operands.push_back(Operand::physical(Given.getPhysReg()));
    } else if (!Given.isDef()) {
      Instr.Operands.push_back(makeInput(Given, MI));
    } else if (Given.getSubReg()) {
      throw Fault{"a register is defined in parts"};
    } else if (const LLT Type = MF.getType(Given.getReg()); Desc.is(table::IsGeneric)) {
      Instr.Operands.push_back(Operand::result(Type.getSizeInBits(), Type.getNumElements()));
    } else {
      const RegClassId Class = Index < Described.size() ? Described[Index].Class : 0;
      Instr.Operands.push_back(Operand::result(
          std::max(Terms.getWidth(getContents(Given.getReg())), Machine.getClassWidth(Class))));
    }
  }
  if (const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI); !Accesses.empty()) {
    Instr.MemoryBits = Accesses[0].MemoryType.getSizeInBits();
    Instr.MemorySpace = Accesses[0].AddressSpace;
    Instr.MemoryAlign =
        Terms.constant(APInt(64, 1) << std::min<unsigned>(Accesses[0].LogAlign, 63));
  }
  return Instr;
}

static Event findEvent(const Effect &Observed) {
  const auto With = [&](Event Kind, size_t NumResults) {
    return !Observed.Arguments.empty() && Observed.Results.size() == NumResults ? Kind
                                                                                : Event::Other;
  };
  return StringSwitch<Event>(Observed.Name)
      .Case("", Event::None)
      .Case("if", With(Event::If, 2))
      .Case("else", With(Event::Else, 2))
      .Case("loop", With(Event::Loop, 1))
      .Case("join", With(Event::Join, 0))
      .Case("barrier", Event::Barrier)
      .Case("call", With(Event::Call, 1))
      .Case("tail call", With(Event::TailCall, 0))
      .Case("return", Event::Return)
      .Cases({"end", "epilog"}, Event::End)
      .Default(Event::Other);
}

void Compiler::describeOutcome(const Outcome &Done) {
  if (Observed && Observed->isAccess()) {
    const APInt *Space = Terms.getConstant(Observed->Space);
    if (!Space)
      throw Fault{"its address space is not known"};
    Made.Space = Space->getZExtValue();
    Made.IsAtomic = !Observed->Loads.empty() && !Observed->Stores.empty();
    Made.IsScalar &= Observed->Stores.empty();
    for (const Transfer &Each : Observed->Loads)
      add(Each.Value);
    for (const Transfer &Each : Observed->Stores)
      Made.Stores.push_back({add(Each.Address), add(Each.Value)});
  } else if (Observed) {
    Made.EventName = Observed->Name;
    Made.Observed = findEvent(*Observed);
    for (const Term Each : Observed->Arguments)
      Made.Arguments.push_back(add(Each));
    for (const Term Each : Observed->Results)
      Made.Results.push_back(add(Each));
  }
  if (Done.BranchIf != Term::None) {
    if (!Terms.getConstant(Done.BranchTarget))
      throw Fault{"it branches to no block"};
    Made.Target = Terms.getConstant(Done.BranchTarget)->getZExtValue();
    Made.BranchIf = add(Done.BranchIf);
    // Lanes must agree on a generic condition.
    Made.IsScalar &= !MF.getDesc(*Made.MI).is(table::IsGeneric);
  }
  if (!Terms.isAllOnes(Done.Assumed))
    Made.Conditions.emplace_back(add(Done.Assumed),
                                 "its behaviour is undefined for these operands");
  for (const Outcome::Requirement &Each : Done.Required)
    Made.Conditions.emplace_back(add(Each.Holds), Each.Text);
}

void Compiler::describeInstr(const MachineInstr &MI) {
  const bool IsGeneric = MF.getDesc(MI).is(table::IsGeneric);
  PhysicalState State;
  const Outcome Done = check(Machine.execute(makeInstance(MI), State));
  Observed = Done.Observed ? &*Done.Observed : nullptr;
  TaintsUndefined = Out.TracksTaint && IsGeneric && none_of(MI.defs(), [&](const MO &Each) {
                      return Each.isVirtualReg() && WaveMasks[Each.Id];
                    });
  Made.IsScalar = true;
  describeOutcome(Done);
  for (auto [Def, Value] : zip(MI.defs(), Done.Results)) {
    if (!Def.isVirtualReg())
      continue;
    const Place &To = Out.Places[Def.Id];
    const Term Held = IsMask[Def.Id] && IsGeneric
                          ? check(Machine.holdInRegister(Value, Facts.Mask, To.Width))
                          : Terms.extract(Value, 0, To.Width);
    Made.Writes.push_back({add(Held), To});
  }
  const bool ChangesLanes = Made.Observed >= Event::If && Made.Observed <= Event::Join;
  for (const MO &Each : MF.getDesc(MI).is(table::IsCall) ? ArrayRef<MO>() : MI.operands()) {
    if (!Each.isDef() || !Each.isPhysicalReg() || !Each.getPhysReg())
      continue;
    if (Machine.overlap(Each.getPhysReg(), Facts.Active) && !ChangesLanes)
      throw Fault{"it writes the register of the active lanes"};
    if (Machine.isFixed(Each.getPhysReg()))
      continue;
    const table::RegisterPlace Bits = Machine.getPlace(Each.getPhysReg());
    Made.Writes.push_back({add(check(Machine.readRegister(Each.getPhysReg(), State))),
                           {Bits.FirstBit, Bits.Size, /*IsPhysical=*/true,
                            !Facts.isVectorRegister(MF.getSubtarget(), Each.getPhysReg())}});
  }
  Made.IsScalar &= all_of(Made.Writes, [](const Step::Write &Each) { return Each.To.IsScalar; });
}

void Compiler::describeEdge(BlockId From, BlockId To) {
  for (const MachineInstr *Phi = MF.getBlock(To).First; Phi && Phi->isPhi(); Phi = Phi->getNext()) {
    const unsigned Index = findIncoming(*Phi, From);
    if (!Index || !Phi->getOperand(0).isVirtualReg() || !Phi->getOperand(Index).isVirtualReg())
      throw Fault{"a phi has no value for a predecessor"};
    const MO &Input = Phi->getOperand(Index);
    Term Value = readAs(Input.getReg(), IsMask[Phi->getOperand(0).Id]);
    if (Input.getSubReg())
      Value = Machine.readSubRegister(Value, Input.getSubReg());
    if (Value == Term::None)
      throw Fault{"a subregister lies outside its register"};
    Made.Writes.push_back({add(Terms.anyext(Value, Terms.getWidth(getContents(Phi->getReg(0))))),
                           Out.Places[Phi->getOperand(0).Id]});
  }
}

Step Compiler::compile(const MachineInstr &MI, function_ref<void()> Describe) {
  Made = {.MI = &MI};
  Slots.clear();
  Observed = nullptr;
  TaintsUndefined = false;
  for (auto &[Runs, NumTaken] : make_second_range(Shared))
    NumTaken = 0;
  try {
    Describe();
  } catch (Fault &Found) {
    Made = {.MI = &MI, .Fault = "it cannot be run: " + Found.Message};
  }
  return std::move(Made);
}

/// LLVM turns lanes on at the start of the block, or else as soon as it has their mask.
void Compiler::moveJoinsUp(std::vector<Step> &Steps) {
  for (size_t Index = 0; Index != Steps.size(); ++Index) {
    if (Steps[Index].Observed != Event::Join && Steps[Index].Observed != Event::Else)
      continue;
    const MachineInstr &MI = *Steps[Index].MI;
    const auto *Mask = find_if(MI.explicitUses(), std::mem_fn(&MO::isVirtualReg));
    const MachineInstr *Def = Mask == MI.explicitUses().end() ? &MI : MF.getVRegDef(Mask->getReg());
    auto Join = Steps.begin() + static_cast<ptrdiff_t>(Index);
    if (Join->Observed == Event::Else) {
      Join = Steps.insert(Join, *Join);
      Join->Observed = Event::Join;
      Join->Writes.clear();
      Join->BranchIf.reset();
      ++Index;
    }
    auto Earliest = Join;
    while (Def != &MI && Earliest != Steps.begin() && std::prev(Earliest)->MI != Def &&
           std::prev(Earliest)->Observed != Event::Join)
      --Earliest;
    std::rotate(Earliest, Join, std::next(Join));
  }
}

void Compiler::compileBlock(BlockId Block) {
  run::Block &Own = Out.Blocks[Block];
  for (const MachineInstr &MI : MF.getBlock(Block))
    if (!MI.isPhi() && !MF.getDesc(MI).is(table::IsDebug) &&
        !is_contained({LIFETIME_START, LIFETIME_END, CFI_INSTRUCTION, PSEUDO_PROBE, FAKE_USE},
                      MI.getOpcode()))
      Own.Steps.push_back(compile(MI, [&] { describeInstr(MI); }));
  moveJoinsUp(Own.Steps);
  for (const MachineBasicBlock::Successor &Edge : MF.getBlock(Block).Successors)
    if (const MachineInstr *Phi = MF.getBlock(Edge.Block).First; Phi && Phi->isPhi())
      Own.Edges.emplace_back(Edge.Block, compile(*Phi, [&] { describeEdge(Block, Edge.Block); }));
}

void Compiler::run() {
  Machine.IsConcrete = true;
  for (const auto &[Setting, Value] : zip(Machine.Settings, MF.getSettings()))
    Setting = Terms.constant(64, Value);
  Out.WaveSize = Facts.getWaveSize(MF.getSubtarget());
  Out.TracksTaint = Read == Reading::AsMeant;
  for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index)
    placeRegister(VReg{Index});
  layOutFrame();
  Out.Blocks.resize(MF.blocks().size());
  for (BlockId Block = 0; Block != Out.Blocks.size(); ++Block)
    compileBlock(Block);
  Out.Taint.resize(Out.Scratch.size());
}

Program::Program(Definitions &Defs, const LaneFacts &Facts, const MachineFunction &MF,
                 World &Outside, Reading Read)
    : MF(MF), Compiled(std::make_unique<Code>(Defs, MF.getSubtarget())) {
  Compiler(*Compiled, Facts, MF, Outside, Read).run();
}

Program::~Program() = default;

} // namespace tessel::run
