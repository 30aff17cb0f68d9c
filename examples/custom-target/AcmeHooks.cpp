#include "AcmeHooks.h"

using namespace tessel;
using MO = MachineOperand;

bool selectShiftsAndAdds(HookCall &Call) {
  const TargetDescription &Target = Call.MF.getTarget();
  const auto Emit = [&](llvm::StringRef Name, std::initializer_list<MO> Inputs) {
    const VReg Result = Call.Out.createRegLike(Call.MI.getReg(0));
    llvm::SmallVector<MO> Operands = {MO::def(Result)};
    Operands.append(Inputs);
    Call.Out.emit(*Target.find(table::NameKind::Instr, Name), Operands);
    return MO::use(Result);
  };
  const MO Factor = MO::use(Call.Operands[0]->getReg());
  std::optional<MO> Sum;
  for (auto Bits = static_cast<uint32_t>(Call.Operands[1]->Value); Bits; Bits &= Bits - 1) {
    const int Place = std::countr_zero(Bits);
    const MO Term = Place ? Emit("SHL", {Factor, MO::imm(Place)}) : Factor;
    Sum = Sum ? Emit("ADD", {*Sum, Term}) : Term;
  }
  Call.Out.emit(TargetOpcode::COPY,
                {MO::def(Call.MI.getReg(0)), Sum ? *Sum : Emit("LI", {MO::imm(0)})});
  return true;
}
