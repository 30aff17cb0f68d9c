// Reads the keys of a function that selection needs. The printer copies the others.
#include "tessel/MIR/MIRReader.h"

#include "BodyReader.h"
#include "InvisibleCharacters.h"
#include "YamlNode.h"

#include "tessel/MIR/Verifier.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {
namespace {

using Entry = FunctionDocument::Entry;

class FunctionReader {
public:
  FunctionReader(const MIRFile &File, const FunctionDocument &Document, MachineFunction &MF)
      : File(File), Document(Document), MF(MF), Names(MF, Document.Text.size()) {}

  void read();

private:
  YamlNode parse(StringRef Key) const;
  void readRegisters(const Entry &Registers);
  void readRegister(const YamlNode &Register);
  VReg declareRegister(uint64_t Number, StringRef Class, const char *Location);
  MachineOperand readRegisterName(const YamlNode &Name);
  void readLiveIns();
  void readStack(bool IsFixed);
  void readSettings(const YamlNode &Node, SmallString<128> &Path);
  void readAttributes();
  void readJumpTables(const YamlNode &Tables);
  void readCallSites();
  void deriveBanks();

  const MIRFile &File;
  const FunctionDocument &Document;
  MachineFunction &MF;
  FunctionNames Names;
};

} // namespace

/// Runs Read on the text of a scalar, and reports any fault at the scalar.
template <typename Action> static auto scan(const YamlNode &Node, StringRef Text, Action Read) {
  try {
    Scanner In(Text.data());
    auto Result = Read(In);
    if (In.At != Text.end())
      In.fail("unexpected text in '" + Text + "'");
    return Result;
  } catch (SyntaxError &Fault) {
    Fault.Location = Node.Location;
    throw;
  }
}

static void readIds(const YamlNode &List, DenseSet<uint64_t> &Ids) {
  for (const YamlNode &Node : List.asSequence()) {
    const YamlNode &Id = Node.get("id");
    if (!isUInt<32>(Id.asInteger()))
      failAt(Id.Location, "an id may be at most " + Twine(FunctionNames::MaxNumber));
    if (!Ids.insert(Id.asInteger()).second)
      failAt(Id.Location, "redefinition of id " + Id.Text);
  }
}

YamlNode FunctionReader::parse(StringRef Key) const {
  const Entry *Found = Document.find(Key);
  return !Found || trimSpace(Found->Value) == "[]" ? YamlNode() : YamlNode::parse(*Found);
}

void FunctionReader::read() {
  MF.Source = &Document;
  MF.Name = Document.Name;
  MF.IsSelected = Document.isSet("selected");
  if (const Entry *Registers = Document.find("registers"))
    readRegisters(*Registers);
  readLiveIns();
  readStack(/*IsFixed=*/true);
  readStack(/*IsFixed=*/false);
  const YamlNode FrameInfo = parse("frameInfo");
  if (const YamlNode *HasCalls = FrameInfo.find("hasCalls"))
    MF.HasCalls = HasCalls->asBool();
  SmallString<128> Path("machineFunctionInfo");
  const YamlNode Settings = parse(Path);
  Settings.asMapping(); // A single value would otherwise leave every setting at its default.
  readSettings(Settings, Path);
  readAttributes();
  readIds(parse("constants"), Names.Constants);
  const YamlNode JumpTables = parse("jumpTable");
  if (const YamlNode *Entries = JumpTables.find("entries"))
    readIds(*Entries, Names.JumpTables);
  if (const Entry *Body = Document.find("body"))
    readBody(File, *Body, MF, Names);
  readJumpTables(JumpTables);
  readCallSites();
  deriveBanks();
}

inline VReg FunctionReader::declareRegister(uint64_t Number, StringRef Class,
                                            const char *Location) {
  const unsigned Known = MF.getNumVRegs();
  const VReg Reg = Names.getNumberedReg(Number);
  if (MF.getNumVRegs() == Known)
    failAt(Location, "redefinition of register %" + Twine(Number));
  Names.assignClassOrBank(Reg, Class, Location);
  return Reg;
}

