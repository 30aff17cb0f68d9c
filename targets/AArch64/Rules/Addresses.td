// The addresses of stack objects and symbols.

def : Pat<(X (G_FRAME_INDEX $object)), (ADDXri $object, 0, 0)>;
let AddedComplexity = 40 in
def : Pat<(X (ptradd (G_FRAME_INDEX $object), imm:$k)), (ADDXri $object, $k, 0)>,
      GuardedBy<"isUInt<12>($k)">;

// The tiny code model puts all within 1 MiB of the code, and the small one within 4 GiB. Code that
// may move has no large one.
def IsNear : Predicate<"TinyCodeModel != 0">;
def IsAbsolute : Predicate<"LargeCodeModel && !PositionIndependent">;
def IsPaged : Predicate<"!IsNear && !IsAbsolute">;

class Part<string name> : WithTargetFlags<"aarch64-" # name>;
def Page : Part<"page">;
def InPage : Part<"pageoff, aarch64-nc">;

foreach trait = ["DSOLocal", "ExternWeak", "ThreadLocal"] in
  def is#trait : GuardFunction<["s"], "(symbolTraits($s) & GlobalTrait::" # trait # ") != 0">;
// A weak symbol that stays undefined is at zero, which may be out of the code's reach.
def isDirect : GuardFunction<["s"], "isDSOLocal($s) && !isExternWeak($s) && !isThreadLocal($s)">;

multiclass SymbolAddress<Instruction op, Instruction paged, code guard = "true"> {
  defvar input = (X (op $symbol));
  def : Pat<input, (ADR $symbol)>, Requires<[IsNear]>, GuardedBy<guard>;
  def : Pat<input, (paged (Page $symbol), (InPage $symbol))>, Requires<[IsPaged]>, GuardedBy<guard>;
  def : Pat<input, (MOVKXi (MOVKXi (MOVKXi (MOVZXi (Part<"g0, aarch64-nc"> $symbol), 0),
                                           (Part<"g1, aarch64-nc"> $symbol), 16),
                                   (Part<"g2, aarch64-nc"> $symbol), 32),
                           (Part<"g3"> $symbol), 48)>, Requires<[IsAbsolute]>, GuardedBy<guard>;
}
defm : SymbolAddress<G_GLOBAL_VALUE, MOVaddr, "isDirect($symbol)">;
defm : SymbolAddress<G_BLOCK_ADDR, MOVaddrBA>;
defm : SymbolAddress<G_CONSTANT_POOL, MOVaddrCP>;
defm : SymbolAddress<G_JUMP_TABLE, MOVaddrJT>;

defvar Global = (X (G_GLOBAL_VALUE $symbol));
def : Pat<Global, (LOADgot (Part<"got"> $symbol))>,
      GuardedBy<"!isDirect($symbol) && !isThreadLocal($symbol)">;

// An executable knows where its own thread-local variables are, and looks others up in the GOT.
// The linker checks that they lie within 16 MiB.
def : TargetFlagSemantics<"aarch64-hi12, aarch64-tls", "high_part($symbol - thread_pointer)">;
def : TargetFlagSemantics<"aarch64-pageoff, aarch64-nc, aarch64-tls",
                          "low_part($symbol - thread_pointer)">;
def : Pat<Global, (ADDXri (ADDXri (MOVbaseTLS), (Part<"hi12, aarch64-tls"> $symbol), 0),
                          (Part<"pageoff, aarch64-nc, aarch64-tls"> $symbol), 0)>,
      GuardedBy<"isThreadLocal($symbol) && isDSOLocal($symbol) && HasUsualTLSSize">;
def : Pat<Global, (ADDXrr (MOVbaseTLS), (LOADgot (Part<"tls"> $symbol)))>,
      GuardedBy<"isThreadLocal($symbol) && !(isDSOLocal($symbol) && HasUsualTLSSize)">;
def : Pattern<(X (G_THREAD_ADDRESS $symbol)),
              [(TLSDESC_CALLSEQ (Part<"tls"> $symbol)), (set $offset, (COPY_TO_REGCLASS X0, GPR64)),
               (ADDXrr (MOVbaseTLS), $offset)]>;
def : Pat<(X (int_thread_pointer)), (MOVbaseTLS)>;
