// Integer instructions.

def : SemanticFunctions<[{
  sum_flags(a, b, c) {
    let r = a + b + zext(c, width(a));
    concat(sign(r), r == 0, uadd_overflows(a, b, c), sadd_overflows(a, b, c))
  }
  // A difference has overflowed if its sign says the wrong thing about the order.
  difference_flags(a, b) = concat(sign(a - b), a == b, a >= b, sign(a - b) ^ slt(a, b));
  logic_flags(r) = concat(sign(r), r == 0, zext(0, 2));

  // The forms of a second operand.
  immediate { require($shift == 0 || $shift == 12); trunc(part_or_imm12($imm) << $shift) }
  shifted(rotates) {
    let kind = uimm($how, 8)[7:6];
    let n = $how[5:0];
    require(n < width($m) && (rotates || kind != 3));
    kind == 0 ? $m << n : kind == 1 ? $m >> n : kind == 2 ? ashr($m, n) : rotr($m, n)
  }
  extended {
    let size = uimm($how, 6)[4:3];
    require($how[2:0] <= 4 && size != 3);
    let x = $how[5] ? (size == 0 ? sext($m[7:0]) : size == 1 ? sext($m[15:0]) : sext($m))
                    : (size == 0 ? zext($m[7:0]) : size == 1 ? zext($m[15:0]) : zext($m));
    x << $how[2:0]
  }
  // A run of ones, rotated within an element that repeats.
  repeat(x) = width(x) >= 64 ? x : repeat(concat(x, x));
  run_in(n) {
    let last = $imm[5:0] & n - 1;
    require(last != n - 1, "it would be all ones");
    repeat(rotr(~(ones(n) << 1 << last), $imm[11:6]))
  }
  pattern {
    require($imm < (width($0) == 64 ? 0x2000 : 0x800) && ($imm[12] || $imm[5:1] != 31));
    trunc($imm[12] ? run_in(64) : !$imm[5] ? run_in(32) : !$imm[4] ? run_in(16) :
          !$imm[3] ? run_in(8) : !$imm[2] ? run_in(4) : run_in(2))
  }

  // Bits $top to 0, rotated right by $rotation, less those that would wrap around.
  check_places = require($rotation < width($0) && $top < width($0));
  unsigned_field(x) {
    check_places;
    let low = zext_from(x, $top + 1);
    $top >= $rotation ? low >> $rotation : low << width(x) - $rotation
  }
  signed_field(x) {
    check_places;
    let low = sext_from(x, $top + 1);
    $top >= $rotation ? ashr(low, $rotation) : low << width(x) - $rotation
  }
  amount = $m & width($m) - 1;
  swap_within(x, n) = width(x) == n ? bswap(x)
                                    : concat(swap_within(high_half(x), n),
                                             swap_within(low_half(x), n));
  leading_signs(x) = clz(x ^ ashr(x, 1)) - 1;
  checksum(sum, data, divisor) {
    let next = sum >> 1 ^ ((sum[0] ^ data[0]) ? trunc(divisor, 32) : 0);
    width(data) == 1 ? next : checksum(next, data[width(data) - 1 : 1], divisor)
  }
}]>;

// The meaning calls the second operand `b`. Those that set flags cannot write the stack pointer.
multiclass Arithmetic<Width w, code meaning, bit setsFlags = false> {
  defvar result = !if(setsFlags, w.Class, w.OrStack);
  let Defs = !if(setsFlags, [NZCV], []<Register>) in {
    def rr : Inst<(outs w.Class:$d), (ins w.Class:$n, w.Class:$m)>, Means<"let b = $m; " # meaning>;
    def ri : Inst<(outs result:$d),
                  !con(!if(!eq(w.Bits, 64), (ins Base:$n), (ins GPR32sp:$n)),
                       (ins Offset:$imm, Immediate:$shift))>,
             Means<"let b = immediate; " # meaning>;
    def rs : Inst<(outs w.Class:$d), (ins w.Class:$n, w.Class:$m, Immediate:$how)>,
             Means<"let b = shifted(0); " # meaning>;
    def rx : Inst<(outs result:$d), (ins w.OrStack:$n, GPR32:$m, Immediate:$how)>,
             Means<"let b = extended; " # meaning>;
  }
}
multiclass Logic<Width w, code meaning, bit hasImmediate, bit setsFlags = false> {
  let Defs = !if(setsFlags, [NZCV], []<Register>) in {
    def rr : Inst<(outs w.Class:$d), (ins w.Class:$n, w.Class:$m)>, Means<"let b = $m; " # meaning>;
    def rs : Inst<(outs w.Class:$d), (ins w.Class:$n, w.Class:$m, Immediate:$how)>,
             Means<"let b = shifted(1); " # meaning>;
    defvar result = !if(setsFlags, w.Class, w.OrStack);
    if hasImmediate then
      def ri : Inst<(outs result:$d), (ins w.Class:$n, Immediate:$imm)>,
               Means<"let b = pattern; " # meaning>;
  }
}

