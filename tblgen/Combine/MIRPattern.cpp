#include "MIRPattern.h"

#include "tessel/MIR/MachineInstr.h"
#include "tessel/Table/GenericOperands.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::tblgen {

const Record *MIROperand::findType(StringRef Class) const {
  const auto *Found = find_if(Types, [&](const Record *Each) { return Each->isSubClassOf(Class); });
  return Found == Types.end() ? nullptr : *Found;
}

bool MIRInstr::defines(StringRef Name) const {
  return any_of(defs(), [&](const MIROperand &Each) { return Each.Name == Name; });
}

table::Operand MIRInstr::getDesc(unsigned Index) const {
  return getOperandDesc(Instr->Opc, ArrayRef(Instr->Slots), Instr->NumDefs, NumDefs,
                        getPlace(Index));
}

MIRInstr::Role MIRInstr::getRole(unsigned Index) const {
  if (Index < NumDefs || !Instr || Instr->Opc == TargetOpcode::COPY)
    return Role::Register;
  if (isIntrinsic())
    return isImmediateArgument(*Operator, Index - NumDefs) ? Role::Immediate : Role::Register;
  const table::OperandRole Described = getDesc(Index).Role;
  if (Described == table::OperandRole::Register)
    return Role::Register;
  const bool IsOpen = Instr->Opc >= TargetOpcode::FirstTargetOpcode || Index >= Instr->Slots.size();
  return IsOpen && Described != table::OperandRole::Immediate ? Role::Either : Role::Immediate;
}

MIROperand MIRNames::resolve(StringRef Name) const {
  if (const auto Found = Arguments.find(Name); Found != Arguments.end())
    return Found->second;
  return {.Name = Name.empty() ? "" : Name.str() + Suffix};
}

namespace {

class MIRPatternReader {
public:
  explicit MIRPatternReader(const TargetModel &Target) : Target(Target) {}

  std::vector<MIRPattern> readList(const DagInit &List, const MIRNames &Names);

private:
  std::vector<MIRPattern> readEntry(const DagInit &Entry, StringRef Label, const MIRNames &Names);
  std::vector<MIRPattern> readFragment(const Record &Fragment, const DagInit &Use,
                                       const std::string &Label, const MIRNames &Names);
  MIRInstr startInstr(const Record &Operator, const std::string &Label) const;

  const TargetModel &Target;
  unsigned Depth = 0;
  unsigned NumUses = 0;
};

} // namespace

static constexpr size_t MaxMIRInstrs = 100;
static constexpr size_t MaxMIROperands = 200;

static bool hasOperator(const Init *Value, StringRef Name) {
  const auto *Nested = dyn_cast<DagInit>(Value);
  const Record *Operator = Nested ? asDef(Nested->getOperator()) : nullptr;
  return Operator && Operator->getName() == Name;
}

static bool isMIRType(const Record &Def) {
  return any_of(std::array{"ValueType", "ValueOn", "RegisterBank", "GISpecialType"},
                [&](StringRef Class) { return Def.isSubClassOf(Class); });
}

