// An altered table with a right checksum is refused, or else is safe to disassemble, to select
// with and to explain. The input is a list of edits to a sound table: random bytes would hardly
// ever have sections that fit together.
#include "Fuzzer.h"

#include "Table/Disassembler.h"
#include "tessel/Explain/ExplanationPrinter.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/MIRReader.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Select/InstructionSelect.h"
#include "tessel/Select/LoadedTarget.h"
#include "tessel/Table/CreateSubtarget.h"

using namespace llvm;
using namespace tessel;
using namespace tessel::fuzz;

namespace {

struct Sample {
  Sample(const Twine &TablePath, const Twine &FunctionsPath, StringRef Processor)
      : Table(readFile(TablePath)), File(makeMIRFile(readFile(FunctionsPath))),
        Processor(Processor) {
    cantFail(File.split());
  }

  std::string Table;
  MIRFile File;
  StringRef Processor;
};

struct Section {
  table::Slice table::Header::*Place;
  size_t ElementSize;
};

#define TESSEL_SECTION(Name, Element) Section{&table::Header::Name, sizeof(Element)},
constexpr std::array Sections = {TESSEL_TABLE_SECTIONS(TESSEL_SECTION)};
#undef TESSEL_SECTION

/// A table taken apart, so that sections can grow and shrink.
class TableEditor {
public:
  explicit TableEditor(StringRef Table) {
    std::memcpy(static_cast<void *>(&Header), Table.data(), sizeof(Header));
    for (const auto &[Place, ElementSize] : Sections)
      Parts.emplace_back(Table.substr((Header.*Place).Begin, (Header.*Place).Size * ElementSize));
  }

  void edit(Choices &Choose);
  std::string assemble();

private:
  table::Header Header;
  std::vector<std::string> Parts;
};

} // namespace

/// Sets or nudges a field of one, two or four bytes.
static void editField(std::string &Bytes, Choices &Choose) {
  const size_t Width = size_t{1} << Choose.below(3);
  if (Bytes.size() < Width)
    return;
  char *Field = &Bytes[Choose.below(Bytes.size() / Width) * Width];
  uint64_t Value = 0;
  std::memcpy(&Value, Field, Width);
  Value = Choose.below(2) ? Choose.takeBytes(Width) : Value + Choose.below(17) - 8;
  std::memcpy(Field, &Value, Width);
}

void TableEditor::edit(Choices &Choose) {
  const size_t Index = Choose.below(Parts.size());
  std::string &Part = Parts[Index];
  const size_t ElementSize = Sections[Index].ElementSize;
  const size_t Count = Part.size() / ElementSize;
  const size_t Way = Choose.below(8);
  if (Way == 7 || Count == 0) {
    Part.resize(Choose.below(Count + 3) * ElementSize);
  } else if (Way == 6) {
    const std::string Element = Part.substr(Choose.below(Count) * ElementSize, ElementSize);
    Part.replace(Choose.below(Count) * ElementSize, ElementSize, Element);
  } else {
    editField(Part, Choose);
  }
}

std::string TableEditor::assemble() {
  std::string Table(sizeof(Header), 0);
  for (const auto &[Layout, Part] : zip(Sections, Parts)) {
    Table.resize(alignTo(Table.size(), table::SectionAlignment));
    Header.*Layout.Place = {static_cast<uint32_t>(Table.size()),
                            static_cast<uint32_t>(Part.size() / Layout.ElementSize)};
    Table += Part;
  }
  Header.Size = Table.size();
  std::memcpy(Table.data(), &Header, sizeof(Header));
  return Table;
}

static std::string alter(StringRef Sound, Choices &Choose) {
  const bool EditsHeader = Choose.below(16) == 15;
  TableEditor Editor(Sound);
  while (!EditsHeader && !Choose.empty())
    Editor.edit(Choose);
  std::string Table = Editor.assemble();
  std::string Header = Table.substr(0, sizeof(table::Header));
  while (!Choose.empty())
    editField(Header, Choose);
  Table.replace(0, Header.size(), Header);
  reinterpret_cast<table::Header *>(Table.data())->Checksum =
      xxh3_64bits(StringRef(Table).drop_front(offsetof(table::Header, TargetName)));
  return Table;
}

static void selectAndExplain(const Target &Loaded, MachineFunction &MF, bool Explains) {
  InstructionSelect Selector(Loaded);
  Explainer Listener(Loaded, {});
  Selector.setListener(Explains ? &Listener : nullptr);
  if (succeeds(Selector.run(MF))) {
    succeeds(verifyFunction(MF));
    printFunction(nulls(), MF);
  }
  if (!Explains)
    return;
  for (const Explanation &Each : Listener.takeExplanations(Selector.getUnmatched()))
    printExplanation(nulls(), Each, {"", 1, MF.Name});
  if (const MachineInstr *Stuck = Selector.getUnmatched()) {
    NaiveMatcher Matcher(Loaded, MF, Selector.getKnownBits());
    findNearestMisses(Matcher, *Stuck, 3);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  static const Sample Example(TESSEL_TABLE_DIR "/Example.tsl",
                              TESSEL_SOURCE_DIR "/targets/Example/select.mir", "");
  static const Sample Varied(TESSEL_TABLE_DIR "/Varied.tsl",
                             TESSEL_SOURCE_DIR "/test/fuzz/Inputs/varied.mir", "large");
  Choices Choose({Data, Size});
  const Sample &From = Choose.below(4) ? Varied : Example;
  const std::string Altered = alter(From.Table, Choose);
  // Of the exact size, so that the sanitizer sees a read past the end.
  const std::vector<char> Bytes(Altered.begin(), Altered.end());
  std::unique_ptr<MemoryBuffer> Opened;
  if (Error Fault = openTable({Bytes.data(), Bytes.size()}).moveInto(Opened)) {
    if (Size <= 1)
      reportFinding("a table with no edits is refused: " + toString(std::move(Fault)));
    consumeError(std::move(Fault));
    return 0;
  }
  const StringRef Table = Opened->getBuffer();
  const TargetDescription Description(Table);
  disassemble(nulls(), Description);
  const auto Loaded = expectedToOptional(Target::create({Table, {}}));
  const auto STI = expectedToOptional(createSubtarget(Description, "", From.Processor, ""));
  if (!Loaded || !STI)
    return 0;
  MachineFunction MF(*STI);
  for (const FunctionDocument &Document : From.File.functions()) {
    MF.reset(*STI);
    if (succeeds(readFunction(From.File, Document, MF)))
      selectAndExplain(**Loaded, MF, /*Explains=*/Size % 2);
  }
  return 0;
}
