#include "RandomFunction.h"

#include "tessel/Table/LLT.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <random>

using namespace llvm;

namespace tessel::test {
namespace {

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}
  std::string run();

private:
  struct Value {
    std::string Name;
    LLT Type;
  };

  unsigned below(unsigned Limit) { return Random() % Limit; }
  std::string oneOf(StringRef Choices) {
    const auto Each = to_vector(split(Choices, ','));
    return Each[below(Each.size())].str();
  }
  static LLT withWidth(LLT Type, unsigned Width) {
    return Type.isVector() ? LLT::vector(Type.getNumElements(), LLT::scalar(Width))
                           : LLT::scalar(Width);
  }

  std::string emit(ArrayRef<LLT> Results, const std::string &Opc, ArrayRef<std::string> Uses);
  std::string constant(unsigned Width, uint64_t Bits);
  std::string fresh(LLT Type);
  std::string pick(LLT Type);
  std::string amount(LLT Type);
  void addArithmetic(LLT Type);
  void addResize(LLT Type);
  void addScalarLayout(LLT Type);
  void addVectorLayout(LLT Type);
  void addInstrs(LLT Type, unsigned Count);

  std::mt19937_64 Random;
  std::string Text;
  std::vector<Value> Values;
};

} // namespace

std::string Generator::emit(ArrayRef<LLT> Results, const std::string &Opc,
                            ArrayRef<std::string> Uses) {
  ListSeparator Comma;
  for (const LLT Type : Results) {
    Values.push_back({"%v" + utostr(Values.size()), Type});
    Text += StringRef(Comma).str() + Values.back().Name + ":_(" + Type.str() + ")";
  }
  Text += " = " + Opc + " " + join(Uses, ", ") + "\n";
  return Values.back().Name;
}

std::string Generator::constant(unsigned Width, uint64_t Bits) {
  return emit(LLT::scalar(Width), "G_CONSTANT",
              "i" + utostr(Width) + " " + itostr(SignExtend64(Bits, Width)));
}

/// A constant, or bits of the input with some of the facts that an analysis might use.
std::string Generator::fresh(LLT Type) {
  if (Type.isVector()) {
    std::vector<std::string> Lanes;
    while (Lanes.size() != Type.getNumElements())
      Lanes.push_back(pick(Type.getScalarType()));
    return emit(Type, "G_BUILD_VECTOR", Lanes);
  }
  const unsigned Width = Type.getSizeInBits();
  if (below(3) == 0)
    return constant(Width, below(2) ? Random() : below(7) - uint64_t{2});
  const unsigned Taken = 1 + below(std::min(Width, 5U));
  std::string Bits = emit(LLT::scalar(Taken), "G_EXTRACT", {"%in", utostr(below(9 - Taken))});
  if (Taken != Width)
    Bits = emit(Type, oneOf("G_SEXT,G_ZEXT"), Bits);
  if (below(2))
    Bits = emit(Type, "G_FREEZE", Bits);
  return below(2) ? Bits : emit(Type, oneOf("G_AND,G_OR,G_XOR"), {Bits, constant(Width, Random())});
}

std::string Generator::pick(LLT Type) {
  if (below(4) != 0)
    for (const Value &Each : reverse(Values))
      if (Each.Type == Type && below(3) == 0)
        return Each.Name;
  return fresh(Type);
}

/// Mostly in range, since a shift by too much is poison and checks nothing.
std::string Generator::amount(LLT Type) {
  const unsigned Width = Type.getScalarSizeInBits();
  if (Type.isVector() || below(4) == 0)
    return pick(Type);
  const std::string Limit = constant(Width, below(Width));
  return below(2) ? Limit : emit(Type, "G_AND", {pick(Type), Limit});
}

