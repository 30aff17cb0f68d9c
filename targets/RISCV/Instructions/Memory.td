// Addresses, loads, stores and atomic operations.

// The linker checks that a symbol is in reach, so its high part keeps all its bits, under a mark
// that no number has. A thread-local symbol counts from X4.
def : SemanticFunctions<[{
  high_part(x) = x + 0x800 >> 12 | 1 << 63;
  is_high_part(x) = x[63:52] == 0x800;
  low_part(x) = sext_from(x, 12);
}]>;
def : TargetFlagSemantics<"riscv-hi", "high_part($symbol)">;
def : TargetFlagSemantics<"riscv-lo", "low_part($symbol)">;
def : TargetFlagSemantics<"riscv-tprel-hi", "high_part($symbol - zext(X4))">;
def : TargetFlagSemantics<"riscv-tprel-lo", "low_part($symbol - zext(X4))">;

def PseudoLLA : Inst<(outs GPR:$rd), (ins Symbol:$symbol)>, Means<"$symbol">;
let mayLoad = true in {
  def PseudoLGA : Inst<(outs GPR:$rd), (ins Symbol:$symbol)>, Means<"$symbol">;
  def PseudoLA_TLS_IE : Inst<(outs GPR:$rd), (ins Symbol:$symbol)>, Means<"$symbol - X4">;
}
def PseudoLA_TLS_GD : Inst<(outs GPR:$rd), (ins Symbol:$symbol)>,
                      Means<[{ unknown("index of a thread-local variable", width($rd), $symbol) }]>;
let mayLoad = true in
def PseudoLA_TLSDESC : Inst<(outs GPR:$rd), (ins Symbol:$symbol)>, Means<"$symbol">;
def PseudoAddTPRel : Inst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$tp, Symbol:$symbol)>,
                     Means<"$rs1 + $tp">;

// There is one memory, and a plain access orders nothing whatever its memory operand says.
def : SemanticFunctions<[{
  read(address, bits, ordering) { let x = load(0, address, bits); ordered(ordering); x }
  read_plain(bits) {
    require(bits <= width($0), "it needs RV64");
    read($base + simm($offset, 12), bits, 0)
  }
  write_plain(bits) {
    require(bits <= width($rs2), "it needs RV64");
    store(0, $base + simm($offset, 12), trunc($rs2, bits));
    ordered(0)
  }
}]>;
def : OverridingFunctions<[{
  load_generic(pointer, bits) = load(0, pointer, bits);
  store_generic(pointer, value) = store(0, pointer, value);
}]>;

let mayLoad = true in
class Load<RegisterClass data, int size, string extension = "sext">
    : Inst<(outs data:$rd), (ins Base:$base, Offset:$offset)>,
      Means<extension # "(read_plain(" # size # "))">;
let mayStore = true in
class Store<RegisterClass data, int size>
    : Inst<(outs), (ins data:$rs2, Base:$base, Offset:$offset)>, Means<"write_plain(" # size # ")">;

defvar SizeLetters = ["B", "H", "W", "D"];
foreach i = !range(SizeLetters) in {
  defvar letter = SizeLetters[i];
  defvar size = !shl(8, i);
  defvar fits = "require(" # size # " <= (IsRV64 ? 64 : 32), \"it needs RV64\"); ";
  def L#letter : Load<GPR, size>;
  def S#letter : Store<GPR, size>;
  // Zalasr's are ordered with each other too, which makes them sequentially consistent.
  let mayLoad = true in
  def L#letter#_AQ : Inst<(outs GPR:$rd), (ins GPR:$address)>,
                             Means<fits # "sext(read($address, " # size # ", 7))">;
  let mayStore = true in
  def S#letter#_RL
      : Inst<(outs), (ins GPR:$rs2, GPR:$address)>,
        Means<fits # "store(0, $address, trunc($rs2, " # size # ")); ordered(7)">;
}
def LBU : Load<GPR, 8, "zext">;
def LHU : Load<GPR, 16, "zext">;
def LWU : Load<GPR, 32, "unsigned_word">;
def FLH : Load<FPR16, 16>;
def FLW : Load<FPR32, 32>;
def FLD : Load<FPR64, 64>;
def LW_INX : Load<GPRF32, 32>;
def SW_INX : Store<GPRF32, 32>;
def FSH : Store<FPR16, 16>;
def FSW : Store<FPR32, 32>;
def FSD : Store<FPR64, 64>;

