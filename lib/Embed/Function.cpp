// A function's life from building to selection, its settings and its blocks.
#include "FunctionState.h"

#include "tessel/MIR/Verifier.h"

#include "llvm/ADT/StringExtras.h"

#include <atomic>

using namespace llvm;

namespace tessel::embed {

using Stage = FunctionState::Stage;

Operand FunctionState::fail(const Twine &Message) {
  if (std::exchange(Now, Stage::Failed) != Stage::Failed)
    Fault = ("cannot build '" + MF.Name + "': " + Message).str();
  return {};
}

Error FunctionState::getError() const {
  return Now == Stage::Failed ? createStringError(Twine(Fault)) : Error::success();
}

Function::Function(const Processor &CPU, StringRef Name)
    : State(std::make_unique<FunctionState>(CPU)) {
  reset(Name);
}

Function::~Function() = default;

void Function::reset(StringRef Name) {
  // An address would not do as a stamp: the next function may be given the same one.
  static std::atomic<uint64_t> LastStamp = 0;
  const std::string NewName = Name.str(); // It may lie in the storage that is about to be reused.
  FunctionState &S = *State;
  S.MF.reset(S.CPU.getSubtarget());
  S.MF.Name = S.MF.saveText(NewName);
  S.Around = Surroundings();
  S.Ranges.Reset();
  S.Stamp = ++LastStamp;
  S.Now = Stage::Building;
  S.Fault.clear();
  S.Block = S.MF.createBlock();
  S.Origin = 0;
  S.LastArgument = nullptr;
  S.NeedsLowering = false;
  S.OwnResult.reset();
  S.checkSymbol(NewName);
  const ProcessorOptions &Options = S.CPU.getOptions();
  if (!Options.RelocationModel.empty())
    S.MF.setSetting("option.relocation-model", Options.RelocationModel);
  if (!Options.CodeModel.empty())
    S.MF.setSetting("option.code-model", Options.CodeModel);
}

static void setFunctionInfo(FunctionState &S, StringRef Path, StringRef Value) {
  std::vector<std::string> Steps;
  for (const StringRef Step : split(Path, '.'))
    if (S.checkWord(Step, "key"))
      Steps.push_back(Step.str());
  for (const std::vector<std::string> &Other : make_first_range(S.Around.FunctionInfo)) {
    const auto [Mine, Theirs] = std::ranges::mismatch(Steps, Other);
    S.require((Mine == Steps.end()) == (Theirs == Other.end()),
              "'" + Path + "' and '" + join(Other, ".") + "' cannot both have a value");
  }
  S.Around.FunctionInfo[Steps] = Value;
}

void Function::set(StringRef Key, StringRef Value) {
  FunctionState &S = *State;
  if (!S.isOpen())
    return;
  if (StringRef Name = Key; Name.consume_front("attribute.")) {
    S.checkWord(Name, "attribute");
    S.require(Name != "target-cpu" && Name != "target-features",
              "'" + Name + "' comes from the processor");
    S.Around.Attributes[Name.str()] = Value;
    Value = Value.empty() ? "true" : Value;
  } else if (Name.consume_front("machineFunctionInfo.")) {
    setFunctionInfo(S, Name, Value);
  } else {
    S.fail("the key '" + Key + "' begins with neither 'attribute.' nor 'machineFunctionInfo.'");
  }
  S.require(S.MF.setSetting(Key, Value), "'" + Value + "' is no value for " + Key);
}

void Function::setSignature(StringRef Result, StringRef Parameters) {
  State->require(!Result.empty() && all_of(Result, isPrint) && all_of(Parameters, isPrint),
                 "a signature needs a result, and must be one line of ASCII");
  State->Around.Result = Result;
  State->Around.Parameters = Parameters;
}

Operand Function::getEntry() const { return State->wrap(MachineOperand::block(0)); }

Operand Function::createBlock() {
  if (!State->isOpen())
    return {};
  const BlockId Block = State->MF.createBlock();
  return State->wrap(MachineOperand::block(Block), Block);
}

void Function::setBlock(Operand Block) { State->Block = State->unwrapBlock(Block).value_or(0); }

void Function::addSuccessor(Operand Block, uint32_t Weight) {
  if (const std::optional<BlockId> To = State->unwrapBlock(Block))
    State->MF.getBlock(State->Block).Successors.push_back({*To, Weight});
}

/// Fails the function with any error.
static Error record(FunctionState &S, Error Found, Stage Next) {
  S.Now = Found ? Stage::Failed : Next;
  S.Fault = toString(std::move(Found));
  return S.getError();
}

Error Function::verify() {
  FunctionState &S = *State;
  if (S.Now != Stage::Building)
    return S.getError();
  // Each check relies on those before it.
  Error Found = verifyGenericInstrs(S.MF);
  if (!Found)
    Found = finishEdges(S.MF);
  if (Found)
    S.fail(toString(std::move(Found)));
  if (S.Now == Stage::Failed)
    return S.getError();
  Error Fault = verifyFunction(S.MF);
  return record(S, Fault ? std::move(Fault) : S.runLowering(), Stage::Verified);
}

Error Function::select() {
  if (Error Found = verify(); Found || State->Now == Stage::Selected)
    return Found;
  return record(*State, State->Selector.run(State->MF), Stage::Selected);
}

StringRef Function::getFault() const { return State->Fault; }
StringRef Function::getName() const { return State->MF.Name; }
MachineFunction &Function::getMachineFunction() { return State->MF; }

} // namespace tessel::embed