void Generator::addArithmetic(LLT Type) {
  const unsigned Width = Type.getScalarSizeInBits();
  const LLT Flag = withWidth(Type, 1 + below(2));
  const std::string A = pick(Type);
  switch (below(16)) {
  case 0:
  case 1:
    emit(Type, oneOf(",,nuw ,nsw ,nuw nsw ") + oneOf("G_ADD,G_SUB,G_MUL"), {A, pick(Type)});
    break;
  case 2:
    emit(Type, oneOf("G_AND,G_OR,G_XOR,disjoint G_OR"), {A, pick(Type)});
    break;
  case 3:
  case 4:
    emit(Type,
         oneOf("G_UMULH,G_SMULH,G_UMIN,G_UMAX,G_SMIN,G_SMAX,G_ABDU,G_ABDS,G_UAVGFLOOR,G_UAVGCEIL,"
               "G_SAVGFLOOR,G_SAVGCEIL,G_UADDSAT,G_SADDSAT,G_USUBSAT,G_SSUBSAT"),
         {A, pick(Type)});
    break;
  case 5:
    emit(Type, oneOf("G_UDIV,G_SDIV,exact G_UDIV,exact G_SDIV,G_UREM,G_SREM"), {A, pick(Type)});
    break;
  case 6:
  case 7:
    emit(Type,
         oneOf("G_SHL,nuw G_SHL,nsw G_SHL,G_LSHR,exact G_LSHR,G_ASHR,exact G_ASHR,G_ROTL,G_ROTR,"
               "G_USHLSAT,G_SSHLSAT"),
         {A, amount(Type)});
    break;
  case 8:
    if (below(2))
      emit(Type, oneOf("G_FSHL,G_FSHR"), {A, pick(Type), amount(Type)});
    else
      emit(Type, oneOf("G_UBFX,G_SBFX"), {A, amount(Type), amount(Type)});
    break;
  case 9:
    emit(
        Type,
        Width % 16 == 0 && below(4) == 0
            ? "G_BSWAP"
            : oneOf("G_ABS,G_BITREVERSE,G_CTLZ,G_CTTZ,G_CTLZ_ZERO_UNDEF,G_CTTZ_ZERO_UNDEF,G_CTPOP"),
        A);
    break;
  case 10:
    if (below(2))
      emit({Type, Flag}, oneOf("G_UADDO,G_SADDO,G_USUBO,G_SSUBO,G_UMULO,G_SMULO"), {A, pick(Type)});
    else
      emit({Type, Flag}, oneOf("G_UADDE,G_SADDE,G_USUBE,G_SSUBE"), {A, pick(Type), pick(Flag)});
    break;
  case 11:
    emit(Type, "G_SELECT", {pick(withWidth(Type, 1)), A, pick(Type)});
    break;
  case 12:
    if (below(8) == 0)
      emit(Type, "G_IMPLICIT_DEF", {});
    else
      emit(Type, oneOf("G_FREEZE,G_FREEZE,COPY,G_CONSTANT_FOLD_BARRIER"), A);
    break;
  case 13:
    if (Width > 1 && below(4) != 0)
      emit(Type, oneOf("G_SEXT_INREG,G_ASSERT_SEXT,G_ASSERT_ZEXT"),
           {A, utostr(1 + below(Width - 1))});
    else
      emit(Type, "G_ASSERT_ALIGN", {A, oneOf("1,2")});
    break;
  case 14:
    if (below(2))
      emit({Type, Type}, oneOf("G_UDIVREM,G_SDIVREM"), {A, pick(Type)});
    else if (Width > 1 && below(2))
      emit(Type, oneOf("G_SCMP,G_UCMP"), {A, pick(Type)});
    else
      emit(Type, "G_ICMP", {"intpred(ult)", A, pick(Type)});
    break;
  default:
    if (Width <= 32)
      emit(Type, oneOf("G_U,G_S") + oneOf("MULFIX,DIVFIX") + oneOf(",SAT"),
           {A, pick(Type), utostr(below(Width))});
  }
}

void Generator::addResize(LLT Type) {
  const unsigned Width = Type.getScalarSizeInBits();
  if (Width == 1)
    return;
  const LLT Narrow = withWidth(Type, 1 + below(Width - 1));
  const std::string Cut = emit(
      Narrow,
      oneOf("G_TRUNC,G_TRUNC,nuw G_TRUNC,nsw G_TRUNC,G_TRUNC_SSAT_S,G_TRUNC_SSAT_U,G_TRUNC_USAT_U"),
      pick(Type));
  emit(Type, oneOf("G_ANYEXT,G_SEXT,G_ZEXT,nneg G_ZEXT"), Cut);
}

void Generator::addScalarLayout(LLT Type) {
  const unsigned Width = Type.getSizeInBits();
  if (Width == 64 && below(2)) {
    const LLT Pointer = LLT::pointer(1, 64);
    const std::string Base = emit(Pointer, "G_INTTOPTR", pick(Type));
    emit(Type, "G_PTRTOINT",
         emit(Pointer, oneOf("G_PTR_ADD,nuw G_PTR_ADD,G_PTRMASK"), {Base, pick(Type)}));
  } else if (Width % 2 == 0 && below(2)) {
    const LLT Half = LLT::scalar(Width / 2);
    emit({Half, Half}, "G_UNMERGE_VALUES", pick(Type));
    emit(Type, "G_MERGE_VALUES", {pick(Half), pick(Half)});
  } else {
    const unsigned Part = 1 + below(Width);
    const std::string Cut =
        emit(LLT::scalar(Part), "G_EXTRACT", {pick(Type), utostr(below(Width - Part + 1))});
    emit(Type, "G_INSERT", {pick(Type), Cut, utostr(below(Width - Part + 1))});
  }
}

