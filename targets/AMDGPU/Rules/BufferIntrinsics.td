// The intrinsics that reach memory through a descriptor.

// The later encoding has no room for a constant, but there is a register that reads as zero.
def NullOrScalar : OperandMatcher<1, [MatchCase<(i32 0), (ops SGPR_NULL)>,
                                      MatchCase<(ops SGPR:$x), (ops $x)>], 0>;

// The operands of a generic access and of its instruction. One that is zero or off is left out.
class BufferForm<BufferMode mode, bit isLate> {
  string Suffix = !if(isLate, "_VBUFFER", "") # mode.Name;
  list<Predicate> Predicates = !if(isLate, [HasVBuffer], [LacksVBuffer]);
  dag Address = !con((ops BufferDescriptor:$rsrc), !if(mode.Indexes, (ops i32:$vindex), (ops srcvalue)),
                     !if(mode.Offsets, (ops i32:$voffset), (ops (i32 0))),
                     !if(isLate, (ops (i32 (NullOrScalar $soffset))), (ops SGPR:$soffset)),
                     (ops timm:$offset));
  dag Fields = (ops timm:$aux, !if(mode.Indexes, -1, 0));
  dag Operands = !con(!cond(!and(mode.Indexes, mode.Offsets) : (ops (VectorPair $vindex, $voffset)),
                            mode.Indexes : (ops $vindex), mode.Offsets : (ops $voffset), true : (ops)),
                      (ops $rsrc, $soffset, $offset));
}
defvar BufferForms = !listflatten(!foreach(mode, BufferModes,
                                           [BufferForm<mode, false>, BufferForm<mode, true>]));

