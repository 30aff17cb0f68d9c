// What the target does not support, where a missing rule would not say so or would not stop it.

def : RefuseWhen<Predicate<"FeatureZhinxmin || FeatureZdinx && IsRV32">,
                 "Zhinx, Zhinxmin, and Zdinx on RV32 are not supported">;
def : RefuseWhen<Predicate<"FeatureZfinx && FeatureF">, "F and Zfinx exclude each other">;
def : RefuseWhen<Predicate<"!SmallCodeModel && !MediumCodeModel && !LargeCodeModel">,
                 "only the small, medium and large code models are supported">;

def AnyFloat : ValueOn<[], [FPRB]>;
def Vector : ValueOn<[], [VRB]>;

// Every such value starts from, or ends in, one of these.
multiclass RefuseValues<ValueOn value, string message> {
  def : RefusePat<(value (COPY $x)), message>;
  def : RefusePat<(COPY value:$x), message>;
  def : RefusePat<(value (G_IMPLICIT_DEF)), message>;
  def : RefusePat<(value (G_LOAD $p)), message>;
  def : RefusePat<(G_STORE value:$x, $p), message>;
}

let AddedComplexity = 100 in {
  let Predicates = [LacksZfhmin] in
  defm : RefuseValues<F16, "half-precision floats need Zfhmin">;
  defm : RefuseValues<Vector, "vectors are not supported">;
  let Predicates = [IsRV32] in
  defm : RefuseValues<ValueOn<[i64], [GPRB]>, "no integer register holds 64 bits">;

  def : RefusePat<(G_FCANONICALIZE AnyFloat:$x), "flushing denormals is not supported">,
        Requires<[MayFlushDenormals]>;

  def : RefusePat<Global, "in the large code model, such an address must come from memory">,
        GuardedBy<"LargeCodeModel && !PositionIndependent && !IsTagged && !isThreadLocal($symbol)">;
  def : RefusePat<Global, "position-independent thread-local storage is not supported">,
        GuardedBy<"PositionIndependent && isThreadLocal($symbol) && !isStaticTLS($symbol)">;
}

// LLVM's translator makes this, but nothing after selection expands it.
def : RefusePat<(X (LOAD_STACK_GUARD)), "the stack protector is not supported">;
