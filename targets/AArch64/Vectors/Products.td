// Sums of products: of bytes, of small floats, of matrices, and of complex numbers.

// `text` gives one element of the result from the whole inputs, $1 to $3. The first is overwritten.
multiclass Accumulation<string name, string intrinsic, Arrangement sums, ValueType factor,
                        code text,
                        bit rounds = false> {
  defvar meaning = "for_elements(elements($0), " # text # ")";
  defvar factors = ValueOn<[!cast<ValueType>("v" # !div(sums.Bits, factor.Size) # factor)], [FPRB]>;
  defvar V = !if(factor.isFP, sums.Floats, sums.Value);
  let Constraints = "$a = $d", mayRaiseFPException = rounds,
      Uses = !if(rounds, [FPCR], []<Register>) in
  def name : Inst<(outs sums.Class:$d), InputsOf<!listsplat(sums.Class, 3)>.D>,
             Means<!subst("elements($0)", !cast<string>(sums.Count), meaning)>;
  def : Pat<(V (Neon<intrinsic>.I V:$a, factors:$b, factors:$c)),
            (!cast<Instruction>(name) $a, $b, $c)>;
  if !eq(sums.Bits, 128) then
    def : NeonMeans<intrinsic, meaning>;
}
defvar WordVectors = Arranged<[32]>.All;

//===-- Bytes --------------------------------------------------------------===//

def : SemanticFunctions<[{
  as_word(x, isSigned) = isSigned ? sext(x, 32) : zext(x, 32);
  dot(a, b, signs) = width(a) == 8 ? as_word(a, signs[1]) * as_word(b, signs[0])
      : dot(low_half(a), low_half(b), signs) + dot(high_half(a), high_half(b), signs);
  add_dot(signs) = element($1) + dot(element($2), element($3), signs);
  // Each factor holds two rows of eight.
  add_rows(signs) = element($1) + dot(element_at($2, 64, element_index / 2),
                                      element_at($3, 64, element_index % 2), signs);
}]>;

foreach kind = [["u", "0"], ["us", "1"], ["s", "3"]] in {
  let Predicates = [!if(!eq(kind[0], "us"), HasByteMatrices, HasDot)] in
  foreach sums = WordVectors in
    defm "" : Accumulation<!toupper(kind[0]) # "DOTv" # !mul(sums.Count, 4) # "i8", kind[0] # "dot",
                           sums, i8, "add_dot(" # kind[1] # ")">;
  let Predicates = [HasByteMatrices] in
  defm "" : Accumulation<!toupper(kind[0]) # "MMLA", kind[0] # "mmla", InFull<32>, i8,
                         "add_rows(" # kind[1] # ")">;
}

def : TargetFact<"dotProducts", (ops 0, "llvm.aarch64.neon.udot"), HasDot>;
def : TargetFact<"dotProducts", (ops 1, "llvm.aarch64.neon.usdot"), HasByteMatrices>;
def : TargetFact<"dotProducts", (ops 2, "llvm.aarch64.neon.sdot"), HasDot>;

//===-- Small floats -------------------------------------------------------===//

def : SemanticFunctions<[{
  from_half(x, part) = fconvert(element_at(x, 16, part * element_count + element_index), 32);
  from_bfloat(x, part) = concat(element_at(x, 16, 2 * element_index + part), zext(0, 16));
}]>;

let Predicates = [HasLongHalves] in
foreach kind = [["fmlal", ""], ["fmlsl", "fneg"]] in
  foreach part = [["", "0"], ["2", "1"]] in
    foreach sums = WordVectors in
      defm "" : Accumulation<
          !toupper(kind[0]) # part[0] # "v" # !mul(sums.Count, 2) # "f16", kind[0] # part[0], sums,
                             f16,
          "fma(" # kind[1] # "(from_half($2, " # part[1] # ")), from_half($3, " # part[1] # "), "
          "element($1))", true>;

// The sums of two products round in a way of their own, which is left open.
let Predicates = [HasBFloat] in {
  foreach part = [["b", "0"], ["t", "1"]] in
    defm "" : Accumulation<
        "BFMLAL" # !toupper(part[0]), "bfmlal" # part[0], InFull<32>, bf16,
        "fma(from_bfloat($2, " # part[1] # "), from_bfloat($3, " # part[1] # "), element($1))",
                           true>;
  foreach sums = WordVectors in
    defm "" : Accumulation<"BFDOTv" # !mul(sums.Count, 2) # "bf16", "bfdot", sums, bf16,
                           [{ unknown("bfdot", 32, element($1), element($2), element($3)) }]>;
  defm "" : Accumulation<"BFMMLA", "bfmmla", InFull<32>, bf16,
                         [{ unknown("bfmmla", 32, element($1), $2, $3, element_index) }]>;
}

//===-- Complex numbers ----------------------------------------------------===//

// An even element is a real part. The last vector is first turned by some right angles.
def : SemanticFunctions<[{
  turned(x, turns) {
    let own = element(x);
    let other = element_at(x, element_size, element_index ^ 1);
    let part = turns[0] ? other : own;
    turns[1] ^ (turns[0] & (element_index % 2 == 0)) ? fneg(part) : part
  }
  add_turned(count, turns) = for_elements(count, fadd(element($1), turned($2, turns)));
  add_turned_product(count, turns) = for_elements(count, {
    let factor = turns[0] ? element_at($2, element_size, element_index | 1)
                          : element_at($2, element_size, element_index & -2);
    fma(factor, turned($3, turns), element($1))
  });
}]>;

class Turned<string name, int turns> { string Name = name # ".rot" # !mul(90, turns); }
foreach turns = 0...3 in
  def : NeonMeans<Turned<"vcmla", turns>.Name, "add_turned_product(elements($0), " # turns # ")">;
foreach turns = [1, 3] in
  def : NeonMeans<Turned<"vcadd", turns>.Name, "add_turned(elements($0), " # turns # ")">;

foreach a = FloatVectors in
let Predicates = [HasComplex, PrecisionOf<a>.P.Available] in {
  defvar V = a.Floats;
  let Constraints = "$a = $d" in
  def FCMLA#a.FloatName
      : Rounds<(outs a.Class:$d), (ins a.Class:$a, a.Class:$b, a.Class:$c, Immediate:$turns),
               "add_turned_product(" # a.Count # ", uimm($turns, 2))">;
  def FCADD#a.FloatName : Rounds<(outs a.Class:$d), (ins a.Class:$a, a.Class:$b, Immediate:$back),
                                 "add_turned(" # a.Count # ", 2 * uimm($back, 1) + 1)">;
  foreach turns = 0...3 in
    def : Pat<(V (Neon<Turned<"vcmla", turns>.Name>.I V:$a, V:$b, V:$c)),
              (Named<"FCMLA" # a.FloatName>.I $a, $b, $c, turns)>;
  foreach turns = [1, 3] in
    def : Pat<(V (Neon<Turned<"vcadd", turns>.Name>.I V:$a, V:$b)),
              (Named<"FCADD" # a.FloatName>.I $a, $b, !div(turns, 2))>;
}
