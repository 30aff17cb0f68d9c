// Combine rules that suit any target, for what LLVM's legalizer and bank selection leave behind.
// A target lists `common_combines` in its GICombiner.
include "llvm/Target/GlobalISel/Combine.td"

// Listing this moves constants from the entry block to their uses.
def localize_constants : GICombineGroup<[]>;
// Listing this adds a constant to a pointer only once in a block, in banks that are SharedByLanes.
def share_uniform_offsets : GICombineGroup<[]>;

def WordOrDouble : ValueOn<[i32, i64]>;
// Constants are held sign-extended. This is one without that extension.
def bitsOfConstant : GuardFunction<["k", "x"], "sizeInBits($x) == 32 ? uint32_t($k) : uint64_t($k)">;

// The legalizer takes a constant apart with shifts, to store it in pieces.
def shift_constant_right : GICombineRule<(defs root:$dst),
  (match (G_LSHR WordOrDouble:$dst, imm:$a, imm:$k), "$k >= 0 && $k < sizeInBits($dst)"),
  (apply (G_CONSTANT $dst, "bitsOfConstant($a, $dst) >> $k"))>;

// Such a select is mostly an extended condition.
def shift_selected_constants : GICombineRule<(defs root:$dst),
  (match (G_SELECT $either, $c, imm:$t, imm:$f), (G_SHL i32:$dst, $either, (i32 imm:$k)),
         "hasOneUse($either) && isUInt<5>($k)"),
  (apply (G_SELECT $dst, $c, (GITypeOf<"$dst"> "uint32_t($t) << $k"),
                             (GITypeOf<"$dst"> "uint32_t($f) << $k")))>;

// The last step of a remainder: a difference that wraps is larger than what it was taken from.
// It is taken anew, since the old one may promise not to wrap.
def reduce_by_minimum : GICombineRule<(defs root:$dst),
  (match (G_ICMP $c, SETUGE, $x, (through_copies $d)), (G_SUB $less, $x, (through_copies $d)),
         (G_SELECT WordOrDouble:$dst, $c, $less, $x), "hasOneUse($less)"),
  (apply (G_SUB GITypeOf<"$dst">:$wrapping, $x, $d), (G_UMIN $dst, $wrapping, $x))>;

def common_combines
    : GICombineGroup<[shift_constant_right, shift_selected_constants, reduce_by_minimum]>;
