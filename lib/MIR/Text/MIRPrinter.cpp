#include "tessel/MIR/MIRPrinter.h"

#include "InstrPrinter.h"
#include "YamlNode.h"

#include "tessel/MIR/ControlFlow.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;

namespace tessel {

using Entry = FunctionDocument::Entry;

/// llc lines up the values of short keys.
static TextWriter &printKey(TextWriter &OS, StringRef Key) {
  constexpr StringLiteral Padding = "                ";
  return OS << Key << ':' << Padding.drop_front(std::min(Key.size(), Padding.size() - 1));
}

static void printLines(TextWriter &OS, StringRef Text) {
  OS << Text;
  if (!Text.ends_with('\n'))
    OS << '\n';
}

/// Copies a key without the comments around it, which may be CHECK lines that would match
/// themselves.
static void copyEntry(TextWriter &OS, const FunctionDocument &Document, const Entry &Copied) {
  const bool IsBody = Copied.Key == "body";
  if (Document.Indent == 0 && !Copied.Text.contains('#') &&
      !(IsBody && Copied.Text.contains(';'))) {
    printLines(OS, Copied.Text);
    return;
  }
  for (StringRef Line : split(Copied.Text.rtrim(), '\n')) {
    const StringRef Content = Line.ltrim();
    if (!Content.starts_with('#') && !(IsBody && Content.starts_with(';')))
      OS << Line.substr(std::min<size_t>(Document.Indent, Line.size() - Content.size())) << '\n';
  }
}

namespace {

class FunctionPrinter {
public:
  FunctionPrinter(raw_ostream &Stream, const MachineFunction &MF, const FunctionDocument *Source,
                  bool Simplify)
      : OS(Stream), MF(MF), Source(Source), Simplify(Simplify), Instrs(OS, MF) {}

  void print();

private:
  bool printHeldKey(StringRef Key, const Entry *Read);
  void printName();
  void printRegisters();
  void printRegisterFields(VReg Reg);
  void printLiveIns();
  bool printFrameInfo(const Entry *Read);
  void printMapping(StringRef Key, const YamlNode &Mapping);
  void printStack();
  void printCallSites(const Entry &Read);
  void printJumpTables();
  void printBlock(BlockId Block);
  bool printSuccessors(BlockId Block);

  TextWriter OS;
  const MachineFunction &MF;
  const FunctionDocument *Source;
  bool Simplify;
  InstrPrinter Instrs;
};

} // namespace

void FunctionPrinter::print() {
  OS << "---\n";
  // Keys mostly come in the order that they are printed in, which spares the search.
  ArrayRef<Entry> Next = Source ? ArrayRef(Source->Entries) : ArrayRef<Entry>();
  for (const StringRef Key : getFunctionKeys()) {
    const Entry *Read = nullptr;
    if (!Next.empty() && Next.front().Key == Key)
      Read = &Next.consume_front();
    else if (Source)
      Read = Source->find(Key);
    if (!printHeldKey(Key, Read) && Read)
      copyEntry(OS, *Source, *Read);
  }
  OS << "...\n";
}

/// Prints a key from what the function holds. False if its text is to be copied instead.
bool FunctionPrinter::printHeldKey(StringRef Key, const Entry *Read) {
  if (Key == "name") {
    printName();
  } else if ((Key == "selected" && MF.IsSelected) || (Key == "failedISel" && MF.NeedsItsIR) ||
             (Key == "legalized" && (!Source || MF.WasLegalized)) ||
             (Key == "regBankSelected" && (!Source || MF.WasGivenBanks))) {
    printKey(OS, Key) << "true\n";
  } else if (Key == "registers") {
    printRegisters();
  } else if (Key == "liveins" && !MF.LiveIns.empty()) {
    printLiveIns();
  } else if (Key == "frameInfo" && MF.HasCalls) {
    return printFrameInfo(Read);
  } else if (Key == "machineFunctionInfo" && Read && !MF.InfoChanges.empty()) {
    YamlNode Info = YamlNode::parse(*Read);
    for (const auto &[Path, Value] : MF.InfoChanges)
      Info.set(Path, Value);
    printMapping(Key, Info);
  } else if (Key == "stack" && !Source && !MF.StackObjects.empty()) {
    printStack();
  } else if (Key == "callSites" && Read && trimSpace(Read->Value) != "[]") {
    printCallSites(*Read);
  } else if (Key == "jumpTable" && !MF.JumpTables.empty()) {
    printJumpTables();
  } else if (Key == "body") {
    printKey(OS, Key) << " |\n";
    for (BlockId Block = 0; Block != MF.blocks().size(); ++Block)
      printBlock(Block);
  } else {
    return false;
  }
  return true;
}

void FunctionPrinter::printName() {
  YamlNode Name = YamlNode::makeScalar("name", MF.Name);
  Name.IsQuoted = yaml::needsQuotes(MF.Name) != yaml::QuotingType::None;
  Name.printFlow(printKey(OS, Name.Key));
  OS << '\n';
}

void FunctionPrinter::printRegisters() {
  bool IsEmpty = true;
  for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index) {
    const VRegDetails &Details = MF.getDetails(VReg{Index});
    if (!Details.Name.empty())
      continue;
    if (std::exchange(IsEmpty, false))
      OS << "registers:\n";
    const StringRef Class = Instrs.getClassOrBank(VReg{Index});
    OS << "  - { id: " << Index << ", class: " << Class;
    constexpr size_t LongestClassOnOneLine = 16;
    if (Details.Preferred || !Details.Flags.empty() || Class.size() > LongestClassOnOneLine)
      printRegisterFields(VReg{Index});
    else if (Simplify)
      OS << " }\n";
    else
      OS << ", preferred-register: '', flags: [  ] }\n";
  }
  if (IsEmpty && !Simplify)
    printKey(OS, "registers") << "[]\n";
}

