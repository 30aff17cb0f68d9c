// Shifts whose result has the arrangement of their input.

def : SemanticFunctions<[{
  left_by(k, size) { require(k < size, "the amount is too large"); k }
  right_by(k, size) { require(k >= 1 && k <= size, "the amount is too large"); k }
  // The low byte of b says how far, and a negative one goes right. x has room for any that matters.
  moved(x, b, rounds) {
    let up = umin(b[7:0], width(b));
    let down = umin(-b[7:0], width(b) + 1);
    !b[7] ? x << up : rounds ? rounded_down(x, down) : ashr(x, down)
  }
}]>;

foreach s = Signednesses in
  foreach rounds = [0, 1] in {
    defvar name = !if(rounds, "rshl", "shl");
    defvar moved = "moved(" # s.Widen # "(a), b, " # rounds # ")";
    defm "" : Lanewise<s.Letter # !toupper(name), 2, WithOneWord, "trunc(" # moved # ", width(a))",
                       [],
                    s.Lower # name>;
    defm "" : Lanewise<s.Letter # "Q" # !toupper(name), 2, WithScalars,
                       s.Clamp # "(" # moved # ", width(a))",
                    [], s.Lower # "q" # name>;
  }

// The name of an instruction with an immediate amount.
class AmountName<string name, Arrangement a> {
  string Name = name #
      !cond(!ne(a.Count, 1) : a.Name # "_shift", !eq(a.Size, 64) : "d", true : "s");
}
class ByAmount<string name, Arrangement a> : Named<AmountName<name, a>.Name>;
multiclass ShiftsBy<string name, int count, bit goesLeft, code text,
                    list<Arrangement> all = WithOneWord> {
  foreach a = all in
    def NAME#AmountName<name, a>.Name
        : Inst<(outs a.Class:$d), !con(InputsOf<!listsplat(a.Class, count)>.D, (ins Immediate:$k))>,
          Means<ForElements<!cast<string>(a.Count), FirstInputs<count>.Positions, text,
                            !if(goesLeft, "left", "right") # "_by($k, " # a.Size # ")">.Text> {
      let Constraints = !if(!eq(count, 2), "$a = $d", "");
    }
}
defm "" : ShiftsBy<"SHL", 1, true, "a << k">;
defm "" : ShiftsBy<"USHR", 1, false, "a >> k">;
defm "" : ShiftsBy<"SSHR", 1, false, "ashr(a, k)">;
defm "" : ShiftsBy<"USRA", 2, false, "a + (b >> k)">;
defm "" : ShiftsBy<"SSRA", 2, false, "a + ashr(b, k)">;
defvar InsertLeft = "a & ~(ones(width(a)) << k) | b << k";
defvar InsertRight = "a & ~(ones(width(a)) >> k) | b >> k";
defm "" : ShiftsBy<"SLI", 2, true, InsertLeft>;
defm "" : ShiftsBy<"SRI", 2, false, InsertRight>;
def : NeonElements<"vsli", 2, InsertLeft, true>;
def : NeonElements<"vsri", 2, InsertRight, true>;
defm "" : ShiftsBy<"SQSHLU", 1, true, "clamp_unsigned(signed(a) << k, width(a))", WithScalars>;
def : NeonElements<"sqshlu", 2, "clamp_unsigned(moved(signed(a), b, 0), width(a))">;
foreach s = Signednesses in {
  defm "" : ShiftsBy<s.Letter # "RSHR", 1, false,
                     "trunc(rounded_down(" # s.Widen # "(a), k), width(a))">;
  defm "" : ShiftsBy<s.Letter # "QSHL", 1, true, s.Clamp # "(" # s.Widen # "(a) << k, width(a))",
                     Vectors>;
}

defvar EachAmount = (splat (Element imm:$k));
class IsLeftAmount<Arrangement a> : GuardedBy<"$k >= 0 && $k < " # a.Size>;
class IsRightAmount<Arrangement a, string k = "$k">
    : GuardedBy<k # " >= 1 && " # k # " <= " # a.Size>;

