#include "Abstraction.h"

#include "FloatBits.h"

using namespace llvm;

namespace tessel::prove {

using enum TermOp;
using semantics::TermNode;

Abstraction::Abstraction(TermPool &Terms, ArrayRef<Term> Exact, function_ref<bool(Term)> IsHidden)
    : Terms(Terms) {
  TermMap Done;
  for (const Term Each : Exact) {
    const Term Rewritten = rewrite(Terms, Each, Done, [&](Term Old, ArrayRef<Term> Operands) {
      return IsHidden(Old) ? hide(Old, Operands) : rebuild(Terms, Old, Operands);
    });
    Conditions.push_back(Rewritten);
  }
}

Term Abstraction::areEqual(ArrayRef<Term> A, ArrayRef<Term> B) {
  Term All = Terms.boolean(true);
  for (const auto &[First, Second] : zip(A, B))
    if (First != Second)
      All = Terms.binary(And, All, Terms.binary(Equal, First, Second));
  return All;
}

Term Abstraction::hide(Term Original, ArrayRef<Term> Operands) {
  const TermNode Node = Terms[Original];
  Application Added = {Original, to_vector<4>(Operands), Terms.variable(Node.Width, "result")};
  // The conversion of an integer depends on its value, not on its width.
  if (Node.Op == SIntToFloat || Node.Op == UIntToFloat) {
    Term &Integer = Added.Operands.front();
    const unsigned Wide = std::max(Terms.getWidth(Integer), 64U);
    Integer = Node.Op == SIntToFloat ? Terms.sext(Integer, Wide) : Terms.zext(Integer, Wide);
  }
  // No operation on floats tells one NaN from another.
  if (Node.Op >= FAdd && Node.Op <= FConvert)
    for (Term &Each : drop_end(Added.Operands)) {
      const Term IsNaN = isNaN(Terms, Each);
      Each = Terms.select(IsNaN, getQuietNaN(Terms, Terms.getWidth(Each)), Each);
    }
  const auto Width = [&](Term T) { return Terms.getWidth(T); };
  for (const Application &Other : Applications) {
    if (Node.Op == Undefined || Terms[Other.Original].Op != Node.Op ||
        Terms[Other.Original].Detail != Node.Detail || Width(Other.Result) != Node.Width ||
        !equal(map_range(Other.Operands, Width), map_range(Added.Operands, Width)))
      continue;
    Term Agree = areEqual(Added.Operands, Other.Operands);
    if (is_contained({Mul, FAdd, FMul, FMulAdd}, Node.Op)) {
      SmallVector<Term, 4> Swapped = Other.Operands;
      std::swap(Swapped[0], Swapped[1]);
      Agree = Terms.binary(Or, Agree, areEqual(Added.Operands, Swapped));
    }
    const Term Differ = Terms.invert(Agree);
    Conditions.push_back(Terms.binary(Or, Differ, areEqual(Added.Result, Other.Result)));
  }
  Applications.push_back(Added);
  return Added.Result;
}

} // namespace tessel::prove
