// Addresses, loads and stores.

// The linker checks that a symbol is in reach and aligned for its access. The parts of its address
// bear marks that no number has, since the linker places them and they are not scaled. A
// thread-local one counts from the thread's pointer.
def : SemanticFunctions<[{
  low_part(x) = x & 0xfff | 1 << 63;
  high_part(x) = x >> 12 | 1 << 62;
  low_bits_or_imm12(k) = k[63:12] == 1 << 51 ? k & 0xfff : uimm(k, 12);
  part_or_imm12(k) = k[63:52] == 1 << 10 ? k << 12 : low_bits_or_imm12(k);
  thread_pointer = unknown("thread pointer", 64);
  quarter(x, n) = x >> 16 * n & 0xffff;
}]>;
def : TargetFlagSemantics<"aarch64-page", "$symbol & -0x1000">;
def : TargetFlagSemantics<"aarch64-pageoff, aarch64-nc", "low_part($symbol)">;
def : TargetFlagSemantics<"aarch64-got", "$symbol">;
def : TargetFlagSemantics<"aarch64-tls", "$symbol - thread_pointer">;
def : TargetFlagSemantics<"aarch64-g3", "quarter($symbol, 3)">;
foreach i = 0...2 in
  def : TargetFlagSemantics<"aarch64-g" # i # ", aarch64-nc", "quarter($symbol, " # i # ")">;

def ADR : Inst<(outs GPR64:$d), (ins Symbol:$symbol)>, Means<"$symbol">;
def ADRP : Inst<(outs GPR64:$d), (ins Symbol:$symbol)>, Means<"$symbol">;
// A later pass makes two instructions of each of these, so that they stay together until then.
foreach kind = ["", "BA", "CP", "JT"] in
  def MOVaddr#kind : Inst<(outs GPR64common:$d), (ins Symbol:$page, Symbol:$symbol)>,
                     Means<"$page + low_bits_or_imm12($symbol)">;
def LOADgot : Inst<(outs GPR64common:$d), (ins Symbol:$symbol)>, Means<"$symbol">;

def MOVZXi : Inst<(outs GPR64:$d), (ins Offset:$imm, Immediate:$shift)>,
             Means<"require(($shift & ~48) == 0); uimm($imm, 16) << $shift">;
let Constraints = "$old = $d" in
def MOVKXi : Inst<(outs GPR64:$d), (ins GPR64:$old, Offset:$imm, Immediate:$shift)>,
             Means<"require(($shift & ~48) == 0); "
                   "$old & ~(0xffff << $shift) | uimm($imm, 16) << $shift">;

def MOVbaseTLS : Inst<(outs GPR64:$d), (ins)>, Means<"thread_pointer">;
def : IntrinsicSemantics<["llvm.thread.pointer"], "thread_pointer">;
// It calls a function that keeps all other registers.
let hasSideEffects = true, isCall = true, Defs = [NZCV, LR, X0, X1] in
def TLSDESC_CALLSEQ : Inst<(outs), (ins Symbol:$symbol)>, Means<"X0 = $symbol">;
def G_THREAD_ADDRESS : Generic<(outs type0:$d), (ins unknown:$symbol), "$symbol">;

// A plain access orders nothing, whatever its memory operand says.
def : SemanticFunctions<[{
  read(address, bits, ordering) { let x = load(0, address, bits); ordered(ordering); x }
  write(address, x, ordering) { store(0, address, x); ordered(ordering) }

  at_scaled(bytes) = $base + ($offset[63] ? low_bits_or_imm12($offset) : uimm($offset, 12) * bytes);
  at_unscaled(bytes) = $base + simm($offset, 9);
  at_index(bytes) = $base + (uimm($signed, 1) ? sext($index, 64) : zext($index, 64)) *
                            (uimm($scales, 1) ? bytes : 1);
}]>;

// The forms of an address: the end of an instruction's name, its operands, and their meaning.
class AddressForm<string infix, string suffix, dag operands, string meaning> {
  string Infix = infix;
  string Suffix = suffix;
  dag Operands = operands;
  string Meaning = meaning;
}
class IndexForm<Width w>
    : AddressForm<"R", "ro" # w.Letter,
                  (ins GPR64sp:$base, w.Class:$index, Immediate:$signed, Immediate:$scales),
                  "at_index">;
def ScaledForm : AddressForm<"R", "ui", (ins Base:$base, Offset:$offset), "at_scaled">;
def UnscaledForm : AddressForm<"UR", "i", (ins Base:$base, Immediate:$offset), "at_unscaled">;
def HalfIndexForm : IndexForm<HalfWidth>;
def FullIndexForm : IndexForm<FullWidth>;

// What an access moves, with its letters in the instruction's name.
class Transfer<string letters, RegisterClass data, int size, string extension = "zext"> {
  string Letters = letters;
  RegisterClass Data = data;
  int Bits = size;
  string Extension = extension;
}
defvar Transfers = [
  Transfer<"BB", GPR32, 8>, Transfer<"HH", GPR32, 16>, Transfer<"W", GPR32, 32>,
  Transfer<"X", GPR64, 64>, Transfer<"H", FPR16, 16>, Transfer<"S", FPR32, 32>,
  Transfer<"D", FPR64, 64>, Transfer<"Q", FPR128, 128>,
  Transfer<"SBW", GPR32, 8, "sext">, Transfer<"SHW", GPR32, 16, "sext">,
  Transfer<"SBX", GPR64, 8, "sext">, Transfer<"SHX", GPR64, 16, "sext">,
  Transfer<"SW", GPR64, 32, "sext">];

foreach each = Transfers in
  foreach form = [ScaledForm, UnscaledForm, HalfIndexForm, FullIndexForm] in {
    defvar name = form.Infix # each.Letters # form.Suffix;
    defvar address = form.Meaning # "(" # !div(each.Bits, 8) # ")";
    let mayLoad = true in
    def LD#name : Inst<(outs each.Data:$d), form.Operands>,
                  Means<each.Extension # "(read(" # address # ", " # each.Bits # ", 0))">;
    if !eq(each.Extension, "zext") then
      let mayStore = true in
      def ST#name : Inst<(outs), !con((ins each.Data:$value), form.Operands)>,
                    Means<"write(" # address # ", trunc($value, " # each.Bits # "), 0)">;
  }

// These add the offset to their address register, before the access or after it.
foreach each = Transfers in
  foreach when = [["pre", "$next"], ["post", "$base"]] in {
    defvar address = (ins GPR64sp:$base, Immediate:$offset);
    defvar moved = "$next = at_unscaled(0); ";
    let Constraints = "@earlyclobber $next, $base = $next" in {
      let mayLoad = true in
      def LDR#each.Letters#when[0]
          : Inst<(outs GPR64sp:$next, each.Data:$d), address>,
            Means<moved # "let x = read(" # when[1] # ", " # each.Bits # ", 0); "
                  "$d = " # each.Extension # "(x, width($d))">;
      if !eq(each.Extension, "zext") then
        let mayStore = true in
        def STR#each.Letters#when[0]
            : Inst<(outs GPR64sp:$next), !con((ins each.Data:$value), address)>,
              Means<moved # "write(" # when[1] # ", trunc($value, " # each.Bits # "), 0)">;
    }
  }

let hasSideEffects = true in
def PRFMui : Inst<(outs), (ins Immediate:$kind, Base:$base, Offset:$offset)>,
             Means<[{ uimm($kind, 5); effect("prefetch", at_scaled(8)) }]>;
def : Semantics<[G_PREFETCH], [{ effect("prefetch", $0) }]>;
