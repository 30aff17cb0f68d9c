// A value that is put together from pieces of one size, as after a misaligned load.
//
// The legalizer joins the pieces in a balanced tree. LLVM's scheduler goes through such trees level
// by level, and spills each level if there are many. A chain has as many instructions, and needs
// only two registers.

class TwoPieces<int size> : OperandMatcher<2, [
  MatchCase<(OneUse<or> (OneUse<shl> $b, (X size)), $a), (ops $b, $a)>]>;
class Append<int size> : OutPatFrag<(ops node:$high, node:$low), (OR (SLLI $high, size), $low)>;

class FourPieces<int size>
    : Pat<(X (or (OneUse<shl> (X (TwoPieces<size> $d, $c)), (X !mul(size, 2))),
                 (TwoPieces<size> $b, $a))),
          (Append<size> (Append<size> (Append<size> $d, $c), $b), $a)>;
def : FourPieces<8>;
def : FourPieces<16>, Requires<[IsRV64]>;

def FourBytes : OperandMatcher<4, [
  MatchCase<(OneUse<or> (OneUse<shl> (X (TwoPieces<8> $d, $c)), (X 16)), (TwoPieces<8> $b, $a)),
            (ops $d, $c, $b, $a)>]>;
def AppendTwo : OutPatFrag<(ops node:$high, node:$b, node:$a),
                           (Append<8> (Append<8> $high, $b), $a)>;
def : Pat<(i64 (or (OneUse<shl> (i64 (FourBytes $h, $g, $f, $e)), (i64 32)),
                   (FourBytes $d, $c, $b, $a))),
          (AppendTwo (AppendTwo (AppendTwo (Append<8> $h, $g), $f, $e), $d, $c), $b, $a)>,
      Requires<[IsRV64]>;
