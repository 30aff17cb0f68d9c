#include "AMDGPUHooks.h"

using namespace llvm;

namespace tessel {
namespace {

using MO = MachineOperand;
using table::NameKind;

/// A G_EXTRACT_VECTOR_ELT or G_INSERT_VECTOR_ELT whose index is in a scalar register.
class IndexedAccess {
public:
  explicit IndexedAccess(HookCall &Call)
      : Out(Call.Out), Target(Call.MF.getTarget()), Vector(Call.MI.getReg(1)),
        Type(Call.MF.getType(Vector)), Index(MO::use(Call.Operands[0]->getReg())),
        First(Target.findSubRegIndex(Call.Operands[1]->Value * Type.getScalarSizeInBits(),
                                     Type.getScalarSizeInBits())),
        IsScalar(Target.getName(NameKind::Bank, Call.MF.getInfo(Vector).Bank) == "sgpr"),
        UsesIndexMode(!IsScalar && Call.Operands[2]->Value != 0) {}

  /// The family's member for this width of element and, unless it has one for all, this length.
  bool emit(StringRef Family, bool ByLength, ArrayRef<MO> Operands) const {
    const std::string Name =
        (Family + "_B" + Twine(Type.getScalarSizeInBits()) +
         (ByLength ? "_V" + Twine(Type.getNumElements()) : Twine(IsScalar ? "" : "_e32")))
            .str();
    const std::optional<unsigned> Opc = Target.find(NameKind::Instr, Name);
    const std::optional<unsigned> M0 = Target.find(NameKind::Register, "m0");
    if (!Opc || !M0 || !First)
      return false;
    Out.constrainToSubReg(Vector, First);
    if (!UsesIndexMode)
      Out.emit(TargetOpcode::COPY, {MO::physical(*M0, RegState::Define), Index});
    Out.emit(*Opc, Operands, Rewriter::MainInstr);
    return true;
  }

  Rewriter &Out;
  const TargetDescription &Target;
  VReg Vector;
  LLT Type;
  MO Index;
  SubRegId First;
  bool IsScalar;
  bool UsesIndexMode;
};

} // namespace

bool selectExtractElement(HookCall &Call) {
  const IndexedAccess Access(Call);
  const MO Result = MO::def(Call.MI.getReg(0));
  MO Whole = MO::use(Access.Vector);
  if (Access.UsesIndexMode)
    return Access.emit("V_INDIRECT_REG_READ_GPR_IDX", true,
                       {Result, Whole, Access.Index, MO::subRegIndex(Access.First)});
  Whole.Flags = RegState::Implicit;
  return Access.emit(Access.IsScalar ? "S_MOVRELS" : "V_MOVRELS", false,
                     {Result, MO::use(Access.Vector, Access.First), Whole});
}

bool selectInsertElement(HookCall &Call) {
  const IndexedAccess Access(Call);
  SmallVector<MO, 5> Operands = {MO::def(Call.MI.getReg(0)), MO::use(Access.Vector),
                                 MO::use(Call.MI.getReg(2))};
  if (Access.UsesIndexMode)
    Operands.push_back(Access.Index);
  Operands.push_back(MO::subRegIndex(Access.First));
  return Access.emit(Access.UsesIndexMode ? "V_INDIRECT_REG_WRITE_GPR_IDX"
                     : Access.IsScalar    ? "S_INDIRECT_REG_WRITE_MOVREL"
                                          : "V_INDIRECT_REG_WRITE_MOVREL",
                     true, Operands);
}

} // namespace tessel