/// Scans the lines that are just as llc prints them, and leaves any rest to the YAML parser.
void FunctionReader::readRegisters(const Entry &Registers) {
  size_t Scanned = 0;
  for (StringRef Rest = Registers.Value; Rest.consume_front("\n  - { id: "); ++Scanned) {
    Scanner In(Rest.data());
    if (!Scanner::isDigit(In.peek()) || (In.peek() == '0' && In.At[1] != ','))
      break;
    const uint64_t Number = In.takeNumber("a register number", FunctionNames::MaxNumber);
    if (!In.consume(", class: "))
      break;
    const StringRef Class = In.takeWord();
    Rest = Rest.drop_front(In.At - Rest.data());
    if (!Rest.consume_front(", preferred-register: '', flags: [  ] }") &&
        !Rest.consume_front(" }") &&
        !Rest.consume_front(", preferred-register: '', \n      flags: [  ] }"))
      break;
    declareRegister(Number, Class, Class.data());
    if (Rest == "\n")
      return;
  }
  const YamlNode List = YamlNode::parse(Registers);
  for (const YamlNode &Register :
       ArrayRef(List.asSequence()).drop_front(std::min(Scanned, List.Children.size())))
    readRegister(Register);
  // A preference may name a register that is declared after it.
  for (const YamlNode &Register : List.Children) {
    const YamlNode *Preferred = Register.find("preferred-register");
    if (Preferred && !Preferred->asString().empty()) {
      const MachineOperand Named = readRegisterName(*Preferred);
      MF.editDetails(Names.getNumberedReg(Register.get("id").asInteger())).Preferred = Named;
    }
  }
}

void FunctionReader::readRegister(const YamlNode &Register) {
  for (const YamlNode &Field : Register.asMapping())
    if (!is_contained({"id", "class", "preferred-register", "flags"}, Field.Key))
      failAt(Field.Key.data(), "unknown key '" + Field.Key + "'");
  const YamlNode &Id = Register.get("id");
  if (!isUInt<32>(Id.asInteger()))
    failAt(Id.Location, "a register number may be at most " + Twine(FunctionNames::MaxNumber));
  const YamlNode &Class = Register.get("class");
  const VReg Reg = declareRegister(Id.asInteger(), Class.asString(), Class.Location);
  if (const YamlNode *Flags = Register.find("flags"); Flags && !Flags->asSequence().empty())
    MF.editDetails(Reg).Flags = MF.saveText(join(
        map_range(Flags->Children, [](const YamlNode &Flag) { return Flag.asString(); }), ", "));
}

MachineOperand FunctionReader::readRegisterName(const YamlNode &Name) {
  return scan(Name, MF.saveText(Name.asString()), [&](Scanner &In) {
    if (In.consume('%'))
      return MachineOperand::use(Names.readVirtualReg(In));
    if (!In.consume('$'))
      In.fail("expected a register");
    return MachineOperand::physical(Names.readPhysicalReg(In));
  });
}

void FunctionReader::readLiveIns() {
  const YamlNode List = parse("liveins");
  for (const YamlNode &LiveIn : List.asSequence()) {
    const MachineOperand Physical = readRegisterName(LiveIn.get("reg"));
    if (!Physical.isPhysicalReg())
      failAt(LiveIn.get("reg").Location, "expected a physical register");
    MF.LiveIns.push_back({Physical.getPhysReg(), std::nullopt});
    const YamlNode *Name = LiveIn.find("virtual-reg");
    if (!Name || Name->asString().empty())
      continue;
    const MachineOperand Virtual = readRegisterName(*Name);
    if (!Virtual.isVirtualReg())
      failAt(Name->Location, "expected a virtual register");
    MF.LiveIns.back().Virtual = Virtual.getReg();
  }
}

