#include "TermRewriting.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace tessel::prove {

using enum TermOp;

/// Visits what is not yet Seen after its operands, with no recursion, since terms may be deep.
static void walk(const TermPool &Terms, Term Root, function_ref<bool(Term)> IsSeen,
                 function_ref<void(Term)> Visit) {
  SmallVector<std::pair<Term, unsigned>, 32> Stack;
  if (!IsSeen(Root))
    Stack.emplace_back(Root, 0);
  while (!Stack.empty()) {
    const auto [Top, Next] = Stack.back();
    if (Next == Terms[Top].Operands.size()) {
      Stack.pop_back();
      Visit(Top);
      continue;
    }
    ++Stack.back().second;
    if (const Term Operand = Terms[Top].Operands[Next]; !IsSeen(Operand))
      Stack.emplace_back(Operand, 0);
  }
}

std::vector<Term> listParts(const TermPool &Terms, ArrayRef<Term> Roots) {
  std::vector<Term> Parts;
  BitVector Seen(Terms.size());
  for (const Term Root : Roots)
    walk(
        Terms, Root, [&](Term T) { return Seen.test(indexOf(T)); },
        [&](Term T) {
          Seen.set(indexOf(T));
          Parts.push_back(T);
        });
  return Parts;
}

Term rewrite(TermPool &Terms, Term Root, TermMap &Done, RewriteStep Step) {
  walk(
      Terms, Root, [&](Term T) { return Done.contains(T); },
      [&](Term T) {
        SmallVector<Term, 4> Operands;
        for (const Term Each : Terms[T].Operands)
          Operands.push_back(Done.lookup(Each));
        const Term Made = Step(T, Operands);
        Done[T] = Made;
      });
  return Done.lookup(Root);
}

Term rebuild(TermPool &Terms, Term Old, ArrayRef<Term> Operands) {
  const semantics::TermNode Node = Terms[Old];
  if (Node.Operands == Operands)
    return Old;
  if (Node.Op == Function)
    return Terms.function(Terms.getName(Old), Node.Width, Operands);
  return Terms.make(Node.Op, Node.Width, Operands, Node.Detail);
}

Term foldNaN(TermPool &Terms, Term T) {
  if (!yieldsFloat(Terms[T].Op))
    return T;
  const auto Values =
      to_vector(map_range(Terms[T].Operands, [&](Term Each) { return Terms.getConstant(Each); }));
  return is_contained(Values, nullptr) ? T : Terms.constant(applyOperation(Terms[T], Values));
}

Term substitute(TermPool &Terms, Term Root, const TermMap &Replacements) {
  TermMap Done;
  return rewrite(Terms, Root, Done, [&](Term Old, ArrayRef<Term> Operands) {
    const Term New = foldNaN(Terms, rebuild(Terms, Old, Operands));
    return Replacements.lookup_or(New, New);
  });
}

std::vector<SmallVector<Term, 4>> splitIndependent(const TermPool &Terms,
                                                   ArrayRef<Term> Conditions) {
  IntEqClasses Groups(Conditions.size());
  // One more than the index of the first condition that holds the term.
  std::vector<unsigned> Owners(Terms.size());
  for (const unsigned Index : seq<unsigned>(Conditions.size()))
    walk(
        Terms, Conditions[Index],
        [&](Term T) {
          if (Owners[indexOf(T)] != 0)
            Groups.join(Index, Owners[indexOf(T)] - 1);
          return Owners[indexOf(T)] != 0 || Terms[T].Op == Constant;
        },
        [&](Term T) { Owners[indexOf(T)] = Index + 1; });
  Groups.compress();
  std::vector<SmallVector<Term, 4>> Split(Groups.getNumClasses());
  for (const auto &[Index, Condition] : enumerate(Conditions))
    Split[Groups[Index]].push_back(Condition);
  return Split;
}

} // namespace tessel::prove
