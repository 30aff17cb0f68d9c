// The addresses of stack objects and symbols.

def : Pat<(X (G_FRAME_INDEX $object)), (ADDI $object, 0)>;
let AddedComplexity = 20 in
def : Pat<(X (ptradd (G_FRAME_INDEX $object), simm12:$k)), (ADDI $object, $k)>;

// The small code model puts all within 2 GiB of address zero, and the medium one of the code.
def IsAbsolute : Predicate<"!PositionIndependent && SmallCodeModel">;
def IsRelative : Predicate<"!IsAbsolute">;

class Part<string name> : WithTargetFlags<"riscv-" # name>;
defvar AbsoluteAddress = (ADDI (LUI (Part<"hi"> $symbol)), (Part<"lo"> $symbol));

foreach op = [G_CONSTANT_POOL, G_JUMP_TABLE, G_BLOCK_ADDR] in {
  def : Pat<(X (op $symbol)), AbsoluteAddress>, Requires<[IsAbsolute]>;
  def : Pat<(X (op $symbol)), (PseudoLLA $symbol)>, Requires<[IsRelative]>;
}

foreach trait = ["DSOLocal", "ExternWeak", "ThreadLocal", "StaticTLS"] in
  def is#trait : GuardFunction<["s"], "(symbolTraits($s) & GlobalTrait::" # trait # ") != 0">;
// A weak symbol that stays undefined is at zero, which may be out of the code's reach.
def isNearby
    : GuardFunction<["s"], "!isExternWeak($s) && (isDSOLocal($s) || !PositionIndependent)">;

defvar Global = (X (G_GLOBAL_VALUE $symbol));
// A tagged address has bits that only the GOT can give. In the large code model a global may be
// anywhere, so the translator loads its address from the constant pool.
def IsTagged : Predicate<"FeatureTaggedGlobals">;
def : Pat<Global, AbsoluteAddress>, Requires<[IsAbsolute]>,
      GuardedBy<"!isThreadLocal($symbol) && !IsTagged">;
def : Pat<Global, (PseudoLLA $symbol)>, Requires<[IsRelative]>,
      GuardedBy<"!isThreadLocal($symbol) && !IsTagged && isNearby($symbol)">;
def : HookPat<Global, "selectAddressFromGOT", ["symbol"]>,
      GuardedBy<"!isThreadLocal($symbol) && (IsTagged || IsRelative && !isNearby($symbol))">;

// An executable knows where its own thread-local variables are, and looks others up in the GOT.
def : Pat<Global, (ADDI (PseudoAddTPRel (LUI (Part<"tprel-hi"> $symbol)), X4,
                                        (Part<"tprel-add"> $symbol)),
                        (Part<"tprel-lo"> $symbol))>,
      GuardedBy<"isThreadLocal($symbol) && isDSOLocal($symbol)">;
def : Pat<Global, (ADD (PseudoLA_TLS_IE $symbol), X4)>,
      GuardedBy<"isThreadLocal($symbol) && !isDSOLocal($symbol)">;
