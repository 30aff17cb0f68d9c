// Reads memory operands such as `(volatile load (s32) from %ir.p + 4, align 2, addrspace 1)`.
#include "InstrReader.h"
#include "Spellings.h"
#include "TextWriter.h"

#include "tessel/Table/Lookup.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {
namespace {

/// In the order printed.
constexpr auto MetadataKinds =
    std::to_array<StringLiteral>({"tbaa", "alias.scope", "noalias", "noalias.addrspace", "range"});

/// Reads one operand, and spells it as llc would: people type them in many other ways.
class MemOperandReader {
public:
  MemOperandReader(Scanner &In, const ModuleInfo &Module, MachineFunction &MF)
      : In(In), Module(Module), MF(MF) {}

  MachineMemOperand read(unsigned SpaceOfAddress);

private:
  void readAccess();
  void readPointer();
  void readField();
  void readMetadata();
  void spell(TextWriter &Out) const;
  uint64_t getSizeInBytes() const { return divideCeil(Access.MemoryType.getSizeInBits(), 8); }

  Scanner &In;
  const ModuleInfo &Module;
  MachineFunction &MF;
  MachineMemOperand Access;
  SmallVector<StringRef, 2> TargetFlags;
  SmallVector<StringRef, 3> ScopeAndOrderings;
  StringRef Pointer;
  uint64_t Offset = 0;
  uint64_t BaseAlignment = 1;
  std::array<StringRef, MetadataKinds.size()> Metadata;
};

} // namespace

static AtomicOrdering findOrdering(StringRef Word) {
  return StringSwitch<AtomicOrdering>(Word)
      .Case("unordered", AtomicOrdering::Unordered)
      .Case("monotonic", AtomicOrdering::Monotonic)
      .Case("acquire", AtomicOrdering::Acquire)
      .Case("release", AtomicOrdering::Release)
      .Case("acq_rel", AtomicOrdering::AcquireRelease)
      .Case("seq_cst", AtomicOrdering::SequentiallyConsistent)
      .Default(AtomicOrdering::NotAtomic);
}

/// Reads the flags, the orderings and the size.
void MemOperandReader::readAccess() {
  for (In.skipSpace(); In.peek() != '(' && !Scanner::isDigit(In.peek()); In.skipSpace()) {
    if (In.peek() == '"') {
      TargetFlags.push_back(In.takeName());
      Access.IsUnclobbered |=
          TargetFlags.back().trim('"') == findText(MF.getTarget(), "unclobberedFlag");
      continue;
    }
    const StringRef Word = In.takeWord();
    if (const uint32_t Flag = findFlag(MemFlagSpellings, Word)) {
      Access.Flags |= Flag;
      continue;
    }
    if (Word == "unknown-size")
      return;
    if (const AtomicOrdering Ordering = findOrdering(Word); Ordering != AtomicOrdering::NotAtomic)
      Access.Ordering =
          Access.isAtomic() ? getMergedAtomicOrdering(Access.Ordering, Ordering) : Ordering;
    else if (Word == "syncscope")
      In.skipGroup();
    else
      failAt(Word.data(), "expected 'load', 'store' or the size of the access");
    ScopeAndOrderings.push_back(In.since(Word.data()));
  }
  if (In.consumeMark('(')) {
    Access.MemoryType = readType(In, MF.getSubtarget());
    In.expectMark(')');
  } else {
    Access.MemoryType = LLT::scalar(8 * In.takeNumber("a size in bytes", LLT::MaxScalarBits / 8));
  }
}

/// Reads `from %ir.p + 4` if it is there.
void MemOperandReader::readPointer() {
  In.skipSpace();
  if (In.peek() == ',' || In.peek() == ')' || In.atEndOfStatement())
    return;
  const StringRef Word = In.takeWord();
  if (Word != "from" && Word != "into" && Word != "on")
    failAt(Word.data(), "expected 'from', 'into', 'on', ',' or ')'");
  In.skipSpace();
  Pointer = In.takeBalanced();
  if (Pointer.empty())
    In.fail("expected what the access points to, such as %ir.p");
  size_t Digits = Pointer.size();
  while (Digits != 0 && Scanner::isDigit(Pointer[Digits - 1]))
    --Digits;
  const StringRef Base = Pointer.take_front(Digits);
  if (Base.ends_with('+') || Base.ends_with("+ ") || Base.ends_with(" - "))
    Pointer.substr(Digits).getAsInteger(10, Offset);
}

void MemOperandReader::readMetadata() {
  const StringRef Kind = In.takeWord();
  const auto *Known = find(MetadataKinds, Kind);
  if (Known == MetadataKinds.end())
    failAt(Kind.data(), "a memory operand cannot have the metadata '!" + Kind + "'");
  In.skipSpace();
  if (In.peek() != '!' && In.peek() != '<')
    In.fail("expected a metadata node such as !0");
  const StringRef Node = Metadata[Known - MetadataKinds.begin()] = In.takeBalanced();
  if (uint64_t Id = 0; Kind == "range" && !Node.drop_front().getAsInteger(10, Id))
    Access.Ranges = Module.getRanges(Id);
}

