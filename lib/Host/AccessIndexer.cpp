#include "AccessIndexer.h"

#include "Legalize/Builder.h"

#include "tessel/MatchTable/Queries.h"

using namespace llvm;

namespace tessel::host {
namespace {

using namespace TargetOpcode;
using legalize::findConstant;
using MO = MachineOperand;

/// How many instructions are looked at, which keeps the time linear.
constexpr unsigned MaxDistance = 20;

class AccessIndexer {
public:
  AccessIndexer(MachineFunction &MF, unsigned OffsetBits, AreApart Apart)
      : MF(MF), OffsetBits(OffsetBits), Apart(Apart) {}

  /// Gives the instruction to look at next.
  MachineInstr *visit(MachineInstr &Add);

private:
  /// The instructions on one side of MI, from near to far.
  SmallVector<MachineInstr *, MaxDistance> listNear(const MachineInstr &MI, bool AreLater) const;
  bool isIndexable(const MachineInstr &Access) const;
  bool endsWith(VReg Base, const MachineInstr &Access) const;
  bool canPass(const MachineInstr &Load, const MachineInstr &Other) const;
  MachineInstr &combine(MachineInstr &Add, MachineInstr &Access, MachineInstr &Place);
  void rebase(MachineInstr &Indexed, VReg Base, VReg Sum, int64_t Offset);