class OnRegister<Width w, code meaning> : Inst<(outs w.Class:$d), (ins w.Class:$n)>, Means<meaning>;
class OnRegisters<Width w, code meaning, dag more = (ins)>
    : Inst<(outs w.Class:$d), !con((ins w.Class:$n, w.Class:$m), more)>, Means<meaning>;

foreach w = Widths in {
  defvar L = w.Letter;
  defm ADD#L : Arithmetic<w, "$n + b">;
  defm SUB#L : Arithmetic<w, "$n - b">;
  defm ADDS#L : Arithmetic<w, "NZCV = sum_flags($n, b, 0); $n + b", true>;
  defm SUBS#L : Arithmetic<w, "NZCV = difference_flags($n, b); $n - b", true>;

  defm AND#L : Logic<w, "$n & b", true>;
  defm ORR#L : Logic<w, "$n | b", true>;
  defm EOR#L : Logic<w, "$n ^ b", true>;
  defm BIC#L : Logic<w, "$n & ~b", false>;
  defm ORN#L : Logic<w, "$n | ~b", false>;
  defm EON#L : Logic<w, "$n ^ ~b", false>;
  defm ANDS#L : Logic<w, "NZCV = logic_flags($n & b); $n & b", true, true>;

  // A later pass finds the shortest sequence.
  def MOVi#w.Bits#imm : Inst<(outs w.Class:$d), (ins Immediate:$imm)>, Means<"$imm">;

  defvar places = (ins w.Class:$n, Immediate:$rotation, Immediate:$top);
  def UBFM#L#ri : Inst<(outs w.Class:$d), places>, Means<"unsigned_field($n)">;
  def SBFM#L#ri : Inst<(outs w.Class:$d), places>, Means<"signed_field($n)">;
  let Constraints = "$old = $d" in
  def BFM#L#ri : Inst<(outs w.Class:$d), !con((ins w.Class:$old), places)>,
                 Means<"$old & ~unsigned_field(ones(width($d))) | unsigned_field($n)">;
  def EXTR#L#rri : OnRegisters<w, "require($low < width($d)); fshr($n, $m, $low)",
                               (ins Immediate:$low)>;
  def LSLV#L#r : OnRegisters<w, "$n << amount">;
  def LSRV#L#r : OnRegisters<w, "$n >> amount">;
  def ASRV#L#r : OnRegisters<w, "ashr($n, amount)">;
  def RORV#L#r : OnRegisters<w, "rotr($n, amount)">;

  def MADD#L#rrr : OnRegisters<w, "$a + $n * $m", (ins w.Class:$a)>;
  def MSUB#L#rrr : OnRegisters<w, "$a - $n * $m", (ins w.Class:$a)>;
  def UDIV#L#r : OnRegisters<w, "$m == 0 ? 0 : $n / $m">;
  def SDIV#L#r : OnRegisters<w, "$m == 0 ? 0 : sdiv($n, $m)">;

  def CLZ#L#r : OnRegister<w, "clz($n)">;
  def CLS#L#r : OnRegister<w, "leading_signs($n)">;
  def RBIT#L#r : OnRegister<w, "reverse($n)">;
  def REV#L#r : OnRegister<w, "bswap($n)">;
  def REV16#L#r : OnRegister<w, "swap_within($n, 16)">;

  def ABS#L#r : OnRegister<w, "abs($n)">;
  def CNT#L#r : OnRegister<w, "popcount($n)">;
  def CTZ#L#r : OnRegister<w, "ctz($n)">;
  foreach name = ["smin", "smax", "umin", "umax"] in {
    def !toupper(name)#L#rr : OnRegisters<w, name # "($n, $m)">;
    def !toupper(name)#L#ri
        : Inst<(outs w.Class:$d), (ins w.Class:$n, Immediate:$imm)>,
          Means<name # "($n, trunc(" # !substr(name, 0, 1) # "imm($imm, 8)))">;
  }

  let Uses = [NZCV] in {
    foreach kind = [["CSEL", "$m"], ["CSINC", "$m + 1"], ["CSINV", "~$m"], ["CSNEG", "-$m"]] in
      def kind[0]#L#r : OnRegisters<w, "passes($code) ? $n : " # kind[1], (ins Immediate:$code)>;
    def ADC#L#r : OnRegisters<w, "$n + $m + zext(NZCV[1])">;
    def SBC#L#r : OnRegisters<w, "$n - $m - zext(~NZCV[1])">;
    let Defs = [NZCV] in {
      def SBCS#L#r : OnRegisters<w, "NZCV = sum_flags($n, ~$m, NZCV[1]); $n - $m - zext(~NZCV[1])">;
      foreach kind = [["CCMP", "difference_flags($n, b)"], ["CCMN", "sum_flags($n, b, 0)"]] in {
        defvar rest = (ins Immediate:$flags, Immediate:$code);
        defvar meaning = "NZCV = passes($code) ? " # kind[1] # " : uimm($flags, 4)[3:0]";
        def kind[0]#L#r : Inst<(outs), !con((ins w.Class:$n, w.Class:$m), rest)>,
                          Means<"let b = $m; " # meaning>;
        def kind[0]#L#i : Inst<(outs), !con((ins w.Class:$n, Immediate:$imm), rest)>,
                          Means<"let b = trunc(uimm($imm, 5), width($n)); " # meaning>;
      }
    }
  }
}