void FunctionReader::readStack(bool IsFixed) {
  const YamlNode List = parse(IsFixed ? "fixedStack" : "stack");
  for (const YamlNode &Node : List.asSequence()) {
    StackObject Object;
    if (const YamlNode *Size = Node.find("size"))
      Object.Size = Size->asInteger();
    if (const YamlNode *Alignment = Node.find("alignment")) {
      Object.Alignment = std::max<uint64_t>(Alignment->asInteger(), 1);
      if (!isPowerOf2_64(Object.Alignment))
        failAt(Alignment->Location, "an alignment must be a power of two");
    }
    if (const YamlNode *Offset = Node.find("offset"); Offset && IsFixed)
      Object.FixedOffset = Offset->asInteger();
    if (const YamlNode *Name = Node.find("name"))
      Object.HasName = !Name->asString().empty();
    const YamlNode &Id = Node.get("id");
    Names.defineStackObject(IsFixed, Id.asInteger(), Object, Id.Location);
  }
}

void FunctionReader::readSettings(const YamlNode &Node, SmallString<128> &Path) {
  if (Node.NodeKind == YamlNode::Kind::Scalar && !MF.setSetting(Path, Node.Text))
    failAt(Node.Location, "'" + Node.Text + "' is no value for " + Path);
  if (Node.NodeKind != YamlNode::Kind::Mapping)
    return;
  const size_t Length = Path.size();
  for (const YamlNode &Child : Node.Children) {
    Path += '.';
    Path += Child.Key;
    readSettings(Child, Path);
    Path.truncate(Length);
  }
}

void FunctionReader::readAttributes() {
  constexpr StringLiteral Prefix = "attribute.";
  SmallString<128> Key(Prefix);
  for (const auto &[Name, Value] : File.getModule().getAttributes(Document.Name)) {
    Key.truncate(Prefix.size());
    Key += Name;
    if (!MF.setSetting(Key, Value))
      failAt(Name.data(), "'" + Value + "' is no value for the attribute " + Name);
  }
}

void FunctionReader::readJumpTables(const YamlNode &Tables) {
  const YamlNode *Entries = Tables.find("entries");
  if (!Entries)
    return;
  MF.JumpTableKind = MF.saveText(Tables.get("kind").asString());
  for (const YamlNode &Node : Entries->asSequence()) {
    MachineFunction::JumpTable &Table = MF.JumpTables.emplace_back();
    Table.Id = Node.get("id").asInteger();
    for (const YamlNode &Block : Node.get("blocks").asSequence())
      Table.Blocks.push_back(scan(Block, MF.saveText(Block.asString()), [&](Scanner &In) {
        if (!In.consume("%bb."))
          In.fail("expected a block such as %bb.1");
        return Names.readBlock(In);
      }));
  }
}

/// A call site names its instruction by position, which selection changes.
void FunctionReader::readCallSites() {
  const YamlNode List = parse("callSites");
  DenseMap<BlockId, std::vector<MachineInstr *>> InstrsOfBlock;
  for (const auto &[Index, Site] : enumerate(List.asSequence())) {
    const YamlNode &Number = Site.get("bb");
    const BlockId Block = Names.getBlock(Number.asInteger(), Number.Location);
    std::vector<MachineInstr *> &Instrs = InstrsOfBlock[Block];
    if (Instrs.empty())
      for (MachineInstr &MI : MF.getBlock(Block))
        Instrs.push_back(&MI);
    const YamlNode &Offset = Site.get("offset");
    if (static_cast<uint64_t>(Offset.asInteger()) >= Instrs.size())
      failAt(Offset.Location, "the block has no instruction at this offset");
    MF.editExtras(*Instrs[Offset.asInteger()]).CallSite = Index + 1;
  }
}

/// Patterns test banks, so a register that came with a class gets that class's bank.
void FunctionReader::deriveBanks() {
  for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index) {
    const VReg Reg{Index};
    if (const RegClassId Class = MF.getInfo(Reg).Class)
      MF.setRegBank(Reg, MF.getTarget().getBankOfClass(Class, MF.getType(Reg).getSizeInBits()));
  }
}

Error readFunction(const MIRFile &File, const FunctionDocument &Document, MachineFunction &MF) {
  if (Error Fault = catchSyntaxError([&] { FunctionReader(File, Document, MF).read(); }))
    return mentionInvisible(std::move(Fault), File.getBuffer().getBuffer());
  return verifyGenericInstrs(MF);
}

} // namespace tessel
