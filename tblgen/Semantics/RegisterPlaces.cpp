#include "RegisterPlaces.h"

using namespace llvm;

namespace tessel::tblgen {

/// For a register that is in no class, and has no parts and no stated size.
static constexpr uint16_t DefaultSize = 64;

static unsigned getSizeInMode(const RegisterModel::RegClass &Class, const Record *Mode) {
  const Record *Infos = Class.Def ? getDef(*Class.Def, "RegInfos") : nullptr;
  const Record *Info = Infos ? ModeChoice{Mode}.select(*Infos) : nullptr;
  return Info ? Info->getValueAsInt("RegSize") : Class.Size;
}

/// By register, the most bits that it has in any mode.
static std::vector<table::RegisterPlace> findSizes(const TargetModel &Target) {
  const RegisterModel &Model = Target.Registers;
  std::vector<table::RegisterPlace> Places(Model.Registers.size());
  const auto Widen = [&](size_t Reg, int64_t Size, RegClassId Class) {
    if (Size > Places[Reg].Size && isUInt<16>(Size))
      Places[Reg] = {0, static_cast<uint16_t>(Size), Class};
  };
  for (const auto &[Id, Class] : enumerate(Model.Classes))
    for (const unsigned Reg : Class.Members.set_bits())
      Widen(Reg, Class.Size, Id);
  for (const auto &[Id, Reg] : enumerate(Model.Registers))
    for (const auto &[Index, Part] : Reg.Parts) {
      const RegisterModel::SubRegIndex &Bits = Model.SubRegIndices[Index];
      Widen(Part, Bits.Size, 0);
      Widen(Id, int64_t{Bits.Offset} + Bits.Size, 0);
    }
  for (const Record *Def : getDefs(Target.Records, "RegisterSize")) {
    const int64_t Size = Def->getValueAsInt("Size");
    if (Size <= 0 || !isUInt<16>(Size))
      fail("a register has 1 to 65,535 bits", Def);
    for (const Record *Reg : getDefList(*Def, "Registers"))
      Places[Model.idOf(*Reg)] = {0, static_cast<uint16_t>(Size), 0};
  }
  for (table::RegisterPlace &Place : Places)
    Place.Size = Place.Size ? Place.Size : DefaultSize;
  return Places;
}

/// Walks from each register to its parts and to those that it is part of.
static void layOut(const RegisterModel &Model, MutableArrayRef<table::RegisterPlace> Places) {
  std::vector<SmallVector<std::pair<PhysReg, int>, 2>> Neighbours(Places.size());
  for (const auto &[Id, Reg] : enumerate(Model.Registers))
    for (const auto &[Index, Part] : Reg.Parts)
      if (const int Offset = Model.SubRegIndices[Index].Offset; Offset >= 0) {
        Neighbours[Id].emplace_back(Part, Offset);
        Neighbours[Part].emplace_back(Id, -Offset);
      }
  BitVector Seen(Places.size());
  std::vector<std::pair<PhysReg, int64_t>> Group;
  int64_t Free = 0;
  for (size_t First = 0; First != Places.size(); ++First) {
    if (Seen[First])
      continue;
    Seen.set(First);
    Group = {{First, 0}};
    int64_t Lowest = 0;
    for (size_t Done = 0; Done != Group.size(); ++Done) {
      const auto [Reg, Position] = Group[Done];
      Lowest = std::min(Lowest, Position);
      for (const auto &[Next, Offset] : Neighbours[Reg])
        if (!Seen[Next]) {
          Seen.set(Next);
          Group.emplace_back(Next, Position + Offset);
        }
    }
    const int64_t Origin = Free - Lowest;
    for (const auto &[Reg, Position] : Group) {
      Places[Reg].FirstBit = Origin + Position;
      Free = std::max(Free, Origin + Position + Places[Reg].Size);
    }
  }
}

void writeRegisterPlaces(const TargetModel &Target, TableSections &Table) {
  for (const RegisterModel::RegClass &Class : Target.Registers.Classes)
    for (const Record *Mode : Target.Modes)
      Table.ClassSizes.push_back(getSizeInMode(Class, Mode));
  Table.RegisterPlaces = findSizes(Target);
  layOut(Target.Registers, Table.RegisterPlaces);
}

} // namespace tessel::tblgen
