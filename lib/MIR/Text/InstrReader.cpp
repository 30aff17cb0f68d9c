#include "InstrReader.h"

#include "Spellings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

using table::NameKind;
using MO = MachineOperand;

static constexpr size_t MaxDefsOrImplicitOperands = std::numeric_limits<uint16_t>::max();

bool InstrReader::atEndOfOperands() const {
  return In.atEndOfStatement() || In.peek() == ':' || In.peek() == '{';
}

MachineInstr &InstrReader::read() {
  const char *Start = In.At;
  Operands.clear();
  Extras.reset();
  readDefs();
  uint32_t Flags = 0;
  const Opcode Opc = readFlagsAndOpcode(Flags);
  if (Opc == TargetOpcode::CFI_INSTRUCTION) {
    // Its one operand has commas in it.
    const char *Directive = In.At;
    do
      In.takeBalanced();
    while (In.consume(','));
    Operands.push_back(makeText(OperandKind::Opaque, In.since(Directive).rtrim()));
  } else if (!atEndOfOperands()) {
    do
      readOperand();
    while (In.consumeMark(',') && !atEndOfOperands());
  }
  if (Operands.size() > MaxDefsOrImplicitOperands &&
      static_cast<size_t>(count_if(Operands, [](const MO &Operand) {
        return Operand.isDef() || Operand.isImplicit();
      })) > MaxDefsOrImplicitOperands)
    failAt(Start, "an instruction may have at most " + Twine(MaxDefsOrImplicitOperands) +
                      " definitions and implicit operands");
  if (std::exchange(HasTies, false))
    checkTies(Start);
  MachineInstr &MI = MF.createInstr(Opc, Operands, Flags);
  if (In.consume("::"))
    readMemOperands(In, File.getModule(), MF, MI);
  if (!In.atEndOfStatement() && In.peek() != '{')
    In.fail("expected ',' or the end of the instruction");
  if (Extras)
    MF.editExtras(MI) = *Extras;
  return MI;
}

void InstrReader::checkTies(const char *Start) const {
  for (const MO &Operand : Operands)
    if (Operand.isReg() && Operand.Flags & RegState::Tied &&
        (Operand.isDef() || Operand.Tag >= Operands.size() || !Operands[Operand.Tag].isDef()))
      failAt(Start,
             "'tied-def " + Twine(unsigned{Operand.Tag}) + "' must tie a use to a definition");
}

void InstrReader::readDefs() {
  const unsigned FirstFlags = readRegisterFlags();
  if (!FirstFlags && In.peek() != '%' && In.peek() != '$')
    return;
  Operands.push_back(readRegister(FirstFlags | RegState::Define));
  while (In.consumeMark(','))
    Operands.push_back(readRegister(readRegisterFlags() | RegState::Define));
  if (!In.consumeMark('='))
    In.fail("expected '='");
}

Opcode InstrReader::readFlagsAndOpcode(uint32_t &Flags) {
  StringRef Word = In.takeWord();
  In.skipSpace();
  while (!Word.empty() && isLower(Word.front())) {
    const uint32_t Flag = findFlag(InstrFlagSpellings, Word);
    if (!Flag)
      break;
    Flags |= Flag;
    Word = In.takeWord();
    In.skipSpace();
  }
  if (const Opcode *Known = Opcodes.find(Word))
    return *Known;
  if (const std::optional<unsigned> Opc = MF.getTarget().find(NameKind::Instr, Word);
      Opc && *Opc != TargetOpcode::Undescribed && *Opc != TargetOpcode::UndescribedGeneric) {
    Opcodes.remember(Word, *Opc);
    return *Opc;
  }
  if (Word.empty() || !isAlpha(Word.front()))
    failAt(Word.data(), "expected an instruction");
  if (none_of(Word, isUpper))
    failAt(Word.data(), "unknown instruction or flag '" + Word + "'");
  Extras.emplace().UndescribedName = MF.addText(Word);
  return Word.starts_with("G_") ? TargetOpcode::UndescribedGeneric : TargetOpcode::Undescribed;
}

