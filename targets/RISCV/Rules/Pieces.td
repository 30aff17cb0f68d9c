// A value that is put together from pieces of one size, as after a misaligned load.
//
// The legalizer joins the pieces in a balanced tree. LLVM's scheduler goes through such trees level
// by level, and spills each level if there are many. A chain has as many instructions, and needs
// only two registers.

class TwoPieces<int size, ValueType type> : OperandMatcher<2, [
  MatchCase<(OneUse<or> (OneUse<shl> $b, (type size)), $a), (ops $b, $a)>]>;
class Append<int size> : OutPatFrag<(ops node:$high, node:$low), (OR (SLLI $high, size), $low)>;

class FourPieces<int size, ValueType type, OperandMatcher two = TwoPieces<size, type>>
    : Pat<(type (or (OneUse<shl> (type (two $d, $c)), (type !mul(size, 2))), (two $b, $a))),
          (Append<size> (Append<size> (Append<size> $d, $c), $b), $a)>;
def : FourPieces<8, i32>, Requires<[IsRV32]>;
def : FourPieces<8, i64>, Requires<[IsRV64]>;
def : FourPieces<16, i64>, Requires<[IsRV64]>;

defvar TwoBytes = TwoPieces<8, i64>;
def FourBytes : OperandMatcher<4, [
  MatchCase<(OneUse<or> (OneUse<shl> (i64 (TwoBytes $d, $c)), (i64 16)), (TwoBytes $b, $a)),
            (ops $d, $c, $b, $a)>]>;
def AppendTwo : OutPatFrag<(ops node:$high, node:$b, node:$a),
                           (Append<8> (Append<8> $high, $b), $a)>;
def : Pat<(i64 (or (OneUse<shl> (i64 (FourBytes $h, $g, $f, $e)), (i64 32)),
                   (FourBytes $d, $c, $b, $a))),
          (AppendTwo (AppendTwo (AppendTwo (Append<8> $h, $g), $f, $e), $d, $c), $b, $a)>,
      Requires<[IsRV64]>;