static MIROperand readMIROperand(const Init *Value, StringRef Name, const MIRNames &Names) {
  const auto *Nested = dyn_cast<DagInit>(Value);
  const Record *Def = asDef(Nested ? Nested->getOperator() : Value);
  if (Nested) {
    const bool AddsOffset = hasOperator(Nested, "with_offset");
    const bool LooksThrough = hasOperator(Nested, "through_copies");
    if (!Def || !(AddsOffset || LooksThrough || isMIRType(*Def)))
      fail("'" + Value->getAsString() + "' is no operand; instructions are listed, not nested");
    if (Nested->getNumArgs() != 1U + AddsOffset || (!Name.empty() && Nested->getArgName(0)) ||
        (AddsOffset && !isa<StringInit>(Nested->getArg(1))))
      fail("'" + Value->getAsString() + "' must hold " +
           (AddsOffset ? "a symbol and a string" : "one operand, with at most one name"));
    MIROperand Made =
        readMIROperand(Nested->getArg(0), Name.empty() ? Nested->getArgNameStr(0) : Name, Names);
    Made.ThroughCopies |= LooksThrough;
    Made.HasOffset |= AddsOffset;
    if (AddsOffset)
      Made.Code = cast<StringInit>(Nested->getArg(1))->getValue();
    else if (!LooksThrough)
      Made.Types.push_back(Def);
    return Made;
  }
  MIROperand Made = Names.resolve(Name);
  if (const auto *Number = dyn_cast<IntInit>(Value))
    Made.Literal = Number->getValue();
  else if (const auto *Text = dyn_cast<StringInit>(Value))
    Made.Code = Text->getValue();
  else if (Def && Def->getName() == "imm")
    Made.IsAnyConstant = true;
  else if (Def && Def->isSubClassOf("CondCode"))
    Made.Condition = Def;
  else if (Def && isMIRType(*Def))
    Made.Types.push_back(Def);
  else if (!isa<UnsetInit>(Value))
    fail("'" + Value->getAsString() + "' is no operand, and no type of one");
  else if (Name.empty())
    fail("an operand needs a name or a value");
  return Made;
}

static uint32_t readMIFlag(const Init *Value) {
  const Record *Def = asDef(Value);
  const uint32_t Flag = StringSwitch<uint32_t>(Def ? getText(*Def, "EnumName") : "")
#define TESSEL_FLAG(Name, Spelling) .Case("MachineInstr::" #Name, MachineInstr::Name)
                            TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
                                .Default(0);
  if (!Flag)
    fail("'" + Value->getAsString() + "' is no flag of an instruction");
  return Flag;
}

static void readMIFlags(const DagInit &List, const MIRNames &Names, MIRInstr &Made) {
  for (const auto &[Index, Value] : enumerate(List.getArgs())) {
    if (hasOperator(Value, "not"))
      for (const Init *Cleared : cast<DagInit>(Value)->getArgs())
        Made.ClearedFlags |= readMIFlag(Cleared);
    else if (isa<UnsetInit>(Value) && List.getArgName(Index))
      Made.CopiedFlags.push_back(Names.resolve(List.getArgNameStr(Index)).Name);
    else
      Made.SetFlags |= readMIFlag(Value);
  }
}

MIRInstr MIRPatternReader::startInstr(const Record &Operator, const std::string &Label) const {
  MIRInstr Made = {&Operator};
  if (!Label.empty())
    Made.Labels.push_back(Label);
  if (Operator.isSubClassOf("GIBuiltinInst"))
    return Made;
  if (!Made.isIntrinsic() && !Operator.isSubClassOf("Instruction"))
    fail("'" + Operator.getName() + "' is no instruction, intrinsic or GICombinePatFrag");
  Made.Instr = Made.isIntrinsic() ? &Target.Instrs.getCall(Operator) : &Target.Instrs.get(Operator);
  if (Made.Instr->Flaw)
    throw Fault(*Made.Instr->Flaw);
  if (!Made.is(table::IsGeneric) && Made.Instr->Opc != TargetOpcode::COPY)
    unusable(Operator.getName() + " is no generic instruction");
  if (Made.Instr->Opc == TargetOpcode::G_PHI)
    unusable("a combine rule cannot hold a G_PHI, whose operands belong to other blocks");
  return Made;
}

