// Intrinsics on floats, and their strict forms.
#include "Translator.h"

#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

static std::optional<Opcode> getFloatOpcode(Intrinsic::ID ID) {
#define TESSEL_WITH_STRICT(Name)                                                                   \
  case Intrinsic::Name:                                                                            \
  case Intrinsic::experimental_constrained_##Name
  // clang-format off
  switch (ID) {
  case Intrinsic::fabs: return G_FABS;
  case Intrinsic::copysign: return G_FCOPYSIGN;
  case Intrinsic::canonicalize: return G_FCANONICALIZE;
  case Intrinsic::exp10: return G_FEXP10;
  case Intrinsic::minimumnum: return G_FMINIMUMNUM;
  case Intrinsic::maximumnum: return G_FMAXIMUMNUM;
  case Intrinsic::fptosi_sat: return G_FPTOSI_SAT;
  case Intrinsic::fptoui_sat: return G_FPTOUI_SAT;
  case Intrinsic::minimum: return G_FMINIMUM;
  case Intrinsic::maximum: return G_FMAXIMUM;
  TESSEL_WITH_STRICT(sqrt): return G_FSQRT;
  TESSEL_WITH_STRICT(fma): return G_FMA;
  TESSEL_WITH_STRICT(minnum): return G_FMINNUM;
  TESSEL_WITH_STRICT(maxnum): return G_FMAXNUM;
  TESSEL_WITH_STRICT(floor): return G_FFLOOR;
  TESSEL_WITH_STRICT(ceil): return G_FCEIL;
  TESSEL_WITH_STRICT(trunc): return G_INTRINSIC_TRUNC;
  TESSEL_WITH_STRICT(round): return G_INTRINSIC_ROUND;
  TESSEL_WITH_STRICT(roundeven): return G_INTRINSIC_ROUNDEVEN;
  TESSEL_WITH_STRICT(rint): return G_FRINT;
  TESSEL_WITH_STRICT(nearbyint): return G_FNEARBYINT;
  TESSEL_WITH_STRICT(lround): TESSEL_WITH_STRICT(llround): return G_LROUND;
  TESSEL_WITH_STRICT(lrint): TESSEL_WITH_STRICT(llrint): return G_INTRINSIC_LRINT;
  TESSEL_WITH_STRICT(sin): return G_FSIN;
  TESSEL_WITH_STRICT(cos): return G_FCOS;
  TESSEL_WITH_STRICT(tan): return G_FTAN;
  TESSEL_WITH_STRICT(asin): return G_FASIN;
  TESSEL_WITH_STRICT(acos): return G_FACOS;
  TESSEL_WITH_STRICT(atan): return G_FATAN;
  TESSEL_WITH_STRICT(atan2): return G_FATAN2;
  TESSEL_WITH_STRICT(sinh): return G_FSINH;
  TESSEL_WITH_STRICT(cosh): return G_FCOSH;
  TESSEL_WITH_STRICT(tanh): return G_FTANH;
  TESSEL_WITH_STRICT(exp): return G_FEXP;
  TESSEL_WITH_STRICT(exp2): return G_FEXP2;
  TESSEL_WITH_STRICT(log): return G_FLOG;
  TESSEL_WITH_STRICT(log2): return G_FLOG2;
  TESSEL_WITH_STRICT(log10): return G_FLOG10;
  TESSEL_WITH_STRICT(pow): return G_FPOW;
  TESSEL_WITH_STRICT(powi): return G_FPOWI;
  TESSEL_WITH_STRICT(ldexp): return G_FLDEXP;
  case Intrinsic::experimental_constrained_fadd: return G_FADD;
  case Intrinsic::experimental_constrained_fsub: return G_FSUB;
  case Intrinsic::experimental_constrained_fmul: return G_FMUL;
  case Intrinsic::experimental_constrained_fdiv: return G_FDIV;
  case Intrinsic::experimental_constrained_frem: return G_FREM;
  case Intrinsic::experimental_constrained_fpext: return G_FPEXT;
  case Intrinsic::experimental_constrained_fptrunc: return G_FPTRUNC;
  case Intrinsic::experimental_constrained_fptosi: return G_FPTOSI;
  case Intrinsic::experimental_constrained_fptoui: return G_FPTOUI;
  case Intrinsic::experimental_constrained_sitofp: return G_SITOFP;
  case Intrinsic::experimental_constrained_uitofp: return G_UITOFP;
  default: return std::nullopt;
  }
  // clang-format on
#undef TESSEL_WITH_STRICT
}

