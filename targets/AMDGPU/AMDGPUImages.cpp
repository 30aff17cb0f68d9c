// Builds an image instruction from the operands that LLVM's legalizer has packed for it.
#include "AMDGPUHooks.h"
#include "AMDGPULimits.h"

#include "tessel/Analysis/DivergenceSources.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessel {

using MO = MachineOperand;
using table::NameKind;

namespace {

class ImageBuilder {
public:
  ImageBuilder(HookCall &Call, ArrayRef<table::LookupCell> Row);

  bool run();

private:
  StringRef getText(const table::LookupCell &Cell) const {
    return Cell.Kind == table::LookupCell::Text ? Target.str(Target.Messages[Cell.Value]) : "";
  }
  unsigned countWords(VReg Reg) const {
    return divideCeil(Call.MF.getType(Reg).getSizeInBits(), 32);
  }
  int64_t getFromEnd(unsigned Place) const { return Inputs[Inputs.size() - Place].Value; }
  bool canEncode(StringRef Fields) const;
  int64_t getField(char Letter, StringRef Fields) const;
  void alignAddress(SmallVectorImpl<MO> &Operands);
  void emit(Opcode Opc, StringRef Fields);

  HookCall &Call;
  const TargetDescription &Target;
  ArrayRef<MO> Inputs;
  StringRef Operation;
  bool Samples, HasGradients, IsAtomic, HasData;
  int Dimension, IsArray;
  /// The data, the address, the image and the sampler, as far as there are any.
  SmallVector<VReg, 16> Registers;
};

} // namespace

ImageBuilder::ImageBuilder(HookCall &Call, ArrayRef<table::LookupCell> Row)
    : Call(Call), Target(Call.MF.getTarget()), Inputs(Call.MI.explicitUses().drop_front()),
      Operation(getText(Row[1])), Samples(Row[2].Value != 0), HasGradients(Row[3].Value != 0),
      IsAtomic(Operation.starts_with("ATOMIC")), HasData(IsAtomic || Call.MI.getNumDefs() == 0),
      Dimension(Row[4].Value), IsArray(Row[5].Value) {
  for (const MO &Each : Inputs)
    if (Each.isVirtualReg())
      Registers.push_back(Each.getReg());
}

// An intrinsic ends in whether coordinates are unnormalized if it samples, the status that it asks
// for, the cache policy, and what is short.
enum FromEnd : uint8_t { Shortness = 1, Policy, Status, Unnormalized };

bool ImageBuilder::canEncode(StringRef Fields) const {
  return isUInt<2>(getFromEnd(Status)) && (!(getFromEnd(Status) & 1) || Fields.contains('f')) &&
         (!(getFromEnd(Status) & 2) || Fields.contains('w')) && !(HasData && getFromEnd(Status));
}

int64_t ImageBuilder::getField(char Letter, StringRef Fields) const {
  const int64_t IsShort = -(getFromEnd(Shortness) & 1);
  switch (Letter) {
  case 'm':
    return IsAtomic ? (1 << countWords(Registers.front())) - 1 : Inputs[HasData ? 1 : 0].Value;
  case 'd':
    return Dimension;
  case 'u':
    return !Samples || getFromEnd(Unnormalized) != 0;
  case 'p':
    return (getFromEnd(Policy) & findLimit(Call.MF, "imagePolicyBits").value_or(0)) | IsAtomic;
  case 'r':
    return Fields.contains('a') ? 0 : IsShort;
  case 'a':
    return IsShort;
  case 'f':
    return getFromEnd(Status) & 1;
  case 'w':
    return getFromEnd(Status) >> 1 & 1;
  case 'y':
    return -IsArray;
  default:
    return Call.MF.getOpcodeName(Call.MI).ends_with("_D16") ? -1 : 0;
  }
}

