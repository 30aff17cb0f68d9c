// The types, banks and accesses that a rule leaves open, and which of them make a valid input.
#include "Match.h"

using namespace llvm;

namespace tessel::prove {

using namespace TargetOpcode;

static bool isLoadOrStore(Opcode Opc) {
  return (Opc >= G_LOAD && Opc <= G_INDEXED_ZEXTLOAD) || Opc == G_STORE || Opc == G_INDEXED_STORE;
}

static bool isExtendingLoad(Opcode Opc) {
  return is_contained<Opcode>({G_SEXTLOAD, G_ZEXTLOAD, G_INDEXED_SEXTLOAD, G_INDEXED_ZEXTLOAD},
                              Opc);
}

static MatchedOperand &getAccessedValue(const MatchedInstr &Instr) {
  return *Instr.Operands[Instr.Opc == G_INDEXED_STORE];
}

static bool isAtomicUpdate(Opcode Opc) {
  return Opc >= G_ATOMIC_CMPXCHG_WITH_SUCCESS && Opc <= G_ATOMICRMW_USUB_SAT;
}

static bool isValidAccess(const MatchedInstr &Instr) {
  const unsigned Memory = *Instr.MemorySize;
  const LLT Value = getAccessedValue(Instr).shape();
  const unsigned Size = Value.getSizeInBits();
  if ((Instr.IsNarrowAccess && *Instr.IsNarrowAccess != (Memory < Size)) ||
      (Value.isVector() && !isExtendingLoad(*Instr.Opc) && Memory != Size))
    return false;
  if (isExtendingLoad(*Instr.Opc))
    return Memory < Size;
  return Memory <= (isLoadOrStore(*Instr.Opc) ? alignTo(Size, 8) : Size);
}

bool hasValidTypes(const MatchedInstr &Instr, const Subtarget &STI) {
  const Opcode Opc = *Instr.Opc;
  const auto Type = [&](size_t Index) {
    return Index < Instr.Operands.size() ? Instr.Operands[Index]->shape() : LLT();
  };
  const auto Bits = [&](size_t Index) { return Type(Index).getSizeInBits(); };
  const size_t NumSources = Instr.Operands.size() - Instr.NumDefs;
  const bool SameCounts = all_of(Instr.Operands, [&](MatchedOperand *Each) {
    return Each->Form != MatchedOperand::Register ||
           Each->shape().getNumElements() == Type(0).getNumElements();
  });
  if (isLoadOrStore(Opc) || isAtomicUpdate(Opc))
    return !Instr.MemorySize || isValidAccess(Instr);
  if (yieldsSymbol(Opc))
    return Type(0).isScalar() && is_contained(STI.PointerSizes, Bits(0));
  switch (Opc) {
  case G_CONSTANT:
  case G_FCONSTANT:
    return Type(0).isScalar() && Bits(0) <= 64;
  case G_BRCOND:
    return Type(0).isScalar();
  case G_ANYEXT:
  case G_SEXT:
  case G_ZEXT:
  case G_FPEXT:
    return SameCounts && Bits(0) > Bits(1);
  case G_TRUNC:
  case G_FPTRUNC:
    return SameCounts && Bits(0) < Bits(1);
  case COPY:
  case G_BITCAST:
    return Bits(0) == Bits(1);
  case G_PTR_ADD:
  case G_PTRMASK:
    return SameCounts && Bits(0) == Bits(2) &&
           (STI.PointerSizes.empty() ||
            is_contained(STI.PointerSizes, Type(0).getScalarSizeInBits()));
  case G_BSWAP:
    return Type(0).getScalarSizeInBits() % 16 == 0;
  case G_SELECT:
    return SameCounts || Type(1).isScalar();
  case G_MERGE_VALUES:
    return Type(0).isScalar() && SameCounts && Bits(0) == NumSources * Bits(1);
  case G_BUILD_VECTOR:
    return Type(0).getNumElements() == NumSources && Type(0).getScalarType() == Type(1);
  case G_BUILD_VECTOR_TRUNC:
    return Type(0).getNumElements() == NumSources && Type(1).isScalar() &&
           Type(0).getScalarSizeInBits() < Bits(1);
  case G_SPLAT_VECTOR:
    return Type(0).isVector() && Type(1).isScalar() && Type(0).getScalarSizeInBits() <= Bits(1);
  case G_CONCAT_VECTORS:
    return Type(0).getScalarType() == Type(1).getScalarType() && Bits(0) == NumSources * Bits(1);
  case G_UNMERGE_VALUES:
    return Bits(Instr.NumDefs) == Instr.NumDefs * Bits(0);
  case G_EXTRACT_VECTOR_ELT:
    return Type(1).isVector() && Type(1).getScalarType() == Type(0) && Type(2).isScalar();
  case G_INSERT_VECTOR_ELT:
    return Type(0).isVector() && Type(0).getScalarType() == Type(2) && Type(3).isScalar();
  default:
    const bool IsElementwise = (Opc >= G_SHL && Opc <= G_FMAXIMUMNUM) || Opc == G_PTRTOINT ||
                               Opc == G_INTTOPTR || (Opc >= G_CTTZ && Opc <= G_CTPOP);
    return SameCounts || !IsElementwise;
  }
}

namespace {

class TypeCompleter {
public:
  TypeCompleter(ArrayRef<MatchedInstr *> Instrs, table::Stage Of, Machine &On, Choices &Path)
      : Instrs(Instrs), Of(Of), On(On), Path(Path) {}

