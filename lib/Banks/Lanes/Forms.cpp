#include "Forms.h"

#include "LaneBuilder.h"
#include "MIR/InstrWriter.h"

#include "tessel/Table/RuleForm.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tessel::lanes {

using MO = MachineOperand;

Forms::Forms(const Target &TheTarget, const LaneFacts &Facts)
    : Facts(Facts), KB(TheTarget.getKnownBits()),
      Selector(TheTarget.getDescription(), TheTarget.getHooks(), KB, Unused) {}

void Forms::startFunction(const MachineFunction &Function) {
  MF = &Function;
  if (Scratch)
    Scratch->reset(Function.getSubtarget());
  else
    Scratch.emplace(Function.getSubtarget());
  Scratch->setSettings(Function.getSettings());
  Scratch->createBlock();
  KB.startFunction(*Scratch);
  Selector.startFunction(*Scratch);
  Situation = xxh3_64bits(Selector.getPredicates()) ^ xxh3_64bits(Function.getSubtarget().Features);
}

bool Forms::matches(MachineInstr &MI) {
  KB.startFunction(*Scratch);
  const GIMatchTableExecutor::Match Found = Selector.match(MI);
  return Found && none_of(form::Rule(Facts.Target, Found.getRule()).actions(),
                          [](form::Action Each) { return Each.kind() == bytecode::Op::Refuse; });
}

Form Forms::probe(MachineInstr &MI) {
  const uint32_t MustBeScalar = Facts.getScalarOperands(MI);
  constexpr unsigned MaxOperands = 16;
  SmallVector<std::pair<unsigned, VReg>, 8> Regs;
  for (const auto &[Index, Each] : enumerate(MI.operands()))
    if (Each.isVirtualReg())
      Regs.emplace_back(std::min<unsigned>(Index, MaxOperands), Each.getReg());
  for (const auto &[Index, Reg] : Regs)
    Scratch->setRegBank(Reg, Scratch->getType(Reg) == Bool ? Facts.Mask
                             : MustBeScalar >> Index & 1   ? Facts.Scalar
                                                           : Facts.Vector);
  Form Found = {.CanBeVector = matches(MI)};
  for (const auto &[Index, Reg] : Regs) {
    // A narrower value may need to go to half a register.
    const unsigned Bits = Scratch->getType(Reg).getSizeInBits();
    if (!Found.CanBeVector || Index < MI.getNumDefs() || Index == MaxOperands ||
        (Bits != 32 && Bits != 64) || MustBeScalar >> Index & 1)
      continue;
    Scratch->setRegBank(Reg, Facts.Scalar);
    if (matches(MI))
      Found.TakesScalar |= 1U << Index;
    else
      Scratch->setRegBank(Reg, Facts.Vector);
  }
  for (const VReg Reg : make_second_range(Regs)) {
    Scratch->setRegBank(Reg, Facts.Scalar);
    if (Scratch->getType(Reg) == Bool)
      Scratch->setType(Reg, Word);
  }
  Found.CanBeScalar = matches(MI);
  return Found;
}

Form Forms::of(Opcode Opc, ArrayRef<MO> Operands, unsigned NumDefs,
               ArrayRef<MachineMemOperand> Accesses, LLT ResultType) {
  const auto GetType = [&](const MO &Each) {
    return Each.isDef() && ResultType.isValid() ? ResultType : MF->getType(Each.getReg());
  };
  // A rule may be for a later result that nothing reads.
  const auto IsSpare = [&](const MO &Each) {
    return &Each != Operands.data() && &Each < Operands.data() + NumDefs &&
           MF->getInfo(Each.getReg()).NumUses == 0;
  };
  uint64_t Key = Situation;
  const auto Mix = [&](uint64_t Added) { Key = densemap::detail::mix(Key ^ Added) + (Key >> 29); };
  Mix(Opc);
  for (const MO &Each : Operands)
    Mix(Each.isVirtualReg() ? GetType(Each).getRaw() << 1 | IsSpare(Each) : Each.Value);
  for (const MachineMemOperand &Access : Accesses) {
    Mix(Access.MemoryType.getRaw());
    Mix(uint64_t{Access.AddressSpace} << 16 | Access.LogAlign << 8 |
        to_underlying(Access.Ordering));
  }
  // The map keeps two of the largest keys for itself.
  const auto [Entry, IsNew] = Answers.try_emplace(Key >> 1);
  if (!IsNew) [[likely]]
    return Entry->second;
  SmallVector<MO, 8> Unknown;
  for (const MO &Each : Operands) {
    Unknown.push_back(Each);
    if (!Each.isVirtualReg())
      continue;
    const VReg Reg = Scratch->createGenericVReg(GetType(Each));
    // A rule for a value with one user must not count.
    InstrWriter::getInfos(*Scratch)[indexOf(Reg)].NumUses = IsSpare(Each) ? 0 : 2;
    Unknown.back() = Each.isDef() ? MO::def(Reg) : MO::use(Reg);
  }
  return Entry->second = probe(legalize::Builder(*Scratch, 0)
                                   .addList(Opc, Unknown, 0, Scratch->addMemOperands(Accesses)));
}

Form Forms::ofLoad(LLT Type, VReg Address, const MachineMemOperand &Access) {
  return of(TargetOpcode::G_LOAD, {MO::def(Address), MO::use(Address)}, 1, Access, Type);
}

} // namespace tessel::lanes
