// The instructions of the bytecode. Table/Encoding.h gives their fields.
#include "InlineQueries.h"
#include "Machine.h"
#include "Output.h"

using namespace llvm;

// Without this guarantee, an unoptimized build takes a stack frame for each step of one match.
#if __has_cpp_attribute(clang::musttail)
#define TESSEL_TAIL [[clang::musttail]]
#else
#define TESSEL_TAIL
#endif

#define TESSEL_STEP(Name)                                                                          \
  TESSEL_SAVES_NOTHING static const uint8_t *Name(                                                 \
      [[maybe_unused]] Executor &X, [[maybe_unused]] const uint8_t *PC,                            \
      [[maybe_unused]] Slot *Frame, [[maybe_unused]] VRegInfo *Regs)
#define TESSEL_GO_TO(Next)                                                                         \
  do {                                                                                             \
    PC = reinterpret_cast<const uint8_t *>(Next);                                                  \
    TESSEL_TAIL return ByCode[*PC](X, PC, Frame, Regs);                                            \
  } while (false)
#define TESSEL_GO_ON_IF(Holds, Fields)                                                             \
  do {                                                                                             \
    if (Holds)                                                                                     \
      TESSEL_GO_TO(&(Fields) + 1);                                                                 \
    TESSEL_GO_TO(PC + (Fields).Else);                                                              \
  } while (false)

namespace tessel {

using namespace bytecode;

template <typename Layout> static const Layout &decode(const uint8_t *PC) {
  return *reinterpret_cast<const Layout *>(PC);
}

struct GIMatchTableExecutor::Machine::Steps {
  //===-- Tests ------------------------------------------------------------===//

  TESSEL_STEP(runReject) {
    if (Frame == X.Slots.data())
      return nullptr;
    const Call &Caller = getCall(Frame);
    Frame -= Caller.Slot;
    TESSEL_GO_TO(reinterpret_cast<const uint8_t *>(&Caller) + Caller.Else);
  }

  TESSEL_STEP(runJump) { TESSEL_GO_TO(X.CodeEnd - decode<Jump>(PC).To); }

  TESSEL_STEP(runCheckPredicate) {
    const auto &I = decode<CheckPredicate>(PC);
    TESSEL_GO_ON_IF(X.Predicates[I.Predicate], I);
  }

  TESSEL_STEP(runCheckSigned) {
    const auto &I = decode<CheckWidth>(PC);
    const int64_t Value = getValue(read(Frame, I.Of));
    TESSEL_GO_ON_IF((Value ^ Value >> 63) >> (I.Bits - 1) == 0, I);
  }

  TESSEL_STEP(runCheckUnsigned) {
    const auto &I = decode<CheckWidth>(PC);
    TESSEL_GO_ON_IF(getValue(read(Frame, I.Of)) >> I.Bits == 0, I);
  }

  /// The value of the expression at Start, and where it ends.
  static std::pair<int64_t, const uint8_t *> compute(Executor &X, const Slot *Frame,
                                                     const uint8_t *Start) {
    Cursor Code = {Start};
    const int64_t Value = evaluate(X, Frame, Code);
    return {Value, Code.At};
  }

  TESSEL_STEP(runCheck) {
    const auto [Value, End] = compute(X, Frame, PC + sizeof(Test));
    if (Value)
      TESSEL_GO_TO(End);
    TESSEL_GO_TO(PC + decode<Test>(PC).Else);
  }

  TESSEL_STEP(runSwitch) {
    const auto &I = decode<Switch>(PC);
    const auto [Value, End] = compute(X, Frame, PC + sizeof(I));
    const ArrayRef Cases(&decode<SwitchCase>(End), I.Size);
    const SwitchCase *Found =
        partition_point(Cases, [Value](const SwitchCase &Each) { return Each.Value < Value; });
    TESSEL_GO_TO(X.CodeEnd - (Found != Cases.end() && Found->Value == Value ? Found->To : I.Else));
  }