/// Prints what follows the class. llc breaks the line ahead of a key that would start too far
/// right.
void FunctionPrinter::printRegisterFields(VReg Reg) {
  constexpr size_t LastColumn = 70;
  const VRegDetails &Details = MF.getDetails(Reg);
  std::string Preference;
  if (Details.Preferred)
    Preference =
        Details.Preferred->isVirtualReg()
            ? describeReg(MF, Details.Preferred->getReg())
            : ("$" + MF.getTarget().getName(table::NameKind::Register, Details.Preferred->Id))
                  .str();
  const std::string Field =
      Simplify && Preference.empty() ? "" : ", preferred-register: '" + Preference + "'";
  OS << Field;
  const size_t Column = StringRef("  - { id: , class: , ").size() + utostr(indexOf(Reg)).size() +
                        Instrs.getClassOrBank(Reg).size() + Field.size();
  if (!Simplify || !Details.Flags.empty())
    OS << (Column > LastColumn ? ", \n      " : ", ") << "flags: [ " << Details.Flags << " ]";
  OS << " }\n";
}

void FunctionPrinter::printLiveIns() {
  OS << "liveins:\n";
  for (const MachineFunction::LiveIn &LiveIn : MF.LiveIns) {
    OS << "  - { reg: '";
    Instrs.printRegName(MachineOperand::physical(LiveIn.Physical));
    if (LiveIn.Virtual || !Simplify)
      OS << "', virtual-reg: '";
    if (LiveIn.Virtual)
      Instrs.printRegName(MachineOperand::use(*LiveIn.Virtual));
    OS << "' }\n";
  }
}

bool FunctionPrinter::printFrameInfo(const Entry *Read) {
  YamlNode FrameInfo = Read ? YamlNode::parse(*Read) : YamlNode();
  if (const YamlNode *HasCalls = FrameInfo.find("hasCalls"); HasCalls && HasCalls->asBool())
    return false;
  FrameInfo.set("hasCalls", "true");
  printMapping("frameInfo", FrameInfo);
  return true;
}

void FunctionPrinter::printMapping(StringRef Key, const YamlNode &Mapping) {
  OS << Key << ":\n";
  for (const YamlNode &Field : Mapping.Children) {
    Field.printFlow(printKey(OS << "  ", Field.Key));
    OS << '\n';
  }
}

void FunctionPrinter::printStack() {
  OS << "stack:\n";
  for (const auto &[Index, Object] : enumerate(MF.StackObjects))
    OS << "  - { id: " << Index << ", size: " << Object.Size << ", alignment: " << Object.Alignment
       << " }\n";
}

void FunctionPrinter::printCallSites(const Entry &Read) {
  YamlNode Sites = YamlNode::parse(Read);
  bool IsEmpty = true;
  for (const auto &[Block, MBB] : enumerate(MF.blocks())) {
    unsigned Offset = 0;
    for (const MachineInstr &MI : MBB) {
      if (const uint32_t Number = MF.getExtras(MI).CallSite;
          Number && !MI.getFlag(MachineInstr::SharesExtras)) {
        YamlNode &Site = Sites.Children[Number - 1];
        Site.set("bb", utostr(Block));
        Site.set("offset", utostr(Offset));
        Site.printFlow(OS << (std::exchange(IsEmpty, false) ? "callSites:\n  - " : "  - "));
        OS << '\n';
      }
      ++Offset;
    }
  }
  if (IsEmpty)
    printKey(OS, "callSites") << "[]\n";
}

