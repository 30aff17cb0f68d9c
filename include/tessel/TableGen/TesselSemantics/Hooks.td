// What C++ hooks promise. A proof assumes it, and validation checks the code that they select.

// A contract is stored like the meaning of an intrinsic that has the hook's name.
class HookContract<string hook, code text> : IntrinsicSemantics<[hook], text>;

// The GICustomOperandRenderer gives an operand that reads as `value`, where `$1` is its argument.
class Renders<string hook, code value> : HookContract<hook, value>;

// Mixed into a fragment: if its GISelPredicateCode holds of a root, the users of the first result
// read only the bits of `mask`.
class DemandsOnly<code mask> : IntrinsicSemantics<[], mask>;
