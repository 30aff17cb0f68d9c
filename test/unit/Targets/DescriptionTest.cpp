// Holds what each target describes against the installed LLVM's instruction and register tables.
#include "AMDGPUTarget.h"
#include "RISCVTarget.h"

#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

#include <gtest/gtest.h>

#include <set>

using namespace llvm;
using namespace tessel;
using table::NameKind;

namespace {

struct Configuration {
  TargetDefinition (*Define)();
  const char *TripleName;
  const char *Processor;
  const char *Features;
};

using Names = std::set<std::string>;

class Description : public testing::TestWithParam<Configuration> {
protected:
  Description() : Ours(GetParam().Define().Table) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTargetMC();
    const Configuration &Chosen = GetParam();
    const Triple TheTriple(Chosen.TripleName);
    std::string Failure;
    const llvm::Target &Theirs = *TargetRegistry::lookupTarget(TheTriple, Failure);
    Instrs.reset(Theirs.createMCInstrInfo());
    Registers.reset(Theirs.createMCRegInfo(TheTriple));
    const std::unique_ptr<MCSubtargetInfo> Features(
        Theirs.createMCSubtargetInfo(TheTriple, Chosen.Processor, Chosen.Features));
    Mode = Features->getHwMode(MCSubtargetInfo::HwMode_RegInfo);
    STI = cantFail(createSubtarget(Ours, Chosen.TripleName, Chosen.Processor, Chosen.Features));
  }

  Names getMembers(RegClassId Class) const {
    Names Members;
    for (PhysReg Reg = 0; Reg != Ours.Registers.size(); ++Reg)
      if (Ours.contains(Class, Reg))
        Members.insert(Ours.getName(NameKind::Register, Reg).str());
    return Members;
  }
  std::string nameOf(MCRegister Reg) const { return StringRef(Registers->getName(Reg)).lower(); }
  std::string nameOf(const MCRegisterClass &Class) const {
    return StringRef(Registers->getRegClassName(&Class)).lower();
  }

  /// What a description says of an instruction, as text that shows where two differ.
  std::string describe(const table::Instr &Desc) const {
    std::string Text = std::to_string(Desc.NumDefs);
    for (const table::Operand &Operand : Ours.getOperands(Desc))
      Text += describeOperand(Ours.getName(NameKind::Class, STI.ResolvedClasses[Operand.Class]),
                              Operand.TiedTo == table::Operand::None ? -1 : Operand.TiedTo,
                              Operand.IsEarlyClobber);
    for (const auto &[Label, List] : {std::pair(" def ", Ours.getImplicitDefs(Desc)),
                                      std::pair(" use ", Ours.getImplicitUses(Desc))})
      for (const PhysReg Reg : List)
        Text += (Label + Ours.getName(NameKind::Register, Reg)).str();
    // A call has its register mask beyond the operands that LLVM describes.
    return Text + " flags " +
           std::to_string(Desc.Flags & ~(Desc.is(table::IsCall) ? table::IsVariadic : 0));
  }

  std::string describe(const MCInstrDesc &Desc) const {
    std::string Text = std::to_string(Desc.getNumDefs());
    for (const auto &[Index, Operand] : enumerate(Desc.operands())) {
      const int Class = Instrs->getOpRegClassID(Operand, Mode);
      Text += describeOperand(Class < 0 ? "" : nameOf(Registers->getRegClass(Class)),
                              Desc.getOperandConstraint(Index, MCOI::TIED_TO),
                              Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) >= 0);
    }
    for (const auto &[Label, List] :
         {std::pair(" def ", Desc.implicit_defs()), std::pair(" use ", Desc.implicit_uses())})
      for (const MCPhysReg Reg : List)
        Text += Label + nameOf(Reg);
    unsigned Flags = 0;
    for (const auto &[Has, Flag] : {std::pair(Desc.isPreISelOpcode(), table::IsGeneric),
                                    {Desc.isVariadic() && !Desc.isCall(), table::IsVariadic},
                                    {Desc.mayLoad(), table::MayLoad},
                                    {Desc.mayStore(), table::MayStore},
                                    {Desc.hasUnmodeledSideEffects(), table::HasSideEffects},
                                    {Desc.mayRaiseFPException(), table::MayRaiseFPException},
                                    {Desc.isConvergent(), table::IsConvergent},
                                    {Desc.isTerminator(), table::IsTerminator},
                                    {Desc.isBarrier(), table::IsBarrier},
                                    {Desc.isCall(), table::IsCall},
                                    {Desc.isReturn(), table::IsReturn}})
      Flags |= Has ? Flag : 0;
    return Text + " flags " + std::to_string(Flags);
  }

  static std::string describeOperand(StringRef Class, int TiedTo, bool IsEarlyClobber) {
    return (" (" + Class + (TiedTo < 0 ? "" : " tied " + std::to_string(TiedTo)) +
            (IsEarlyClobber ? " early)" : ")"))
        .str();
  }

  TargetDescription Ours;
  Subtarget STI;
  std::unique_ptr<MCInstrInfo> Instrs;
  std::unique_ptr<MCRegisterInfo> Registers;
  unsigned Mode = 0;
};

TEST_P(Description, InstructionsAreLLVMs) {
  StringMap<unsigned> Opcodes;
  for (unsigned Opc = 0; Opc != Instrs->getNumOpcodes(); ++Opc)
    Opcodes[Instrs->getName(Opc)] = Opc;
  for (const table::Instr &Desc : Ours.Instrs.drop_front(TargetOpcode::FirstTargetOpcode)) {
    const StringRef Name = Ours.str(Desc.Name);
    const auto Found = Opcodes.find(Name);
    EXPECT_EQ(describe(Desc),
              Found == Opcodes.end() ? "no such instruction" : describe(Instrs->get(Found->second)))
        << Name.str();
  }
}

TEST_P(Description, ClassesAreLLVMs) {
  StringMap<const MCRegisterClass *> Classes;
  for (const MCRegisterClass &Class : Registers->regclasses())
    Classes[nameOf(Class)] = &Class;
  for (RegClassId Id = 1; Id != Ours.Classes.size(); ++Id) {
    if (Ours.Classes[Id].ByMode.Size)
      continue;
    SCOPED_TRACE(Ours.getName(NameKind::Class, Id).str());
    const MCRegisterClass *Theirs = Classes.lookup(Ours.getName(NameKind::Class, Id));
    ASSERT_NE(Theirs, nullptr);
    Names Members;
    for (const MCPhysReg Reg : *Theirs)
      Members.insert(nameOf(Reg));
    EXPECT_EQ(getMembers(Id), Members);
    // A target may keep values out of a class that it does not support.
    EXPECT_TRUE(Ours.Classes[Id].Allocatable != Id || Theirs->isAllocatable());
    // LLVM gives no size here for a class whose size depends on the mode.
    if (Theirs->getSizeInBits()) {
      EXPECT_EQ(Ours.Classes[Id].SizeInBits, Theirs->getSizeInBits());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Targets, Description,
    testing::Values(Configuration{getAMDGPUTarget, "amdgcn-amd-amdhsa", "gfx900", ""},
                    Configuration{getAMDGPUTarget, "amdgcn-amd-amdhsa", "gfx1100", ""},
                    Configuration{getRISCVTarget, "riscv64", "generic-rv64", "+d"},
                    Configuration{getRISCVTarget, "riscv32", "generic-rv32", "+d"}));

} // namespace
