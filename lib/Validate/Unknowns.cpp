#include "Unknowns.h"

#include "tessel/MIR/MIRFile.h"

#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tessel::semantics {

Unknowns::Unknowns(Executor &Machine, MachineFunction &Generic, const TargetKnownBits *Hook)
    : Machine(Machine), Terms(Machine.Terms), Generic(Generic), Hook(Hook), KnownBits(Hook) {
  KnownBits.startFunction(Generic);
}

/// By id, the offset of each fixed stack object, as it is spelled.
static StringMap<std::string> readFixedOffsets(const MachineFunction &MF) {
  StringMap<std::string> Offsets;
  const FunctionDocument::Entry *Listed = MF.Source ? MF.Source->find("fixedStack") : nullptr;
  if (!Listed)
    return Offsets;
  SourceMgr Sources;
  yaml::Stream Stream(Listed->Value, Sources);
  auto *Objects = dyn_cast_or_null<yaml::SequenceNode>(Stream.begin()->getRoot());
  if (!Objects)
    return Offsets;
  for (yaml::Node &Object : *Objects) {
    StringMap<StringRef> Fields;
    if (auto *Mapping = dyn_cast<yaml::MappingNode>(&Object))
      for (yaml::KeyValueNode &Field : *Mapping)
        if (const auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Field.getKey()))
          if (const auto *Value = dyn_cast_or_null<yaml::ScalarNode>(Field.getValue()))
            Fields[Key->getRawValue()] = Value->getRawValue().trim();
    Offsets[Fields.lookup("id")] = Fields.contains("offset") ? Fields["offset"] : "0";
  }
  return Offsets;
}

/// llc numbers fixed stack objects anew each time it reads them, and others' names are optional.
std::string Unknowns::getIdentity(const MachineFunction &MF, const MachineOperand &Symbol) {
  StringRef Text = MF.getText(Symbol.Id);
  if (Symbol.Kind != OperandKind::FrameIndex)
    return Text.str();
  if (Text.consume_front("%stack."))
    return ("stack object " + Text.split('.').first).str();
  const auto [Entry, IsNew] = FixedOffsets.try_emplace(&MF);
  if (IsNew)
    Entry->second = readFixedOffsets(MF);
  const auto Offset = Entry->second.find(Text.split('.').second);
  return Offset == Entry->second.end() ? Text.str() : "stack at " + Offset->second;
}

Term Unknowns::getAddress(const MachineFunction &MF, const MachineOperand &Symbol) {
  const bool IsStack = Symbol.Kind == OperandKind::FrameIndex;
  const std::string Name = getIdentity(MF, Symbol);
  Term &Base = Symbols[Name];
  if (Base == Term::None) {
    ValueFacts Facts(64);
    if (IsStack && std::cmp_less(Symbol.Value, MF.StackObjects.size()))
      Facts = ValueFacts::aligned(64, countr_zero(MF.StackObjects[Symbol.Value].Alignment));
    if (IsStack && Hook)
      Facts = Facts.both(ValueFacts::fitsUnsigned(64, Hook->getStackAddressBits(Generic)));
    if (Symbol.Kind == OperandKind::Global)
      Facts = ValueFacts::aligned(64, Symbol.Flags >> GlobalTrait::LogAlignShift);
    Base = impose(Terms.variable(64, Name), Facts);
  }
  return IsStack ? Base : Terms.binary(TermOp::Add, Base, Terms.constant(64, Symbol.Value));
}

Term Unknowns::impose(Term Value, const ValueFacts &Facts) {
  using enum TermOp;
  const unsigned Width = Terms.getWidth(Value);
  Value = Terms.sext(Terms.extract(Value, 0, Facts.getSignificantBits()), Width);
  Value = Terms.binary(And, Value, Terms.constant(~Facts.Bits.Zero));
  Value = Terms.binary(Or, Value, Terms.constant(Facts.Bits.One));
  if (Facts.NeverZero && Facts.Bits.One.isZero() && !Facts.Bits.isZero()) {
    const unsigned Lowest = Facts.Bits.Zero.countr_one();
    const APInt Other = Lowest + 1 >= Facts.getSignificantBits()
                            ? APInt::getBitsSetFrom(Width, Lowest)
                            : APInt::getOneBitSet(Width, Lowest);
    Value = Terms.select(Terms.isNonZero(Value), Value, Terms.constant(Other));
  }
  if ((Facts.NeverNaN || Facts.NeverSNaN) && is_contained({16U, 32U, 64U}, Width)) {
    const unsigned Fraction = APFloat::semanticsPrecision(Width == 16   ? APFloat::IEEEhalf()
                                                          : Width == 32 ? APFloat::IEEEsingle()
                                                                        : APFloat::IEEEdouble()) -
                              1;
    const Term Mended = Facts.NeverNaN ? Terms.insert(Value, Terms.constant(Fraction, 0), 0)
                                       : Terms.insert(Value, Terms.boolean(true), Fraction - 1);
    Value = Terms.select(Terms.make(FEqual, 1, {Value, Value}), Value, Mended);
  }
  return Value;
}

Term Unknowns::imposeFacts(Term Value, VReg Reg) {
  const LLT Type = Generic.getType(Reg);
  if (!Type.isValid())
    return Value;
  const unsigned Count = Type.getNumElements();
  const unsigned Width = Type.getScalarSizeInBits();
  Term Whole = Term::None;
  for (unsigned Index = 0; Index != Count; ++Index) {
    const ValueFacts Facts = KnownBits.getFacts(Reg, APInt::getOneBitSet(Count, Index));
    Whole = Terms.concat(Whole, impose(Terms.extract(Value, Index * Width, Width), Facts));
  }
  return Whole;
}

} // namespace tessel::semantics
