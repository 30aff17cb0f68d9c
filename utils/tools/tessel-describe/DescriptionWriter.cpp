#include "DescriptionWriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessel {
namespace {

using Names = SmallVector<std::string>;

class DescriptionWriter {
public:
  DescriptionWriter(raw_ostream &OS, const BackEnd &Source)
      : OS(OS), Source(Source), TRI(Source.registers()),
        Features(Source.STI->getAllProcessorFeatures()) {}

  void writeRegisters();
  void writeClasses(bool HoldsNarrow);
  void writeBanks();
  void writeProcessors();
  void writeTriple();
  void writeInstr(unsigned Opc);

private:
  std::string describeOperand(const MCOperandInfo &Operand) const;
  void writeFeature(const SubtargetFeatureKV &Feature);
  Names listFeatures(const FeatureBitset &Bits) const;
  Names listRegisters(ArrayRef<MCPhysReg> Regs) const {
    return Names(map_range(Regs, [&](MCPhysReg Reg) { return TRI.getName(Reg); }));
  }

  raw_ostream &OS;
  const BackEnd &Source;
  const TargetRegisterInfo &TRI;
  ArrayRef<SubtargetFeatureKV> Features;
  /// By bit, once written.
  std::map<unsigned, std::string> FeatureNames;
  StringSet<> TakenNames;
};

} // namespace

/// On as many lines as it takes.
static std::string joinList(ArrayRef<std::string> List) {
  constexpr size_t Room = 72;
  std::string Text;
  size_t Used = 0;
  for (const std::string &Each : List) {
    const bool IsFull = Used + Each.size() > Room;
    if (!Text.empty())
      Text += IsFull ? ",\n    " : ", ";
    Used = (IsFull ? 0 : Used) + Each.size() + 2;
    Text += Each;
  }
  return Text;
}

static void writeHeading(raw_ostream &OS, StringRef Title) { OS << "\n// " << Title << "\n\n"; }

void DescriptionWriter::writeRegisters() {
  writeHeading(OS, "Registers");
  const auto Known = [](unsigned Bits) { return static_cast<int>(static_cast<int16_t>(Bits)); };
  for (unsigned Index = 1; Index < TRI.getNumSubRegIndices(); ++Index)
    OS << formatv("def {0} : SubRegIndex<{1}, {2}>;\n", TRI.getSubRegIndexName(Index),
                  Known(TRI.getSubRegIdxSize(Index)), Known(TRI.getSubRegIdxOffset(Index)));
  // A register comes after its parts.
  auto Order = to_vector(seq(1U, TRI.getNumRegs()));
  std::ranges::stable_sort(Order, {}, [&](unsigned Reg) { return range_size(TRI.subregs(Reg)); });
  for (const unsigned Reg : Order) {
    Names Indices, Parts;
    for (MCSubRegIndexIterator Part(Reg, &TRI); Part.isValid(); ++Part) {
      Indices.emplace_back(TRI.getSubRegIndexName(Part.getSubRegIndex()));
      Parts.emplace_back(TRI.getName(Part.getSubReg()));
    }
    OS << "def " << TRI.getName(Reg) << " : "
       << (Parts.empty() ? "Register<\"\">"
                         : "Whole<[" + joinList(Indices) + "], [" + joinList(Parts) + "]>")
       << ";\n";
  }
}

void DescriptionWriter::writeClasses(bool HoldsNarrow) {
  writeHeading(OS, "Classes");
  for (const TargetRegisterClass *Class : TRI.regclasses()) {
    Names Types;
    for (const MVT Type :
         make_range(TRI.legalclasstypes_begin(*Class), TRI.legalclasstypes_end(*Class)))
      if (Type.isInteger() || Type.isFloatingPoint())
        Types.push_back(EVT(Type).getEVTString());
    const MVT First = *TRI.legalclasstypes_begin(*Class);
    for (const unsigned Bits : {32, 16, 8, 1})
      if (HoldsNarrow && First.isScalarInteger() && Bits < First.getFixedSizeInBits() &&
          !TRI.isTypeLegalForClass(*Class, MVT::getIntegerVT(Bits)))
        Types.push_back("i" + std::to_string(Bits));
    OS << formatv("def {0} : Class<{1}, {2}, [{3}], (add\n    {4})>;\n", TRI.getRegClassName(Class),
                  TRI.getRegSizeInBits(*Class).getKnownMinValue(), Class->isAllocatable(),
                  Types.empty() ? "untyped" : joinList(Types),
                  joinList(listRegisters(Class->getRegisters())));
  }
}

