// Generic memory accesses, branches and other events.

// A value that is no whole number of bytes is stored with undefined bits above it.
def : SemanticFunctions<[{
  access_bits = memory_bits + 7 & -8;
  check_access =
      elements($0) > 1 && width($0) != memory_bits ? unmodelled("resizing a vector in memory") : 0;
  loaded(pointer) { check_access; trunc(load_generic(pointer, access_bits), memory_bits) }
}]>;
def : Semantics<[G_LOAD], "anyext(loaded($1))">;
def : Semantics<[G_ZEXTLOAD], "zext(loaded($1))">;
def : Semantics<[G_SEXTLOAD], "sext(loaded($1))">;
def : Semantics<[G_STORE],
                "check_access; store_generic($1, anyext(anyext($0, memory_bits), access_bits))">;

// These also give the address plus the offset. If the last operand is 1, they access that.
def : SemanticFunctions<[{ indexed_address = $4 == 1 ? $2 + $3 : $2; }]>;
foreach each = [["", "any"], ["ZEXT", "z"], ["SEXT", "s"]] in
  def : Semantics<[!cast<Instruction>("G_INDEXED_" # each[0] # "LOAD")],
                  "$0 = " # each[1] # "ext(loaded(indexed_address)); $1 = $2 + $3">;
def : Semantics<[G_INDEXED_STORE],
                "store_generic(indexed_address, anyext(anyext($1, memory_bits), access_bits)); $2 + $3">;

// An update is a load and a store in one instruction. `text` is the new value, from `old` and `x`.
class UpdateSemantics<Instruction instruction, code text> : Semantics<[instruction],
    "let old = loaded($1); let x = trunc($2, memory_bits); " #
    "store_generic($1, " # text # "); anyext(old)">;
def : UpdateSemantics<G_ATOMICRMW_XCHG, "x">;
def : UpdateSemantics<G_ATOMICRMW_ADD, "old + x">;
def : UpdateSemantics<G_ATOMICRMW_SUB, "old - x">;
def : UpdateSemantics<G_ATOMICRMW_AND, "old & x">;
def : UpdateSemantics<G_ATOMICRMW_NAND, "~(old & x)">;
def : UpdateSemantics<G_ATOMICRMW_OR, "old | x">;
def : UpdateSemantics<G_ATOMICRMW_XOR, "old ^ x">;
def : UpdateSemantics<G_ATOMICRMW_MIN, "smin(old, x)">;
def : UpdateSemantics<G_ATOMICRMW_MAX, "smax(old, x)">;
def : UpdateSemantics<G_ATOMICRMW_UMIN, "umin(old, x)">;
def : UpdateSemantics<G_ATOMICRMW_UMAX, "umax(old, x)">;
def : UpdateSemantics<G_ATOMICRMW_UINC_WRAP, "old >= x ? 0 : old + 1">;
def : UpdateSemantics<G_ATOMICRMW_UDEC_WRAP, "old == 0 || old > x ? x : old - 1">;
def : UpdateSemantics<G_ATOMICRMW_USUB_COND, "old >= x ? old - x : old">;
def : UpdateSemantics<G_ATOMICRMW_USUB_SAT, "usub_sat(old, x)">;
def : UpdateSemantics<G_ATOMICRMW_FADD, [{
  elements($0) == 2 ? concat(fadd(high_half(old), high_half(x)), fadd(low_half(old), low_half(x))) :
                      fadd(old, x)
}]>;
def : UpdateSemantics<G_ATOMICRMW_FSUB, "fsub(old, x)">;
def : UpdateSemantics<G_ATOMICRMW_FMIN, "loose_extreme(old, x, fmin(old, x))">;
def : UpdateSemantics<G_ATOMICRMW_FMAX, "loose_extreme(old, x, fmax(old, x))">;
def : UpdateSemantics<G_ATOMIC_CMPXCHG, "old == x ? trunc($3, memory_bits) : old">;

def : Semantics<[G_BR], "branch(1, $0)">;
def : Semantics<[G_BRCOND], "assume($0 == 0 || $0 == to_boolean(1 == 1, width($0))); branch($0, $1)">;
def : Semantics<[G_BRINDIRECT], [{ effect("jump", $0) }]>;

def : Semantics<[G_FENCE], [{ effect("fence", $0, $1) }]>;
def : Semantics<[MEMBARRIER], [{ effect("compiler barrier") }]>;
def : Semantics<[G_TRAP, G_UBSANTRAP], [{ effect("trap") }]>;
def : Semantics<[G_DEBUGTRAP], [{ effect("debug trap") }]>;
def : Semantics<[G_READCYCLECOUNTER], [{ effect_value("cycle counter", width($0)) }]>;
def : Semantics<[G_READSTEADYCOUNTER], [{ effect_value("steady counter", width($0)) }]>;
