// What Tessel adds to LLVM's vocabulary for target descriptions. See docs/patterns.md.
#ifndef TESSEL_TD
#define TESSEL_TD

//===-- The target ---------------------------------------------------------===//

// An architecture that the description serves. One with an `os` overrides the general one.
// Pointer sizes go by address space, and the first also covers those not listed.
class SupportedTriple<string arch, list<int> pointerSizes, string defaultProcessor = "",
                      list<SubtargetFeature> features = [], string os = ""> {
  string Arch = arch;
  string OS = os;
  list<int> PointerSizes = pointerSizes;
  string DefaultProcessor = defaultProcessor;
  list<SubtargetFeature> Features = features;
}

// No function is selected while the predicate holds.
class RefuseWhen<Predicate condition, string message> {
  Predicate Condition = condition;
  string Message = message;
}

// Features of LLVM's target that change nothing about which selections are right, by their names.
// Once a description lists any, it refuses to have an unknown feature switched on. Without
// `mayBeOff`, it also refuses to have these switched off.
class IgnoredFeatures<list<string> names, bit mayBeOff = true> {
  list<string> Names = names;
  bit MayBeOff = mayBeOff;
}

// An instruction reads at most `count` different registers of the bank, or `raisedCount` on the
// processors for which the predicate holds. Selection copies any more to another bank.
class ReadLimit<RegisterBank bank, int count, Predicate raisedWhen, int raisedCount,
                list<Register> exempt = []> {
  RegisterBank Bank = bank;
  int Count = count;
  Predicate RaisedWhen = raisedWhen;
  int RaisedCount = raisedCount;
  list<Register> Exempt = exempt;
}

// Mixed into the instructions that have the limit.
class LimitedBy<ReadLimit limit> {
  ReadLimit Reads = limit;
}

// A description of more than 1,000 rules gets small bytecode, unless it has one of these.
class PreferFastBytecode;

// Adds rows `(ops cell, ...)` to a table that C++ reads through tessel::Lookup.
class LookupRows<string table, list<dag> rows> {
  string Table = table;
  list<dag> Rows = rows;
}

// Where the predicate holds, selection takes the subclass wherever it would take the class.
class NarrowedClass<Predicate when, RegisterClass wide, RegisterClass narrow>
    : LookupRows<"narrowedClasses", [(ops when, wide, narrow)]>;

// Says more of a bank than its classes do.
class BankDetails<RegisterBank bank, list<DAGOperand> defaultClasses,
                  list<RegisterBank> cannotCopyFrom = [], int onlySize = 0> {
  RegisterBank Bank = bank;
  // A value that nothing else constrains gets the smallest of these that holds it.
  list<DAGOperand> DefaultClasses = defaultClasses;
  // Banks from which a plain COPY would change the value. Selection never adds such a copy.
  list<RegisterBank> CannotCopyFrom = cannotCopyFrom;
  // If not zero, a register of one of its classes is in this bank only at this size in bits.
  int OnlySize = onlySize;
}

// A fact about the function, which guards and predicates read by the name of the def. The key is
// `machineFunctionInfo.PATH`, `attribute.NAME` or `option.NAME`.
class FunctionSetting<string key, int default = 0> {
  string Key = key;
  int Default = default;
}

// Whether the key has this text.
class FunctionSettingIs<string key, string text, bit default = false>
    : FunctionSetting<key, default> {
  string Text = text;
}

// A physical register that the key names. Outputs may use it as an operand.
class FunctionRegister<string key, Register default> : FunctionSetting<key> {
  Register DefaultRegister = default;
}

//===-- Inputs -------------------------------------------------------------===//

// Stands where a type can: the value has any of the types, in any of the banks. An empty list
// allows all.
class ValueOn<list<ValueType> types, list<RegisterBank> banks = []> {
  list<ValueType> Types = types;
  list<RegisterBank> Banks = banks;
}

// An address of that type, where the memory operand of the root names one of the address spaces.
// That may say more than the pointer's own type does.
class AddressIn<list<int> spaces, ValueType type> : ValueOn<[type]> {
  list<int> MemorySpaces = spaces;
}

// (through_copies X) matches X even if copies lie between it and its user. A name there
// stands for the register that the copies start from.
def through_copies;

// A function for guards. Its body names a parameter `$x`.
class GuardFunction<list<string> parameters, code body> {
  list<string> Parameters = parameters;
  code Body = body;
}

// One way for an OperandMatcher to match: if the operand fits the input and the guard holds, the
// matcher yields `(ops ...)`. An input of `(ops node:$x)` fits anything.
class MatchCase<dag input, dag results, code guard = [{}]> {
  dag Input = input;
  dag Results = results;
  code Guard = guard;
}

// Among a case's results, (emit (INSTR ...)) is none: it builds the instruction for the registers
// that it defines implicitly, such as flags, which the rule's output then reads.
def emit;

// A complex pattern made of cases, of which the first that fits is taken.
class OperandMatcher<int numResults, list<MatchCase> cases, int complexity = -1>
    : ComplexPattern<untyped, numResults, "", [], [], complexity> {
  list<MatchCase> Cases = cases;
}

