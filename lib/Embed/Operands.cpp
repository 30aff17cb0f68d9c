// Makes a function's operands, and checks what they are made from.
#include "FunctionState.h"

#include "tessel/MIR/ConstantOperands.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace tessel::embed {

using table::NameKind;
using MO = MachineOperand;

std::optional<unsigned> FunctionState::find(NameKind Kind, StringRef Name) {
  if (!isOpen())
    return std::nullopt;
  const std::optional<unsigned> Found = MF.getTarget().find(Kind, Name);
  static constexpr std::array Nouns = {"instruction",       "register",
                                       "register class",    "register bank or class",
                                       "subregister index", "intrinsic"};
  if (!Found)
    fail(MF.getTarget().getName() + " has no " + Nouns[static_cast<size_t>(Kind) - 1] + " '" +
         Name + "'");
  return Found;
}

bool FunctionState::checkType(LLT Type) {
  if (Type.getSizeInBits() == 0 || !Type.getScalarType().isValid())
    fail("a type needs a size");
  else if (Type.isVector() && Type.getNumElements() == 1 && !Type.isScalable())
    fail("a vector needs two elements or more");
  else if (Type.hasPointers() && Type.getScalarType() != CPU.getPointerType(Type.getAddressSpace()))
    fail(Type.getScalarType().str() + " has " +
         Twine(CPU.getPointerType(Type.getAddressSpace()).getSizeInBits()) + " bits, not " +
         Twine(Type.getScalarSizeInBits()));
  return Now != Stage::Failed;
}

bool FunctionState::checkAlignment(uint64_t Alignment) {
  return require(isPowerOf2_64(Alignment) && Alignment <= uint64_t{1} << 31,
                 "the alignment " + Twine(Alignment) + " is not a power of two up to 2^31");
}

bool FunctionState::checkSymbol(StringRef Name) {
  const UTF8 *Start = Name.bytes_begin();
  return require(!Name.empty() && !Name.contains('\0') && !Name.starts_with("llvm.") &&
                     isLegalUTF8String(&Start, Name.bytes_end()),
                 "a symbol needs a name in UTF-8, with no null byte and no 'llvm.' in front");
}

static bool isWordChar(char C) { return isAlnum(C) || C == '_' || C == '-' || C == '.'; }

bool FunctionState::checkWord(StringRef Word, StringRef What) {
  return require(!Word.empty() && all_of(Word, isWordChar),
                 "the " + What + " '" + Word + "' is not a word of letters, digits and '_-.'");
}

std::string spellSymbol(char Sigil, StringRef Name) {
  std::string Text(1, Sigil);
  if (!isDigit(Name.front()) && all_of(Name, isWordChar))
    return Text.append(Name);
  raw_string_ostream OS(Text);
  printEscapedString(Name, OS << '"');
  return Text + '"';
}

Operand FunctionState::wrap(const MO &Plain, uint32_t Number) const {
  Operand Wrapped;
  Wrapped.Plain = Plain;
  Wrapped.Owner = Stamp;
  Wrapped.Number = Number;
  return Wrapped;
}

std::optional<MO> FunctionState::unwrap(const Operand &Wrapped) {
  MO Plain = Wrapped.Plain;
  const bool TakesOffset = is_contained(
      {OperandKind::Global, OperandKind::ExternalSymbol, OperandKind::ConstantPool}, Plain.Kind);
  if (!isOpen() || !require(Wrapped.Owner != 0, "an operand was never given a value") ||
      !require(Wrapped.Owner == Stamp, "an operand belongs to another function") ||
      !require(!Wrapped.RegFlags || Plain.isReg(),
               "only a register can be defined, implicit, dead or undefined") ||
      !require(!Wrapped.Offset || TakesOffset, "only a symbol can have an offset"))
    return std::nullopt;
  Plain.Flags |= Wrapped.RegFlags;
  if (Wrapped.Offset)
    Plain.Value = Wrapped.Offset;
  return Plain;
}

std::optional<BlockId> FunctionState::unwrapBlock(const Operand &Wrapped) {
  const std::optional<MO> Plain = unwrap(Wrapped);
  return Plain && require(Plain->Kind == OperandKind::Block, "expected a block")
             ? std::optional(Plain->Id)
             : std::nullopt;
}