  /// A missing definition gives a value that no instruction lists.
  template <unsigned Asked, typename Layout>
  [[gnu::always_inline]] static int64_t probe(Executor &X, Slot *Frame, const VRegInfo *Regs,
                                              const Layout &I) {
    if constexpr (Asked >= DefProbe) {
      const MachineInstr *Def = Asked == DefProbe ? getDef(Regs, read(Frame, I.Of))
                                                  : getDefThroughCopies(Regs, read(Frame, I.Of));
      if (!Def)
        return std::numeric_limits<int32_t>::max();
      Frame[I.Slot].Operands = Def->operands().data();
      return Def->getOpcode();
    } else if constexpr (Asked == KindProbe) {
      return isWholeReg(read(Frame, I.Of)) ? Regs[read(Frame, I.Of).Id].getKind() : 0;
    } else if constexpr (Asked == AccessProbe) {
      const MachineInstr &MI = getInstr(X, Frame, I.Of.Slot);
      return answerForMemory(AccessPair.Low, *X.MF, MI) |
             answerForMemory(AccessPair.High, *X.MF, MI) << AccessPair.LowBits;
    } else if constexpr (isAboutInstr(Query{Asked})) {
      return answerForInstr(Query{Asked}, *X.MF, getInstr(X, Frame, I.Of.Slot), X.Out.getRoot());
    } else {
      return answerForOperand(Query{Asked}, *X.MF, Regs, X.KB, read(Frame, I.Of), X.Out.getRoot());
    }
  }

  template <unsigned Asked> TESSEL_STEP(runIs) {
    const auto &I = decode<Is<Asked >= DefProbe>>(PC);
    TESSEL_GO_ON_IF(probe<Asked>(X, Frame, Regs, I) == I.Value, I);
  }

  template <unsigned Asked> TESSEL_STEP(runFind) {
    const auto &I = decode<Find<Asked >= DefProbe>>(PC);
    const int64_t Value = probe<Asked>(X, Frame, Regs, I);
    const FindCase &Found = after<FindCase>(I)[hashCase(Value, I.Factor, I.Size)];
    if (Found.Value == Value) [[likely]]
      TESSEL_GO_TO(PC + Found.To);
    TESSEL_GO_TO(PC + I.Else);
  }

  template <MachineInstr *(*Follow)(RegisterTable, const MO &)> TESSEL_STEP(runGet) {
    const auto &I = decode<Get>(PC);
    const MachineInstr *Def = Follow(Regs, read(Frame, I.Of));
    if (Def)
      Frame[I.Slot].Operands = Def->operands().data();
    TESSEL_GO_ON_IF(Def, I);
  }
  static constexpr auto runGetDef = runGet<getDef>;
  static constexpr auto runGetDefThroughCopies = runGet<getDefThroughCopies>;
  static constexpr auto runGetConstant = runGet<getConstantDef>;

  TESSEL_STEP(runGetConstantIn) {
    const auto &I = decode<GetConstantIn>(PC);
    const MachineInstr *Def = getConstantDef(Regs, read(Frame, I.Of));
    if (!Def)
      TESSEL_GO_TO(PC + I.Else);
    Frame[I.Slot].Operands = Def->operands().data();
    TESSEL_GO_ON_IF(static_cast<uint64_t>(Def->getOperand(1).Value) - I.Low <= I.Span, I);
  }

  TESSEL_STEP(runGetSource) {
    const auto &I = decode<Get>(PC);
    Frame[I.Slot].Operands = &getSource(Regs, read(Frame, I.Of));
    TESSEL_GO_TO(&I + 1);
  }

  //===-- Matchers ---------------------------------------------------------===//

  static Slot *openFrame(Executor &X, Slot *Frame, const uint8_t *PC) {
    const auto &I = decode<Call>(PC);
    Slot *Callee = Frame + I.Slot;
    Callee[SubjectSlot].Operands = &read(Frame, I.Of);
    Callee[LocalsSlot].Operands = getLocals(Frame) + I.Slot * X.NumLocals;
    Callee[MaxSlots].Code = PC;
    getDeferred(Callee) = nullptr;
    return Callee;
  }

  TESSEL_STEP(runCallMatcher) {
    const uint8_t *Start = X.CodeEnd - decode<Call>(PC).Callee;
    Frame = openFrame(X, Frame, PC);
    TESSEL_GO_TO(Start);
  }