/// Finds how many of the operands are results, and checks how many there are.
static void countMIROperands(MIRInstr &Made) {
  const size_t Given = Made.Operands.size();
  size_t Wanted = 0;
  bool IsOpen = false;
  if (!Made.Instr) {
    Made.NumDefs = Made.Operator->getName() == "GIReplaceReg";
    Wanted = size_t{2} * Made.NumDefs;
  } else if (Made.isIntrinsic()) {
    const std::vector<const Record *> Parameters = getDefList(*Made.Operator, "ParamTypes");
    Made.NumDefs = getDefList(*Made.Operator, "RetTypes").size();
    IsOpen = !Parameters.empty() && Parameters.back()->getName() == "llvm_vararg_ty";
    Wanted = Made.NumDefs + Parameters.size() - IsOpen;
  } else {
    Wanted = Made.Instr->Slots.size();
    IsOpen = Made.is(table::IsVariadic);
    const size_t Extra = Made.is(table::HasVariadicDefs) && Given > Wanted ? Given - Wanted : 0;
    Made.NumDefs = Made.Instr->NumDefs + Extra;
  }
  if (IsOpen ? Given < Wanted : Given != Wanted)
    fail(Made.Operator->getName() + " takes " + (IsOpen ? "at least " : "") + Twine(Wanted) +
         " operands with its results, not " + Twine(Given));
  if (Given > MaxMIROperands)
    unusable(Cause::OverLimit, "an instruction in a combine rule may have at most " +
                                   Twine(MaxMIROperands) + " operands");
  for (const MIROperand &Result : Made.defs())
    if (Result.Name.empty() || Result.isConstant() || Result.ThroughCopies ||
        Result.findType("GIVariadic"))
      fail("a result of " + Made.Operator->getName() + " must be a named register");
}

std::vector<MIRPattern> MIRPatternReader::readFragment(const Record &Fragment, const DagInit &Use,
                                                       const std::string &Label,
                                                       const MIRNames &Names) {
  constexpr unsigned MaxDepth = 32;
  const SaveAndRestore Nested(Depth, Depth + 1);
  if (Depth > MaxDepth || ++NumUses > MaxMIRPatterns)
    unusable(Cause::OverLimit, "its fragments are too many, or nested too deep");
  MIRNames Own = {.Suffix = "#" + std::to_string(NumUses)};
  std::string RootName;
  unsigned Next = 0;
  for (const StringRef Side : {"OutOperands", "InOperands"}) {
    const auto *Parameters = getField<DagInit>(Fragment, Side);
    for (unsigned Index = 0; Parameters && Index != Parameters->getNumArgs(); ++Index, ++Next) {
      if (Next >= Use.getNumArgs())
        continue;
      const StringRef Name = Parameters->getArgNameStr(Index);
      const MIROperand Given = readMIROperand(Use.getArg(Next), Use.getArgNameStr(Next), Names);
      const Record *Kind = asDef(Parameters->getArg(Index));
      if (Name.empty() || !Own.Arguments.try_emplace(Name, Given).second)
        fail("each parameter of " + Fragment.getName() + " needs a name of its own", &Fragment);
      if (Kind && Kind->getName() == "gi_imm" && !Given.Literal)
        fail("$" + Name + " of " + Fragment.getName() + " takes a number");
      if (Kind && Kind->getName() == "root")
        RootName = Given.Name;
    }
  }
  if (Next != Use.getNumArgs())
    fail(Fragment.getName() + " takes " + Twine(Next) + " operands, not " +
         Twine(Use.getNumArgs()));
  std::vector<MIRPattern> Made;
  for (const Init *Alternative : *Fragment.getValueAsListInit("Alternatives")) {
    if (!hasOperator(Alternative, "pattern"))
      fail("each alternative of " + Fragment.getName() + " must be a 'pattern'", &Fragment);
    append_range(Made, readList(*cast<DagInit>(Alternative), Own));
    if (Made.size() > MaxMIRPatterns)
      break;
  }
  if (Made.empty())
    fail(Fragment.getName() + " has no alternative", &Fragment);
  for (MIRPattern &Each : Made)
    for (MIRInstr &Instr : Each.Instrs)
      if (!Label.empty() && Instr.defines(RootName))
        Instr.Labels.push_back(Label);
  return Made;
}

