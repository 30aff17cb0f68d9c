// Reads memory operands such as `(volatile load (s32) from %ir.p + 4, align 2, addrspace 1)`.
#include "InstrReader.h"
#include "Spellings.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {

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
static void readAccess(Scanner &In, const Subtarget &STI, MachineMemOperand &Access) {
  for (In.skipSpace(); In.peek() != '(' && !Scanner::isDigit(In.peek()); In.skipSpace()) {
    if (In.peek() == '"') {
      In.takeName();
      continue;
    }
    const StringRef Word = In.takeWord();
    if (const uint32_t Flag = findFlag(MemFlagSpellings, Word))
      Access.Flags |= Flag;
    else if (Word == "unknown-size")
      return;
    else if (Word == "syncscope")
      In.skipGroup();
    else if (const AtomicOrdering Ordering = findOrdering(Word);
             Ordering != AtomicOrdering::NotAtomic)
      Access.Ordering =
          Access.isAtomic() ? getMergedAtomicOrdering(Access.Ordering, Ordering) : Ordering;
    else
      failAt(Word.data(), "expected 'load', 'store' or the size of the access");
  }
  if (In.consumeMark('(')) {
    Access.MemoryType = readType(In, STI);
    In.expectMark(')');
  } else {
    Access.MemoryType = LLT::scalar(8 * In.takeNumber("a size in bytes", LLT::MaxScalarBits / 8));
  }
}

/// Reads `from %ir.p + 4` if it is there, and returns the offset.
static uint64_t readPointer(Scanner &In) {
  In.skipSpace();
  const StringRef Pointer = In.takeBalanced();
  if (!Pointer.empty() && !Pointer.starts_with("from") && !Pointer.starts_with("into") &&
      !Pointer.starts_with("on"))
    failAt(Pointer.data(), "expected 'from', 'into', 'on', ',' or ')'");
  const StringRef Base = Pointer.rtrim("0123456789");
  uint64_t Offset = 0;
  if (Base.rtrim(' ').ends_with('+') || Base.ends_with(" - "))
    Pointer.substr(Base.size()).getAsInteger(10, Offset);
  return Offset;
}

static MachineMemOperand readMemOperand(Scanner &In, const ModuleInfo &Module,
                                        const Subtarget &STI) {
  MachineMemOperand Access;
  In.expectMark('(');
  const char *Start = In.At - 1;
  readAccess(In, STI, Access);
  if (!Access.is(MachineMemOperand::Load | MachineMemOperand::Store))
    failAt(Start, "expected 'load' or 'store' in the memory operand");
  const uint64_t Offset = readPointer(In);
  uint64_t Alignment = PowerOf2Ceil(std::max(divideCeil(Access.MemoryType.getSizeInBits(), 8), 1U));
  while (In.consumeMark(',')) {
    if (In.consume("align") || In.consume("basealign")) {
      In.skipSpace();
      const char *Number = In.At;
      Alignment = In.takeNumber("an alignment", uint64_t{1} << 32);
      if (!isPowerOf2_64(Alignment))
        failAt(Number, "an alignment must be a power of two");
    } else if (In.consume("addrspace")) {
      In.skipSpace();
      Access.AddressSpace = In.takeNumber("an address space", LLT::MaxAddressSpace);
    } else if (In.peek() == '!') {
      StringRef Node = In.takeBalanced();
      if (uint64_t Id = 0; Node.consume_front("!range !") && !Node.getAsInteger(10, Id))
        Access.Ranges = Module.getRanges(Id);
    } else {
      In.fail("expected 'align', 'basealign', 'addrspace' or metadata");
    }
  }
  In.expectMark(')');
  Access.LogAlign = Log2_64(MinAlign(Alignment, Offset));
  Access.Text = In.since(Start);
  return Access;
}

MachineInstr::MemRefs readMemOperands(Scanner &In, const ModuleInfo &Module, MachineFunction &MF) {
  SmallVector<MachineMemOperand, 2> Accesses;
  do {
    if (Accesses.size() == MachineInstr::MaxMemOperands)
      In.fail("an instruction may have at most " + Twine(Accesses.size()) + " memory operands");
    Accesses.push_back(readMemOperand(In, Module, MF.getSubtarget()));
  } while (In.consumeMark(','));
  return MF.addMemOperands(Accesses);
}

} // namespace tessel