void FunctionPrinter::printJumpTables() {
  printKey(OS << "jumpTable:\n  ", "kind") << MF.JumpTableKind << "\n  entries:\n";
  for (const MachineFunction::JumpTable &Table : MF.JumpTables) {
    printKey(OS << "    - ", "id") << Table.Id << '\n';
    printKey(OS << "      ", "blocks") << "[ ";
    interleaveComma(Table.Blocks, OS, [&](BlockId Block) { OS << "'%bb." << Block << '\''; });
    OS << " ]\n";
  }
}

/// False if the line is left out.
bool FunctionPrinter::printSuccessors(BlockId Block) {
  const MachineBasicBlock &MBB = MF.getBlock(Block);
  if (MBB.SuccessorsAreUncertain)
    return false;
  const bool ShowsProbabilities = !Simplify || any_of(MBB.Successors, [&](const auto &Edge) {
    return Edge.Probability != divideNearest(MachineBasicBlock::Certain, MBB.Successors.size());
  });
  if (MBB.Successors.empty() || !ShowsProbabilities) {
    const MachineInstr *Last = getLastRealInstr(MF, Block);
    const bool CanGuess =
        Block + 1 == MF.blocks().size() || !Last || Last->getOpcode() != TargetOpcode::Undescribed;
    if (CanGuess && equal(guessSuccessors(MF, Block),
                          map_range(MBB.Successors, [](const auto &Edge) { return Edge.Block; })))
      return false;
  }
  OS << "    successors:";
  StringRef Separator = " ";
  for (const MachineBasicBlock::Successor &Edge : MBB.Successors) {
    OS << std::exchange(Separator, ", ") << "%bb." << Edge.Block;
    if (ShowsProbabilities)
      OS << "(0x" << utohexstr(Edge.Probability, /*LowerCase=*/true, /*Width=*/8) << ')';
  }
  OS << '\n';
  return true;
}

void FunctionPrinter::printBlock(BlockId Block) {
  const MachineBasicBlock &MBB = MF.getBlock(Block);
  OS << (Block ? "  \n  bb." : "  bb.") << Block << MBB.Label << ":\n";
  const bool HasSuccessorLine = printSuccessors(Block);
  if (!MBB.LiveIns.empty()) {
    OS << "    liveins: ";
    interleaveComma(MBB.LiveIns, OS, [&](const MachineBasicBlock::LiveIn &LiveIn) {
      Instrs.printRegName(MachineOperand::physical(LiveIn.Reg));
      if (!LiveIn.LaneMask.empty())
        OS << ':' << LiveIn.LaneMask;
    });
    OS << '\n';
  }
  if (MBB.First && (HasSuccessorLine || !MBB.LiveIns.empty()))
    OS << "  \n";
  bool InBundle = false;
  for (const MachineInstr &MI : MBB) {
    OS << "    ";
    if (InBundle)
      OS << "  ";
    Instrs.printInstr(MI);
    if (MI.getFlag(MachineInstr::BundledWithNext) != InBundle) {
      InBundle = !InBundle;
      OS << (InBundle ? " {" : "\n    }");
    }
    OS << '\n';
  }
}

void printModule(raw_ostream &OS, const MIRFile &File) {
  const StringRef Text = File.getModuleText();
  if (Text.empty())
    return;
  TextWriter Out(OS);
  printLines(Out, Text);
  Out << "...\n";
}

void printFunction(raw_ostream &OS, const MachineFunction &MF, bool Simplify) {
  FunctionPrinter(OS, MF, MF.Source, Simplify).print();
}

void printFunction(raw_ostream &OS, const MachineFunction &MF, const FunctionDocument &Keys) {
  FunctionPrinter(OS, MF, &Keys, /*Simplify=*/true).print();
}

void printAsItCame(raw_ostream &OS, const FunctionDocument &Document, bool HasFailed) {
  TextWriter Out(OS);
  Out << "---\n";
  for (const StringRef Key : getFunctionKeys()) {
    if (Key == "failedISel" && HasFailed)
      printKey(Out, Key) << "true\n";
    else if (const Entry *Read = Document.find(Key))
      copyEntry(Out, Document, *Read);
  }
  Out << "...\n";
}

} // namespace tessel