  TESSEL_STEP(runCallMatcherHook) {
    const auto &I = decode<Call>(PC);
    const Slot *Callee = openFrame(X, Frame, PC);
    const MutableArrayRef Results(getLocals(Callee), X.NumLocals);
    llvm::fill(Results, MO::physical(0));
    TESSEL_GO_ON_IF(
        callHook(X, I.Callee, getInstr(X, Frame, I.Owner), Callee[SubjectSlot].Operands, Results),
        I);
  }

  TESSEL_STEP(runDefer) {
    getDeferred(Frame) = X.CodeEnd - decode<Jump>(PC).To;
    TESSEL_GO_TO(PC + sizeof(Jump));
  }

  [[gnu::always_inline]] static const Literal *setLocals(const Slot *Frame, const Fill &I) {
    MO *Locals = getLocals(Frame);
    const ArrayRef<Literal> Literals = I.literals();
#pragma GCC unroll 1
    for (const Move &Each : I.moves())
      Locals[Each.Place] = read(Frame, Each.From);
    putLiterals(Literals, Locals);
    return Literals.end();
  }

  TESSEL_STEP(runAccept) {
    setLocals(Frame, decode<Fill>(PC));
    const Call &Caller = getCall(Frame);
    Frame -= Caller.Slot;
    TESSEL_GO_TO(&Caller + 1);
  }

  TESSEL_STEP(stop) { return PC; }
  static constexpr auto runOffer = stop, runReturn = stop;

  TESSEL_STEP(runCommit) {
    if (!X.Applies)
      return PC;
    X.Committed = decode<Commit>(PC).Opcode;
    TESSEL_GO_TO(X.CodeEnd - decode<Commit>(PC).Actions);
  }

  //===-- Small bytecode ---------------------------------------------------===//

  static constexpr auto runPass = stop;
  TESSEL_STEP(runFail) { return nullptr; }

  TESSEL_STEP(runAll) {
    Cursor In = {PC};
    auto [Length, Else] = In.takeAll();
    for (; Length != 0; --Length) {
      const uint8_t *Test = In.takeToken(X.Target.Bytecode);
      if (ByCode[*Test](X, Test, Frame, Regs))
        continue;
      if (Else == 0)
        TESSEL_TAIL return runReject(X, PC, Frame, Regs);
      TESSEL_GO_TO(PC + Else);
    }
    TESSEL_GO_TO(In.At);
  }

  TESSEL_STEP(runCommitShared) {
    if (!X.Applies)
      return PC;
    Cursor In = {PC};
    In.takeSharedRule();
    do {
      PC = In.takeToken(X.Target.Bytecode);
      if (decode<Instr>(PC).Kind == Code::BuildShared)
        X.Committed = In.take<U16>();
      PC = ByCode[*PC](X, PC, Frame, InstrWriter::getInfos(*X.MF));
    } while (decode<Instr>(PC).Kind == Code::Return && !X.Out.hasRefused());
    return PC;
  }
  static constexpr auto runCommitSharedWide = runCommitShared;

  //===-- Actions ----------------------------------------------------------===//

  TESSEL_STEP(runFill) { TESSEL_GO_TO(setLocals(Frame, decode<Fill>(PC))); }

  TESSEL_STEP(runSetImm) {
    const auto [Value, End] = compute(X, Frame, PC + sizeof(SetImm));
    getLocals(Frame)[decode<SetImm>(PC).Local] = MO::imm(Value);
    TESSEL_GO_TO(End);
  }

  [[gnu::cold]] static void refuseForHook(Executor &X, unsigned Hook) {
    X.Out.refuse("the hook " + X.Target.str(X.Target.Hooks[Hook]) + " failed");
  }