foreach a = Vectors in {
  defvar V = a.Value;
  defvar negate = Named<"NEG" # a.Name>.I;
  defvar shift = Named<"USHL" # a.Name>.I;
  def : Pat<(V (G_SHL $a, V:$n)), (shift $a, $n)>;
  def : Pat<(V (G_SHL $a, (V EachAmount))), (ByAmount<"SHL", a>.I $a, $k)>, IsLeftAmount<a>;
  foreach s = Signednesses in {
    defvar op = !if(!eq(s, Signed), G_ASHR, G_LSHR);
    def : Pat<(V (op $a, V:$n)), (Named<s.Letter # "SHL" # a.Name>.I $a, (negate $n))>;
    def : Pat<(V (op $a, (V EachAmount))), (ByAmount<s.Letter # "SHR", a>.I $a, $k)>,
        IsRightAmount<a>;
    def : Pat<(V (G_ADD $a, (Only<op> $b, (V EachAmount)))),
              (ByAmount<s.Letter # "SRA", a>.I $a, $b, $k)>,
          IsRightAmount<a>;
    def : Pat<(V (Neon<s.Lower # "rshl">.I V:$a, (V EachAmount))),
              (ByAmount<s.Letter # "RSHR", a>.I $a, "-$k")>,
          IsRightAmount<a, "-$k">;
    def : Pat<(V (Neon<s.Lower # "qshl">.I V:$a, (V EachAmount))),
              (ByAmount<s.Letter # "QSHL", a>.I $a, $k)>,
          IsLeftAmount<a>;
  }

  defvar size = !cast<string>(a.Size);
  defvar bytes = !if(!eq(a.Bits, 64), "v8i8", "v16i8");
  defvar spread = Named<"DUP" # a.Name # "gpr">.I;
  defvar move = !if(!eq(a.Size, 64), MOVi64imm, MOVi32imm);
  def : Pat<(V (G_ROTL $a, (V EachAmount))),
            (ByAmount<"SRI", a>.I (ByAmount<"SHL", a>.I $a, $k), $a, !strconcat(size, " - $k"))>,
                IsLeftAmount<a>;
  def : Pattern<(V (G_ROTL $a, V:$n)),
                [(set $up, (Named<"AND" # bytes>.I $n, (spread (move !sub(a.Size, 1))))),
                 (Named<"ORR" # bytes>.I (shift $a, $up),
                                         (shift $a, (Named<"SUB" # a.Name>.I $up,
                                                 (spread (move a.Size)))))]>;
}

foreach a = WithOneWord in {
  def : Pat<(a.Value (int_aarch64_neon_vsli a.Value:$a, a.Value:$b, (i32 imm:$k))),
            (ByAmount<"SLI", a>.I $a, $b, $k)>, IsLeftAmount<a>;
  def : Pat<(a.Value (int_aarch64_neon_vsri a.Value:$a, a.Value:$b, (i32 imm:$k))),
            (ByAmount<"SRI", a>.I $a, $b, $k)>, IsRightAmount<a>;
}
foreach a = WithScalars in
  def : Pat<(a.Value (int_aarch64_neon_sqshlu a.Value:$a,
          (ValueOn<a.Value.Types> !if(!eq(a.Count, 1), (imm:$k), EachAmount)))),
            (ByAmount<"SQSHLU", a>.I $a, $k)>, IsLeftAmount<a>;
// Only what has a rule for any operands is legal.
foreach a = Vectors in
  def : Pat<(a.Value (int_aarch64_neon_sqshlu a.Value:$a, a.Value:$n)),
            (Named<"UQSHL" # a.Name>.I
                (Named<"BIC" # !if(!eq(a.Bits, 64), "v8i8", "v16i8")>.I
                    $a, (ByAmount<"SSHR", a>.I $a, a.Size)), $n)>;