  void run();

private:
  bool isPossible();
  bool isPossible(MatchedOperand &Register);
  void inheritLayouts(MatchedInstr &Instr);
  void chooseSpace(MatchedInstr &Instr);
  void chooseType(MatchedType &Type);
  void chooseMemorySize(MatchedInstr &Instr);

  ArrayRef<MatchedInstr *> Instrs;
  table::Stage Of;
  Machine &On;
  Choices &Path;
  LLT First;
};

} // namespace

static auto getRegisters(const MatchedInstr &Instr) {
  return make_filter_range(Instr.Operands, [](const MatchedOperand *Each) {
    return Each->Form == MatchedOperand::Register;
  });
}

bool TypeCompleter::isPossible(MatchedOperand &Register) {
  const MatchedType &Type = Register.type();
  const unsigned Size = Register.size();
  if (!Type.Shape.isValid())
    return true;
  if (Type.Shape.isScalable())
    throw Unmodelled("it matches a scalable vector");
  return (!Type.AddressSpace ||
          Type.Shape == LLT::scalar(On.STI.getPointerSize(*Type.AddressSpace))) &&
         (Type.Sizes.empty() || is_contained(Type.Sizes, Size)) &&
         (!Register.Banks || On.findHolders(Register.Banks, Size) != 0);
}

/// As far as the types are known.
bool TypeCompleter::isPossible() {
  return all_of(Instrs, [&](const MatchedInstr *Instr) {
    bool AreKnown = true;
    for (MatchedOperand *Each : getRegisters(*Instr)) {
      AreKnown &= Each->shape().isValid();
      if (!isPossible(*Each))
        return false;
    }
    return !AreKnown || hasValidTypes(*Instr, On.STI);
  });
}

/// An immediate is described or matched as one. What a description leaves unknown is taken to be a
/// register like the result.
static void decideForms(MatchedInstr &Instr) {
  for (MatchedOperand *Each : Instr.Operands) {
    if (Each->Form != MatchedOperand::Undecided)
      continue;
    Each->Form = MatchedOperand::Register;
    if (!isIntrinsic(*Instr.Opc) && Instr.NumDefs != 0)
      Each->type().SameAs = &Instr.Operands[0]->type();
  }
}

/// Bank selection gives operands of one type one layout, so rules test only one of them.
void TypeCompleter::inheritLayouts(MatchedInstr &Instr) {
  for (MatchedOperand *Tested : getRegisters(Instr))
    if (has_single_bit(Tested->Banks) && On.hasLayout(countr_zero(Tested->Banks)))
      for (MatchedOperand *Other : getRegisters(Instr))
        if (!Other->Banks && &Other->type() == &Tested->type())
          Other->Banks = Tested->Banks;
}

void TypeCompleter::chooseSpace(MatchedInstr &Instr) {
  const bool IsStandard = isLoadOrStore(*Instr.Opc) || isAtomicUpdate(*Instr.Opc);
  const size_t Place =
      Instr.Opc == G_ATOMIC_CMPXCHG_WITH_SUCCESS || Instr.Opc == G_INDEXED_STORE ? 2 : 1;
  if (!IsStandard || Place >= Instr.Operands.size()) {
    for (MatchedOperand *Each : getRegisters(Instr))
      Instr.MemorySpace = Instr.MemorySpace ? Instr.MemorySpace : Each->type().AddressSpace;
    return;
  }
  MatchedType &Pointer = Instr.Operands[Place]->type();
  if (!Pointer.AddressSpace && !Instr.MemorySpace) {
    SmallVector<unsigned> Spaces;
    for (const auto &[Space, Size] : enumerate(On.STI.PointerSizes))
      if (!Pointer.Shape.isValid() || Pointer.Shape == LLT::scalar(Size))
        Spaces.push_back(Space);
    // A description need not give the sizes of its pointers.
    if (Spaces.empty()) {
      Instr.MemorySpace = 0;
      return;
    }
    Pointer.AddressSpace = Path.chooseFrom(Spaces);
  }
  Instr.MemorySpace = Instr.MemorySpace ? Instr.MemorySpace : Pointer.AddressSpace;
  if (!Pointer.Shape.isValid())
    Pointer.Shape = LLT::scalar(On.STI.getPointerSize(*Instr.MemorySpace));
}

/// The candidates are the types that any rule names, and the scalars that fill a register. Where
/// rules may come ahead of legalization, they are a sample of all widths, the small ones first.
void TypeCompleter::chooseType(MatchedType &Type) {
  if (Type.AddressSpace) {
    Type.Shape = LLT::scalar(On.STI.getPointerSize(*Type.AddressSpace));
    return;
  }
  SmallVector<LLT, 64> Tried;
  SmallVector<LLT, 64> Fitting;
  const bool MayBeIllegal =
      Of != table::Stage::Select && On.Target.Rules.back().Of == table::Stage::Legalize;
  const auto Consider = [&](LLT Shape) {
    if (Shape.getSizeInBits() == 0 || Shape.isScalable() || is_contained(Tried, Shape))
      return;
    Tried.push_back(Type.Shape = Shape);
    if (isPossible() && (MayBeIllegal || On.findHolders(~0U, Shape.getSizeInBits()) != 0))
      Fitting.push_back(Shape);
  };
  if (MayBeIllegal) {
    // The first open type has the whole sample, and the others a part of it and the same type.
    for (const unsigned Bits : {1, 7, 8, 16, 32, 48, 64, 96, 128})
      if (!First.isValid() || is_contained({1U, 8U, 32U, 64U, 128U}, Bits))
        Consider(LLT::scalar(Bits));
    // The legalizer takes vectors apart before it asks a rule.
    if (Of == table::Stage::Combine)
      for (const unsigned Bits : {8, 1})
        Consider(LLT::vector(2, LLT::scalar(Bits)));
    Consider(First);
  } else {
    for_each(On.Target.Shapes, Consider);
    for (const table::DefaultClass &Each : On.Target.DefaultClasses)
      Consider(LLT::scalar(std::min(Each.MaxBits, LLT::MaxScalarBits)));
  }
  for (const uint64_t Size : Type.Sizes)
    Consider(LLT::scalar(std::min<uint64_t>(Size, LLT::MaxScalarBits)));
  Type.IsGuessed = Fitting.size() > 1;
  Type.Shape = Path.chooseFrom(Fitting);
  First = First.isValid() ? First : Type.Shape;
}

/// Only a load or a store is taken to be narrower than its value without the rule saying so.
void TypeCompleter::chooseMemorySize(MatchedInstr &Instr) {
  const unsigned Whole = Instr.Operands.empty() ? 0 : getAccessedValue(Instr).size();
  if (!isLoadOrStore(*Instr.Opc)) {
    Instr.MemorySize = Whole;
    return;
  }
  SmallVector<unsigned> Sizes;
  for (unsigned Size = 8; Size / 2 < Whole || Size == 8; Size *= 2) {
    Instr.MemorySize = std::min(Size, Whole);
    if (isValidAccess(Instr))
      Sizes.push_back(*Instr.MemorySize);
  }
  Instr.MemorySize = Path.chooseFrom(Sizes);
}

void TypeCompleter::run() {
  const auto Accesses = make_filter_range(Instrs, [&](const MatchedInstr *Instr) {
    return On.Target.Instrs[*Instr->Opc].is(table::MayLoad | table::MayStore);
  });
  for (MatchedInstr *Instr : Instrs) {
    decideForms(*Instr);
    inheritLayouts(*Instr);
  }
  for (MatchedInstr *Instr : Accesses)
    chooseSpace(*Instr);
  for (const MatchedInstr *Instr : Instrs)
    for (MatchedOperand *Each : getRegisters(*Instr))
      if (!Each->shape().isValid())
        chooseType(Each->type());
  for (MatchedInstr *Instr : Accesses)
    if (!Instr->MemorySize)
      chooseMemorySize(*Instr);
  if (!isPossible())
    throw Impossible();
}

void completeTypes(ArrayRef<MatchedInstr *> Instrs, table::Stage Of, Machine &On, Choices &Path) {
  TypeCompleter(Instrs, Of, On, Path).run();
}

} // namespace tessel::prove
