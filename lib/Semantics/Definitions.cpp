#include "tessel/Semantics/Definitions.h"

using namespace llvm;

namespace tessel::semantics {

using table::MeaningKind;

Definitions::Definitions(const TargetDescription &Target) : Target(Target) {
  for (const table::Meaning &Source : Target.Meanings) {
    const StringRef Name = Target.str(Source.Name);
    switch (Source.Kind) {
    case MeaningKind::Functions:
      // Only a damaged table fails to parse. Its functions are then reported as missing.
      if (auto Functions = expectedToOptional(parseFunctions(Target.str(Source.Text))))
        for (FunctionSyntax &Function : *Functions) {
          Global &Entry = Globals[Function.Name];
          Entry = {&Source, std::move(Function)};
        }
      break;
    case MeaningKind::Feature:
    case MeaningKind::Setting:
      Globals[Name] = {&Source};
      break;
    case MeaningKind::Intrinsic:
    case MeaningKind::TargetFlag:
      ByName[{Source.Kind, Name}] = &Source;
      break;
    case MeaningKind::Register:
      if (Source.Index < Target.Registers.size())
        FixedRegisters.insert(FixedRegisters.begin(), &Source);
      break;
    case MeaningKind::Instr:
    case MeaningKind::BankRead:
    case MeaningKind::BankHold:
      ByIndex[{Source.Kind, Source.Index}] = &Source;
      break;
    }
  }
}

const table::Meaning *Definitions::find(MeaningKind Kind, unsigned Index) const {
  return ByIndex.lookup({Kind, Index});
}

const table::Meaning *Definitions::find(MeaningKind Kind, StringRef Name) const {
  return ByName.lookup({Kind, Name});
}

const Definitions::Global *Definitions::findGlobal(StringRef Name) const {
  const auto Found = Globals.find(Name);
  return Found == Globals.end() ? nullptr : &Found->second;
}

Expected<const Definitions::Parsed &> Definitions::parse(const table::Meaning &Source) {
  if (const auto Found = Bodies.find(&Source); Found != Bodies.end())
    return Found->second;
  Expected<Syntax> Body = parseBody(Target.str(Source.Text));
  if (!Body)
    return Body.takeError();
  Parsed &Entry = Bodies[&Source];
  Entry.Body = std::move(*Body);
  Target.str(Source.OperandNames).split(Entry.OperandNames, ',');
  return Entry;
}

} // namespace tessel::semantics
