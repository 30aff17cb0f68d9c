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