  MachineFunction &MF;
  unsigned OffsetBits;
  AreApart Apart;
};

bool isAccess(const MachineInstr &MI) {
  return MI.getOpcode() == G_STORE || (MI.getOpcode() >= G_LOAD && MI.getOpcode() <= G_ZEXTLOAD);
}

bool accesses(const MachineInstr &MI, VReg Address) {
  return isAccess(MI) && MI.getReg(1) == Address;
}

bool reads(const MachineInstr &MI, VReg Reg) {
  return any_of(MI.operands().drop_front(MI.getNumDefs()),
                [&](const MO &Each) { return Each.isVirtualReg() && Each.getReg() == Reg; });
}

SmallVector<MachineInstr *, MaxDistance> AccessIndexer::listNear(const MachineInstr &MI,
                                                                 bool AreLater) const {
  const auto Step = [&](const MachineInstr &From) {
    return AreLater ? From.getNext() : From.getPrev();
  };
  SmallVector<MachineInstr *, MaxDistance> Near;
  for (MachineInstr *Other = Step(MI); Other && Near.size() != MaxDistance; Other = Step(*Other)) {
    const table::Instr &Desc = MF.getDesc(*Other);
    if (Desc.is(table::IsCall))
      break;
    if (!Desc.is(table::IsDebug))
      Near.push_back(Other);
  }
  return Near;
}

/// Small values in other banks than the address's mostly go to and from a part of a vector.
bool AccessIndexer::isIndexable(const MachineInstr &Access) const {
  const MachineMemOperand &Memory = MF.getMemOperands(Access).front();
  const VReg Value = Access.getReg(0);
  const MachineInstr *Def = MF.getVRegDef(Value);
  return !Memory.isAtomic() && !Memory.is(MachineMemOperand::Volatile) &&
         Value != Access.getReg(1) && !(Def && Def->getOpcode() == G_EXTRACT) &&
         (MF.getInfo(Value).Bank == MF.getInfo(Access.getReg(1)).Bank ||
          Memory.MemoryType.getSizeInBits() >= 32);
}

bool AccessIndexer::canPass(const MachineInstr &Load, const MachineInstr &Other) const {
  if (!isAccess(Other))
    return MF.getDesc(Other).is(table::IsGeneric) && isPureValue(Other, MF.getDesc(Other));
  const MachineMemOperand &Memory = MF.getMemOperands(Other).front();
  return Memory.isUnordered() &&
         (Other.getOpcode() != G_STORE || Apart(MF.getMemOperands(Load).front(), Memory));
}

/// Whether all uses of Base come just ahead of the access, or are sums just after it.
bool AccessIndexer::endsWith(VReg Base, const MachineInstr &Access) const {
  size_t NumSeen = count_if(listNear(Access, true), [&](const MachineInstr *Each) {
    return Each->getOpcode() == G_PTR_ADD && Each->getReg(1) == Base &&
           findConstant(MF, Each->getReg(2));
  });
  const MachineInstr *Def = MF.getVRegDef(Base);
  const MachineInstr *Other = &Access;
  for (unsigned Distance = 0; Other && Other != Def && Distance != 2 * MaxDistance;) {
    if (!MF.getDesc(*Other).is(table::IsDebug)) {
      NumSeen += reads(*Other, Base);
      ++Distance;
    }
    // It takes the blocks in between to have no use. If one has, the count comes out short.
    Other = Other->getPrev() || Other->getBlock() == Def->getBlock()
                ? Other->getPrev()
                : MF.getBlock(Def->getBlock()).Last;
  }
  return Other == Def && NumSeen == MF.getInfo(Base).NumUses;
}

/// Later sums start from the new address, so that the old one need not be kept.
void AccessIndexer::rebase(MachineInstr &Indexed, VReg Base, VReg Sum, int64_t Offset) {
  for (MachineInstr *Other : listNear(Indexed, true)) {
    const MO *Own = Other->getOpcode() == G_PTR_ADD && Other->getReg(1) == Base
                        ? findConstant(MF, Other->getReg(2))
                        : nullptr;
    if (!Own || !isInt<32>(Own->Value) || !isIntN(OffsetBits, Own->Value - Offset))
      continue;
    const VReg Old = Other->getReg(2);
    const VReg Rest =
        legalize::Builder::ahead(MF, *Other).constant(MF.getType(Old), Own->Value - Offset);
    MF.setRegBank(Rest, MF.getInfo(Old).Bank);
    MF.setOperand(*Other, 1, MO::use(Sum));
    MF.setOperand(*Other, 2, MO::use(Rest));
    MF.setFlags(*Other, Other->getFlags() & ~MachineInstr::SpelledFlags);
  }
}

/// Place is where one of the two is.
MachineInstr &AccessIndexer::combine(MachineInstr &Add, MachineInstr &Access, MachineInstr &Place) {
  const VReg Sum = Add.getReg(0);
  const VReg Base = Add.getReg(1);
  const VReg Value = Access.getReg(0);
  const int64_t Offset = findConstant(MF, Add.getReg(2))->Value;
  legalize::Builder B = legalize::Builder::ahead(MF, Access);
  B.Before = &Place;
  const VReg Step = B.constant(MF.getType(Add.getReg(2)), Offset);
  MF.setRegBank(Step, MF.getInfo(Add.getReg(2)).Bank);

  const bool Stores = Access.getOpcode() == G_STORE;
  const Opcode Opc = Stores                             ? G_INDEXED_STORE
                     : Access.getOpcode() == G_SEXTLOAD ? G_INDEXED_SEXTLOAD
                     : Access.getOpcode() == G_ZEXTLOAD ? G_INDEXED_ZEXTLOAD
                                                        : G_INDEXED_LOAD;
  const std::array Operands = {MO::def(Stores ? Sum : Value),
                               Stores ? MO::use(Value) : MO::def(Sum), MO::use(Base), MO::use(Step),
                               MO::imm(Access.getReg(1) == Sum)};
  const MachineInstr::MemRefs Memory = Access.Memory;
  MF.destroy(Add);
  MF.destroy(Access);
  B.Before = MF.getVRegDef(Step)->getNext();
  MachineInstr &Indexed = B.addList(Opc, Operands, 0, Memory);
  rebase(Indexed, Base, Sum, Offset);
  return Indexed;
}

MachineInstr *AccessIndexer::visit(MachineInstr &Add) {
  const VReg Sum = Add.getReg(0);
  const VReg Base = Add.getReg(1);
  const MO *Offset = findConstant(MF, Add.getReg(2));
  const MachineInstr *Start = MF.getVRegDef(Base);
  // Then the sum and one access are all that need the old address.
  const bool MayFollow = MF.getInfo(Base).NumUses == 2;
  if (!Offset || !isIntN(OffsetBits, Offset->Value) || !Start ||
      (MF.getInfo(Sum).NumUses < 2 && !MayFollow) || Start->getOpcode() == G_FRAME_INDEX ||
      Start->getOpcode() == G_GLOBAL_VALUE)
    return Add.getNext();

  const auto Later = listNear(Add, true);
  // A sum that is only accessed costs nothing as it is.
  if (count_if(Later, [&](const MachineInstr *Each) { return accesses(*Each, Sum); }) ==
      MF.getInfo(Sum).NumUses)
    return Add.getNext();
  if (MayFollow)
    for (MachineInstr *Other : listNear(Add, false))
      if (accesses(*Other, Base) && isIndexable(*Other)) {
        MachineInstr *Next = Add.getNext();
        combine(Add, *Other, *Other);
        return Next;
      }

  const auto *Found = find_if(Later, [&](const MachineInstr *Each) {
    return accesses(*Each, Sum) || (MayFollow && accesses(*Each, Base));
  });
  if (Found == Later.end() || !isIndexable(**Found) || (*Found)->getReg(0) == Sum ||
      (*Found)->getReg(0) == Base || (accesses(**Found, Sum) && !endsWith(Base, **Found)))
    return Add.getNext();
  MachineInstr &Access = **Found;
  const ArrayRef Between(Later.begin(), Found);
  if (none_of(Between, [&](const MachineInstr *Each) { return reads(*Each, Sum); })) {
    MachineInstr &Indexed = combine(Add, Access, Access);
    return Between.empty() ? &Indexed : Between.front();
  }
  if (Access.getOpcode() != G_STORE &&
      all_of(Between, [&](const MachineInstr *Each) { return canPass(Access, *Each); }))
    return &combine(Add, Access, Add);
  return Add.getNext();
}

} // namespace

void indexAccesses(MachineFunction &MF, unsigned OffsetBits, AreApart Apart) {
  AccessIndexer Indexer(MF, OffsetBits, Apart);
  for (const BlockId Block : MF.FinalPostOrder)
    for (MachineInstr *MI = MF.getBlock(Block).First; MI;)
      MI = MI->getOpcode() == G_PTR_ADD ? Indexer.visit(*MI) : MI->getNext();
}

} // namespace tessel::host
