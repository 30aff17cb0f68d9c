#include "Comparison.h"

#include "tessel/Table/CreateSubtarget.h"
#include "tessel/Table/RuleForm.h"

#include "tessel/Table/Lookup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <set>

using namespace llvm;

namespace tessel {
namespace {

using table::NameKind;

class Comparison {
public:
  Comparison(const Subtarget &STI, const BackEnd &Theirs)
      : STI(STI), Ours(*STI.Target), Theirs(Theirs), TRI(Theirs.registers()) {}

  void compareClasses();
  void compareInstrs();
  void compareProcessors();

  std::vector<std::string> Said;

private:
  void compareOperand(const Twine &Where, const table::Operand &Own, const MCInstrDesc &Desc,
                      unsigned Index);
  void compareInstr(const table::Instr &Own, const MCInstrDesc &Desc);
  void expect(const Twine &What, const Twine &Own, const Twine &LLVMs) {
    if (Own.str() != LLVMs.str())
      Said.push_back((What + " is " + Own + ", but LLVM has " + LLVMs).str());
  }
  std::string nameOf(MCPhysReg Reg) const { return StringRef(TRI.getName(Reg)).lower(); }

  const Subtarget &STI;
  const TargetDescription &Ours;
  const BackEnd &Theirs;
  const TargetRegisterInfo &TRI;
  /// By our class: LLVM's of that name, or null.
  std::vector<const TargetRegisterClass *> Classes;
};

} // namespace

static StringRef spell(bool Value) { return Value ? "true" : "false"; }

void Comparison::compareClasses() {
  StringMap<const TargetRegisterClass *> ByName;
  for (const TargetRegisterClass *Class : TRI.regclasses())
    ByName[StringRef(TRI.getRegClassName(Class)).lower()] = Class;
  for (const auto &[Id, Own] : enumerate(Ours.Classes)) {
    const StringRef Name = Ours.str(Own.Name);
    const TargetRegisterClass *Class = Classes.emplace_back(ByName.lookup(Name));
    if (Id == 0 || Own.ByMode.Size != 0)
      continue;
    if (!Class) {
      Said.push_back(("LLVM has no class " + Name).str());
      continue;
    }
    std::set<std::string> Missing;
    for (const MCPhysReg Reg : *Class)
      Missing.insert(nameOf(Reg));
    for (PhysReg Reg = 0; Reg != Ours.Registers.size(); ++Reg)
      if (const StringRef Member = Ours.getName(NameKind::Register, Reg);
          Ours.contains(Id, Reg) && !Missing.erase(Member.str()))
        Said.push_back(("LLVM's class " + Name + " lacks " + Member).str());
    if (!Missing.empty())
      Said.push_back(("the class " + Name + " lacks " + *Missing.begin()).str());
    // A target may keep values out of a class that it does not support.
    if (Own.Allocatable == Id)
      expect("isAllocatable of " + Name, "true", spell(Class->isAllocatable()));
    // LLVM gives no size here for a class whose size depends on the mode.
    if (const unsigned Size = Class->MC->getSizeInBits())
      expect("the size of " + Name, Twine(Own.SizeInBits), Twine(Size));
  }
}

void Comparison::compareOperand(const Twine &Where, const table::Operand &Own,
                                const MCInstrDesc &Desc, unsigned Index) {
  const RegClassId Id = STI.ResolvedClasses[Own.Class];
  const TargetRegisterClass *Wanted = Theirs.getClass(Desc.operands()[Index]);
  const auto Fits = [&](RegClassId Class) {
    return Classes[Class] && Wanted->hasSubClassEq(Classes[Class]);
  };
  const auto FitsNarrowed = [&](const auto &Row) {
    return Row[1].Value == Id && Fits(Row[2].Value);
  };
  // An instruction of other processors may have a class that only they have, or a narrower one.
  // Where the class goes by the processor, the rules may give it.
  if (Wanted && Id ? !Fits(Id) && none_of(Lookup(Ours, "narrowedClasses").rows(), FitsNarrowed)
                   : !Desc.operands()[Index].isLookupRegClassByHwMode())
    expect("the class of " + Where, Id ? Ours.getName(NameKind::Class, Id) : "none",
           Wanted ? StringRef(TRI.getRegClassName(Wanted)).lower() : "none");
  const auto SpellTie = [](int To) { return To < 0 ? "none" : "operand " + std::to_string(To); };
  expect("the tie of " + Where, SpellTie(Own.TiedTo == table::Operand::None ? -1 : Own.TiedTo),
         SpellTie(Desc.getOperandConstraint(Index, MCOI::TIED_TO)));
  expect("@earlyclobber of " + Where, spell(Own.IsEarlyClobber),
         spell(Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) >= 0));
}

