#include "FunctionGenerator.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::fuzz {
namespace {

constexpr size_t MaxValues = 48;
constexpr unsigned MaxSteps = 16;
constexpr unsigned MaxDepth = 8;

class FunctionGenerator {
public:
  FunctionGenerator(const FormLibrary &Forms, Choices &Choose) : Forms(Forms), Choose(Choose) {}

  std::string generate(StringRef Return);

private:
  struct Value {
    StringRef Kind;
    bool IsUsed = false;
  };
  struct Phi {
    size_t Result, Initial;
  };

  size_t define(StringRef Kind);
  std::string spell(size_t Id) const { return ("%" + Twine(Id) + ":" + Values[Id].Kind).str(); }
  std::string use(size_t Id);
  /// There must be one.
  size_t pickValue(StringRef Kind);
  size_t makeOperand(const Form::Hole &Wanted, unsigned Depth);
  int64_t pickInteger();
  std::string varyImmediate(const Form &Shape);
  void addInstr(const Form &Shape, unsigned Depth);
  void startBlock();
  void finishBlock();

  const FormLibrary &Forms;
  Choices &Choose;
  std::vector<Value> Values;
  std::string Body;

  // The block that is being made.
  unsigned Block = 0;
  std::vector<Phi> Phis;
  std::string Lines;
};

} // namespace

size_t FunctionGenerator::define(StringRef Kind) {
  Values.push_back({Kind});
  return Values.size() - 1;
}

std::string FunctionGenerator::use(size_t Id) {
  Values[Id].IsUsed = true;
  return spell(Id);
}

size_t FunctionGenerator::pickValue(StringRef Kind) {
  SmallVector<size_t> Candidates;
  for (size_t Id = Values.size(); Id-- != 0;)
    if (Values[Id].Kind == Kind)
      Candidates.push_back(Id);
  return Choose.among(Candidates);
}

size_t FunctionGenerator::makeOperand(const Form::Hole &Wanted, unsigned Depth) {
  const auto Fits = [&](const Value &Each) { return Each.Kind == Wanted.Kind; };
  const bool IsFull = Values.size() >= MaxValues || Depth >= MaxDepth;
  const size_t Way = Choose.below(4);
  if ((IsFull || Way == 2) && any_of(Values, Fits))
    return pickValue(Wanted.Kind);
  const Form *Producer = Wanted.Source;
  if (const auto Others = Forms.Producers.find(Wanted.Kind);
      (Way == 3 || !Producer) && Others != Forms.Producers.end())
    Producer = Choose.among(Others->second);
  if (IsFull || !Producer) {
    Lines += "    " + spell(define(Wanted.Kind)) + " = G_IMPLICIT_DEF\n";
    return Values.size() - 1;
  }
  addInstr(*Producer, Depth + 1);
  return Values.rend() - std::find_if(Values.rbegin(), Values.rend(), Fits) - 1;
}

/// Rules change at small numbers, next to powers of two, and at runs of ones.
int64_t FunctionGenerator::pickInteger() {
  const auto Power = [&] { return uint64_t{1} << Choose.below(64); };
  uint64_t Picked = 0;
  switch (Choose.below(4)) {
  case 0:
    Picked = Choose.below(66);
    break;
  case 1:
    Picked = Power();
    Picked += Choose.below(9) - 4;
    break;
  case 2:
    Picked = Power();
    Picked -= Power();
    break;
  default:
    Picked = Choose.takeBytes(1 + Choose.below(8));
  }
  return static_cast<int64_t>(Choose.below(2) ? -Picked : Picked);
}

/// What follows the form's last register.
std::string FunctionGenerator::varyImmediate(const Form &Shape) {
  if (Shape.Opc == TargetOpcode::G_BRCOND)
    return ", %bb." + utostr(Block);
  StringRef Text = Shape.TextAfter;
  unsigned Bits = 0;
  if (!Text.consume_front(" = G_CONSTANT i") || Text.consumeInteger(10, Bits) || Bits == 1 ||
      !Choose.below(2))
    return Shape.TextAfter;
  return " = G_CONSTANT i" + utostr(Bits) + " " + itostr(SignExtend64(pickInteger(), Bits));
}

void FunctionGenerator::addInstr(const Form &Shape, unsigned Depth) {
  SmallVector<size_t> Operands;
  for (const Form::Hole &Hole : Shape.Holes)
    Operands.push_back(Hole.IsDef ? 0 : makeOperand(Hole, Depth));
  Lines += "    ";
  for (const auto &[Hole, Id] : zip(Shape.Holes, Operands))
    Lines += Hole.TextBefore + (Hole.IsDef ? spell(define(Hole.Kind)) : use(Id));
  Lines += varyImmediate(Shape) + "\n";
}

void FunctionGenerator::startBlock() {
  ++Block;
  const size_t NumEarlier = Values.size();
  for (size_t Count = NumEarlier ? Choose.below(3) : 0; Count != 0; --Count) {
    const size_t Initial = NumEarlier - 1 - Choose.below(NumEarlier);
    Phis.push_back({define(Values[Initial].Kind), Initial});
  }
}

void FunctionGenerator::finishBlock() {
  const bool Loops = !Phis.empty() && !Forms.Branches.empty();
  if (Loops)
    addInstr(*Choose.among(Forms.Branches), 0);
  Body += "  bb." + utostr(Block) + ":\n";
  for (const auto &[Result, Initial] : std::exchange(Phis, {})) {
    Body += "    " + spell(Result) + " = G_PHI " + use(Initial) + ", %bb." + utostr(Block - 1);
    if (Loops)
      Body += ", " + use(pickValue(Values[Result].Kind)) + ", %bb." + utostr(Block);
    Body += '\n';
  }
  Body += std::exchange(Lines, {});
}

std::string FunctionGenerator::generate(StringRef Return) {
  for (unsigned Step = 0; Step != MaxSteps && !Choose.empty(); ++Step) {
    if (Choose.below(8) == 7) {
      finishBlock();
      startBlock();
    } else {
      addInstr(*Choose.among(Choose.among(Forms.Operations)), 0);
    }
  }
  finishBlock();
  Body += ("  bb." + Twine(Block + 1) + ":\n    " + Return).str();
  ListSeparator Comma(", ", Return.contains(' ') ? ", " : " ");
  for (size_t Id = 0; Id != Values.size(); ++Id)
    if (!Values[Id].IsUsed)
      Body += (StringRef(Comma) + "implicit " + spell(Id)).str();
  return "name: f\nlegalized: true\nregBankSelected: true\n"
         "stack:\n  - { id: 0, size: 64, alignment: 16 }\nbody: |\n" +
         Body + "\n";
}

std::string generateFunction(const FormLibrary &Forms, StringRef Return, Choices &Choose) {
  return FunctionGenerator(Forms, Choose).generate(Return);
}

} // namespace tessel::fuzz
