// Parts of a register: its elements, and its halves.

def : Semantics<[G_EXTRACT], "trunc($1 >> $2)">;
def : Semantics<[G_INSERT], "replace_at($1, $2, $3)">;
def : SemanticFunctions<[{
  replace_at(x, part, place) =
      x & ~(zext(ones(width(part)), width(x)) << place) | zext(part, width(x)) << place;
  lane(i, size) { require(i < 128 / size, "there is no such element"); i }
  picked(x, size, i) = element_at(x, size, lane(i, size));
  replaced(x, i, part) = replace_at(x, part, lane(i, width(part)) * width(part));
}]>;

// An element as a value of its own, in either bank.
class Lane<int size> {
  int Size = size;
  Width In = !if(!eq(size, 64), FullWidth, HalfWidth);
  ValueOn Integer = ValueOn<[!cast<ValueType>("i" # size)], [GPRB]>;
  ValueOn Float = ValueOn<[!cast<ValueType>("i" # size)], [FPRB]>;
  RegisterClass Class = !cast<RegisterClass>("FPR" # size);
  SubRegIndex Index = !cast<SubRegIndex>(!substr("bhsd", !sub(!logtwo(size), 3), 1) # "sub");
}
class IsLane<string place, int size, int width> {
  code Guard = place # " >= 0 && " # place # " < " # width # " && " # place # " % " # size #
      " == 0";
}
class FloatAsFull<Lane l, dag x> { dag D = (FPR128 (INSERT_SUBREG (IMPLICIT_DEF), x, l.Index)); }

foreach size = Sizes in {
  defvar l = Lane<size>;
  defvar from = (ins FPR128:$n, Immediate:$j);
  defvar at = (ins FPR128:$old, Immediate:$i);
  defvar picked = "picked($n, " # size # ", $j)";
  def UMOVvi#size : Inst<(outs l.In.Class:$d), from>, Means<"zext(" # picked # ")">;
  foreach w = !filter(w, Widths, !gt(w.Bits, size)) in
    def SMOVvi#size#to#w.Bits : Inst<(outs w.Class:$d), from>, Means<"sext(" # picked # ")">;
  def DUPi#size : Inst<(outs l.Class:$d), from>, Means<picked>;
  let Constraints = "$old = $d" in {
    def INSvi#size#gpr : Inst<(outs FPR128:$d), !con(at, (ins l.In.Class:$n))>,
                         Means<"replaced($old, $i, trunc($n, " # size # "))">;
    def INSvi#size#lane : Inst<(outs FPR128:$d), !con(at, from)>,
        Means<"replaced($old, $i, " # picked # ")">;
    let mayLoad = true in
    def LD1i#size : Inst<(outs FPR128:$d), !con(at, (ins GPR64sp:$address))>,
                    Means<"replaced($old, $i, read($address, " # size # ", 0))">;
  }
  let mayStore = true in
  def ST1i#size : Inst<(outs), !con(from, (ins GPR64sp:$address))>,
                  Means<"write($address, " # picked # ", 0)">;
}

// A whole register, and the number of the operand among its elements.
class Picked<int size, string lane = "$from / " # size> : OperandMatcher<2, [
  MatchCase<(G_EXTRACT AnyFull:$v, timm:$from), (ops $v, lane), IsLane<"$from", size, 128>.Guard>,
  MatchCase<(G_EXTRACT AnyHalf:$v, timm:$from), (ops (Widened $v), lane),
            IsLane<"$from", size, 64>.Guard>]>;
class PlainLoad<int size> : PatFrag<(ops node:$p), (G_LOAD $p)> {
  let HasOneUse = true;
  let GISelPredicateCode = "return memorySize(MI) == " # size # " && memoryOrdering(MI) == 0;";
}

foreach size = Sizes in {
  defvar l = Lane<size>;
  defvar lane = "$at / " # size;
  defvar picked = (Picked<size> $n, $j);
  foreach whole = !if(!eq(size, 64), [InFull<8>]<Arrangement>, Bytes) in {
    defvar V = Whole<whole>.Value;
    defvar full = AsFull<whole.Bits, (V $v)>.D;
    defvar isLane = IsLane<"$at", size, whole.Bits>.Guard;
    defvar byLane = Named<"INSvi" # size # "lane">.I;

    def : Pat<(l.Integer (G_EXTRACT V:$v, timm:$at)), (Named<"UMOVvi" # size>.I full, lane)>,
          GuardedBy<isLane>;
    def : Pat<(V (G_INSERT $v, l.Integer:$x, timm:$at)),
              FromFull<whole.Bits, (Named<"INSvi" # size # "gpr">.I full, lane, $x)>.D>,
                  GuardedBy<isLane>;
    def : Pat<(V (G_INSERT $v, (ValueOn<l.Integer.Types> picked), timm:$at)),
              FromFull<whole.Bits, (byLane full, lane, $n, $j)>.D>, GuardedBy<isLane>;
    def : Pat<(V (G_INSERT $v, (ValueOn<l.Integer.Types> (PlainLoad<size> X:$p)), timm:$at)),
              FromFull<whole.Bits, (Named<"LD1i" # size>.I full, lane, $p)>.D>, GuardedBy<isLane>;
    if !ne(size, 8) then {
      defvar F = !if(!eq(size, 64), Half64, l.Float);
      def : Pat<(F (G_EXTRACT V:$v, 0)), (EXTRACT_SUBREG $v, l.Index)>;
      def : Pat<(F (G_EXTRACT V:$v, timm:$at)), (Named<"DUPi" # size>.I full, lane)>,
          GuardedBy<isLane>;
      def : Pat<(V (G_INSERT $v, l.Float:$x, timm:$at)),
                FromFull<whole.Bits, (byLane full, lane, FloatAsFull<l, (l.Class $x)>.D, 0)>.D>,
            GuardedBy<isLane>;
      let AddedComplexity = 10 in {
        def : Pat<(V (G_INSERT (G_IMPLICIT_DEF), l.Float:$x, 0)),
                  (INSERT_SUBREG (whole.Class (IMPLICIT_DEF)), $x, l.Index)>;
        foreach at = Addressings<size>.All in
          def : Pat<(V (G_INSERT (G_IMPLICIT_DEF),
                                 (ValueOn<l.Integer.Types> (PlainLoad<size> at.Input)), 0)),
                    (INSERT_SUBREG (whole.Class (IMPLICIT_DEF)),
                       !setdagop(at.Operands,
                                 Named<"LD" # at.Form.Infix #
                                       !substr("BHSD", !sub(!logtwo(size), 3), 1) #
                                       at.Form.Suffix>.I),
                       l.Index)>;
        defm : Stores<(ops (ValueOn<l.Integer.Types> (G_EXTRACT V:$v, 0))), size,
                      !substr("BHSD", !sub(!logtwo(size), 3), 1),
                      (ops (EXTRACT_SUBREG $v, l.Index))>;
      }
    }
  }
  def : Pat<(G_STORE (ValueOn<l.Integer.Types> picked), X:$p), (Named<"ST1i" # size>.I $n, $j, $p)>,
        GuardedBy<"memorySize(MI) == " # size #
                  " && memoryOrdering(MI) == 0 && opcodeOf($p) != G_PTR_ADD">;

  if !lt(size, 32) then {
    defvar widened = (W (G_ANYEXT (l.Integer picked)));
    let AddedComplexity = 40 in
    def : Pat<(W (and widened, !sub(!shl(1, size), 1))), (Named<"UMOVvi" # size>.I $n, $j)>;
    def : Pat<(W (G_SEXT_INREG widened, size)), (Named<"SMOVvi" # size # "to32">.I $n, $j)>;
  }
}
def : Pat<(X (sext (W (Picked<32> $n, $j)))), (SMOVvi32to64 $n, $j)>;

//===-- Halves and whole registers -----------------------------------------===//

def Joined : OutPatFrag<(ops node:$low, node:$high),
                        (INSvi64lane (Widened $low), 1, (Widened $high), 0)>;
def : Pat<(AnyFull (G_CONCAT_VECTORS AnyHalf:$low, AnyHalf:$high)), (Joined $low, $high)>;
def : Pat<(AnyFull (G_CONCAT_VECTORS AnyHalf:$low, (AnyHalf (G_IMPLICIT_DEF)))), (Widened $low)>;

def Quad : ValueOn<[i128], [FPRB]>;
def : Pat<(Quad (G_MERGE_VALUES X:$low, X:$high)), (INSvi64gpr (Widened (FMOVXDr $low)), 1, $high)>;
def : Pattern<(set X:$low, X:$high, (G_UNMERGE_VALUES Quad:$v)),
              [(UMOVvi64 $v, 0), (UMOVvi64 $v, 1)]>;

def Bits64 : ValueOn<[i64, v8i8, v4i16, v2i32]>;
def : Pat<(Bits64 (G_BITCAST Half64:$x)), (COPY $x)>;
def : Pat<(AnyHalf (G_BITCAST X:$x)), (FMOVXDr $x)>;
def : Pat<(Full128 (G_BITCAST Full128:$x)), (COPY $x)>;
foreach op = [G_PTRTOINT, G_INTTOPTR] in
  def : Pat<(InFull<64>.Value (op InFull<64>.Value:$x)), (COPY $x)>;

//===-- One value in each element ------------------------------------------===//

foreach a = WithOneWord in
  let mayLoad = true in
  def LD1R#a.Short : Inst<(outs a.Class:$d), (ins GPR64sp:$address)>,
                     Means<"let x = read($address, " # a.Size # ", 0); for_elements(" # a.Count #
                           ", x)">;

foreach a = Vectors in {
  defvar l = Lane<a.Size>;
  defvar each = "for_elements(" # a.Count # ", ";
  def DUP#a.Name#gpr : Inst<(outs a.Class:$d), (ins l.In.Class:$n)>,
      Means<each # "trunc($n, " # a.Size # "))">;
  def DUP#a.Name#lane : Inst<(outs a.Class:$d), (ins FPR128:$n, Immediate:$j)>,
                        Means<each # "picked($n, " # a.Size # ", $j))">;
  defvar byLane = Named<"DUP" # a.Name # "lane">.I;
  defvar Any = ValueOn<l.Integer.Types>;
  def : Pat<(a.Value (splat l.Integer:$x)), (Named<"DUP" # a.Name # "gpr">.I $x)>;
  if !ne(a.Size, 8) then
    def : Pat<(a.Value (splat l.Float:$x)), (byLane FloatAsFull<l, (l.Class $x)>.D, 0)>;
  def : Pat<(a.Value (splat (Any (Picked<a.Size> $n, $j)))), (byLane $n, $j)>;
  def : Pat<(a.Value (splat (Any (PlainLoad<a.Size> X:$p)))), (Named<"LD1R" # a.Short>.I $p)>;
}