let mayLoad = true, mayStore = true in
foreach kind = ["I", "R", "W"] in
  def PREFETCH_#kind : Inst<(outs), (ins Base:$base, Offset:$offset)>,
                       Means<[{ effect("prefetch", $base + simm($offset, 12)) }]>;
def : Semantics<[G_PREFETCH], [{ effect("prefetch", $0) }]>;

// A fence is known by the low 12 bits of its encoding. Within one thread, any will do.
let hasSideEffects = true in {
  def FENCE : Inst<(outs), (ins Immediate:$before, Immediate:$after)>,
              Means<[{ effect("fence", uimm($before, 4) << 4 | uimm($after, 4)) }]>;
  def FENCE_TSO : Inst<(outs), (ins)>, Means<[{ effect("fence", 0x833) }]>;
}
def : Semantics<[MEMBARRIER], [{ effect("fence", 0) }]>;
def : Semantics<[G_FENCE], [{
  effect("fence", $1 == 0 ? undef(64) : $0 == 4 ? 0x23 : $0 == 5 ? 0x31 : $0 == 6 ? 0x833 : 0x33)
}]>;

// `new` is what it stores, given `old` and `x`.
class Update<int size, string ordering, code new, string value = "$value"> {
  code Text = "require(" # size # " <= width($0), \"it needs RV64\"); " #
              "let old = read($address, " # size # ", " # ordering # "); " #
              "let x = trunc(" # value # ", " # size # "); store(0, $address, " # new # "); sext(old)";
}

// A loop of LR and SC, which writes its results before it has last read its operands.
class AtomicLoop<dag data, int size, code new, string value = "$value">
    : Inst<(outs GPR:$old, GPR:$scratch),
           !con((ins GPR:$address), data, (ins Immediate:$ordering))>,
      Means<"$scratch = undef; " # Update<size, "$ordering", new, value>.Text> {
  let Constraints = "@earlyclobber $old, @earlyclobber $scratch";
}

