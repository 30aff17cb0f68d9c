#include "Encode.h"

#include "TreeEncoder.h"

using namespace llvm;

namespace tessel {
namespace {

using StageAndOpcode = std::pair<table::Stage, int64_t>;
using RulesByRoot = std::map<StageAndOpcode, std::vector<uint32_t>>;

struct Forest {
  std::vector<encode::Decisions> Matchers;
  std::map<StageAndOpcode, encode::Decisions> Roots;
};

} // namespace

static Forest grow(encode::TreeBuilder &Trees, const RulesByRoot &ByRoot,
                   const encode::ModeFacts &Facts) {
  Forest Grown;
  for (const table::FormMatcher &Each : Facts.target().FormMatchers)
    Grown.Matchers.push_back(
        Trees.build(to_vector(seq(Each.Cases.Begin, Each.Cases.Begin + Each.Cases.Size)), &Facts));
  for (const auto &[Root, Rules] : ByRoot)
    if (encode::Decisions Tree = Trees.build(Rules, &Facts); !Tree.empty())
      Grown.Roots[Root] = std::move(Tree);
  return Grown;
}

Error encodeRules(TableSections &Table) {
  const TargetDescription Target = Table.describe();
  const size_t NumOpcodes = Target.Instrs.size();
  if (!isUInt<24>(Target.Modes.size() * (NumOpcodes + Target.Forms.size())))
    return createStringError("there are too many hardware modes for this many rules");
  if (!isInt<16>(static_cast<int64_t>(Target.SubRegIndices.size())))
    return createStringError("there are more than 32,767 subregister indices");
  RulesByRoot ByRoot;
  for (const form::Rule Rule : form::getRules(Target))
    for (const int64_t Opc : encode::getRootOpcodes(Rule))
      ByRoot[{Rule.stage(), Opc}].push_back(Rule.index());

  Table.Roots.assign(table::AllStages.size() * Target.Modes.size() * NumOpcodes, 0);
  encode::TreeBuilder Trees(Target);
  encode::CodeLayout Layout;
  encode::SharedCode Shared;
  const auto Place = [&](const Forest &Placed, const encode::ModeFacts &Facts,
                         encode::SharedCode *Sharing, iota_range<size_t> Modes) {
    encode::TreeEncoder Encoder(Layout, Facts, Sharing);
    for (const encode::Decisions &Tree : Placed.Matchers)
      Encoder.addMatcher(Tree);
    for (const auto &[Root, Tree] : Placed.Roots) {
      const encode::Label Start = Encoder.addRoot(Tree);
      for (const size_t Mode : Modes)
        Table.Roots[(to_underlying(Root.first) * Target.Modes.size() + Mode) * NumOpcodes +
                    Root.second] = Start;
    }
  };
  if (Target.Options.front().Bytecode == table::Style::Small) {
    const encode::ModeFacts Facts(Target);
    const Forest Grown = grow(Trees, ByRoot, Facts);
    Place(Grown, Facts, &Shared, seq<size_t>(0));
    Shared.assignTokens();
    Layout = {};
    Place(Grown, Facts, &Shared, seq(Target.Modes.size()));
  } else {
    for (const size_t Mode : seq(Target.Modes.size())) {
      const encode::ModeFacts Facts(Target, Mode);
      Place(grow(Trees, ByRoot, Facts), Facts, nullptr, seq(Mode, Mode + 1));
    }
  }
  if (Trees.hasGivenUp())
    return createStringError("the rules overlap in too many ways to make a decision tree of them");
  if (!Layout.Fault.empty())
    return createStringError(Layout.Fault);
  Table.Bytecode = Shared.getDirectory();
  append_range(Table.Bytecode, Layout.getCode());
  for (const table::Form &Each : Target.Forms)
    Table.Options.front().NumLocals = std::max(Table.Options.front().NumLocals, Each.NumLocals);
  return Error::success();
}

} // namespace tessel
