// Any text is refused as a guard, or else compiles, and to the same expression each time.
#include "Fuzzer.h"
#include "Guard/GuardParser.h"
#include "Model/Parse.h"
#include "Model/Records.h"
#include "Model/TargetModel.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace tessel;
using namespace tessel::fuzz;
using namespace tessel::tblgen;

static tblgen::IndexedRecords &getRecords() {
  static const std::unique_ptr<tblgen::IndexedRecords> Records = [] {
    constexpr StringLiteral Path = TESSEL_SOURCE_DIR "/test/fuzz/Inputs/Varied.td";
    return parseDescription(MemoryBuffer::getMemBufferCopy(readFile(Path), Path), {});
  }();
  return *Records;
}

/// A model keeps every expression that it has made, so it is replaced now and then.
static TargetModel &getModel() {
  constexpr unsigned MaxUses = 20000;
  static tblgen::IndexedRecords &Records = getRecords();
  static std::optional<TargetModel> Model;
  static unsigned NumUses = 0;
  if (NumUses++ % MaxUses == 0)
    Model.emplace(Records);
  return *Model;
}

static const Expr *parse(StringRef Code, TargetModel &Model, const GuardScope &Scope) {
  try {
    return parseGuard(Code, Model, Scope);
  } catch (const Fault &) {
    return nullptr;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const StringRef Code = toStringRef(ArrayRef(Data, Size));
  TargetModel &Model = getModel();
  const Expr *Root = Model.Exprs.get(Expr::Subject);
  const Expr *Immediate = Model.Exprs.getOperand(Root, 2);
  const GuardOperand Register = {Model.Exprs.getOperand(Root, 1)};
  const GuardOperand Constant = {Immediate, Model.Exprs.ask(Query::Value, Immediate), 32};

  // That of a predicate, of a rule, and of the two kinds of immediate leaf.
  std::array<GuardScope, 4> Scopes;
  Scopes[1].FindOperand = [&](StringRef Name) {
    return Name.empty() ? std::nullopt : std::optional(Name.front() < 'p' ? Constant : Register);
  };
  Scopes[1].GetInstr = [&] { return Root; };
  Scopes[1].NumOperands = 3;
  Scopes[1].Leaf = Register;
  Scopes[2].Leaf = Scopes[3].Leaf = Constant;
  Scopes[3].LeafIsObject = true;

  for (const GuardScope &Scope : Scopes)
    if (const Expr *Guard = parse(Code, Model, Scope); Guard && Guard != parse(Code, Model, Scope))
      reportFinding("the guard compiles to two expressions", Code);
  return 0;
}
