// Operations whose result has elements half as wide as their inputs'. Each fills a half register,
// or in its second form the upper half of a whole one.

// The kind is "sum" for two inputs, "shift" for one and an amount, and empty for one alone.
class NarrowName<string name, string kind, int size, bit isUpper> {
  string To = Arrangement<!div(!if(isUpper, 128, 64), size), size>.Name;
  string Name = name # !cond(!eq(kind, "shift") : To # "_shift",
                             !eq(kind, "sum") : InFull<!mul(2, size)>.Name # "_" # To, true : To);
}

multiclass NarrowInsts<string name, string kind, int size, code text> {
  defvar count = !if(!eq(kind, "sum"), 2, 1);
  defvar shifts = !eq(kind, "shift");
  defvar operands =
      !con(InputsOf<!listsplat(FPR128, count)>.D, !if(shifts, (ins Immediate:$k), (ins)));
  defvar meaning = ForElements<!cast<string>(!div(64, size)),
                               !foreach(each, FirstInputs<count>.Names, "$" # each),
                               text, !if(shifts, "right_by($k, " # size # ")", "")>.Text;
  def NAME#NarrowName<name, kind, size, false>.Name : Inst<(outs FPR64:$d), operands>,
      Means<meaning>;
  let Constraints = "$old = $d" in
  def NAME#NarrowName<name, kind, size, true>.Name
      : Inst<(outs FPR128:$d), !con((ins FPR128:$old), operands)>,
                                                Means<"concat({ " # meaning #
                                                      " }, low_half($old))">;
}
multiclass NarrowPats<string name, string kind, int size, list<dag> inputs> {
  defvar to = InHalf<size>;
  defvar given =
      !cond(!eq(kind, "sum") : (ops $a, $b), !eq(kind, "shift") : (ops $a, $k), true : (ops $a));
  defvar guard = !if(!eq(kind, "shift"), IsRightAmount<to>.Guard, "true");
  foreach input = inputs in {
    def : Pat<(to.Value input),
              !setdagop(given, !cast<Instruction>(NarrowName<name, kind, size, false>.Name))>,
          GuardedBy<guard>;
    def : Pat<(InFull<size>.Value (G_CONCAT_VECTORS to.Value:$low, (to.Value:$high input))),
              !setdagop(!con((ops (Widened $low)), given),
                        !cast<Instruction>(NarrowName<name, kind, size, true>.Name))>,
          GuardedBy<guard # " && hasOneUse($high)">;
  }
}
multiclass Narrows<string name, string kind, int size, code text, list<dag> inputs>
    : NarrowInsts<name, kind, size, text>, NarrowPats<name, kind, size, inputs>;

// The name, and how an element gets its value.
defvar Saturations = [["sqxtn", "clamp_signed(signed(a), width(a) / 2)"],
                      ["uqxtn", "clamp_unsigned(unsigned(a), width(a) / 2)"],
                      ["sqxtun", "clamp_unsigned(signed(a), width(a) / 2)"]];
defvar NarrowingShifts = [
  ["rshrn", "trunc(rounded_down(unsigned(a), k), width(a) / 2)"],
  ["sqshrn", "clamp_signed(ashr(signed(a), k), width(a) / 2)"],
  ["uqshrn", "clamp_unsigned(unsigned(a) >> k, width(a) / 2)"],
  ["sqshrun", "clamp_unsigned(ashr(signed(a), k), width(a) / 2)"],
  ["sqrshrn", "clamp_signed(rounded_down(signed(a), k), width(a) / 2)"],
  ["uqrshrn", "clamp_unsigned(rounded_down(unsigned(a), k), width(a) / 2)"],
  ["sqrshrun", "clamp_unsigned(rounded_down(signed(a), k), width(a) / 2)"]];
defvar RoundedHighHalves =
    [["raddhn", "high_half(a + b + (zext(1, width(a)) << width(a) / 2 - 1))"],
     ["rsubhn", "high_half(a - b + (zext(1, width(a)) << width(a) / 2 - 1))"]];

foreach size = [8, 16, 32] in {
  defvar V = InFull<!mul(2, size)>.Value;
  defm "" : Narrows<"XTN", "", size, "low_half(a)", [(G_TRUNC V:$a)]>;
  defm "" : Narrows<"SHRN", "shift", size, "low_half(a >> k)",
                 [(G_TRUNC (V (G_LSHR $a, (V EachAmount)))),
                  (G_TRUNC (V (G_ASHR $a, (V EachAmount))))]>;
  foreach each = [["ADD", "+"], ["SUB", "-"]] in
    defm "" : Narrows<each[0] # "HN", "sum", size, "high_half(a " # each[1] # " b)",
                   [(G_TRUNC (V (G_LSHR (Only<Named<"G_" # each[0]>.I> $a, $b),
                                        (V (splat (Element size))))))]>;
  foreach each = Saturations in
    defm "" : Narrows<!toupper(each[0]), "", size, each[1], [(Neon<each[0]>.I V:$a)]>;
  foreach each = NarrowingShifts in
    defm "" : Narrows<!toupper(each[0]), "shift", size, each[1],
                      [(Neon<each[0]>.I V:$a, (i32 imm:$k))]>;
  foreach each = RoundedHighHalves in
    defm "" : Narrows<!toupper(each[0]), "sum", size, each[1], [(Neon<each[0]>.I V:$a, V:$b)]>;
}

foreach each = RoundedHighHalves in
  def : NeonElements<each[0], 2, each[1]>;
foreach each = Saturations in {
  def : NeonElements<each[0], 1, each[1]>;
  def : NeonElements<"scalar." # each[0], 1, each[1]>;
  def !toupper(each[0])#v1i32 : Inst<(outs FPR32:$d), (ins FPR64:$a)>,
      Means<"let a = $a; " # each[1]>;
  def : Pat<(OneHalfWord.Value (Neon<"scalar." # each[0]>.I Lane<64>.Float:$a)),
            (Named<!toupper(each[0]) # "v1i32">.I $a)>;
}
foreach each = NarrowingShifts in {
  def : NeonElements<each[0], 1, each[1], true>;
  if !ne(each[0], "rshrn") then {
    def !toupper(each[0])#s : Inst<(outs FPR32:$d), (ins FPR64:$a, Immediate:$k)>,
                              Means<"let a = $a; let k = right_by($k, 32); " # each[1]>;
    def : Pat<(OneHalfWord.Value (Neon<each[0]>.I Lane<64>.Float:$a, (i32 imm:$k))),
              (Named<!toupper(each[0]) # "s">.I $a, $k)>, IsRightAmount<OneHalfWord>;
  }
}