void DescriptionWriter::writeBanks() {
  const RegisterBankInfo *Banks = Source.STI->getRegBankInfo();
  writeHeading(OS, Banks ? "Banks" : "LLVM has no banks for this target.");
  for (unsigned Id = 0; Banks && Id != Banks->getNumRegBanks(); ++Id) {
    const RegisterBank &Bank = Banks->getRegBank(Id);
    Names Classes;
    for (const TargetRegisterClass *Class : TRI.regclasses())
      if (Bank.covers(*Class))
        Classes.emplace_back(TRI.getRegClassName(Class));
    OS << formatv("def {0}Bank : RegisterBank<\"{0}\", [{1}]>;\n", Bank.getName(),
                  joinList(Classes));
  }
}

Names DescriptionWriter::listFeatures(const FeatureBitset &Bits) const {
  Names Listed;
  for (const SubtargetFeatureKV &Each : Features)
    if (Bits[Each.Value])
      Listed.push_back(FeatureNames.at(Each.Value));
  return Listed;
}

/// `sse4.2` gives `Sse4_2`, and `fast-lzcnt` gives `FastLzcnt`.
static std::string toCamelCase(StringRef Key) {
  std::string Name;
  for (const StringRef Word : split(Key, '-'))
    Name += Word.take_front().upper() + Word.substr(1).str();
  std::ranges::replace_if(Name, std::not_fn(isAlnum), '_');
  return Name;
}

/// After those that it implies.
void DescriptionWriter::writeFeature(const SubtargetFeatureKV &Feature) {
  if (FeatureNames.contains(Feature.Value))
    return;
  std::string Name = toCamelCase(Feature.Key);
  while (!TakenNames.insert(Name).second)
    Name += '_';
  FeatureNames[Feature.Value] = "Feature" + Name;
  const FeatureBitset Implied = Feature.Implies.getAsBitset();
  for (const SubtargetFeatureKV &Each : Features)
    if (Implied[Each.Value])
      writeFeature(Each);
  OS << formatv("def Feature{0} : SubtargetFeature<\"{1}\", \"Has{0}\", \"true\", \"\", [{2}]>;\n",
                Name, Feature.Key, joinList(listFeatures(Implied)));
}

void DescriptionWriter::writeProcessors() {
  writeHeading(OS, "Features and processors");
  for (const SubtargetFeatureKV &Each : Features)
    writeFeature(Each);
  for (const SubtargetSubTypeKV &Each : Source.STI->getAllProcessorDescriptions())
    OS << formatv("def : ProcessorModel<\"{0}\", NoSchedModel, [{1}], [{2}]>;\n", Each.Key,
                  joinList(listFeatures(Each.Implies.getAsBitset())),
                  joinList(listFeatures(Each.TuneImplies.getAsBitset())));
}

void DescriptionWriter::writeTriple() {
  constexpr unsigned NumSpaces = 16;
  const DataLayout Layout = Source.TM->createDataLayout();
  Names Sizes(map_range(seq(NumSpaces), [&](unsigned Space) {
    return std::to_string(Layout.getPointerSizeInBits(Space));
  }));
  while (Sizes.size() > 1 && Sizes.back() == Sizes.front())
    Sizes.pop_back();
  const auto Processors = Source.STI->getAllProcessorDescriptions();
  const auto *Default = find_if(Processors, [&](const SubtargetSubTypeKV &Each) {
    return Each.Key == (Source.STI->getCPU().empty() ? "generic" : Source.STI->getCPU());
  });
  const StringRef Name = Default == Processors.end() ? "" : Default->Key;
  // What every processor has, and not every one asks for, comes from the triple.
  FeatureBitset Added = Source.getFeaturesOf(Name);
  FeatureBitset AskedByAll = Added;
  for (const SubtargetSubTypeKV &Each : Processors) {
    Added &= Source.getFeaturesOf(Each.Key);
    AskedByAll &= Each.Implies.getAsBitset();
  }
  Added &= ~AskedByAll;
  writeHeading(OS, "The target");
  OS << formatv("def {0}Instrs : InstrInfo;\n"
                "def {0} : Target {{ let InstructionSet = {0}Instrs; }\n"
                "def : SupportedTriple<\"{1}\", [{2}], \"{3}\", [{4}]>;\n",
                Source.TM->getTarget().getBackendName(), Source.TM->getTargetTriple().getArchName(),
                joinList(Sizes), Name, joinList(listFeatures(Added)));
}