Operand Function::createReg(RegType Type) {
  FunctionState &S = *State;
  const TargetDescription &Target = S.MF.getTarget();
  const RegClassId Class = Target.find(NameKind::Class, Type.BankOrClass).value_or(0);
  BankId Bank = 0;
  if (Class)
    Bank = Target.getBankOfClass(Class, Type.Type.getSizeInBits());
  else if (!Type.BankOrClass.empty())
    Bank = S.find(NameKind::Bank, Type.BankOrClass).value_or(0);
  else if (!S.NeedsLowering)
    S.getLowering();
  if (!S.isOpen() || ((!Class || Type.Type.isValid()) && !S.checkType(Type.Type)))
    return {};
  if (Class && Target.Classes[Class].Allocatable != Class)
    return S.fail("a virtual register cannot be in the unallocatable class '" + Type.BankOrClass +
                  "'");
  const VReg Reg = S.MF.createVReg(Class);
  S.MF.setRegBank(Reg, Bank);
  if (Type.Type.isValid() && !S.MF.setType(Reg, Type.Type))
    return S.fail("it has too many distinct types");
  return S.wrap(MO::use(Reg), indexOf(Reg));
}

Operand Function::physical(StringRef Name) {
  const std::optional<unsigned> Reg = State->find(NameKind::Register, Name);
  return Reg ? State->wrap(MO::physical(*Reg), *Reg) : Operand();
}

Operand Function::subReg(Operand Register, StringRef Index) {
  std::optional<MO> Plain = State->unwrap(Register);
  const std::optional<unsigned> Part = State->find(NameKind::SubRegIndex, Index);
  if (!Plain || !Part)
    return {};
  if (!Plain->isVirtualUse() || Plain->getSubReg())
    return State->fail("only a use of a whole virtual register takes a subregister index");
  Plain->Value = *Part;
  return State->wrap(*Plain, Register.getNumber());
}

Operand Function::subRegIndex(StringRef Name) {
  const std::optional<unsigned> Index = State->find(NameKind::SubRegIndex, Name);
  return Index ? State->wrap(MO::subRegIndex(*Index)) : Operand();
}

Operand Function::imm(int64_t Value) { return State->wrap(MO::imm(Value)); }

Operand Function::predicate(CmpPredicate Predicate) {
  if (Predicate > (isIntPredicate(Predicate) ? CmpPredicate::ICMP_SLE : CmpPredicate::FCMP_TRUE))
    return State->fail("there is no predicate " + Twine(static_cast<unsigned>(Predicate)));
  return State->wrap(MO::predicate(Predicate));
}

Operand Function::intrinsic(StringRef Name) {
  const std::optional<unsigned> Index = State->find(NameKind::Intrinsic, Name);
  if (!Index)
    return {};
  const TextId Text =
      State->MF.internText(State->MF.getTarget().getName(NameKind::Intrinsic, *Index));
  return State->wrap(MO::make(OperandKind::Intrinsic, Text, *Index));
}

Operand Function::shuffleMask(ArrayRef<int> Elements) {
  return State->require(!Elements.empty(), "a shuffle mask cannot be empty")
             ? State->wrap(makeShuffleMask(State->MF, Elements))
             : Operand();
}

/// An operand that MIR spells as Text.
static MO makeSymbol(FunctionState &S, OperandKind Kind, const Twine &Text,
                     Surroundings::Symbol Symbol) {
  const TextId Id = S.MF.internText(S.MF.saveText(Text.str()));
  if (const auto [Entry, IsNew] = S.Around.Symbols.try_emplace(Id, Symbol); IsNew)
    Entry->second.Name = S.MF.saveText(Symbol.Name);
  return MO::make(Kind, Id);
}

Operand Function::regMask(StringRef Name) {
  return State->checkWord(Name, "register mask")
             ? State->wrap(makeSymbol(*State, OperandKind::RegMask, Name, {Name}))
             : Operand();
}

Operand Function::global(StringRef Name, const GlobalInfo &Info) {
  FunctionState &S = *State;
  if (!S.isOpen() || !S.checkSymbol(Name) || !S.checkAlignment(Info.Alignment))
    return {};
  if (Info.AddressSpace > LLT::MaxAddressSpace || (Info.IsFunction && Info.IsThreadLocal))
    return S.fail("the global '" + Name +
                  "' is in no address space, or is a thread-local function");
  MO Global = makeSymbol(S, OperandKind::Global, spellSymbol('@', Name), {Name});
  if (S.Around.Globals.try_emplace(S.Around.Symbols[Global.Id].Name, Info).first->second != Info)
    return S.fail("the global '" + Name + "' is described in two ways");
  Global.Flags = GlobalTrait::Declaration | (Info.IsFunction ? GlobalTrait::Function : 0) |
                 (Info.IsDSOLocal ? GlobalTrait::DSOLocal : 0) |
                 (Info.IsExternWeak ? GlobalTrait::ExternWeak : 0) |
                 (Info.IsThreadLocal ? GlobalTrait::ThreadLocal : 0) |
                 Log2_64(Info.Alignment) << GlobalTrait::LogAlignShift;
  return S.wrap(Global);
}