/// Where tuples are aligned, so must be an address of one register.
void ImageBuilder::alignAddress(SmallVectorImpl<MO> &Operands) {
  const std::optional<unsigned> Class = findLimit(Call.MF, "imageAddressPair");
  MO &Address = Operands[Call.MI.getNumDefs() + HasData];
  if (!Class || countWords(Address.getReg()) != 1)
    return;
  const VReg Pair = Call.Out.createReg(*Class);
  const SubRegId Low = Target.findSubRegIndex(0, 32);
  Call.Out.emit(TargetOpcode::REG_SEQUENCE, {MO::def(Pair), Address, MO::subRegIndex(Low)});
  Address = MO::use(Pair, Low);
  Operands.push_back(MO::use(Pair));
  Operands.back().Flags = RegState::Implicit;
}

void ImageBuilder::emit(Opcode Opc, StringRef Fields) {
  const table::Instr &Desc = Target.Instrs[Opc];
  SmallVector<MO, 24> Operands;
  // A compare-and-swap gives the old value in the first half of its data.
  const bool GivesHalf = IsAtomic && countWords(Call.MI.getReg(0)) != countWords(Registers.front());
  if (Desc.NumDefs != 0)
    Operands.push_back(MO::def(GivesHalf ? Call.Out.createReg(Target.getOperands(Desc)[0].Class)
                                         : Call.MI.getReg(0)));
  for (const VReg Reg : Registers)
    Operands.push_back(MO::use(Reg));
  for (const char Letter : Fields)
    Operands.push_back(MO::imm(getField(Letter, Fields)));
  if (Operands.size() != Desc.NumOperands)
    Operands.push_back(MO::imm(getField('h', Fields)));
  alignAddress(Operands);
  Call.Out.emit(Opc, Operands, Rewriter::MainInstr);
  if (GivesHalf)
    Call.Out.emitCopy(Call.MI.getReg(0), Operands.front().getReg(),
                      Target.findSubRegIndex(0, 32 * countWords(Call.MI.getReg(0))));
}

bool ImageBuilder::run() {
  if (Registers.size() < size_t{2} + HasData + Samples || Inputs.size() < size_t{6} + Samples ||
      !all_of(Inputs.take_back(3 + Samples), std::mem_fn(&MO::isImm)))
    return false;
  const ArrayRef<VReg> Address = ArrayRef(Registers).drop_front(HasData).drop_back(1 + Samples);
  const unsigned AddressWords =
      sum_of(map_range(Address, [&](VReg Reg) { return countWords(Reg); }));
  const unsigned DataWords = countWords(HasData ? Registers.front() : Call.MI.getReg(0));
  const bool HasShortData = !IsAtomic && !Operation.starts_with("GET_");
  for (const auto Row : Lookup(Target, "imageEncodings").rows()) {
    if (!Call.MF.getSubtarget().Predicates[Row[0].Value])
      continue;
    const auto [Prefix, Suffix] = getText(Row[1]).split('%');
    const StringRef Fields = getText(Row[2]);
    const bool HasOwnName = HasGradients && getFromEnd(Shortness) & 2 && Fields.contains('d');
    const std::optional<unsigned> Opc = Target.find(
        NameKind::Instr, formatv("{0}{1}{2}_V{3}_V{4}{5}", Prefix, Operation,
                                 HasOwnName ? "_G16" : "", DataWords, AddressWords, Suffix)
                             .str());
    if (!Opc || !canEncode(Fields) ||
        Target.Instrs[*Opc].NumOperands !=
            Call.MI.getNumDefs() + Registers.size() + Fields.size() + HasShortData)
      continue;
    emit(*Opc, Fields);
    return true;
  }
  return false;
}

bool selectImage(HookCall &Call) {
  if (const MO *Called = findIntrinsic(Call.MI))
    for (const auto Row : Lookup(Call.MF.getTarget(), "imageIntrinsics").rows())
      if (Row.front().Value == Called->Value)
        return ImageBuilder(Call, Row).run();
  return false;
}

} // namespace tessel