/// A flag that changes nothing, such as `debug-use`, still gives a result that is not zero.
unsigned InstrReader::readSomeRegisterFlags() {
  static constexpr auto Roles = std::to_array<Spelling>({
      {"implicit", RegState::Implicit},
      {"implicit-def", RegState::Implicit | RegState::Define},
      {"def", RegState::Define},
      {"debug-use", 1U << 16},
  });
  unsigned Flags = 0;
  while (isLower(In.peek())) {
    const char *Start = In.At;
    const StringRef Word = In.takeWord();
    unsigned Flag = findFlag(Roles, Word);
    if (!Flag)
      Flag = findFlag(RegFlagSpellings, Word);
    if (!Flag) {
      In.At = Start;
      break;
    }
    Flags |= Flag;
    In.skipSpace();
  }
  MF.MayHaveKills |= (Flags & RegState::Kill) != 0;
  return Flags;
}

[[gnu::always_inline]] inline MachineOperand InstrReader::readRegister(unsigned Flags) {
  MO Reg = MO::physical(0, Flags);
  if (In.consume('%')) {
    Reg.Kind = OperandKind::VirtualReg;
    Reg.Id = indexOf(Names.readVirtualReg(In));
  } else if (In.consume('$')) {
    Reg.Id = Names.readPhysicalReg(In);
  } else if (!In.consume('_')) {
    In.fail("expected a register");
  }
  return In.peek() == ',' || In.peek() == '\n' ? Reg : readRegisterSuffixes(Reg);
}

/// Reads `.sub0:vgpr_32(s32)`, or any part of it.
MachineOperand InstrReader::readRegisterSuffixes(MachineOperand Reg) {
  if (In.consume('.'))
    readSubRegIndex(Reg);
  In.skipBlanks();
  if (In.peek() == ':' && In.At[1] != ':') {
    if (!Reg.isVirtualReg())
      In.fail("only a virtual register takes a class or bank");
    In.consumeMark(':');
    const StringRef Name = In.takeWord();
    Names.assignClassOrBank(Reg.getReg(), Name, Name.data());
    In.skipBlanks();
  }
  while (In.consume('(')) {
    In.skipBlanks();
    if (In.peek() == 't')
      readTie(Reg);
    else
      readTypeOf(Reg);
    In.expectMark(')');
  }
  return Reg;
}

void InstrReader::readSubRegIndex(MachineOperand &Reg) {
  const StringRef Name = In.takeWord();
  const std::optional<unsigned> SubReg = MF.getTarget().find(NameKind::SubRegIndex, Name);
  if (!SubReg)
    refuseAt(Name.data(), "unknown subregister index '" + Name + "'");
  if (!Reg.isVirtualReg())
    failAt(Name.data(), "only a virtual register takes a subregister index");
  Reg.Value = *SubReg;
}

void InstrReader::readTie(MachineOperand &Reg) {
  if (!In.consume("tied-def"))
    In.fail("expected a type or 'tied-def'");
  In.skipSpace();
  HasTies = true;
  Reg.Flags |= RegState::Tied;
  Reg.Tag = In.takeNumber("an operand number", std::numeric_limits<uint8_t>::max());
}

[[gnu::always_inline]] inline void InstrReader::readTypeOf(const MachineOperand &Reg) {
  const char *Start = In.At;
  const LLT Type = readType(In, MF.getSubtarget());
  if (!Reg.isVirtualReg())
    failAt(Start, "only a virtual register takes a type");
  const LLT Earlier = MF.getType(Reg.getReg());
  if (Earlier == Type)
    return;
  if (Earlier.isValid())
    failAt(Start, "the register already has type " + Earlier.str());
  if (!MF.setType(Reg.getReg(), Type))
    failAt(Start, "the function has too many distinct types");
}

void InstrReader::readOperand() {
  if (In.peek() == '%' && Scanner::isDigit(In.At[1]))
    Operands.push_back(readRegister(0));
  else
    readOtherOperand();
}

