// Most instructions have rules for one bank only, which settles their results. Loads, phis, selects
// and copies have a choice. Those that feed each other form a *web*, which takes the bank that most
// of its sources and users have. So a float that is loaded, passes a phi and is added stays among
// the floats, and one that is only loaded and stored never gets there.
#include "tessel/Banks/RegBankSelect.h"

#include "Lanes/Driver.h"
#include "Legalize/Builder.h"
#include "Legalize/Capabilities.h"
#include "MIR/InstrWriter.h"

#include "tessel/Legalize/Legalizer.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using legalize::BankSet;
using legalize::Builder;
using legalize::Capabilities;
using MO = MachineOperand;

class RegBankSelect::Driver {
public:
  explicit Driver(const Target &TheTarget)
      : Description(TheTarget.getDescription()), Can(TheTarget),
        BanksOfRegisters(Description.Registers.size()) {}

  void run(MachineFunction &Function);

private:
  struct Web {
    /// Itself, for the register that stands for the web.
    uint32_t Leader;
    BankSet Allowed = ~BankSet{0};
    /// The bank that leads the vote, and by how much.
    BankId Favorite = 0;
    uint32_t Lead = 0;
  };

  /// An operand that must be in one of some banks, or with none, in that of its result.
  struct Need {
    MachineInstr *User;
    uint32_t Index;
    BankSet Allowed;
  };

  bool putAllAmongIntegers();
  void survey(MachineInstr &MI);
  void surveyCopy(MachineInstr &Copy);
  void define(VReg Reg, BankSet Allowed);
  void need(MachineInstr &User, unsigned Index, BankSet Allowed);
  BankId getBankOf(PhysReg Reg);
  Web &findWeb(VReg Reg);
  static void vote(Web &In, BankId Bank, uint32_t Weight = 1);
  void chooseBanks();
  void repair(const Need &Each);
  BankId getBank(VReg Reg) const { return MF->getInfo(Reg).Bank; }
  BankSet getHolders(VReg Reg) { return Can.getHolders(MF->getInfo(Reg).Shape); }

  const TargetDescription &Description;
  Capabilities Can;
  std::vector<BankId> BanksOfRegisters;
  MachineFunction *MF = nullptr;
  BankId Integers = 0;
  /// So far, all can be in the bank of integers.
  bool IsAllIntegers = true;
  std::vector<Web> Webs;
  SmallVector<Need, 0> Needs;
  SmallVector<std::pair<VReg, BankSet>, 0> Open;
};

BankId RegBankSelect::Driver::getBankOf(PhysReg Reg) {
  BankId &Known = BanksOfRegisters[Reg];
  for (const table::DefaultClass &Each :
       Known ? ArrayRef<table::DefaultClass>() : Description.DefaultClasses)
    if (Description.contains(MF->getSubtarget().ResolvedClasses[Each.Class], Reg))
      return Known = Each.Bank;
  return Known ? Known : Integers;
}

[[gnu::always_inline]] inline void RegBankSelect::Driver::define(VReg Reg, BankSet Allowed) {
  IsAllIntegers &= (Allowed >> Integers & 1) != 0;
  if (const VRegInfo &Info = MF->getInfo(Reg); Info.Bank || Info.Class) {
    if (!Info.Bank)
      MF->setRegBank(Reg, Description.getBankOfClass(Info.Class, MF->getType(Reg).getSizeInBits()));
    IsAllIntegers &= getBank(Reg) == Integers;
  } else if (Allowed & (Allowed - 1)) {
    Open.emplace_back(Reg, Allowed);
  } else {
    MF->setRegBank(Reg, Allowed ? countr_zero(Allowed) : Integers);
  }
}

[[gnu::always_inline]] inline void RegBankSelect::Driver::need(MachineInstr &User, unsigned Index,
                                                               BankSet Allowed) {
  if (Allowed >> getBank(User.getReg(Index)) & 1)
    return;
  IsAllIntegers &= Allowed == 0 || (Allowed >> Integers & 1) != 0;
  Needs.push_back({&User, Index, Allowed});
}

/// A copy crosses between banks by itself, so it only has a wish.
void RegBankSelect::Driver::surveyCopy(MachineInstr &Copy) {
  const MO &To = Copy.getOperand(0);
  const MO &From = Copy.getOperand(1);
  if (To.isVirtualReg())
    define(To.getReg(),
           From.isPhysicalReg() ? 1U << getBankOf(From.getPhysReg()) : getHolders(To.getReg()));
  if (From.isVirtualReg())
    need(Copy, 1, To.isPhysicalReg() ? 1U << getBankOf(To.getPhysReg()) : 0);
}

[[gnu::always_inline]] inline void RegBankSelect::Driver::survey(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == COPY)
    return surveyCopy(MI);
  if (Opc == G_CONSTANT || Opc == G_FRAME_INDEX)
    return define(MI.getReg(0), 1U << Integers);
  if (Opc == G_PHI || Opc == G_FREEZE || Opc == G_IMPLICIT_DEF) {
    define(MI.getReg(0), getHolders(MI.getReg(0)));
    for (unsigned Index = 1; Index < MI.getNumOperands(); Index += 2)
      need(MI, Index, 0);
    return;
  }
  if (!MF->getDesc(MI).is(table::IsGeneric)) {
    for (const MO &Each : MI.operands())
      if (Each.isVirtualReg() && Each.isDef())
        define(Each.getReg(), 1U << Integers);
    return;
  }
  const Capabilities::Banks *Banks = Can.findBanks(MI);
  const bool HasChoice = Banks && MI.getNumDefs() != 0 && !has_single_bit(Banks->front());
  unsigned Place = 0;
  for (unsigned Index = 0; Index != MI.getNumOperands(); ++Index) {
    if (!MI.getOperand(Index).isVirtualReg())
      continue;
    BankSet Allowed =
        Banks ? (*Banks)[std::min(Place++, Capabilities::MaxRegisters - 1)] : 1U << Integers;
    // The last entry is shared with operands of other types.
    if (Place >= Capabilities::MaxRegisters)
      Allowed &= getHolders(MI.getReg(Index));
    if (Index < MI.getNumDefs())
      define(MI.getReg(Index), Allowed);
    else
      need(MI, Index, HasChoice && Allowed == Banks->front() ? 0 : Allowed);
  }
}

