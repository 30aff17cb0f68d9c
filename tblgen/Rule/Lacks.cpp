#include "Lacks.h"

#include "Guard/GuardParser.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessel::tblgen {

void refuseForLack(const Record &Culprit) {
  const auto Refuse = [&](Cause Why, const char *Fault, const char *Cure) {
    const std::string Name = describeDef(Culprit);
    unusable(Why,
             formatv(Fault, Name) +
                 (Culprit.isAnonymous()
                      ? "; give it a name, and write " + formatv(Cure, "NAME").str()
                      : "; write " + formatv(Cure, Name).str()),
             &Culprit);
  };
  if (Culprit.isSubClassOf("ComplexPattern"))
    Refuse(Cause::NoComplexEquiv, "the complex pattern {0} has no GIComplexPatternEquiv",
           "`def : ComplexMatcher<{0}, OperandMatcher<...>>;`");
  if (Culprit.isSubClassOf("SDNodeXForm"))
    Refuse(Cause::NoTransformEquiv,
           "the transform {0} is beyond the guard language and has no GISDNodeXFormEquiv",
           "`def : TransformValue<{0}, \"...\">;`");
  if (Culprit.isSubClassOf("PatFrags"))
    Refuse(Cause::NoPredicateCode, "the fragment {0} has PredicateCode but no GISelPredicateCode",
           "that field, or `def : FragmentGuard<{0}, \"...\">;`");
  Refuse(Cause::NoNodeEquiv, "no GINodeEquiv gives a generic opcode for {0}",
         "`def : GINodeEquiv<G_..., {0}>;`");
  llvm_unreachable("each of those throws");
}

/// Whether code for SelectionDAG reads no more than the value of a constant.
static bool readsOnlyValue(TargetModel &Target, const Record &Def, StringRef Field) {
  const auto [Known, IsNew] = Target.ReadsOnlyValue.try_emplace(&Def);
  if (!IsNew)
    return Known->second;
  const Expr *Operand = Target.Exprs.getOperand(Target.Exprs.get(Expr::Subject), 1);
  GuardScope Scope;
  Scope.Leaf = {Operand, Target.Exprs.ask(Query::Value, Operand), 64};
  const StringRef Code = getText(Def, Field);
  return Known->second = !Code.contains('$') && tryParseGuard(Code, Target, Scope);
}

static bool lacksCode(TargetModel &Target, const Record &Fragment) {
  return !getText(Fragment, "PredicateCode").empty() && !Target.Given.Guards.contains(&Fragment) &&
         all_of(std::array{"GISelPredicateCode", "ImmediateCode", "GISelLeafPredicateCode"},
                [&](StringRef Field) { return getText(Fragment, Field).empty(); }) &&
         !readsOnlyValue(Target, Fragment, "PredicateCode");
}

static bool lacksEquivalent(TargetModel &Target, const PatternNode &Node) {
  const StandIns &Given = Target.Given;
  const Record *Def = Node.Operator;
  if (Node.is("ComplexPattern"))
    return !Given.findMatcher(*Def) && !Given.ComplexEquivs.contains(Def);
  if (Node.is("SDNodeXForm"))
    return !Given.TransformEquivs.contains(Def) && !Given.TransformValues.contains(Def) &&
           !readsOnlyValue(Target, *Def, "XFormFunction");
  return Node.is("SDNode") && !Node.isOperandLeaf() && !Node.isVectorFill() &&
         !Target.Instrs.findEquiv(*Def);
}

bool hasOtherLack(TargetModel &Target, const PatternNode &Pattern, const Record &Known) {
  return (Pattern.Operator != &Known && lacksEquivalent(Target, Pattern)) ||
         any_of(Pattern.Fragments,
                [&](const FragmentUse &Use) {
                  return Use.Def != &Known && lacksCode(Target, *Use.Def);
                }) ||
         any_of(Pattern.Children,
                [&](const PatternNode &Child) { return hasOtherLack(Target, Child, Known); });
}

} // namespace tessel::tblgen