multiclass BufferIntrinsic<bit stores, string generic, string name, code guard,
                           list<Predicate> predicates = [], bit isTyped = false,
                           int signedFrom = 0> {
  defvar kind = !if(isTyped, "TBUFFER_", "BUFFER_") # !if(stores, "STORE", "LOAD");
  foreach form = !filter(form, BufferForms, !not(!and(!eq(form.Predicates[0], HasVBuffer),
                                                       !ne(!find(name, "gfx80"), -1)))) in {
    defvar access = !setdagop(!con(!if(stores, (ops VGPR:$x), (ops)), form.Address,
                                   !if(isTyped, (ops timm:$format), (ops)), form.Fields),
                              Named<"G_AMDGPU_" # kind # generic>.I);
    def : Pat<!cond(stores : access, !eq(signedFrom, 0) : (VGPR access),
                    true : (V32 (G_SEXT_INREG access, signedFrom))),
              !setdagop(!con(!if(stores, (ops $x), (ops)), form.Operands,
                             !if(isTyped, (ops $format), (ops)),
                             (ops "cachePolicy($aux)", "swizzleBit($aux)")),
                        Named<kind # "_" # name # form.Suffix # !if(stores, "_exact", "")>.I)>,
          Requires<form.Predicates # predicates>, GuardedBy<guard>;
  }
}
class HasSize<int size> { code Guard = "sizeInBits(MI.getOperand(0)) == " # size; }
foreach w = Dwords in
  foreach stores = [false, true] in
    defm : BufferIntrinsic<stores, "", w.Name, HasSize<w.Size>.Guard,
                           !if(!eq(w, Dword3), [HasDwordx3], [])>;
foreach w = SmallWidths in
  defm : BufferIntrinsic<false, "_" # w.Name, w.Name, HasSize<32>.Guard>;
foreach pair = [[UByte, SByte], [UShort, SShort]] in
  defm : BufferIntrinsic<false, "_" # pair[0].Name, pair[1].Name, "true", signedFrom = pair[0].Size>;
foreach w = [Byte, Short] in
  defm : BufferIntrinsic<true, "_" # w.Name, w.Name, HasSize<32>.Guard>;
foreach each = Conversions in
  foreach stores = !if(each.Stores, [false, true], [false]) in
    defm : BufferIntrinsic<stores, each.Generic, each.Name, each.Guard, each.Predicates, each.IsTyped>;

class BufferUpdate<Instruction opcode, ValueType type, bit returns>
    : PatFrag<(ops node:$x, node:$a, node:$b, node:$c, node:$d, node:$e, node:$f, node:$g),
              (type (opcode type:$x, $a, $b, $c, $d, $e, $f, $g))> {
  let HasNoUse = !if(returns, ?, true);
}
class BufferExchange<ValueType type, bit returns>
    : PatFrag<(ops node:$x, node:$y, node:$a, node:$b, node:$c, node:$d, node:$e, node:$f, node:$g),
              (type (G_AMDGPU_BUFFER_ATOMIC_CMPSWAP type:$x, type:$y, $a, $b, $c, $d, $e, $f, $g))> {
  let HasNoUse = !if(returns, ?, true);
}

// The lowest bit of the policy says whether the old value comes back.
foreach atomic = Atomics in {
  defvar kind = atomic.Kind;
  defvar exchanges = !ne(kind.Data, kind.Result);
  defvar isWide = !eq(atomic.Type, i64);
  defvar generic = !if(!eq(atomic.Opcode, G_ATOMICRMW_FADD), "FADD",
                       !subst("MIN_F64", "FMIN", !subst("MAX_F64", "FMAX", !subst("_X2", "", kind.Name))));
  defvar data = !cond(!not(exchanges) : (ops $x),
                      isWide : (ops (REG_SEQUENCE VReg_128, $x, sub0_sub1, $expected, sub2_sub3)),
                      true : (ops (VectorPair $x, $expected)));
  foreach form = BufferForms in
    foreach returns = [true, false] in {
      defvar op = !if(exchanges, !cast<PatFrag>(BufferExchange<atomic.Type, returns>),
                      BufferUpdate<Named<"G_AMDGPU_BUFFER_ATOMIC_" # generic>.I, atomic.Type, returns>);
      defvar old = !setdagop(!con(data, form.Operands,
                                  (ops !if(returns, "cachePolicy($aux) | 1", "cachePolicy($aux) & -2"))),
                             Named<"BUFFER_ATOMIC_" # kind.Name # form.Suffix #
                                   !if(returns, "_RTN", "")>.I);
      if !not(!and(isWide, !eq(form.Predicates[0], HasVBuffer), !eq(!substr(generic, 0, 1), "F"))) then
        def : Pat<!setdagop(!con(!if(exchanges, (ops $x, $expected), (ops $x)), form.Address,
                                 form.Fields), op),
                  !cond(!not(!and(exchanges, returns)) : old, isWide : (EXTRACT_SUBREG old, sub0_sub1),
                        true : (Low old))>,
              Requires<form.Predicates # !if(returns, atomic.Global, atomic.GlobalUnused)>;
    }
}

//===-- Loads into local memory --------------------------------------------===//

foreach w = LocalLoadWidths in {
  defvar bytes = !div(w.Size, 8);
  let Predicates = !listconcat([Has<FeatureLoadToLocal>], !if(!gt(bytes, 4), [Has<FeatureGFX950Insts>], [])) in {
    foreach name = ["global.load.lds", "load.to.lds"] in
      def : Pattern<(Amdgcn<name>.I i64:$from, S32:$to, bytes, timm:$offset, timm:$aux),
                    [(set M0, $to), (Named<"GLOBAL_LOAD_LDS_" # w.Name>.I $from, $offset, "cachePolicy($aux)")]>,
            GuardedBy<"$offset >= 0 && isGlobalOffset($offset)">;
    foreach mode = BufferModes in
      foreach pointer = ["", ".ptr"] in
        def : Pattern<!setdagop(!con((ops ValueOn<[!if(!empty(pointer), v4i32, i128)], [SGPR]>:$rsrc, S32:$to, bytes),
                                     !if(mode.Indexes, (ops i32:$vindex), (ops)),
                                     !if(mode.Offsets, (ops i32:$voffset), (ops (i32 0))),
                                     (ops S32:$soffset, timm:$offset, timm:$aux)),
                                Amdgcn<!if(mode.Indexes, "struct", "raw") # pointer # ".buffer.load.lds">.I),
                      [(set M0, $to),
                       !setdagop(!con(BufferForm<mode, false>.Operands, (ops "cachePolicy($aux)", "swizzleBit($aux)")),
                                 Named<"BUFFER_LOAD_" # w.Name # "_LDS" # mode.Name>.I)]>,
              GuardedBy<"isBufferOffset($offset)">;
  }
}