//===-- Rules --------------------------------------------------------------===//

// Mixed into a Pattern or a GINodeEquiv: it applies only if the guard holds.
class GuardedBy<code guard> {
  code Guard = guard;
}

// Refuses the function, with a message that says why, where the input matches.
class RefusePat<dag input, string message> : Pattern<input, []> {
  string Message = message;
}

// Leaves the output to the C++ function `bool hook(HookCall &)`, which gets the named operands.
class HookPat<dag input, string hook, list<string> operands = []> : Pattern<input, []> {
  string Hook = hook;
  list<string> HookOperands = operands;
}

// (WithTargetFlags<"lo"> $symbol) outputs `target-flags(lo) @symbol`.
class WithTargetFlags<string flags> {
  string Flags = flags;
}

//===-- For records that are defined elsewhere -----------------------------===//
// Each stands in for the C++ of a record, and overrides any earlier one for that record.

class FragmentGuard<PatFrags fragment, code guard> {
  PatFrags Fragment = fragment;
  code Guard = guard;
}

class PredicateGuard<Predicate predicate, code guard> {
  Predicate Condition = predicate;
  code Guard = guard;
}

// What `Subtarget->name()` gives, in every predicate that calls it.
class SubtargetMethod<string name, code value> {
  string Method = name;
  code Body = value;
}

class ComplexMatcher<ComplexPattern pattern, OperandMatcher matcher> {
  ComplexPattern Complex = pattern;
  OperandMatcher Matcher = matcher;
}

// The immediate that a transform makes of the constant `Imm`.
class TransformValue<SDNodeXForm transform, code value> {
  SDNodeXForm Transform = transform;
  code Body = value;
}

//===-- What LLVM's stock nodes and fragments lack -------------------------===//

class StockNodeEquiv<Instruction i, SDNode node> : GINodeEquiv<i, node>;

def : StockNodeEquiv<G_GLOBAL_VALUE, globaladdr>,
      GuardedBy<"!(symbolTraits(MI.getOperand(1)) & GlobalTrait::ThreadLocal)">;
def : StockNodeEquiv<G_GLOBAL_VALUE, globaltlsaddr>,
      GuardedBy<"symbolTraits(MI.getOperand(1)) & GlobalTrait::ThreadLocal">;
def : StockNodeEquiv<G_CONSTANT_POOL, constpool>;
def : StockNodeEquiv<G_JUMP_TABLE, jumptable>;
def : StockNodeEquiv<G_BRINDIRECT, brind>;
def : StockNodeEquiv<G_FREEZE, freeze>;
def : StockNodeEquiv<G_ADDRSPACE_CAST, addrspacecast>;
def : StockNodeEquiv<G_EXTRACT_VECTOR_ELT, vector_extract>;
def : StockNodeEquiv<G_INSERT_VECTOR_ELT, insertelt>;
def : StockNodeEquiv<G_INSERT_SUBVECTOR, insert_subvector>;
def : StockNodeEquiv<G_INSERT_SUBVECTOR, vector_insert_subvec>;
def : StockNodeEquiv<G_EXTRACT_SUBVECTOR, vector_extract_subvec>;
def : StockNodeEquiv<G_VSCALE, vscale>;
def : StockNodeEquiv<G_STEP_VECTOR, step_vector>;
def : StockNodeEquiv<G_SCMP, scmp>;
def : StockNodeEquiv<G_UCMP, ucmp>;
def : StockNodeEquiv<G_INDEXED_STORE, ist>;

// Earlier releases lack these fragments.
foreach name = ["fmul_contract", "fadd_contract", "fsub_contract"] in
  if !exists<PatFrags>(name) then
    def : FragmentGuard<!cast<PatFrags>(name), "MI.getFlag(MachineInstr::FmContract)">;
if !exists<PatFrags>("zext_nneg") then
  def : FragmentGuard<!cast<PatFrags>("zext_nneg"), "MI.getFlag(MachineInstr::NonNeg)">;
foreach fragment = [simple_load, simple_store] in
  def : FragmentGuard<fragment, "!(memoryFlags(MI) & MachineMemOperand::Volatile)">;
foreach fragment = [nontemporalload, nontemporalstore] in
  def : FragmentGuard<fragment, "memoryFlags(MI) & MachineMemOperand::NonTemporal">;
foreach fragment = [alignednontemporalload, alignednontemporalstore] in
  def : FragmentGuard<fragment, "8 * memoryAlign(MI) >= memorySize(MI)">;
def : FragmentGuard<unalignednontemporalstore, "8 * memoryAlign(MI) < memorySize(MI)">;
// The last operand of G_INDEXED_STORE is 1 if the address changes first.
foreach fragment = [pre_store, pre_truncst] in
  def : FragmentGuard<fragment, "MI.getOperand(4).getImm() == 1">;
foreach fragment = [post_store, post_truncst] in
  def : FragmentGuard<fragment, "MI.getOperand(4).getImm() == 0">;

#endif // TESSEL_TD
