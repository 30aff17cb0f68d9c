#include "Machine.h"

using namespace llvm;

namespace tessel::prove {

bool Dependencies::areMetBy(const Subtarget &Other) const {
  return (!Mode || Other.Mode == STI->Mode) && Other.PointerSizes == STI->PointerSizes &&
         all_of(Features.set_bits(), [&](unsigned Feature) {
           return Other.Features[Feature] == STI->Features[Feature];
         });
}

Machine::Machine(semantics::Definitions &Defs, Dependencies &Asked)
    : Target(Defs.Target), STI(*Asked.STI), Executor(Defs, STI, Terms), Asked(Asked) {
  for (auto [Value, Setting] : zip(Executor.Settings, Target.Settings)) {
    const unsigned Width = Setting.Kind == table::SettingKind::Equals ? 1 : 32;
    const Term Any = Terms.variable(Width, "setting");
    Settings.push_back(Width == 1 ? Terms.zext(Any, 64) : Terms.sext(Any, 64));
    if (Setting.Kind != table::SettingKind::Register)
      Value = Settings.back();
  }
}

Machine::~Machine() { Asked.Features |= Executor.FeaturesRead; }

bool Machine::hasFeature(unsigned Feature) {
  Asked.Features.set(Feature);
  return STI.Features[Feature] != 0;
}

unsigned Machine::getClassWidth(RegClassId Class) {
  const size_t NumModes = Target.Modes.size();
  Asked.Mode |= Target.Classes[Class].ByMode.Size != 0 ||
                ((Class + 1) * NumModes <= Target.ClassSizes.size() &&
                 !all_equal(Target.ClassSizes.slice(Class * NumModes, NumModes)));
  return Executor.getClassWidth(Class);
}

bool Machine::hasLayout(BankId Bank) const {
  return Executor.Defs.find(table::MeaningKind::BankHold, Bank) != nullptr;
}

unsigned Machine::getDefaultWidth(BankId Bank, unsigned Size) {
  bool HasDefaults = false;
  for (const table::DefaultClass &Entry : Target.DefaultClasses) {
    HasDefaults |= Entry.Bank == Bank;
    if (Entry.Bank == Bank && Entry.MaxBits >= Size)
      if (const unsigned Width = getClassWidth(Entry.Class); Width >= Size)
        return Width;
  }
  return HasDefaults ? 0 : Size;
}

BankSet Machine::findHolders(BankSet Banks, unsigned Size) {
  BankSet Found = 0;
  for (BankId Bank = Target.Banks.size() > 1 ? 1 : 0; Bank != Target.Banks.size(); ++Bank) {
    const unsigned Only = Target.Banks[Bank].OnlySize;
    if ((Banks ? Banks >> Bank & 1 : !hasLayout(Bank)) && (Only == 0 || Only == Size) &&
        getDefaultWidth(Bank, Size) != 0)
      Found |= 1U << Bank;
  }
  return Found;
}

} // namespace tessel::prove
