// What lowering needs to know of a target, and cannot learn from its rules. Of several facts of one
// name, the first whose predicate holds counts.

def AlwaysHolds : Predicate<"true">;

class TargetFacts<string name, list<dag> rows, Predicate when = AlwaysHolds>
  : LookupRows<name, !foreach(row, rows, !con((ops when), row))>;
class TargetFact<string name, dag value, Predicate when = AlwaysHolds>
  : TargetFacts<name, [value], when>;

// Conventions have their numbers in LLVM IR.
defvar CConvention = 0;
defvar FastConvention = 8;

// Each value takes the next register of its kind, or else the next word of the stack. A float that
// finds no float register counts as an integer. A value of two words takes two places, and a wider
// one is passed by its address. Results take at most two of the first registers of C's convention,
// or else memory whose address is a first argument.
//
// `preserved` names LLVM's mask of the registers that a call keeps. With `alignsPairs`, a value of
// two words is aligned to both on the stack, and starts at an even register if it is variadic. With
// `keepsFloatsApart`, a float goes from its own registers straight to the stack, and is not padded.
class CallingConvention<int number, string preserved, int stackAlignment, Predicate when,
                        bit alignsPairs = true, bit keepsFloatsApart = false>
  : TargetFact<"conventions",
               (ops number, preserved, stackAlignment, alignsPairs, keepsFloatsApart), when>;

// Floats of `floatBits` take these, or integers if that is zero. A float that has no list of its
// own size goes in the next wider one, under bits that are all ones. The lists for floats name the
// same registers in the same order.
class ArgumentRegisters<int number, int floatBits, list<Register> registers, Predicate when>
  : TargetFacts<"argumentRegisters", !foreach(each, registers, (ops number, floatBits, each)),
                when>;

// These generic instructions of the target's read only the low bits of their operands, and extend
// the sign of their result from as many.
class NarrowOperations<int width, list<Instruction> operations>
  : TargetFacts<"narrowOperations", !foreach(each, operations, (ops each, width))>;

// A start for a convention of any other kind. Integers and pointers of up to a word take the
// registers in turn and then words of the stack, and one such result comes in `result`. A function
// that passes anything else, or has variadic arguments or assembly with operands, is refused.
multiclass WordConvention<list<int> numbers, string preserved, int stackAlignment,
                          list<Register> arguments, Register result> {
  foreach number = numbers in {
    def : CallingConvention<number, preserved, stackAlignment, AlwaysHolds>;
    def : ArgumentRegisters<number, 0, arguments, AlwaysHolds>;
    def : TargetFact<"wordResults", (ops number, result)>;
  }
}

// Makes a CallingConvention pass each value whole, as Arm's does. An integer of up to half a word
// takes the half of its register from `halves`. A pair of words starts at an even register. A float
// or a vector takes a float register or the stack, even if it is variadic. An array takes registers
// for all its members, or else is packed on the stack. Results take as many registers as arguments
// can, and the address of those in memory goes in `resultAddress`. A `va_list` has four words.
multiclass WholeValues<int number, list<Register> halves, Register resultAddress> {
  def : TargetFact<"resultAddresses", (ops number, resultAddress)>;
  def : TargetFacts<"halfArgumentRegisters", !foreach(each, halves, (ops number, each))>;
}

// The generic instruction `op` of the target's gives a vector of `count` elements of `size` bits,
// whose elements come from these places in its vectors. It takes `immediate` if it has room for one.
class ShuffleFact<int count, int size, Instruction op, list<int> sources, int immediate = 0>
  : TargetFact<"shuffles", (ops count, size, op, immediate, !interleave(sources, " "))>;

// A function of the runtime does the atomic update, at the ordering of that number in LLVM IR. It
// takes the operands, negated with "-" or inverted with "~", and then the address.
class AtomicHelper<Instruction op, int size, int ordering, string name, string change, Predicate when>
  : TargetFact<"libraryCalls", (ops op, size, ordering, name, change, 0), when>;
