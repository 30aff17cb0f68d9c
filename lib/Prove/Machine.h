// One subtarget as a proof sees it.
#pragma once

#include "Choices.h"
#include "Terms.h"

#include "tessel/Semantics/Executor.h"

#include "llvm/ADT/BitVector.h"

namespace tessel::prove {

/// What a proof has asked about its subtarget. It holds for any other that would answer alike.
struct Dependencies {
  bool areMetBy(const Subtarget &Other) const;

  const Subtarget *STI;
  llvm::BitVector Features;
  bool Mode = false;
};

/// A set of banks, with a bit for each.
using BankSet = uint32_t;

class Machine {
public:
  Machine(semantics::Definitions &Defs, Dependencies &Asked);
  Machine(const Machine &) = delete;
  ~Machine();

  bool hasFeature(unsigned Feature);
  unsigned getClassWidth(RegClassId Class);
  /// Whether a value is anything else than the low bits of the bank's registers.
  bool hasLayout(BankId Bank) const;
  /// Those of the banks that have registers for a value of this size. No banks stand for all that
  /// have no layout.
  BankSet findHolders(BankSet Banks, unsigned Size);
  /// Of a register that nothing else constrains; zero if the value does not fit.
  unsigned getDefaultWidth(BankId Bank, unsigned Size);

  const TargetDescription &Target;
  const Subtarget &STI;
  TermPool Terms;
  semantics::Executor Executor;
  /// What guards read. Any register that a function names holds what the default one stands for.
  std::vector<Term> Settings;

private:
  Dependencies &Asked;
};

template <typename T> T valueOrUnmodelled(llvm::Expected<T> Result) {
  if (!Result)
    throw Unmodelled(toString(Result.takeError()));
  return std::move(*Result);
}

} // namespace tessel::prove
