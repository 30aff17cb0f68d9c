// The kinds of value that rules speak of, and the matchers that several topics share.

// X fills an integer register, and Int may be narrower.
def X : ValueOn<[XLenVT], [GPRB]>;
def Int : ValueOn<[i1, i8, i16, i32, XLenVT], [GPRB]>;
def F16 : ValueOn<[f16], [FPRB]>;
def F32 : ValueOn<[f32], [FPRB]>;
def F64 : ValueOn<[f64], [FPRB]>;

def simm12 : ImmLeaf<XLenVT, "return isInt<12>(Imm);">;

// Constants are held sign-extended. This is one as the register's bits, without that extension.
def asUnsigned : GuardFunction<["k"], "IsRV64 ? uint64_t($k) : uint64_t(uint32_t($k))">;

// An operation whose result has no other use, so that folding it saves an instruction.
class OneUse<SDPatternOperator op> : PatFrag<(ops node:$a, node:$b), (op $a, $b)> {
  let HasOneUse = true;
}

// An operation of whose result the users, which are selected first, read only the low bits.
class LowBitsOf<int size, dag operands, dag operation>
    : PatFrag<operands, operation>, DemandsOnly<"zext(ones(" # size # "))"> {
  let GISelPredicateCode = "return usersReadOnlyLowBits(Call, " # size # ");";
}
class LowUnary<int size, SDPatternOperator op> : LowBitsOf<size, (ops node:$a), (op $a)>;
class LowBinary<int size, SDPatternOperator op>
    : LowBitsOf<size, (ops node:$a, node:$b), (op $a, $b)>;

// A sum of integers, or of a pointer and an integer.
def plus : PatFrags<(ops node:$a, node:$b), [(add $a, $b), (ptradd $a, $b)]>;
def plusEitherWay : PatFrags<(ops node:$a, node:$b), [(plus $a, $b), (ptradd $b, $a)]>;

// The low word of $x, extended to 64 bits.
def zext32 : PatFrags<(ops node:$x), [(i64 (and $x, 0xffffffff)), (i64 (zext i32:$x))]>;
def sext32 : PatFrags<(ops node:$x), [(i64 (sext_inreg $x, i32)), (i64 (sext i32:$x))]>;

// Zero needs no instruction, for it has a register.
def RegOrZero : OperandMatcher<1, [
  MatchCase<(ops 0), (ops X0)>,
  MatchCase<(ops node:$x), (ops $x)>], 0>;

// A register whose low word is the 64-bit operand, if that is a word extended.
def SignedWord : OperandMatcher<1, [
  MatchCase<(sext32 $x), (ops $x)>,
  MatchCase<(ops node:$x), (ops $x), "numSignBits($x) > 32">], 3>;
def UnsignedWord : OperandMatcher<1, [
  MatchCase<(zext32 $x), (ops $x)>,
  MatchCase<(ops node:$x), (ops $x), "(knownZeros($x) >> 32) == -1">], 3>;