void Generator::addVectorLayout(LLT Type) {
  const LLT Element = Type.getScalarType();
  const unsigned Width = Element.getSizeInBits();
  const unsigned Lanes = Type.getNumElements();
  const LLT Doubled = LLT::vector(2 * Lanes, Element);
  const auto Index = [&] { return below(2) ? constant(2, below(Lanes)) : pick(LLT::scalar(2)); };
  switch (below(9)) {
  case 0:
    emit(Element, "G_EXTRACT_VECTOR_ELT", {pick(Type), Index()});
    break;
  case 1:
    emit(Type, "G_INSERT_VECTOR_ELT", {pick(Type), pick(Element), Index()});
    break;
  case 2: {
    std::vector<std::string> Mask;
    while (Mask.size() != Lanes)
      Mask.push_back(below(8) ? utostr(below(2 * Lanes)) : "undef");
    emit(Type, "G_SHUFFLE_VECTOR",
         {pick(Type), pick(Type), "shufflemask(" + join(Mask, ", ") + ")"});
    break;
  }
  case 3:
    emit({Type, Type}, "G_UNMERGE_VALUES",
         emit(Doubled, "G_CONCAT_VECTORS", {pick(Type), pick(Type)}));
    break;
  case 4:
    if (Width <= 8) {
      const LLT Other = Width > 1 && below(2) ? LLT::vector(Width, LLT::scalar(Lanes))
                                              : LLT::scalar(Width * Lanes);
      emit(Type, "G_BITCAST",
           emit(Other, "G_OR", {emit(Other, "G_BITCAST", pick(Type)), pick(Other)}));
    }
    break;
  case 5:
    emit(Element, "G_VECREDUCE_" + oneOf("ADD,MUL,AND,OR,XOR,UMIN,UMAX,SMIN,SMAX"), pick(Type));
    break;
  case 6:
    if (Lanes == 2 && Width < 64)
      emit(Type, "G_BUILD_VECTOR_TRUNC",
           {pick(LLT::scalar(Width + 1)), pick(LLT::scalar(Width + 1))});
    else
      emit(Type, "G_SPLAT_VECTOR", pick(Element));
    break;
  case 7:
    emit(Type, "G_VECTOR_COMPRESS", {pick(Type), pick(withWidth(Type, 1)), pick(Type)});
    break;
  default:
    emit(
        Type, "G_EXTRACT_SUBVECTOR",
        {emit(Doubled, "G_INSERT_SUBVECTOR", {pick(Doubled), pick(Type), utostr(below(2) * Lanes)}),
         utostr(below(2) * Lanes)});
  }
}

void Generator::addInstrs(LLT Type, unsigned Count) {
  while (Count--) {
    const unsigned Kind = below(10);
    if (Kind == 0)
      addResize(Type);
    else if (Kind <= 4 && Type.isVector())
      addVectorLayout(Type);
    else if (Kind == 1)
      addScalarLayout(Type);
    else
      addArithmetic(Type);
  }
}

std::string Generator::run() {
  LLT Type = LLT::scalar(std::stoi(oneOf("1,2,3,4,4,5,6,8,8,16,40,64")));
  if (below(3) == 0)
    Type = LLT::vector(2 + below(2), Type);
  Text = "bb.0:\n%in:_(s8) = COPY $vgpr0\n";
  addInstrs(Type, 8);
  std::vector<std::string> Initial(1 + below(3));
  for (std::string &Each : Initial)
    Each = pick(Type);
  const std::string Entry = std::exchange(Text, "") + "bb.1:\n";
  for (size_t Index = 0; Index != Initial.size(); ++Index)
    Values.push_back({"%phi" + utostr(Index), Type});
  addInstrs(Type, 1 + below(5));
  std::string Phis;
  for (const auto &[Index, Start] : enumerate(Initial))
    Phis += "%phi" + utostr(Index) + ":_(" + Type.str() + ") = G_PHI " + Start + ", %bb.0, " +
            pick(Type) + ", %bb.1\n";
  return Entry + Phis + Text + "G_BR %bb.1\n";
}

std::string makeRandomFunction(unsigned Seed) { return Generator(Seed).run(); }

} // namespace tessel::test
