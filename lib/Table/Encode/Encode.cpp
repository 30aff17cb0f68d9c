#include "Encode.h"

#include "TreeEncoder.h"

using namespace llvm;

namespace tessel {

Error encodeRules(TableSections &Table) {
  const TargetDescription Target = Table.describe();
  const size_t NumOpcodes = Target.Instrs.size();
  if (!isUInt<24>(Target.Modes.size() * (NumOpcodes + Target.Forms.size())))
    return createStringError("there are too many hardware modes for this many rules");
  if (!isInt<16>(static_cast<int64_t>(Target.SubRegIndices.size())))
    return createStringError("there are more than 32,767 subregister indices");
  std::map<std::pair<table::Stage, int64_t>, std::vector<uint32_t>> ByRoot;
  for (const form::Rule Rule : form::getRules(Target))
    for (const int64_t Opc : encode::getRootOpcodes(Rule))
      ByRoot[{Rule.stage(), Opc}].push_back(Rule.index());

  Table.Roots.assign(table::AllStages.size() * Target.Modes.size() * NumOpcodes, 0);
  encode::TreeBuilder Trees(Target);
  encode::CodeLayout Layout;
  for (unsigned Mode = 0; Mode != Target.Modes.size(); ++Mode) {
    const encode::ModeFacts Facts(Target, Mode);
    encode::TreeEncoder Encoder(Layout, Facts);
    for (const table::FormMatcher &Each : Target.FormMatchers)
      Encoder.addMatcher(Trees.build(
          to_vector(seq(Each.Cases.Begin, Each.Cases.Begin + Each.Cases.Size)), &Facts));
    for (const auto &[Root, Rules] : ByRoot)
      if (const encode::Decisions Tree = Trees.build(Rules, &Facts); !Tree.empty())
        Table.Roots[(to_underlying(Root.first) * Target.Modes.size() + Mode) * NumOpcodes +
                    Root.second] = Encoder.addRoot(Tree);
  }
  if (Trees.hasGivenUp())
    return createStringError("the rules overlap in too many ways to make a decision tree of them");
  if (!Layout.Fault.empty())
    return createStringError(Layout.Fault);
  Table.Bytecode = Layout.getCode();
  for (const table::Form &Each : Target.Forms)
    Table.Options.front().NumLocals = std::max(Table.Options.front().NumLocals, Each.NumLocals);
  return Error::success();
}

} // namespace tessel
