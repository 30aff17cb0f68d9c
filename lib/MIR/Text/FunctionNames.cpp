#include "FunctionNames.h"

using namespace llvm;

namespace tessel {

using table::NameKind;

VReg FunctionNames::getRenumberedReg(uint64_t Number) {
  uint32_t &Index = OtherNumbers[Number];
  if (Index == NumberMap::None)
    Index = indexOf(MF.createVReg());
  return VReg{Index};
}

VReg FunctionNames::readNamedReg(Scanner &In) {
  const StringRef Name = In.takeRegisterName();
  if (Name.empty() || static_cast<uint8_t>(In.peek()) >= 0x80)
    In.fail("expected a register's number, or a name in ASCII letters, digits and '_-$'");
  const auto [Entry, IsNew] = RegNames.try_emplace(Name);
  if (IsNew) {
    Entry->second = MF.createVReg();
    MF.editDetails(Entry->second).Name = Name;
  }
  return Entry->second;
}

PhysReg FunctionNames::readPhysicalReg(Scanner &In) const {
  const StringRef Name = In.takeRegisterName();
  const std::optional<unsigned> Reg = MF.getTarget().find(NameKind::Register, Name);
  if (!Reg)
    refuseAt(Name.data() - 1, "unknown register '$" + Name + "'");
  return *Reg;
}

void FunctionNames::assignClassOrBankSlow(VReg Reg, StringRef Name, const char *Location) {
  const TargetDescription &Target = MF.getTarget();
  const VRegInfo &Info = MF.getInfo(Reg);
  if (Info.Class || Info.Bank) {
    const StringRef Earlier = Info.Class ? Target.getName(NameKind::Class, Info.Class)
                                         : Target.getName(NameKind::Bank, Info.Bank);
    if (Earlier != Name)
      failAt(Location, "the register is already in '" + Earlier + "'");
    return;
  }
  if (Name == "_")
    return;
  if (const std::optional<unsigned> Class = Target.find(NameKind::Class, Name)) {
    if (Target.Classes[*Class].Allocatable != *Class)
      failAt(Location, "a virtual register cannot be in the unallocatable class '" + Name + "'");
    MF.setRegClass(Reg, *Class);
    ClassesAndBanks.remember(Target.getName(NameKind::Class, *Class), {.Class = Info.Class});
  } else if (const std::optional<unsigned> Bank = Target.find(NameKind::Bank, Name)) {
    MF.setRegBank(Reg, *Bank);
    ClassesAndBanks.remember(Target.getName(NameKind::Bank, *Bank), {.Bank = Info.Bank});
  } else if (MF.IsSelected && !Name.empty()) {
    // LLVM derives classes of its own, which only turn up after its selector has run.
    MF.editDetails(Reg).UndescribedClass = MF.saveText(Name);
  } else {
    refuseAt(Location, "unknown register class or bank '" + Name + "'");
  }
}

void FunctionNames::defineBlock(uint64_t Number, const char *Location) {
  const BlockId Made = MF.createBlock();
  MF.getBlock(Made).NumberInText = Number;
  if (std::exchange(Blocks[Number], Made) != NumberMap::None)
    failAt(Location, "redefinition of block bb." + Twine(Number));
}

BlockId FunctionNames::getBlock(uint64_t Number, const char *Location) const {
  const BlockId Found = Number <= MaxNumber ? Blocks.lookup(Number) : NumberMap::None;
  if (Found == NumberMap::None)
    failAt(Location, "use of undefined block bb." + Twine(Number));
  return Found;
}

BlockId FunctionNames::readBlock(Scanner &In) const {
  const char *Location = In.At;
  const uint64_t Number = In.takeNumber("a block number", MaxNumber);
  if (In.consume('.'))
    In.takeWord();
  return getBlock(Number, Location);
}

void FunctionNames::defineStackObject(bool IsFixed, uint64_t Number, StackObject Object,
                                      const char *Location) {
  if (Number > MaxNumber)
    failAt(Location, "a stack object's id may be at most " + Twine(MaxNumber));
  if (!StackObjects.try_emplace(Number * 2 + IsFixed, MF.StackObjects.size()).second)
    failAt(Location, "redefinition of stack object " + Twine(Number));
  MF.StackObjects.push_back(Object);
}

unsigned FunctionNames::getStackObject(bool IsFixed, uint64_t Number, const char *Location) const {
  const auto Found = StackObjects.find(Number * 2 + IsFixed);
  if (Found == StackObjects.end())
    failAt(Location, "use of undefined stack object " + Twine(Number));
  return Found->second;
}

static LLT readScalarType(Scanner &In, const Subtarget &STI) {
  if (In.consume('s'))
    return LLT::scalar(In.takeNumber("a width in bits", LLT::MaxScalarBits));
  if (!In.consume('p'))
    In.fail("expected a type such as s32, p0 or <4 x s16>");
  const unsigned AddressSpace = In.takeNumber("an address space", LLT::MaxAddressSpace);
  return LLT::pointer(AddressSpace, STI.getPointerSize(AddressSpace));
}

LLT readPointerOrVectorType(Scanner &In, const Subtarget &STI) {
  const char *Start = In.At;
  if (!In.consume('<'))
    return readScalarType(In, STI);
  In.skipSpace();
  const bool Scalable = In.consume("vscale");
  if (Scalable)
    In.expectMark('x');
  In.skipSpace();
  const unsigned Elements = In.takeNumber("an element count", LLT::MaxElements);
  In.expectMark('x');
  In.skipSpace();
  const LLT Element = readScalarType(In, STI);
  In.expectMark('>');
  if (Elements == 0 || Element.getSizeInBits() == 0)
    failAt(Start, "a vector cannot be empty");
  return Elements == 1 && !Scalable ? Element : LLT::vector(Elements, Element, Scalable);
}

} // namespace tessel