foreach kind = [["S", "sext"], ["U", "zext"]] in {
  foreach step = [["ADD", "+"], ["SUB", "-"]] in
    def kind[0]#M#step[0]#Lrrr : Inst<(outs GPR64:$d), (ins GPR32:$n, GPR32:$m, GPR64:$a)>,
        Means<"$a " # step[1] # " " # kind[1] # "($n) * " # kind[1] # "($m)">;
  def kind[0]#MULHrr : OnRegisters<FullWidth, !tolower(kind[0]) # "mulh($n, $m)">;
}

defvar SizeLetters = ["B", "H", "W", "X"];
foreach kind = [["", "0xedb88320"], ["C", "0x82f63b78"]] in
  foreach i = !range(SizeLetters) in {
    defvar data = !if(!eq(i, 3), GPR64, GPR32);
    defvar meaning = "checksum($1, trunc($2, " # !shl(8, i) # "), " # kind[1] # ")";
    defvar letter = SizeLetters[i];
    def CRC32#kind[0]#letter#rr : Inst<(outs GPR32:$d), (ins GPR32:$n, data:$m)>,
                                          Means<meaning>;
    def : IntrinsicSemantics<["llvm.aarch64.crc32" # !tolower(kind[0] # letter)], meaning>;
  }

// These work on two words, the low one first.
foreach step = [["ADD", "+"], ["SUB", "-"]] in
  def G_WIDE_#step[0] : Generic<(outs type0:$d0, type0:$d1),
                                (ins type0:$a0, type0:$a1, type0:$b0, type0:$b1),
                                "results(concat($a1, $a0) " # step[1] # " concat($b1, $b0))">;
def G_WIDE_LESS : Generic<(outs type1:$d),
                          (ins untyped_imm_0:$signs, type0:$a0, type0:$a1, type0:$b0, type0:$b1), [{
  let a = concat($a1, $a0);
  let b = concat($b1, $b0);
  zext($signs ? slt(a, b) : a < b)
}]>;
