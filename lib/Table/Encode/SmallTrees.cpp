// The part of TreeEncoder that makes small bytecode. Tests that follow each other with no other way
// between them become one instruction, which has a token for each.
#include "ActionEncoder.h"
#include "TreeEncoder.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::encode {

/// Stands for the rule below a test that is encoded alone.
static constexpr uint32_t Passes = ~0U;
/// Trying the branches in turn is always shorter than a Find, but for many it is slow.
static constexpr size_t MostBranchesInTurn = 16;

static bool isOneTest(const Decisions &List) {
  return List.size() == 1 && List.front().Branches.size() == 1;
}

/// Adds the tests from this branch on, the last first, and gives the code that follows them.
Label TreeEncoder::shareRun(form::Expr Subject, const Decision::Branch &Taken, Label Fail,
                            SmallVectorImpl<Label> &Tests) {
  const Decisions *Next = &Taken.Next;
  Decision Below = {.Matched = Passes};
  if (isOneTest(*Next) && findPair(Subject, Next->front().Subject)) {
    const Decision::Branch &Second = Next->front().Branches.front();
    Below = {Next->front().Subject, {{Second.Values, {Below}}}};
    Next = &Second.Next;
  }
  const Decision Alone = {Subject, {{Taken.Values, {Below}}}};
  const Label Test = emitBelow(Alone, CodeLayout::Fail)(CodeLayout::Fail);

  const SaveAndRestore Released(NextSlot);
  const form::Expr Slot = getBindingOf(Subject);
  const unsigned Outer = Slot ? allocate(Slot) : 0;
  const Label Rest = isOneTest(*Next) ? shareRun(Next->front().Subject,
                                                 Next->front().Branches.front(), Fail, Tests)
                                      : emitSmall(*Next, Fail);
  if (Slot)
    Values.Slots[Slot.id()] = Outer;
  Tests.push_back(Test);
  return Rest;
}

Label TreeEncoder::emitRun(form::Expr Subject, const Decision::Branch &Taken, Label Fail) {
  SmallVector<Label> Tests;
  Label Start = shareRun(Subject, Taken, Fail, Tests);
  for (ArrayRef<Label> Left = Tests; !Left.empty();) {
    const ArrayRef<Label> Run = Left.take_front(bytecode::MaxRunLength);
    Left = Left.drop_front(Run.size());
    Piece Tokens = {.Next = Start};
    for (const Label Each : reverse(Run))
      Values.Shared->putToken(Tokens, Each);
    Start = Layout.addRun(Tokens, Run.size(), Fail);
  }
  return Start;
}

Label TreeEncoder::emitSmall(const Decisions &List, Label Fail) {
  for (const Decision &Step : reverse(List)) {
    if (!Step.Subject)
      Fail = Step.Matched == Passes
                 ? CodeLayout::Pass
                 : encodeMatch(Values, {Values.Mode.target(), Step.Matched}, Fail);
    else if (Step.Branches.size() > MostBranchesInTurn || Fail == CodeLayout::Fail)
      Fail = emitBelow(Step, Fail)(Fail);
    else
      for (const Decision::Branch &Each : reverse(Step.Branches))
        Fail = emitRun(Step.Subject, Each, Fail);
  }
  return Fail;
}

} // namespace tessel::encode