  template <Code Kind> static void act(Executor &X, Slot *Frame, const Action &I) {
    Rewriter &Out = X.Out;
    MO &Local = getLocals(Frame)[I.Local];
    if constexpr (Kind == Code::SetSettingReg) {
      Local = MO::physical(X.MF->getSetting(I.Number));
    } else if constexpr (Kind == Code::SetTargetFlags) {
      Local.Tag = I.Number;
    } else if constexpr (Kind == Code::Render) {
      if (const uint8_t *Later = getDeferred(Frame + I.Slot))
        ByCode[*Later](X, Later, Frame + I.Slot, InstrWriter::getInfos(*X.MF));
    } else if constexpr (Kind == Code::NewReg) {
      Local = MO::use(Out.createReg(I.Number));
    } else if constexpr (Kind == Code::Absorb) {
      Out.absorb(getInstr(X, Frame, I.Slot));
    } else if constexpr (Kind == Code::Refuse) {
      Out.refuse(X.Target.str(X.Target.Messages[I.Number]));
    } else if constexpr (Kind == Code::CallRenderHook) {
      MO Result = MO::imm(0);
      if (!callHook(X, I.Number, getInstr(X, Frame, I.Slot), &read(Frame, I.Of), Result))
        refuseForHook(X, I.Number);
      Local = Result;
    } else if (const MO &Reg = read(Frame, I.Of); !Reg.isVirtualReg()) {
      // Only the operands of copies are constrained by an action, and a copy can cross classes.
      if (Kind != Code::Constrain)
        Out.refuse("the rule needs a virtual register where there is none");
    } else if constexpr (Kind == Code::NewRegLike) {
      Local = MO::use(Out.createRegLike(Reg.getReg(), I.Number));
    } else if constexpr (Kind == Code::Constrain) {
      Out.tryConstrain(Reg.getReg(), Out.resolveClass(I.Number));
    } else {
      Out.constrainToSubReg(Reg.getReg(), I.Number);
    }
  }

  /// Follows whatever may have made registers, or refused.
  TESSEL_STEP(resume) {
    if (X.Out.hasRefused()) [[unlikely]]
      return PC;
    Regs = InstrWriter::getInfos(*X.MF);
    TESSEL_GO_TO(PC);
  }

  template <Code Kind> TESSEL_STEP(runAction) {
    act<Kind>(X, Frame, decode<Action>(PC));
    // These two may run while matching.
    if (Kind <= Code::SetTargetFlags)
      TESSEL_GO_TO(PC + sizeof(Action));
    TESSEL_TAIL return resume(X, PC + sizeof(Action), Frame, Regs);
  }
#define TESSEL_CODE(Name) static constexpr auto run##Name = runAction<Code::Name>;
  TESSEL_PLAIN_ACTIONS(TESSEL_CODE)
#undef TESSEL_CODE

  TESSEL_STEP(runCallSelectHook) {
    X.NumHookSelections += X.MF->getDesc(X.Out.getRoot()).is(table::IsGeneric);
    const auto [Succeeded, End] = compute(X, Frame, PC + sizeof(Instr));
    if (!Succeeded)
      refuseForHook(X, decode<HookLeaf>(PC + sizeof(Instr) + sizeof(ExprOp)).Hook);
    TESSEL_TAIL return resume(X, End, Frame, Regs);
  }

  TESSEL_STEP(runFinish) {
    X.Out.finish();
    return PC;
  }

  //===-- The output -------------------------------------------------------===//

  [[gnu::always_inline]] static void putLiterals(ArrayRef<Literal> Literals, MO *List) {
#pragma GCC unroll 1
    for (const Literal &Each : Literals)
      List[Each.Place] = MO::make(OperandKind{Each.Kind}, Each.Id, Each.Value, Each.Flags);
  }

  /// What is no register becomes `$noreg`, which the verifier of MIR reports.
  static MO toDef(const MO &Read, const Patch &As) {
    if (Read.isVirtualReg()) [[likely]]
      return MO::make(Read.Kind, Read.Id, Read.Value, As.How);
    return MO::physical(Read.isReg() ? Read.getPhysReg() : 0, As.How & ~RegState::EarlyClobber);
  }

  /// A matched register's old flags, such as `killed`, may not hold in its new place.
  static MO toUse(const MO &Read, const Patch &As) {
    if (!Read.isReg())
      return Read;
    return MO::make(Read.Kind, Read.Id, As.is(Item::UseSubReg) ? int64_t{As.Detail} : Read.Value,
                    Read.Flags & RegState::Undef);
  }

  static Opcode getOpcode(const Executor &X, const Build &I) {
    return I.Flags & IsCommitted ? X.Committed : Opcode{I.Opcode};
  }