bool Translator::translateFloat(const CallBase &Call, Intrinsic::ID ID) {
  const auto *Strict = dyn_cast<ConstrainedFPIntrinsic>(&Call);
  const unsigned NumOperands = Strict ? Strict->getNonMetadataArgCount() : Call.arg_size();
  if (const std::optional<Opcode> Opc = getFloatOpcode(ID)) {
    setReg(Call, buildFloatOperation(*Opc, Call, NumOperands));
    return true;
  }
  if (NumOperands == 0 || Call.getArgOperand(0)->getType()->getScalarType()->isBFloatTy())
    return false;
  const auto Argument = [&](unsigned Index) { return getReg(Call.getArgOperand(Index)); };
  switch (ID) {
  case Intrinsic::fmuladd:
  case Intrinsic::experimental_constrained_fmuladd: {
    const LLT Type = getType(Call.getType());
    if (Theirs->getTarget().Options.AllowFPOpFusion != FPOpFusion::Strict &&
        Can.isSelectable(G_FMA, Type.getScalarType())) {
      setReg(Call, buildFloatOperation(G_FMA, Call, 3));
      return true;
    }
    const VReg Product = buildFloatOperation(G_FMUL, Call, 2);
    setReg(Call, B.valueOfList(G_FADD, Type, {Product, Argument(2)}, getFlags(Call)));
    return true;
  }
  case Intrinsic::is_fpclass:
    setReg(Call, B.value(G_IS_FPCLASS, getType(Call.getType()), Argument(0),
                         MO::imm(cast<ConstantInt>(Call.getArgOperand(1))->getSExtValue())));
    return true;
  case Intrinsic::sincos: {
    const VReg Angle = Argument(0);
    setRegs(Call,
            {B.value(G_FSIN, MF.getType(Angle), Angle), B.value(G_FCOS, MF.getType(Angle), Angle)});
    return true;
  }
  case Intrinsic::frexp:
  case Intrinsic::modf:
    if (ID == Intrinsic::frexp &&
        Call.getType()->getStructElementType(1)->getScalarSizeInBits() != 32)
      return false;
    defineResults(ID == Intrinsic::frexp ? G_FFREXP : G_FMODF, Call);
    return true;
  default:
    return false;
  }
}

/// No stage moves or folds an operation on floats, so a strict one is an ordinary one that the
/// emitter does not mark as free of exceptions.
void Translator::translateStrict(const ConstrainedFPIntrinsic &Call) {
  const Intrinsic::ID ID = Call.getIntrinsicID();
  if (const auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call)) {
    const FCmpInst::Predicate Pred = Compare->getPredicate();
    const bool IsQuiet = is_contained(
        {CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE, CmpInst::FCMP_ORD, CmpInst::FCMP_UNO}, Pred);
    const VReg Left = readFloat(Call.getArgOperand(0));
    const VReg Right = readFloat(Call.getArgOperand(1));
    // As in C, only a test for order complains of a quiet NaN.
    if (IsQuiet == Compare->isSignaling() || Pred == CmpInst::FCMP_UEQ)
      return refuse("this strict comparison");
    setReg(Call, B.compare(static_cast<CmpPredicate>(Pred), Left, Right));
  } else if (!translateFloat(Call, ID)) {
    return refuse("'" + Intrinsic::getBaseName(ID) + "'");
  }
  if (Refusal || Call.getExceptionBehavior() != fp::ebStrict)
    return;
  // It raises its exceptions even if nothing needs its result.
  const VReg Result = getReg(&Call);
  if (MF.getType(Result).isVector())
    return refuse("a strict operation on vectors");
  B.add(KILL,
        Can.getHolders(MF.getInfo(Result).Shape) ? Result : B.resize(G_ANYEXT, Result, WordBits));
}

} // namespace tessel::host