std::string DescriptionWriter::describeOperand(const MCOperandInfo &Operand) const {
  if (const TargetRegisterClass *Class = Source.getClass(Operand))
    return Operand.OperandType == MCOI::OPERAND_REGISTER
               ? TRI.getRegClassName(Class)
               : formatv("RegisterOrOther<{0}>", TRI.getRegClassName(Class)).str();
  if (Operand.isGenericType())
    return "type" + std::to_string(Operand.getGenericTypeIndex());
  return Operand.OperandType == MCOI::OPERAND_IMMEDIATE ? "i64imm" : "unknown";
}

void DescriptionWriter::writeInstr(unsigned Opc) {
  const MCInstrDesc &Desc = Source.instrs().get(Opc);
  const auto NameOf = [&](size_t Index) {
    return Index < Desc.getNumDefs() ? "$dst" + (Index ? std::to_string(Index) : "")
                                     : "$src" + std::to_string(Index - Desc.getNumDefs());
  };
  Names Outs, Ins, Constraints, Fields;
  for (const auto &[Index, Operand] : enumerate(Desc.operands())) {
    (Index < Desc.getNumDefs() ? Outs : Ins)
        .push_back(describeOperand(Operand) + ":" + NameOf(Index));
    if (const int Tied = Desc.getOperandConstraint(Index, MCOI::TIED_TO); Tied >= 0)
      Constraints.push_back(NameOf(Index) + " = " + NameOf(Tied));
    if (Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) >= 0)
      Constraints.push_back("@earlyclobber " + NameOf(Index));
  }
  if (Desc.isVariadic())
    Ins.emplace_back("variable_ops");
  for (const InstrTrait &Each : getTraits(Desc))
    if (Each.IsSet)
      Fields.push_back((Each.Field + " = true").str());
  for (const auto &[Field, Regs] :
       {std::pair("Defs", Desc.implicit_defs()), std::pair("Uses", Desc.implicit_uses())})
    if (!Regs.empty())
      Fields.push_back(formatv("{0} = [{1}]", Field, joinList(listRegisters(Regs))));
  if (!Constraints.empty())
    Fields.push_back("Constraints = \"" + join(Constraints, ", ") + '"');
  if (!Fields.empty())
    OS << "let " << joinList(Fields) << " in\n";
  OS << formatv("def {0} : Described<(outs{1}{2}), (ins{3}{4})>;\n", Source.instrs().getName(Opc),
                Outs.empty() ? "" : " ", joinList(Outs), Ins.empty() ? "" : " ", joinList(Ins));
}

void writeDescription(raw_ostream &OS, const BackEnd &Source, ArrayRef<unsigned> Opcodes,
                      bool HoldsNarrow) {
  OS << R"(// Generated by tessel-describe. Include it, and add rules and meanings there.
include "llvm/Target/Target.td"

class Whole<list<SubRegIndex> indices, list<Register> parts> : RegisterWithSubRegs<"", parts> {
  let SubRegIndices = indices;
}
class Class<int size, bit allocatable, list<ValueType> types, dag members>
    : RegisterClass<"", types, 8, members> {
  let Size = size;
  let isAllocatable = allocatable;
}
class RegisterOrOther<RegisterClass registers> : RegisterOperand<registers> {
  let OperandType = "OPERAND_UNKNOWN";
}
class Described<dag results, dag operands> : Instruction {
  let OutOperandList = results;
  let InOperandList = operands;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}
)";
  DescriptionWriter Writer(OS, Source);
  Writer.writeRegisters();
  Writer.writeClasses(HoldsNarrow);
  Writer.writeBanks();
  Writer.writeProcessors();
  Writer.writeTriple();
  writeHeading(OS, "Instructions");
  for (const unsigned Opc : Opcodes)
    Writer.writeInstr(Opc);
}

} // namespace tessel
