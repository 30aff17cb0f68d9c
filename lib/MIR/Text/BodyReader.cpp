#include "BodyReader.h"

#include "InstrReader.h"
#include "TextSearch.h"
#include "YamlNode.h"

#include "tessel/MIR/ControlFlow.h"

using namespace llvm;

namespace tessel {
namespace {

class BodyReader {
public:
  BodyReader(const MIRFile &File, MachineFunction &MF, FunctionNames &Names, StringRef Text)
      : MF(MF), Names(Names), Text(Text), In(Text.data()), Instrs(File, MF, Names, In) {}

  /// If the text is not part of the file, its instructions are located at Fallback.
  void read(const char *Fallback);

private:
  void defineBlocks();
  void readStatement(const char *Fallback);
  void readLabel();
  StringRef readOddLabel(const char *Start);
  void readSuccessors();
  void readLiveIns();
  void readInstr(const char *Location);
  void finishBlock();

  MachineFunction &MF;
  FunctionNames &Names;
  StringRef Text;
  Scanner In;
  InstrReader Instrs;
  BlockId Block = MachineInstr::NoBlock;
  bool SuccessorsAreStated = false;
  bool InBundle = false;
};

} // namespace

/// Branches name blocks that come later, so all labels are found first.
void BodyReader::defineBlocks() {
  const auto IsDoubleB = [](auto First, auto Second) { return (First == 'b') & (Second == 'b'); };
  for (size_t At = 0; (At += findPair(Text.substr(At), IsDoubleB)) < Text.size(); ++At) {
    size_t Margin = At;
    while (Margin != 0 && (Text[Margin - 1] == ' ' || Text[Margin - 1] == '\t'))
      --Margin;
    Scanner Label(Text.data() + At);
    if ((Margin == 0 || Text[Margin - 1] == '\n') && Label.consume("bb."))
      Names.defineBlock(Label.takeNumber("a block number", FunctionNames::MaxNumber),
                        Text.data() + At);
  }
}

void BodyReader::read(const char *Fallback) {
  defineBlocks();
  for (; In.At < Text.end(); ++In.At) {
    In.consume("    "); // The usual indentation, at one step.
    In.skipSpace();
    if (!In.atEndOfStatement() && In.peek() != '#') {
      readStatement(Fallback);
      In.skipSpace();
      if (!In.atEndOfStatement())
        In.fail("expected the end of the line");
    }
    In.skipRestOfLine();
  }
  In.At = Text.end();
  finishBlock();
}

void BodyReader::readStatement(const char *Fallback) {
  if (In.consume("bb.")) {
    readLabel();
  } else if (Block == MachineInstr::NoBlock) {
    In.fail("expected a label such as 'bb.0:' ahead of the first instruction");
  } else if (In.consume("successors:")) {
    readSuccessors();
  } else if (In.consume("liveins:")) {
    readLiveIns();
  } else if (InBundle && In.consume('}')) {
    MachineInstr &Last = *MF.getBlock(Block).Last;
    MF.setFlags(Last, Last.getFlags() & ~MachineInstr::BundledWithNext);
    InBundle = false;
  } else {
    readInstr(Fallback ? Fallback : In.At);
  }
}

void BodyReader::readLabel() {
  finishBlock();
  In.takeNumber("a block number", FunctionNames::MaxNumber);
  if (++Block == MF.blocks().size())
    In.fail("a label must be first on its line");
  SuccessorsAreStated = false;
  const char *Start = In.At;
  In.takeWord();
  In.skipBlanks();
  if (In.peek() == '(')
    In.skipGroup();
  const StringRef Label = In.since(Start).rtrim(' ');
  In.skipSpace();
  MF.getBlock(Block).Label = *Start == '.' && In.peek() != ':' ? readOddLabel(Start) : Label;
  const StringRef Attributes = MF.getBlock(Block).Label.drop_until([](char C) { return C == '('; });
  MF.getBlock(Block).IsEnteredEarly =
      Attributes.contains("landing-pad") || Attributes.contains("inlineasm-br-indirect-target");
  In.expectMark(':');
}

/// llc prints a block's name without quotes whatever is in it, and then cannot read it. This gives
/// the label in a form that it can.
StringRef BodyReader::readOddLabel(const char *Start) {
  In.skipRestOfLine();
  StringRef Label = In.since(Start + 1).rtrim(' ');
  if (!Label.consume_back(":"))
    In.fail("expected ':'");
  In.At = Label.end();
  const auto [Name, Attributes] =
      Label.ends_with(')') ? Label.rsplit(" (") : std::pair(Label, StringRef());
  if (!Attributes.empty()) {
    In.At = Name.end();
    In.skipGroup();
  }
  std::string Quoted = " (%ir-block.\"";
  raw_string_ostream OS(Quoted);
  printEscapedString(Name, OS);
  OS << (Attributes.empty() ? "\")" : "\", ") << Attributes;
  return MF.saveText(Quoted);
}

void BodyReader::readSuccessors() {
  SuccessorsAreStated = true;
  In.skipSpace();
  if (In.atEndOfStatement())
    return;
  do {
    if (!In.consume("%bb."))
      In.fail("expected a block such as %bb.1");
    MachineBasicBlock::Successor Edge = {Names.readBlock(In), 0};
    if (In.consumeMark('(')) {
      const char *Start = In.At;
      const int64_t Weight = In.takeInteger();
      if (!isUInt<32>(Weight))
        failAt(Start, "a branch weight must fit in 32 bits");
      Edge.Probability = Weight;
      In.expectMark(')');
    }
    MF.getBlock(Block).Successors.push_back(Edge);
  } while (In.consumeMark(','));
}

void BodyReader::readLiveIns() {
  In.skipSpace();
  if (In.atEndOfStatement())
    return;
  do {
    if (!In.consume('$'))
      In.fail("expected a physical register");
    const PhysReg Reg = Names.readPhysicalReg(In);
    MF.getBlock(Block).LiveIns.push_back({Reg, In.consumeMark(':') ? In.takeWord() : ""});
  } while (In.consumeMark(','));
}

void BodyReader::readInstr(const char *Location) {
  MachineInstr &MI = Instrs.read();
  MI.SourceOffset = Location - MF.Source->Text.data();
  if (InBundle && In.peek() == '{')
    In.fail("a bundle cannot hold another");
  InBundle |= In.consume('{');
  if (InBundle)
    MF.setFlags(MI, MI.getFlags() | MachineInstr::BundledWithNext);
  MF.insert(MI, Block, nullptr);
}

/// Scales weights into probabilities. Those that llc printed are left as they are, since scaling
/// them again could round them differently.
static void normalize(MutableArrayRef<MachineBasicBlock::Successor> Edges) {
  constexpr uint64_t Certain = MachineBasicBlock::Certain;
  uint64_t Sum = 0;
  for (const auto &Edge : Edges)
    Sum += Edge.Probability;
  if (Sum + Edges.size() >= Certain && Sum <= Certain + Edges.size())
    return;
  for (auto &Edge : Edges)
    Edge.Probability =
        Sum ? divideNearest(Edge.Probability * Certain, Sum) : divideNearest(Certain, Edges.size());
}

void BodyReader::finishBlock() {
  if (Block == MachineInstr::NoBlock)
    return;
  if (InBundle)
    In.fail("expected '}' to end the bundle");
  MachineBasicBlock &MBB = MF.getBlock(Block);
  if (!SuccessorsAreStated) {
    for (const BlockId Successor : guessSuccessors(MF, Block))
      MBB.Successors.push_back({Successor, 0});
    const MachineInstr *Last = getLastRealInstr(MF, Block);
    MBB.SuccessorsAreUncertain =
        Block + 1 != MF.blocks().size() && Last && Last->getOpcode() == TargetOpcode::Undescribed;
  }
  normalize(MBB.Successors);
}

void readBody(const MIRFile &File, const FunctionDocument::Entry &Body, MachineFunction &MF,
              FunctionNames &Names) {
  const auto [Header, Lines] = Body.Value.split('\n');
  const StringRef Style = Header.split('#').first.trim();
  if (Style.starts_with('|') && Style.drop_front().ltrim("+-123456789").empty()) {
    if (!Lines.empty())
      BodyReader(File, MF, Names, Lines).read(nullptr);
    return;
  }
  if (Style.starts_with('>') || (Style.empty() && Lines.ltrim().starts_with("bb.")))
    failAt(Body.Value.data(), "write 'body: |', so that YAML keeps the body's lines apart");
  // A quoted body has no lines in the file for a fault to point at.
  const StringRef Decoded = MF.saveText(YamlNode::parse(Body).asString());
  try {
    BodyReader(File, MF, Names, Decoded).read(Body.Text.data());
  } catch (SyntaxError &Fault) {
    Fault.Location = Body.Text.data();
    throw;
  }
}

} // namespace tessel