  static bool isPlainUse(const MO &Read) {
    return (to_underlying(Read.Kind) | Read.getSubReg() | (Read.Flags & RegState::Undef)) == 0;
  }
  /// Whether its one definition is its first operand, and is all of a virtual register.
  static bool isPlain(const MachineInstr &MI) {
    return MI.getNumDefs() == 1 && MI.getNumExplicitOperands() == MI.getNumOperands() &&
           isWholeReg(MI.getOperand(0));
  }

  /// Hands the instruction to the rewriter, as a hook would.
  [[gnu::noinline]] static void emit(Executor &X, const Slot *Frame, const Build &I) {
    SmallVector<MO, 24> Operands(I.NumOperands);
    putLiterals(I.literals(), Operands.data());
    Operands.pop_back_n(I.NumImplicit);
    for (const Patch &Each : ArrayRef(I.defs(), I.values()))
      Operands[Each.Place] = toDef(read(Frame, Each.From), Each);
    for (const Patch &Each : ArrayRef(I.values(), I.uses()))
      Operands[Each.Place] = MO::imm(read(Frame, Each.From).Value);
    for (const Patch &Each : ArrayRef(I.uses(), I.NumUsePatches)) {
      if (!Each.is(Item::Rest)) {
        Operands[Each.Place] = toUse(read(Frame, Each.From), Each);
        continue;
      }
      Operands.pop_back();
      append_range(Operands,
                   getInstr(X, Frame, Each.From.Slot).operands().drop_front(Each.From.Index));
    }
    X.Out.emit(getOpcode(X, I), Operands, I.Flags % IsQuiet, I.DeadDefs);
  }

  TESSEL_STEP(runBuildAny) {
    const auto &I = decode<Build>(PC);
    emit(X, Frame, I);
    if (I.Kind >= Code::Replace)
      TESSEL_TAIL return runFinish(X, PC, Frame, Regs);
    TESSEL_TAIL return resume(X, &I.literals().end()->Kind, Frame, Regs);
  }

  TESSEL_STEP(runBuildShared) {
    Cursor In = {PC};
    const auto &I = In.take<BuildShared>();
    SmallVector<MO, 24> Operands;
    for (unsigned Left = I.NumOperands; Left != 0; --Left) {
      const Item Kind = In.take<Item>();
      const Ref From = hasRef(Kind) ? In.take<Ref>() : Ref();
      const int16_t Number = hasNumber(Kind) ? int16_t{In.take<I16>()} : int16_t{0};
      const auto Id = static_cast<uint16_t>(Number);
      if (Kind == Item::Rest)
        append_range(Operands, getInstr(X, Frame, From.Slot).operands().drop_front(From.Index));
      else if (Kind == Item::Def || Kind == Item::DeadDef)
        Operands.push_back(toDef(
            read(Frame, From),
            {{},
             static_cast<uint8_t>(RegState::Define | (Kind == Item::Def ? 0 : RegState::Dead)),
             {}}));
      else if (Kind == Item::ValueOf)
        Operands.push_back(MO::imm(read(Frame, From).Value));
      else if (hasRef(Kind))
        Operands.push_back(toUse(read(Frame, From), {{}, to_underlying(Kind), U16(Id)}));
      else
        Operands.push_back(Kind == Item::SmallImm      ? MO::imm(Number)
                           : Kind == Item::SubRegIndex ? MO::subRegIndex(Id)
                                                       : MO::physical(Id, Kind == Item::PhysDef));
    }
    X.Out.emit(X.Committed, Operands, I.Flags, I.DeadDefs);
    return resume(X, In.At, Frame, Regs);
  }