RegBankSelect::Driver::Web &RegBankSelect::Driver::findWeb(VReg Reg) {
  uint32_t Index = indexOf(Reg);
  while (Webs[Index].Leader != Index)
    Index = Webs[Index].Leader = Webs[Webs[Index].Leader].Leader;
  return Webs[Index];
}

void RegBankSelect::Driver::vote(Web &In, BankId Bank, uint32_t Weight) {
  if (In.Favorite == Bank) {
    In.Lead += Weight;
  } else if (In.Lead >= Weight) {
    In.Lead -= Weight;
  } else {
    In.Favorite = Bank;
    In.Lead = Weight - In.Lead;
  }
}

void RegBankSelect::Driver::chooseBanks() {
  Webs.resize(MF->getNumVRegs());
  for (const auto [Index, Each] : enumerate(Webs))
    Each = {static_cast<uint32_t>(Index)};
  for (const auto &[Reg, Allowed] : Open)
    Webs[indexOf(Reg)].Allowed = Allowed;

  for (const Need &Each : Needs) {
    const VReg Used = Each.User->getReg(Each.Index);
    if (Each.Allowed != 0) {
      if (has_single_bit(Each.Allowed))
        vote(findWeb(Used), countr_zero(Each.Allowed));
      continue;
    }
    const VReg Result = Each.User->getReg(0);
    Web &Own = findWeb(Result);
    Web &Other = findWeb(Used);
    if (getBank(Result)) {
      vote(Other, getBank(Result));
    } else if (getBank(Used)) {
      vote(Own, getBank(Used));
    } else if (&Own != &Other && (Own.Allowed & Other.Allowed) != 0) {
      Other.Leader = Own.Leader;
      Own.Allowed &= Other.Allowed;
      vote(Own, Other.Favorite, Other.Lead);
    }
  }
  for (const VReg Reg : make_first_range(Open)) {
    const Web &Own = findWeb(Reg);
    const bool HasMajority = Own.Lead != 0 && Own.Allowed >> Own.Favorite & 1;
    MF->setRegBank(Reg, HasMajority ? Own.Favorite : countr_zero(Own.Allowed));
  }
}

void RegBankSelect::Driver::repair(const Need &Each) {
  MachineInstr &User = *Each.User;
  const VReg Used = User.getReg(Each.Index);
  const BankSet Allowed = Each.Allowed ? Each.Allowed : 1U << getBank(User.getReg(0));
  if (Allowed >> getBank(Used) & 1)
    return;
  const BankId Bank = countr_zero(Allowed);
  const LLT Type = MF->getType(Used);
  const bool IsRemade = Bank == Integers && Type.getSizeInBits() <= Can.getWordBits() &&
                        legalize::findDef(*MF, Used, G_FCONSTANT);
  if (User.getOpcode() == COPY && !IsRemade)
    return;
  Builder B = User.isPhi()
                  ? Builder::onEdge(*MF, User.getOperand(Each.Index + 1).Id, User.getBlock())
                  : Builder::ahead(*MF, User);
  const VReg Moved = MF->createGenericVReg(Type, Bank);
  if (IsRemade)
    B.constant(Moved, *legalize::findBits(*MF, Used));
  else
    B.value(COPY, Moved, Used);
  MF->setOperand(User, Each.Index, MO::use(Moved));
}

/// Spares the survey, unless an integer is too wide for its own bank.
bool RegBankSelect::Driver::putAllAmongIntegers() {
  const MutableArrayRef All(InstrWriter::getInfos(*MF), MF->getNumVRegs());
  for (const VRegInfo &Each : All)
    if (Each.Def && !Each.Class && !(Can.getHolders(Each.Shape) >> Integers & 1))
      return false;
  for (VRegInfo &Each : All)
    Each.Bank = Integers;
  return true;
}

void RegBankSelect::Driver::run(MachineFunction &Function) {
  MF = &Function;
  Can.startFunction(Function);
  Integers = Can.getIntegerBank();
  Function.WasGivenBanks = true;
  if (Function.HasOnlyIntegers && putAllAmongIntegers())
    return;
  IsAllIntegers = true;
  Needs.clear();
  Open.clear();
  for (const MachineBasicBlock &Block : Function.blocks())
    for (MachineInstr &MI : Block)
      survey(MI);
  if (IsAllIntegers) {
    for (const VReg Reg : make_first_range(Open))
      Function.setRegBank(Reg, Integers);
    return;
  }
  chooseBanks();
  for (const Need &Each : Needs)
    repair(Each);
}

RegBankSelect::RegBankSelect(const Target &TheTarget) {
  if (LaneFacts::areDescribed(TheTarget.getDescription()))
    ByLanes = std::make_unique<lanes::Driver>(TheTarget);
  else
    ByKind = std::make_unique<Driver>(TheTarget);
}

RegBankSelect::~RegBankSelect() = default;

bool RegBankSelect::isDescribed(const TargetDescription &Target) {
  return Legalizer::isDescribed(Target) || LaneFacts::areDescribed(Target);
}

Error RegBankSelect::run(MachineFunction &MF) {
  if (ByLanes)
    return ByLanes->run(MF);
  ByKind->run(MF);
  return Error::success();
}

} // namespace tessel