std::vector<MIRPattern> MIRPatternReader::readEntry(const DagInit &Entry, StringRef Label,
                                                    const MIRNames &Names) {
  const std::string Named = Names.resolve(Label.empty() ? Entry.getNameStr() : Label).Name;
  const Record *Operator = asDef(Entry.getOperator());
  if (!Operator)
    fail("'" + Entry.getAsString() + "' is no instruction");
  if (Operator->isSubClassOf("GICombinePatFrag"))
    return readFragment(*Operator, Entry, Named, Names);
  if (Operator->getName() == "wip_match_opcode") {
    std::vector<MIRPattern> Made;
    for (const Init *Listed : Entry.getArgs())
      if (const Record *Def = asDef(Listed); Def && Def->isSubClassOf("Instruction"))
        Made.push_back({{startInstr(*Def, Named)}});
    if (Made.empty() || Made.size() != Entry.getNumArgs())
      fail("wip_match_opcode takes one or more opcodes");
    return Made;
  }
  MIRInstr Made = startInstr(*Operator, Named);
  for (const auto &[Index, Value] : enumerate(Entry.getArgs())) {
    if (hasOperator(Value, "MIFlags"))
      readMIFlags(*cast<DagInit>(Value), Names, Made);
    else
      Made.Operands.push_back(readMIROperand(Value, Entry.getArgNameStr(Index), Names));
  }
  countMIROperands(Made);
  return {{{std::move(Made)}}};
}

std::vector<MIRPattern> MIRPatternReader::readList(const DagInit &List, const MIRNames &Names) {
  std::vector<MIRPattern> Made(1);
  for (const auto &[Index, Value] : enumerate(List.getArgs())) {
    std::vector<MIRPattern> Choices(1);
    if (const auto *Entry = dyn_cast<DagInit>(Value))
      Choices = readEntry(*Entry, List.getArgNameStr(Index), Names);
    else if (const auto *Text = dyn_cast<StringInit>(Value))
      Choices.front().Codes.push_back({Text->getValue(), std::make_shared<MIRNames>(Names)});
    else
      fail("'" + Value->getAsString() + "' is neither an instruction nor code");
    if (Made.size() * Choices.size() > MaxMIRPatterns)
      unusable(Cause::OverLimit, "it stands for more than " + Twine(MaxMIRPatterns) + " patterns");
    for (const MIRPattern &Start : std::exchange(Made, {})) {
      for (const MIRPattern &Choice : Choices) {
        MIRPattern &Joined = Made.emplace_back(Start);
        append_range(Joined.Instrs, Choice.Instrs);
        append_range(Joined.Codes, Choice.Codes);
        if (Joined.Instrs.size() + Joined.Codes.size() > MaxMIRInstrs)
          unusable(Cause::OverLimit, "it lists more than " + Twine(MaxMIRInstrs) + " patterns");
      }
    }
  }
  return Made;
}

std::vector<MIRPattern> readMIRPatterns(const TargetModel &Target, const DagInit &List) {
  return MIRPatternReader(Target).readList(List, {});
}

std::vector<MIRPattern> getCommutedPatterns(const MIRPattern &Pattern) {
  const auto IsConstant = [&](const MIROperand &Operand) {
    return Operand.isConstant() || any_of(Pattern.Instrs, [&](const MIRInstr &Each) {
             return Each.Operator->getName() == "G_CONSTANT" && Each.defines(Operand.Name);
           });
  };
  std::vector<MIRPattern> Made = {Pattern};
  for (const auto &[Index, Instr] : enumerate(Pattern.Instrs)) {
    const bool Commutes = isSet(*Instr.Operator, "isCommutable") ||
                          hasDefNamed(*Instr.Operator, "IntrProperties", "Commutative");
    if (!Commutes || Instr.uses().size() < 2 || IsConstant(Instr.uses()[1]))
      continue;
    if (2 * Made.size() > MaxMIRPatterns)
      unusable(Cause::OverLimit, "it stands for more than " + Twine(MaxMIRPatterns) + " patterns");
    for (MIRPattern Swapped : std::vector(Made)) {
      std::vector<MIROperand> &Operands = Swapped.Instrs[Index].Operands;
      std::swap(Operands[Instr.NumDefs], Operands[Instr.NumDefs + 1]);
      Made.push_back(std::move(Swapped));
    }
  }
  return Made;
}

} // namespace tessel::tblgen