void MemOperandReader::readField() {
  if (In.consume("addrspace")) {
    In.skipSpace();
    Access.AddressSpace = In.takeNumber("an address space", LLT::MaxAddressSpace);
  } else if (In.consume('!')) {
    readMetadata();
  } else if (const bool IsOfBase = In.consume("basealign"); IsOfBase || In.consume("align")) {
    In.skipSpace();
    const char *Number = In.At;
    BaseAlignment = In.takeNumber("an alignment", uint64_t{1} << 32);
    if (!isPowerOf2_64(BaseAlignment))
      failAt(Number, "an alignment must be a power of two");
    if (!IsOfBase && Offset % BaseAlignment != 0)
      failAt(Number, "the offset is not a multiple of this alignment; write 'basealign'");
  } else {
    In.fail("expected 'align', 'basealign', 'addrspace' or metadata");
  }
}

void MemOperandReader::spell(TextWriter &Out) const {
  Out << '(';
  const bool Loads = Access.is(MachineMemOperand::Load);
  const bool Stores = Access.is(MachineMemOperand::Store);
  for (const Spelling &Each : MemFlagSpellings) {
    if (Each.Flag == MachineMemOperand::Load)
      for (const StringRef Flag : TargetFlags)
        Out << Flag << ' ';
    if (Access.is(Each.Flag))
      Out << Each.Text << ' ';
  }
  for (const StringRef Word : ScopeAndOrderings)
    Out << Word << ' ';
  if (Access.MemoryType.isValid())
    printType(Out, Access.MemoryType);
  else
    Out << "unknown-size";
  if (!Pointer.empty())
    Out << (!Stores ? " from " : Loads ? " on " : " into ") << Pointer;
  const uint64_t Alignment = uint64_t{1} << Access.LogAlign;
  if (!Access.MemoryType.isValid() || (getSizeInBytes() && getSizeInBytes() != Alignment))
    Out << ", align " << Alignment;
  if (BaseAlignment != Alignment)
    Out << ", basealign " << BaseAlignment;
  for (const auto &[Kind, Node] : zip(MetadataKinds, Metadata))
    if (!Node.empty())
      Out << ", !" << Kind << ' ' << Node;
  if (Access.AddressSpace)
    Out << ", addrspace " << Access.AddressSpace;
  Out << ')';
}

MachineMemOperand MemOperandReader::read(unsigned SpaceOfAddress) {
  In.expectMark('(');
  const char *Start = In.At - 1;
  readAccess();
  if (!Access.is(MachineMemOperand::Load | MachineMemOperand::Store))
    failAt(Start, "expected 'load' or 'store' in the memory operand");
  readPointer();
  // llc takes an omitted address space from the IR value or stack object, whose type is the
  // address's.
  if (!Pointer.empty() && !Pointer.starts_with("unknown-address"))
    Access.AddressSpace = SpaceOfAddress;
  BaseAlignment = PowerOf2Ceil(std::max<uint64_t>(getSizeInBytes(), 1));
  while (In.consumeMark(','))
    readField();
  In.expectMark(')');
  Access.LogAlign = Log2_64(MinAlign(BaseAlignment, Offset));
  SmallString<256> Spelled;
  {
    raw_svector_ostream OS(Spelled);
    TextWriter Out(OS);
    spell(Out);
  }
  Access.Text = In.since(Start) == Spelled ? In.since(Start) : MF.saveText(Spelled);
  return Access;
}

/// Zero unless MI is a generic load, store or atomic operation.
static unsigned getSpaceOfAddress(const MachineFunction &MF, const MachineInstr &MI) {
  using namespace TargetOpcode;
  const Opcode Opc = MI.getOpcode();
  const bool HasAddress = (Opc >= G_LOAD && Opc <= G_ZEXTLOAD) || Opc == G_STORE ||
                          (Opc >= G_ATOMIC_CMPXCHG && Opc < G_FENCE);
  return HasAddress && MI.getNumOperands() > 1 && MI.getOperand(1).isVirtualReg()
             ? MF.getType(MI.getReg(1)).getAddressSpace()
             : 0;
}

void readMemOperands(Scanner &In, const ModuleInfo &Module, MachineFunction &MF, MachineInstr &MI) {
  SmallVector<MachineMemOperand, 2> Accesses;
  do {
    if (Accesses.size() == MachineInstr::MaxMemOperands)
      In.fail("an instruction may have at most " + Twine(Accesses.size()) + " memory operands");
    Accesses.push_back(MemOperandReader(In, Module, MF).read(getSpaceOfAddress(MF, MI)));
  } while (In.consumeMark(','));
  MI.Memory = MF.addMemOperands(Accesses);
}

} // namespace tessel