void InstrReader::readOtherOperand() {
  const char First = In.peek();
  const char *Start = In.At;
  if (First == '%') {
    Operands.push_back(readPercentOperand());
  } else if (First == '$' || (First == '_' && !Scanner::isWordChar(In.At[1]))) {
    Operands.push_back(readRegister(0));
  } else if (Scanner::isDigit(First) || First == '-') {
    Operands.push_back(readImmediate());
  } else if (First == '@') {
    Operands.push_back(readGlobal());
  } else if (In.consume('&')) {
    In.takeName();
    Operands.push_back(finishSymbol(OperandKind::ExternalSymbol, Start));
  } else if (First == '!' || First == '<') {
    Operands.push_back(makeText(OperandKind::Opaque, In.takeBalanced()));
  } else if (First == 'i' && Scanner::isDigit(In.At[1])) {
    Operands.push_back(readTypedInteger(In.takeWord()));
  } else if (const unsigned Flags = readRegisterFlags()) {
    Operands.push_back(readRegister(Flags));
  } else if (!readExtra()) {
    Operands.push_back(readWordOperand());
  }
}

bool InstrReader::readExtra() {
  const char *Start = In.At;
  const auto *Keyword = find(InstrExtras::Keywords, In.takeWord());
  if (Keyword == InstrExtras::Keywords.end()) {
    In.At = Start;
    return false;
  }
  In.skipSpace();
  const StringRef Value = In.takeBalanced();
  if (Value.empty())
    In.fail("expected a value after '" + *Keyword + "'");
  InstrExtras &Edited = Extras ? *Extras : Extras.emplace();
  Edited.Values[Keyword - InstrExtras::Keywords.begin()] = MF.addText(Value);
  return true;
}

MachineOperand InstrReader::makeText(OperandKind Kind, StringRef Text, int64_t Value) {
  return MO::make(Kind, MF.internText(Text), Value);
}

MachineOperand InstrReader::finishSymbol(OperandKind Kind, const char *Start) {
  const StringRef Text = In.since(Start);
  return makeText(Kind, Text, In.takeOffset());
}

MachineOperand InstrReader::readImmediate() {
  MO Imm = MO::imm(In.takeInteger());
  In.skipBlanks();
  // llc explains the flag words of inline assembly in comments.
  const char *Comment = In.At;
  In.skipSpace();
  if (In.At != Comment)
    Imm.Id = MF.addText(In.since(Comment).rtrim());
  return Imm;
}

MachineOperand InstrReader::readGlobal() {
  const char *Start = In.At++;
  const std::string Name = ModuleInfo::unquote(In.takeName());
  const ModuleInfo &Module = File.getModule();
  if (!Module.hasGlobal(Name) && !File.hasFunction(Name))
    failAt(Start, "use of undefined global '" + In.since(Start) + "'");
  MO Global = finishSymbol(OperandKind::Global, Start);
  Global.Flags = Module.getTraits(Name);
  // An earlier pass of llc has made the variable that stands for it.
  if (Global.Flags & GlobalTrait::ThreadLocal && Module.hasGlobal("__emutls_v." + Name))
    refuseAt(Start, "emulated thread-local storage is not supported");
  return Global;
}

void InstrReader::readListedId(const char *Start, const DenseSet<uint64_t> &Ids) {
  if (!Ids.contains(In.takeNumber("an id", FunctionNames::MaxNumber)))
    failAt(Start, "use of undefined '" + In.since(Start) + "'");
}

MachineOperand InstrReader::readShuffleMask() {
  In.expectMark('(');
  std::string Spelled = "shufflemask(";
  ListSeparator Comma;
  do {
    In.skipSpace();
    Spelled += StringRef(Comma);
    Spelled += In.consume("undef") || In.consume("-1")
                   ? "undef"
                   : utostr(In.takeNumber("an element's index", FunctionNames::MaxNumber));
  } while (In.consumeMark(','));
  In.expectMark(')');
  return makeText(OperandKind::Opaque, MF.saveText(Spelled + ')'));
}