  /// Writes the instruction where it will stay: ahead of the root, or in its place.
  template <Code Kind> TESSEL_STEP(write) {
    const auto &I = decode<Build>(PC);
    if (InstrWriter::isWatched(*X.MF) || (Kind == Code::Convert && !isPlain(X.Out.getRoot())))
        [[unlikely]]
      TESSEL_TAIL return runBuildAny(X, PC, Frame, Regs);
    Rewriter::Output Made(X.Out, Regs, I.SpareReads);
    if (Kind == Code::Build)
      Made.insert(I.NumOperands);
    else
      Made.replaceRoot(I.NumOperands, I.Flags & KeepsRoot, /*KeepsResult=*/Kind == Code::Convert);
    MO *Operands = Made.describe(Kind == Code::Build ? Opcode{I.Opcode} : X.Committed, I.Flags,
                                 {I.NumOperands, I.NumDefs, I.NumImplicit});
    const Patch *Each = I.defs();
    if (Kind == Code::Convert)
      Made.putResult(Each++->Detail);
#pragma GCC unroll 1
    for (unsigned Left = Kind == Code::Convert ? 0 : I.NumDefPatches; Left != 0; --Left, ++Each)
      Made.putDef(Operands[Each->Place], toDef(read(Frame, Each->From), *Each), Each->Detail);
#pragma GCC unroll 1
    for (unsigned Left = I.NumValuePatches; Left != 0; --Left, ++Each)
      Operands[Each->Place] = MO::imm(read(Frame, Each->From).Value);
#pragma GCC unroll 1
    for (unsigned Left = I.NumUsePatches; Left != 0; --Left, ++Each) {
      // The first case is the second again, for the compiler to make the most of.
      if (const MO &Read = read(Frame, Each->From); isPlainUse(Read) && Each->is(Item::Use))
        Made.putUse(Operands[Each->Place], MO::use(Read.getReg()), Each->Detail);
      else
        Made.putUse(Operands[Each->Place], toUse(Read, *Each), Each->Detail);
    }
    const ArrayRef Literals(reinterpret_cast<const Literal *>(Each), I.NumLiterals);
    putLiterals(Literals, Operands);
    Made.close();
    if (Kind != Code::Build)
      return PC;
    TESSEL_TAIL return resume(X, &Literals.end()->Kind, Frame, Regs);
  }
  static constexpr auto runBuild = write<Code::Build>, runReplace = write<Code::Replace>,
                        runConvert = write<Code::Convert>;
};

constinit decltype(GIMatchTableExecutor::Machine::ByCode) GIMatchTableExecutor::Machine::ByCode =
    []<unsigned... Asked>(std::integer_sequence<unsigned, Asked...>) {
#define TESSEL_CODE(Name) Steps::run##Name,
      std::array<Step, to_underlying(Code::End)> All = {
          TESSEL_CODES(TESSEL_CODE) Steps::runIs<Asked>..., Steps::runFind<Asked>...};
#undef TESSEL_CODE
      std::fill(All.begin() + to_underlying(Code::All), All.end(), Steps::runAll);
      return All;
    }(std::make_integer_sequence<unsigned, NumProbes>());

GIMatchTableExecutor::GIMatchTableExecutor(const TargetDescription &Target,
                                           ArrayRef<HookFunction> Hooks, GISelKnownBits &KB,
                                           Rewriter &Out, table::Stage Tried)
    : Target(Target), Tried(Tried), Hooks(Hooks), KB(KB), Out(Out), CodeEnd(Target.Bytecode.end()),
      NumLocals(Target.Options.front().NumLocals) {
  Locals.resize_for_overwrite(NumLocals * MaxSlots + 1);
  Slots[LocalsSlot].Operands = Locals.data();
}

void GIMatchTableExecutor::startFunction(MachineFunction &Function) {
  MF = &Function;
  Out.startFunction(Function);
  Roots = Target.getRoots(Tried, Function.getSubtarget().Mode).data();
  NumHookSelections = 0;
  evaluatePredicates();
}

GIMatchTableExecutor::Match GIMatchTableExecutor::match(MachineInstr &MI) {
  return Machine::start(*this, MI, /*Applies=*/false);
}

unsigned GIMatchTableExecutor::Match::getRule() const {
  const Code Kind = decode<Instr>(At).Kind;
  return Kind == Code::Offer    ? unsigned{decode<Offer>(At).Rule}
         : Kind == Code::Commit ? unsigned{decode<Commit>(At).Rule}
                                : Cursor{At}.takeSharedRule();
}

void GIMatchTableExecutor::apply(Match Matched) {
  Applies = true;
  Machine::run(*this, Matched.At);
}

ArrayRef<MachineOperand> GIMatchTableExecutor::getInputs(Match Offered) const {
  return {Locals.data(), decode<Offer>(Offered.At).NumInputs};
}

GIMatchTableExecutor::Match GIMatchTableExecutor::matchNext(Match Declined) {
  return {Machine::run(*this, Declined.At + decode<Offer>(Declined.At).Else)};
}

} // namespace tessel
