#include "TestTarget.h"

#include "Encode/TableWriter.h"
#include "Model/Parse.h"
#include "Rule/RuleImporter.h"
#include "TestFunction.h"

#include "tessel/MIR/Verifier.h"
#include "tessel/Select/InstructionSelect.h"
#include "tessel/Select/LoadedTarget.h"
#include "tessel/Table/CreateSubtarget.h"

using namespace llvm;

namespace tessel::test {

static std::unique_ptr<tblgen::IndexedRecords> parse(StringRef MoreRules) {
  auto Records = tblgen::parseDescription(
      MemoryBuffer::getMemBufferCopy(("include \"Toy.td\"\n" + MoreRules).str(), "rules.td"),
      {TESSEL_TEST_DIR "/TableGen/Inputs"});
  if (!Records)
    report_fatal_error("a test's rules do not parse");
  return Records;
}

ToyDescription::ToyDescription(StringRef MoreRules) : Records(parse(MoreRules)), Model(*Records) {
  tblgen::Reporter Report(errs(), /*WarningsAreErrors=*/true);
  Rules = tblgen::importRules(Model, Report);
  if (Report.hasErrors())
    report_fatal_error("a test's rules do not import");
}

TestTarget::TestTarget(ToyDescription &Description, const tblgen::RuleSet &Rules,
                       table::Style Bytecode, StringRef Processor, ArrayRef<NamedHook> Hooks) {
  // Random rules hide each other, which is worth a warning but is part of the test.
  tblgen::Reporter Report(nulls(), /*WarningsAreErrors=*/false);
  Stored = tblgen::toStoredForm(tblgen::compileTable(Description.Model, Rules, Bytecode, Report));
  const ExitOnError Must("in a test's own target: ");
  Opened = Must(openTable(Stored));
  Loaded = Must(Target::create({Opened->getBuffer(), Hooks}));
  STI = Must(createSubtarget(Loaded->getDescription(), "", Processor, ""));
}

std::string TestTarget::select(StringRef Body) const {
  TestFunction Function(Body, "", STI);
  if (Error Fault = InstructionSelect(*Loaded).run(Function.MF))
    return toString(std::move(Fault));
  if (Error Fault = verifyFunction(Function.MF))
    return toString(std::move(Fault));
  return Function.printBody();
}

} // namespace tessel::test