Operand Function::externalSymbol(StringRef Name) {
  if (!State->checkSymbol(Name))
    return {};
  return State->wrap(
      makeSymbol(*State, OperandKind::ExternalSymbol, spellSymbol('&', Name), {Name}));
}

Operand Function::withTargetFlags(Operand Symbol, StringRef Flags) {
  FunctionState &S = *State;
  std::optional<MO> Plain = S.unwrap(Symbol);
  if (!Plain || !S.require(!Plain->isReg(), "a register cannot have target flags") ||
      !S.checkWord(Flags, "target flag"))
    return {};
  const std::optional<uint8_t> Tag = S.MF.internTargetFlags(S.MF.saveText(Flags));
  if (!Tag)
    return S.fail("it has too many distinct target flags");
  Plain->Tag = *Tag;
  return S.wrap(*Plain, Symbol.getNumber());
}

MO nameFrameObject(FunctionState &S, Surroundings::FrameObject Object) {
  const uint32_t Number = S.Around.Frame.size();
  Object.Id = Object.FixedOffset ? S.Around.NumFixedObjects++ : Number - S.Around.NumFixedObjects;
  Object.Index = makeSymbol(S, OperandKind::FrameIndex,
                            (Object.FixedOffset ? "%fixed-stack." : "%stack.") + Twine(Object.Id),
                            {.Number = Number});
  Object.Index.Value = Number;
  return S.Around.Frame.emplace_back(Object).Index;
}

static Operand addFrameObject(FunctionState &S, uint64_t Size, uint64_t Alignment,
                              Surroundings::FrameObject Object) {
  if (!S.isOpen() || !S.checkAlignment(Alignment))
    return {};
  if (!Object.IsVariableSized && (Size == 0 || !isUInt<48>(Size)))
    return S.fail("a stack object needs a size from 1 up to 2^48, not " + Twine(Size));
  S.MF.StackObjects.push_back({static_cast<int64_t>(Size), Alignment});
  return S.wrap(nameFrameObject(S, Object), S.MF.StackObjects.size() - 1);
}

Operand Function::createStackObject(uint64_t Size, uint64_t Alignment) {
  return addFrameObject(*State, Size, Alignment, {});
}

Operand Function::createVariableSizedObject(uint64_t Alignment) {
  return addFrameObject(*State, 0, Alignment, {.IsVariableSized = true});
}

Operand Function::createFixedObject(uint64_t Size, uint64_t Alignment, int64_t Offset) {
  // Selection would take the low bits of its address for zeros.
  if (State->checkAlignment(Alignment) && static_cast<uint64_t>(Offset) % Alignment != 0)
    return State->fail("the offset " + Twine(Offset) + " is not aligned to " + Twine(Alignment));
  return addFrameObject(*State, Size, Alignment, {.FixedOffset = Offset});
}

Operand Function::createJumpTable(ArrayRef<Operand> Blocks) {
  FunctionState &S = *State;
  const uint32_t Number = S.MF.JumpTables.size();
  MachineFunction::JumpTable Table = {Number, {}};
  for (const Operand &Block : Blocks)
    Table.Blocks.push_back(S.unwrapBlock(Block).value_or(0));
  if (!S.isOpen() || !S.require(!Blocks.empty(), "a jump table cannot be empty"))
    return {};
  S.MF.JumpTables.push_back(std::move(Table));
  S.MF.JumpTableKind = "block-address";
  return S.wrap(
      makeSymbol(S, OperandKind::JumpTable, "%jump-table." + Twine(Number), {.Number = Number}),
      Number);
}

Operand Function::createPooledConstant(ArrayRef<uint8_t> Bytes, uint64_t Alignment) {
  FunctionState &S = *State;
  if (!S.isOpen() || !S.checkAlignment(Alignment) ||
      !S.require(!Bytes.empty(), "a pooled constant cannot be empty"))
    return {};
  const uint32_t Number = S.Around.Pool.size();
  S.Around.Pool.push_back({S.MF.saveText(toStringRef(Bytes)), Alignment});
  return S.wrap(
      makeSymbol(S, OperandKind::ConstantPool, "%const." + Twine(Number), {.Number = Number}),
      Number);
}

} // namespace tessel::embed
