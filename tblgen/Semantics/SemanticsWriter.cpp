#include "SemanticsWriter.h"

#include "RegisterPlaces.h"

#include "tessel/Semantics/Syntax.h"
#include "tessel/Support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"

#include <map>

using namespace llvm;

namespace tessel::tblgen {
namespace {

using semantics::Builtin;
using semantics::FunctionSyntax;
using semantics::Syntax;
using table::MeaningKind;

/// A text in the semantics language, and the record that holds it.
struct Source {
  const Record *Def = nullptr;
  StringRef Text;
};

/// What a text needs of the instruction that it runs for.
struct Needs {
  std::set<StringRef> Operands, AssignedRegisters, Functions;
};

class SemanticsWriter {
public:
  SemanticsWriter(TargetModel &Target, TableSections &Table, Reporter &Report)
      : Target(Target), Table(Table), Report(Report) {}

  /// False after a syntax error, which leaves functions undefined.
  bool addFunctions();
  void addInstrs();
  void addOthers();

private:
  struct Function {
    Source Where;
    FunctionSyntax Parsed;
    Needs Direct;
  };

  void report(const Source &Where, const char *At, const Twine &Message);
  void report(const Source &Where, Error Failed);
  void store(MeaningKind Kind, StringRef Name, size_t Index, const Source &Where,
             StringRef OperandNames = "");
  SmallVector<StringRef> defineFunctions(const Source &Where);
  void checkFunction(StringRef Name);
  bool defineFromRecord(StringRef Name);
  void checkCall(const Source &Where, const Syntax &Node, Needs &Found);
  void check(const Source &Where, const Syntax &Node, Needs &Found);
  const Needs &checkBody(const Source &Where);
  bool mayRead(const Instruction &Instr, const Record &Reg) const;
  void addInstr(const Instruction &Instr, const Source &Where);
  void addPositional(MeaningKind Kind, StringRef Name, size_t Index, const Source &Where,
                     StringRef OperandNames);