MachineOperand InstrReader::readPercentOperand() {
  const char *Start = In.At;
  // Without a number, such a word is a register's name ahead of a subregister index.
  const auto Consume = [&](StringRef Prefix) {
    return In.startsWith(Prefix) && Scanner::isDigit(In.At[Prefix.size()]) && In.consume(Prefix);
  };
  if (Consume("%bb."))
    return MO::block(Names.readBlock(In));
  if (const bool IsFixed = Consume("%fixed-stack."); IsFixed || Consume("%stack.")) {
    const uint64_t Number = In.takeNumber("a stack object's id", FunctionNames::MaxNumber);
    In.takeWord();
    return makeText(OperandKind::FrameIndex, In.since(Start),
                    Names.getStackObject(IsFixed, Number, Start));
  }
  if (Consume("%const.")) {
    readListedId(Start, Names.Constants);
    return finishSymbol(OperandKind::ConstantPool, Start);
  }
  if (Consume("%jump-table.")) {
    readListedId(Start, Names.JumpTables);
    return makeText(OperandKind::JumpTable, In.since(Start));
  }
  if (In.consume("%subreg.")) {
    const std::optional<unsigned> Index = MF.getTarget().find(NameKind::SubRegIndex, In.takeWord());
    if (!Index)
      refuseAt(Start, "unknown subregister index '" + In.since(Start) + "'");
    return MO::subRegIndex(*Index);
  }
  return readRegister(0);
}

MachineOperand InstrReader::readTargetFlags() {
  const char *Open = In.At;
  In.skipGroup();
  const std::optional<uint8_t> Tag =
      MF.internTargetFlags(In.since(Open).trim().drop_front().drop_back().trim());
  if (!Tag)
    failAt(Open, "the function has too many distinct target flags");
  In.skipSpace();
  const char *Start = In.At;
  const size_t Before = Operands.size();
  if (!In.startsWith("target-flags"))
    readOperand();
  if (Operands.size() == Before || Operands.back().isReg())
    failAt(Start, "expected a symbol or an immediate after the target flags");
  MO Flagged = Operands.pop_back_val();
  Flagged.Tag = *Tag;
  return Flagged;
}

MachineOperand InstrReader::readWordOperand() {
  const char *Start = In.At;
  const StringRef Word = In.takeWord();
  if (Word == "intpred" || Word == "floatpred") {
    In.expectMark('(');
    In.skipSpace();
    const StringRef Name = In.takeWord();
    const std::optional<CmpPredicate> Pred = findPredicate(Name, Word == "intpred");
    if (!Pred)
      failAt(Name.data(), "unknown predicate '" + Name + "'");
    In.expectMark(')');
    return MO::predicate(*Pred);
  }
  if (Word == "intrinsic") {
    In.expectMark('(');
    In.expectMark('@');
    const StringRef Name = In.takeName();
    In.expectMark(')');
    return makeText(OperandKind::Intrinsic, Name,
                    MF.getTarget().find(NameKind::Intrinsic, Name).value_or(0));
  }
  if (Word == "target-flags")
    return readTargetFlags();
  if (is_contained({"half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128"}, Word))
    return readFloat(Word);
  if (Word == "shufflemask")
    return readShuffleMask();
  if (Word == "blockaddress") {
    In.skipGroup();
    return finishSymbol(OperandKind::BlockAddress, Start);
  }
  // Masks are not described. Their names begin with `csr` or with the target's name.
  const StringRef Prefix = Word.split('_').first;
  const bool IsMask =
      Word == "CustomRegMask" ||
      (Prefix != Word && (Prefix == "csr" || Prefix.equals_insensitive(MF.getTarget().getName())));
  if (!IsMask &&
      !is_contained({"liveout", "target-index", "dbg-instr-ref", "lanemask", "distinct"}, Word))
    failAt(Start, "expected an operand");
  In.At = Start;
  return makeText(IsMask ? OperandKind::RegMask : OperandKind::Opaque, In.takeBalanced());
}

} // namespace tessel