// Changes only a byte or a half of a word.
def : SemanticFunctions<[{
  under_mask(old, new, mask) = old & ~mask[31:0] | new & mask[31:0];
  swap_under_mask(old, expected, new, mask) =
      (sext(old) & mask) == expected ? under_mask(old, new, mask) : old;
}]>;
multiclass MaskedUpdate<string intrinsic, code new> {
  let mayLoad = true, mayStore = true in
  def NAME#"32" : AtomicLoop<(ins GPR:$value, GPR:$mask), 32,
                             "under_mask(old, " # new # ", $mask)">;
  def : IntrinsicSemantics<["llvm.riscv.masked.atomicrmw." # intrinsic],
      "let old = read($1, 32, $4); let x = $2[31:0]; " #
      "store(0, $1, under_mask(old, " # new # ", $3)); sext(old)">;
}

let mayLoad = true, mayStore = true in {
  foreach i = !range(SizeLetters) in
    // With LLVM's numbers for the orderings.
    foreach ordering = [["", "2"], ["_AQ", "4"], ["_RL", "5"], ["_AQRL", "7"]] in {
      defvar letter = SizeLetters[i];
      defvar size = !shl(8, i);
      foreach op = [["SWAP", "x"], ["ADD", "old + x"], ["AND", "old & x"], ["OR", "old | x"],
                    ["XOR", "old ^ x"], ["MIN", "smin(old, x)"], ["MAX", "smax(old, x)"],
                    ["MINU", "umin(old, x)"], ["MAXU", "umax(old, x)"]] in
        def AMO#op[0]#_#letter#ordering[0]
            : Inst<(outs GPR:$old), (ins GPR:$value, GPR:$address)>,
              Means<Update<size, ordering[1], op[1]>.Text>;
      let Constraints = "$expected = $old" in
      def AMOCAS_#letter#!if(!eq(size, 64), "_RV64", "")#ordering[0]
          : Inst<(outs GPR:$old), (ins GPR:$expected, GPR:$value, GPR:$address)>,
            Means<Update<size, ordering[1],
                         "old == trunc($expected, " # size # ") ? x : old">.Text>;
    }

  foreach size = [32, 64] in {
    foreach op = [["Swap", "x"], ["LoadAdd", "old + x"], ["LoadSub", "old - x"],
                  ["LoadAnd", "old & x"], ["LoadOr", "old | x"], ["LoadXor", "old ^ x"],
                  ["LoadNand", "~(old & x)"]] in
      def PseudoAtomic#op[0]#size : AtomicLoop<(ins GPR:$value), size, op[1]>;
    // It compares whole registers.
    def PseudoCmpXchg#size : AtomicLoop<(ins GPR:$expected, GPR:$new), size,
                                        "sext(old) == $expected ? x : old", "$new">;
  }

  def PseudoMaskedCmpXchg32 : AtomicLoop<(ins GPR:$expected, GPR:$new, GPR:$mask), 32,
                                         "swap_under_mask(old, $expected, x, $mask)", "$new">;
}
defm PseudoMaskedAtomicSwap : MaskedUpdate<"xchg", "x">;
defm PseudoMaskedAtomicLoadAdd : MaskedUpdate<"add", "old + x">;
defm PseudoMaskedAtomicLoadSub : MaskedUpdate<"sub", "old - x">;
defm PseudoMaskedAtomicLoadNand : MaskedUpdate<"nand", "~(old & x)">;
def : IntrinsicSemantics<["llvm.riscv.masked.cmpxchg"], [{
  let old = read($1, 32, $5);
  store(0, $1, swap_under_mask(old, $2, $3[31:0], $4));
  sext(old)
}]>;

// These take a third register for their work. A signed one is told how far its field lies below the
// top of a register, and gets its operand with the sign extended.
multiclass MaskedExtreme<string intrinsic, string keeps, bit isSigned> {
  defvar shift = "($4 & width($4) - 1)";
  defvar lane = "(sext(old) & $3)";
  defvar old = !if(isSigned, "ashr(" # lane # " << " # shift # ", " # shift # ")", lane);
  defvar ordering = !if(isSigned, "$5", "$4");
  defvar text = "let old = read($1, 32, " # ordering # "); store(0, $1, " # keeps # "(" # old #
                ", $2) ? old : under_mask(old, $2[31:0], $3)); ";
  let mayLoad = true, mayStore = true,
      Constraints = "@earlyclobber $old, @earlyclobber $scratch, @earlyclobber $spare" in
  def NAME#"32"
    : Inst<(outs GPR:$old, GPR:$scratch, GPR:$spare),
           !con((ins GPR:$address, GPR:$value, GPR:$mask), !if(isSigned, (ins GPR:$shift), (ins)),
                (ins Immediate:$ordering))>,
      Means<"$scratch = undef; $spare = undef; " #
            !subst("$1", "$address", !subst("$2", "$value", !subst("$3", "$mask",
              !subst("$4", "$shift", !subst(ordering, "$ordering", text))))) # "sext(old)">;
  def : IntrinsicSemantics<["llvm.riscv.masked.atomicrmw." # intrinsic], text # "sext(old)">;
}
def : SemanticFunctions<[{ at_least(a, b) = a >= b; at_most(a, b) = a <= b; }]>;
defm PseudoMaskedAtomicLoadMax : MaskedExtreme<"max", "sge", true>;
defm PseudoMaskedAtomicLoadMin : MaskedExtreme<"min", "sle", true>;
defm PseudoMaskedAtomicLoadUMax : MaskedExtreme<"umax", "at_least", false>;
defm PseudoMaskedAtomicLoadUMin : MaskedExtreme<"umin", "at_most", false>;