  TargetModel &Target;
  TableSections &Table;
  Reporter &Report;
  std::map<StringRef, Function> Functions;
  std::map<StringRef, Needs> Bodies;
  std::set<std::string> PredicateTexts;
  bool AllParsed = true;
};

} // namespace

/// Points into the text if that stands in the record's file as it is, and else quotes it.
void SemanticsWriter::report(const Source &Where, const char *At, const Twine &Message) {
  const unsigned Buffer = SrcMgr.FindBufferContainingLoc(Where.Def->getLoc().front());
  const StringRef File = SrcMgr.getMemoryBuffer(Buffer)->getBuffer();
  const size_t Start =
      File.find(Where.Text, Where.Def->getLoc().front().getPointer() - File.data());
  const size_t Offset = At - Where.Text.data();
  if (Start == StringRef::npos) {
    const StringRef Near = Where.Text.substr(Offset - std::min<size_t>(Offset, 20), 60);
    Report.report(Where.Def, {Fault::Mistake, Message + ", in the semantics `" + Near + "`"});
    return;
  }
  RecordKeeper Scratch;
  const Record Place("", SMLoc::getFromPointer(File.data() + Start + Offset), Scratch);
  Report.report(&Place, {Fault::Mistake, Message});
}

void SemanticsWriter::report(const Source &Where, Error Failed) {
  handleAllErrors(std::move(Failed),
                  [&](const Diagnostic &Found) { report(Where, Found.Location, Found.Message); });
}

void SemanticsWriter::store(MeaningKind Kind, StringRef Name, size_t Index, const Source &Where,
                            StringRef OperandNames) {
  const SourceLine Line = getSourceLine(*Where.Def);
  Table.Meanings.push_back({Table.addString(Name), Table.addString(Where.Text),
                            Table.addString(OperandNames), Table.addString(Line.File), Line.Line,
                            Kind, static_cast<uint32_t>(Index)});
}

SmallVector<StringRef> SemanticsWriter::defineFunctions(const Source &Where) {
  Expected<std::vector<FunctionSyntax>> Parsed = semantics::parseFunctions(Where.Text);
  if (!Parsed) {
    report(Where, Parsed.takeError());
    AllParsed = false;
    return {};
  }
  store(MeaningKind::Functions, "", 0, Where);
  SmallVector<StringRef> Names;
  for (FunctionSyntax &Each : *Parsed) {
    Names.push_back(Each.Name);
    const auto Earlier = Functions.find(Each.Name);
    if (Earlier != Functions.end() && !Where.Def->isSubClassOf("OverridingFunctions"))
      report(Where, Each.Name.data(),
             "'" + Each.Name + "' is already defined; OverridingFunctions can replace it");
    Functions[Names.back()] = {Where, std::move(Each)};
  }
  return Names;
}

void SemanticsWriter::checkFunction(StringRef Name) {
  Function &Checked = Functions.at(Name);
  check(Checked.Where, Checked.Parsed.Body, Checked.Direct);
}

bool SemanticsWriter::addFunctions() {
  SmallVector<StringRef> Names;
  for (const Record *Def : getDefs(Target.Records, "SemanticFunctions"))
    Names.append(defineFunctions({Def, getText(*Def, "Text")}));
  if (!AllParsed)
    return false;
  for (const StringRef Name : Names)
    checkFunction(Name);
  return true;
}

/// Features, settings and predicates enter the table once they are named.
bool SemanticsWriter::defineFromRecord(StringRef Name) {
  const Record *Def = Target.Records.getDef(Name);
  if (!Def)
    return false;
  if (Def->isSubClassOf("Predicate")) {
    const std::string Text = (Name + " = " + getText(*Def, "CondString")).str();
    for (const StringRef Each : defineFunctions({Def, *PredicateTexts.insert(Text).first}))
      checkFunction(Each);
  } else if (Def->isSubClassOf("SubtargetFeature")) {
    store(MeaningKind::Feature, Name, Target.Features.idOf(*Def), {Def});
  } else if (const auto Setting = find(Target.Settings, Def); Setting != Target.Settings.end()) {
    store(MeaningKind::Setting, Name, Setting - Target.Settings.begin(), {Def});
  } else if (!Def->isSubClassOf("Register")) {
    return false;
  }
  Functions.try_emplace(Def->getName());
  return true;
}

void SemanticsWriter::checkCall(const Source &Where, const Syntax &Node, Needs &Found) {
  if (!Functions.contains(Node.Text) && !defineFromRecord(Node.Text)) {
    report(Where, Node.Text.data(),
           "'" + Node.Text + "' is no function, register, feature, predicate or setting");
    return;
  }
  Found.Functions.insert(Node.Text);
  if (const unsigned Wanted = Functions.at(Node.Text).Parsed.NumParameters;
      Wanted != Node.Parts.size())
    report(Where, Node.Text.data(),
           "'" + Node.Text + "' takes " + Twine(Wanted) + " arguments, not " +
               Twine(Node.Parts.size()));
}

void SemanticsWriter::check(const Source &Where, const Syntax &Node, Needs &Found) {
  ArrayRef<Syntax> Parts = Node.Parts;
  if (Node.Form == Syntax::Operand)
    Found.Operands.insert(Node.Text);
  if (Node.Form == Syntax::Call)
    checkCall(Where, Node, Found);
  if (Node.Form == Syntax::Assign && Parts[0].Form == Syntax::Call) {
    Found.AssignedRegisters.insert(Parts[0].Text);
    // To assign a register is not to read it.
    Needs OfTarget;
    check(Where, Parts.consume_front(), OfTarget);
  }
  const auto Applies = [&](Builtin Op) {
    return Node.Form == Syntax::Apply && Node.Operation == Op;
  };
  if ((Applies(Builtin::Optional) || Applies(Builtin::Elements)) &&
      Parts[0].Form != Syntax::Operand)
    report(Where, Node.Text.data(), "'" + Node.Text + "' takes an operand");
  if (Applies(Builtin::Optional))
    Parts = Parts.drop_front();
  for (const Syntax &Part : Parts)
    check(Where, Part, Found);
}

/// The result includes the needs of all that it calls. A family's text is checked once.
const Needs &SemanticsWriter::checkBody(const Source &Where) {
  const auto [Entry, IsNew] = Bodies.try_emplace(Where.Text);
  Needs &Found = Entry->second;
  if (!IsNew)
    return Found;
  if (Expected<Syntax> Body = semantics::parseBody(Where.Text))
    check(Where, *Body, Found);
  else
    report(Where, Body.takeError());
  for (SmallVector<StringRef> Pending = to_vector(Found.Functions); !Pending.empty();) {
    const Needs &More = Functions.at(Pending.pop_back_val()).Direct;
    Found.Operands.insert(More.Operands.begin(), More.Operands.end());
    Found.AssignedRegisters.insert(More.AssignedRegisters.begin(), More.AssignedRegisters.end());
    copy_if(More.Functions, std::back_inserter(Pending),
            [&](StringRef Name) { return Found.Functions.insert(Name).second; });
  }
  return Found;
}

bool SemanticsWriter::mayRead(const Instruction &Instr, const Record &Reg) const {
  const auto Holds = [&](PhysReg Whole) {
    return Target.Registers.isWithin(Target.Registers.idOf(Reg), Whole);
  };
  return any_of(Instr.ImplicitUses, Holds) ||
         any_of(getDefs(Target.Records, "FixedRegister"), [&](const Record *Fixed) {
           return Holds(Target.Registers.idOf(*Fixed->getValueAsDef("Reg")));
         });
}

void SemanticsWriter::addInstr(const Instruction &Instr, const Source &Where) {
  const Needs &Found = checkBody(Where);
  const auto Complain = [&](const Twine &Message) {
    Report.report(Where.Def, {Fault::Mistake, "the semantics of " + Instr.Name + Message});
  };
  for (const StringRef Name : Found.Operands) {
    size_t Index = 0;
    const bool Exists =
        Name.getAsInteger(10, Index)
            ? any_of(Instr.Slots, [&](const MachineSlot &Slot) { return Slot.Name == Name; })
            : Index < Instr.Slots.size() || Instr.is(table::IsVariadic);
    if (!Exists)
      Complain(" names $" + Name + ", which is none of its operands");
  }
  for (const StringRef Name : Found.AssignedRegisters) {
    const Record *Reg = Target.Records.getDef(Name);
    if (!Reg || !is_contained(getDefList(*Instr.Def, "Defs"), Reg))
      Complain(" assigns " + Name + ", which is not among its Defs");
  }
  for (const StringRef Name : Found.Functions)
    if (const Record *Reg = Target.Records.getDef(Name);
        Reg && Reg->isSubClassOf("Register") && !mayRead(Instr, *Reg))
      Complain(" reads " + Name + ", which is not among its Uses");
  std::string Names;
  for (const MachineSlot &Slot : Instr.Slots)
    Names.append(Slot.Name).push_back(',');
  store(MeaningKind::Instr, Instr.Name, Instr.Opc, Where, Names);
}

void SemanticsWriter::addInstrs() {
  for (const Instruction &Instr : Target.Instrs.Instrs)
    if (Instr.Def && Instr.Def->isSubClassOf("Means") && !getText(*Instr.Def, "Meaning").empty())
      addInstr(Instr, {Instr.Def, getText(*Instr.Def, "Meaning")});
  for (const Record *Def : getDefs(Target.Records, "Semantics"))
    for (const Record *Instr : getDefList(*Def, "Instructions"))
      addInstr(Target.Instrs.get(*Instr), {Def, getText(*Def, "Text")});
}

void SemanticsWriter::addPositional(MeaningKind Kind, StringRef Name, size_t Index,
                                    const Source &Where, StringRef OperandNames) {
  for (const StringRef Operand : checkBody(Where).Operands)
    if (!all_of(Operand, isDigit) && !is_contained(split(OperandNames, ','), Operand))
      Report.report(Where.Def, {Fault::Mistake, "there is no operand $" + Operand + " here"});
  store(Kind, Name, Index, Where, OperandNames);
}

void SemanticsWriter::addOthers() {
  for (const Record *Def : getDefs(Target.Records, "IntrinsicSemantics")) {
    const Source Where = {Def, getText(*Def, "Text")};
    // TableGen cannot spell the name of a fragment that has none of its own.
    if (Def->isSubClassOf("DemandsOnly"))
      addPositional(MeaningKind::Intrinsic, getHookName("fragment", *Def), 0, Where, "");
    else
      for (const StringRef Name : Def->getValueAsListOfStrings("Names"))
        addPositional(MeaningKind::Intrinsic, Name, 0, Where, "");
  }
  for (const Record *Def : getDefs(Target.Records, "TargetFlagSemantics"))
    addPositional(MeaningKind::TargetFlag, getText(*Def, "Flags"), 0, {Def, getText(*Def, "Text")},
                  ",symbol,");
  for (const Record *Def : getDefs(Target.Records, "FixedRegister")) {
    const Record &Reg = *Def->getValueAsDef("Reg");
    addPositional(MeaningKind::Register, Reg.getName(), Target.Registers.idOf(Reg),
                  {Def, getText(*Def, "Text")}, "");
  }
  for (const Record *Def : getDefs(Target.Records, "BankLayout")) {
    const Record &Bank = *Def->getValueAsDef("Bank");
    const unsigned Id = Target.Registers.idOf(Bank);
    addPositional(MeaningKind::BankRead, Bank.getName(), Id, {Def, getText(*Def, "Read")},
                  "value,register,");
    addPositional(MeaningKind::BankHold, Bank.getName(), Id, {Def, getText(*Def, "Hold")},
                  "register,value,");
  }
}

void writeSemantics(TargetModel &Target, TableSections &Table, Reporter &Report) {
  writeRegisterPlaces(Target, Table);
  SemanticsWriter Writer(Target, Table, Report);
  if (!Writer.addFunctions())
    return;
  Writer.addInstrs();
  Writer.addOthers();
}

} // namespace tessel::tblgen