void Comparison::compareInstr(const table::Instr &Own, const MCInstrDesc &Desc) {
  const StringRef Name = Ours.str(Own.Name);
  expect("the number of results of " + Name, Twine(Own.NumDefs + 0), Twine(Desc.getNumDefs()));
  expect("the number of operands of " + Name, Twine(Own.NumOperands + 0),
         Twine(Desc.getNumOperands()));
  for (const auto &[Index, Operand] :
       enumerate(Ours.getOperands(Own).take_front(Desc.getNumOperands())))
    compareOperand("operand " + Twine(Index) + " of " + Name, Operand, Desc, Index);
  const auto CompareList = [&](StringRef Field, ArrayRef<PhysReg> Listed,
                               ArrayRef<MCPhysReg> Regs) {
    const auto OwnName = [&](PhysReg Reg) { return Ours.getName(NameKind::Register, Reg); };
    const auto TheirName = [&](MCPhysReg Reg) { return nameOf(Reg); };
    expect(Field + " of " + Name, "[" + join(map_range(Listed, OwnName), ", ") + "]",
           "[" + join(map_range(Regs, TheirName), ", ") + "]");
  };
  CompareList("Defs", Ours.getImplicitDefs(Own), Desc.implicit_defs());
  CompareList("Uses", Ours.getImplicitUses(Own), Desc.implicit_uses());
  for (const InstrTrait &Each : getTraits(Desc))
    expect(Each.Field + " of " + Name, spell(Own.is(Each.TableFlag)), spell(Each.IsSet));
  // A call has its register mask beyond the operands that LLVM describes.
  if (!Desc.isCall())
    expect("variable_ops of " + Name, spell(Own.is(table::IsVariadic)), spell(Desc.isVariadic()));
}

void Comparison::compareInstrs() {
  const TargetInstrInfo &TII = Theirs.instrs();
  StringMap<unsigned> Opcodes;
  for (const unsigned Opc : seq(TII.getNumOpcodes()))
    Opcodes[TII.getName(Opc)] = Opc;
  for (const table::Instr &Own : Ours.Instrs.drop_front(TargetOpcode::FirstTargetOpcode)) {
    if (const auto Found = Opcodes.find(Ours.str(Own.Name)); Found != Opcodes.end())
      compareInstr(Own, TII.get(Found->second));
    else if (!Own.is(table::IsGeneric)) // One that only Tessel builds never reaches LLVM.
      Said.push_back(("LLVM has no instruction " + Ours.str(Own.Name)).str());
  }
}

/// Features that LLVM does not know are the description's own.
void Comparison::compareProcessors() {
  const std::string Triple = Theirs.TM->getTargetTriple().str();
  const Subtarget OfTriple = cantFail(createBareSubtarget(Ours, Triple));
  StringSet<> Read;
  for (const table::FormExpr &Each : Ours.FormExprs)
    if (Each.Kind == to_underlying(form::ExprKind::Feature) && !OfTriple.Features[Each.Value])
      Read.insert(Ours.str(Ours.Features[Each.Value].Name));
  StringMap<unsigned> Bits;
  for (const SubtargetFeatureKV &Each : Theirs.STI->getAllProcessorFeatures())
    if (Read.contains(Each.Key))
      Bits[Each.Key] = Each.Value;
  const auto Known = Theirs.STI->getAllProcessorDescriptions();
  for (const table::Processor &Own : Ours.Processors) {
    const StringRef Name = Ours.str(Own.Name);
    const auto *Found = find_if(Known, [&](const auto &Each) { return Name == Each.Key; });
    if (Found == Known.end()) {
      Said.push_back(("LLVM has no processor " + Name).str());
      continue;
    }
    const Subtarget Made = cantFail(createSubtarget(Ours, Triple, Name, ""));
    const FeatureBitset On = Theirs.getFeaturesOf(Name);
    for (const auto &[Feature, IsOn] : zip(Ours.Features, Made.Features))
      if (const auto Bit = Bits.find(Ours.str(Feature.Name)); Bit != Bits.end())
        expect("the feature " + Bit->first() + " of " + Name, spell(IsOn), spell(On[Bit->second]));
  }
}

Differences compareWithLLVM(const Subtarget &STI, const BackEnd &Theirs) {
  Comparison Made(STI, Theirs);
  Made.compareClasses();
  Made.compareInstrs();
  std::vector<std::string> Faults = std::exchange(Made.Said, {});
  Made.compareProcessors();
  return {std::move(Faults), std::move(Made.Said)};
}

} // namespace tessel
