#include "WholeWaves.h"

#include "Trace.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Run/Wave.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace llvm;

namespace tessel::semantics {

static uint64_t hashWords(ArrayRef<uint64_t> Words) {
  return xxh3_64bits({reinterpret_cast<const uint8_t *>(Words.data()), Words.size() * 8});
}

namespace {

/// Any memory may be read, and holds seeded values. It notes all that can be observed.
class OpenWorld final : public run::World {
public:
  struct Byte {
    uint8_t Value;
    bool IsTainted;
    unsigned Lane;
    const MachineInstr *By;
  };
  struct Seen {
    run::Wave::Contents Value;
    const MachineInstr *By;
  };

  explicit OpenWorld(const LaneFacts &Facts) : Facts(Facts) {}

  /// False unless the wave ends.
  Expected<bool> runRound(run::Program &Entry, const MachineFunction &Generic, uint64_t NewSeed,
                          uint64_t MaxSteps);

  Error load(const run::Wave & /*From*/, run::Access &Read) override;
  Error store(const run::Wave &From, const run::Access &Written) override;
  Expected<uint64_t> getAddress(const MachineFunction &MF, const MachineOperand &Symbol) override {
    return xxh3_64bits(MF.getText(Symbol.Id)) & 0xfff000;
  }
  Expected<uint64_t> applyUnknown(StringRef Name, ArrayRef<uint64_t> Words) override {
    return hashWords({xxh3_64bits(Name), hashWords(Words)});
  }
  Expected<run::Program *> findCallee(run::Wave &Caller, const MachineInstr &Call,
                                      uint64_t Address) override;
  void enter(run::Wave & /*Entered*/) override {}
  Error observe(run::Wave &From, const MachineInstr &MI, StringRef /*Event*/) override;

  /// By a hash of the space and of whose it is, and by the address.
  std::map<std::pair<uint64_t, uint64_t>, Byte> Memory;
  /// By the lane, the number of the event in that lane, and the operand.
  std::map<std::array<uint64_t, 3>, Seen> Observed;
  uint64_t NumSteps = 0;

private:
  uint32_t pickWord(uint64_t Key) const;
  void fillRegister(run::Wave &Into, PhysReg Reg, uint64_t Key) const;
  uint64_t getRegion(const run::Access &Made) const;

  const LaneFacts &Facts;
  uint64_t Seed = 0;
  std::array<uint64_t, run::MaxLanes> NumEvents = {};
};

} // namespace

/// Small numbers let loops end and sums be defined, and multiples of 16 serve as addresses too.
uint32_t OpenWorld::pickWord(uint64_t Key) const {
  const uint64_t Bits = hashWords({Seed, Key});
  switch (Seed % 4) {
  case 0:
    return Bits % 8;
  case 1:
    return Bits % 8 * 16;
  case 2:
    return Bits % 4 * 4;
  default:
    return Bits >> 32 & 1 ? Bits % 16 * 16 : 0x3c000000 + (Bits & 0x7fffff0);
  }
}

/// A scalar register stands for each of its words, and tuples share those.
void OpenWorld::fillRegister(run::Wave &Into, PhysReg Reg, uint64_t Key) const {
  const bool IsVector = Facts.isVectorRegister(Into.getFunction().getSubtarget(), Reg);
  const unsigned Width = Into.read(MachineOperand::physical(Reg), 0).Bits.getBitWidth();
  for (unsigned Lane = 0; Lane != run::MaxLanes; ++Lane)
    for (unsigned Bit = 0; Bit < Width; Bit += 32)
      Into.setRegister(Reg, Lane, pickWord(hashWords({Key, Reg, Bit, IsVector ? Lane : 0})), Bit);
}

uint64_t OpenWorld::getRegion(const run::Access &Made) const {
  MachineMemOperand Access;
  Access.AddressSpace = Made.Space;
  const bool IsOwn = Facts.Sources.ofOperation(TargetOpcode::G_LOAD, Access) == Spread::Divergent;
  ArrayRef<uint64_t> High = Made.Address.drop_front();
  while (!High.empty() && High.back() == 0)
    High = High.drop_back();
  return hashWords({Made.Space, IsOwn ? Made.Lane + 1 : 0, hashWords(High)});
}

Error OpenWorld::load(const run::Wave & /*From*/, run::Access &Read) {
  const uint64_t Region = getRegion(Read);
  Read.IsTainted = false;
  for (const auto &[Offset, Each] : enumerate(Read.Bytes)) {
    const uint64_t At = Read.Address.front() + Offset;
    const auto Found = Memory.find({Region, At});
    Each = Found == Memory.end() ? pickWord(Region + At / 4) >> At % 4 * 8 : Found->second.Value;
    Read.IsTainted |= Found != Memory.end() && Found->second.IsTainted;
  }
  return Error::success();
}

Error OpenWorld::store(const run::Wave &From, const run::Access &Written) {
  const uint64_t Region = getRegion(Written);
  for (const auto &[Offset, Each] : enumerate(Written.Bytes))
    Memory[{Region, Written.Address.front() + Offset}] = {Each, Written.IsTainted, Written.Lane,
                                                          From.getLast()};
  return Error::success();
}

/// It goes by lanes, since a loop over lanes makes several events of one.
Error OpenWorld::observe(run::Wave &From, const MachineInstr &MI, StringRef Event) {
  const MachineFunction &MF = From.getFunction();
  const ArrayRef<MachineOperand> Implicit = MI.operands().drop_front(MI.getNumExplicitOperands());
  const table::Instr &Desc = MF.getDesc(MI);
  const auto IsPassed = [&](const MachineOperand &Each) {
    return !Each.isDef() && (Each.isVirtualReg() || Desc.is(table::IsCall | table::IsReturn));
  };
  if ((Event == "end" || !Desc.is(table::IsCall | table::IsReturn)) && none_of(Implicit, IsPassed))
    return Error::success();
  for (uint64_t Left = From.getActive(); Left != 0; Left &= Left - 1) {
    const unsigned Lane = countr_zero(Left);
    const uint64_t Number = NumEvents[Lane]++;
    Observed[{Lane, Number, 0}] = {{APInt(), false}, &MI};
    uint64_t Place = 0;
    for (const MachineOperand &Each : make_filter_range(Implicit, IsPassed))
      Observed[{Lane, Number, ++Place}] = {From.read(Each, Lane), &MI};
  }
  return Error::success();
}

Expected<run::Program *> OpenWorld::findCallee(run::Wave &Caller, const MachineInstr &Call,
                                               uint64_t Address) {
  cantFail(observe(Caller, Call, "call"));
  for (uint64_t Left = Caller.getActive(); Left != 0; Left &= Left - 1) {
    const unsigned Lane = countr_zero(Left);
    Observed[{Lane, NumEvents[Lane] - 1, 0}].Value.Bits = APInt(64, Address);
    for (const MachineOperand &Each : Call.operands().drop_front(Call.getNumExplicitOperands()))
      if (Each.isDef() && Each.isPhysicalReg())
        Caller.setRegister(Each.getPhysReg(), Lane,
                           pickWord(hashWords({Lane, NumEvents[Lane], Each.Id})));
  }
  return nullptr;
}

Expected<bool> OpenWorld::runRound(run::Program &Entry, const MachineFunction &Generic,
                                   uint64_t NewSeed, uint64_t MaxSteps) {
  Seed = NewSeed;
  Memory.clear();
  Observed.clear();
  NumEvents = {};
  const auto All = maskTrailingOnes<uint64_t>(Facts.getWaveSize(Generic.getSubtarget()));
  run::Wave Own(*this, Entry, Seed % 3 == 0 ? (hashWords(Seed) | 4) & All : All, Seed);
  for (const MachineBasicBlock &Block : Generic.blocks())
    for (const MachineInstr &MI : Block)
      if (MI.getOpcode() == TargetOpcode::COPY && MI.getOperand(1).isPhysicalReg())
        fillRegister(Own, MI.getOperand(1).getPhysReg(), 0);
  Expected<run::Wave::State> Now = run::Wave::State::AtBarrier;
  while (Now && *Now == run::Wave::State::AtBarrier && Own.getNumSteps() < MaxSteps)
    Now = Own.run(MaxSteps - Own.getNumSteps());
  if (!Now)
    return Now.takeError();
  NumSteps = Own.getNumSteps();
  return *Now == run::Wave::State::Ended;
}

static Verdict refute(const Twine &What, const MachineFunction &Generic, const MachineInstr *Before,
                      const MachineFunction &Selected, const MachineInstr *After) {
  return {Verdict::Refuted,
          ("in a whole wave, " + What + (Before ? "\n  generic:  " + quote(Generic, *Before) : "") +
           (After ? "\n  selected: " + quote(Selected, *After) : ""))
              .str(),
          Before, After};
}

static std::optional<Verdict> compareMemory(const OpenWorld &Meant, const MachineFunction &Generic,
                                            const OpenWorld &Done,
                                            const MachineFunction &Selected) {
  for (const auto &[Key, Own] : Meant.Memory) {
    const auto Found = Done.Memory.find(Key);
    if (Found == Done.Memory.end())
      return refute(formatv("lane {0} stores nothing at {1:x}, but should", Own.Lane, Key.second),
                    Generic, Own.By, Selected, nullptr);
    if (!Own.IsTainted && Found->second.Value != Own.Value)
      return refute(formatv("lane {0} stores the byte {1:x} at {2:x}, but should store {3:x}",
                            Found->second.Lane, Found->second.Value, Key.second, Own.Value),
                    Generic, Own.By, Selected, Found->second.By);
  }
  for (const auto &[Key, Own] : Done.Memory)
    if (!Meant.Memory.contains(Key))
      return refute(formatv("lane {0} stores at {1:x}, but should not", Own.Lane, Key.second),
                    Generic, nullptr, Selected, Own.By);
  return std::nullopt;
}

static std::optional<Verdict> compareEvents(const OpenWorld &Meant, const MachineFunction &Generic,
                                            const OpenWorld &Done,
                                            const MachineFunction &Selected) {
  for (const auto &[Key, Own] : Meant.Observed) {
    const auto Found = Done.Observed.find(Key);
    if (Found == Done.Observed.end() && Key[2] == 0)
      return refute(formatv("lane {0} does not get there", Key[0]), Generic, Own.By, Selected,
                    nullptr);
    // Where a condition lies in its register depends on the bank.
    const unsigned Width = Own.Value.Bits.getBitWidth();
    if (Found == Done.Observed.end() || Own.Value.IsTainted || Width == 1)
      continue;
    if (const APInt Actual = Found->second.Value.Bits.zextOrTrunc(Width); Actual != Own.Value.Bits)
      return refute(formatv("lane {0} passes {1}, but should pass {2}", Key[0],
                            toString(Actual, 16, false, true),
                            toString(Own.Value.Bits, 16, false, true)),
                    Generic, Own.By, Selected, Found->second.By);
  }
  for (const auto &[Key, Own] : Done.Observed)
    if (Key[2] == 0 && !Meant.Observed.contains(Key))
      return refute(formatv("lane {0} gets there, but should not", Key[0]), Generic, nullptr,
                    Selected, Own.By);
  return std::nullopt;
}

bool needsWholeWaves(const MachineFunction &Generic) {
  if (!LaneFacts::areDescribed(Generic.getTarget()))
    return false;
  return Generic.blocks().size() > 1 || any_of(Generic.blocks(), [&](const auto &Block) {
           return any_of(Block, [&](const MachineInstr &MI) {
             return Generic.getDesc(MI).is(table::IsConvergent);
           });
         });
}

Verdict compareWholeWaves(Definitions &Defs, const MachineFunction &Generic,
                          const MachineFunction &Selected, const ValidationOptions &Options) {
  const LaneFacts Facts(Generic.getTarget());
  OpenWorld Meant(Facts);
  OpenWorld Done(Facts);
  run::Program Before(Defs, Facts, Generic, Meant, run::Reading::AsMeant);
  run::Program After(Defs, Facts, Selected, Done);
  const uint64_t MaxSteps = 2000 + uint64_t{4} * Generic.getNumVRegs();
  Verdict Found = {Verdict::Unmodelled, "no whole wave ran to its end with defined behaviour"};
  constexpr unsigned RoundsPerWave = 4;
  for (unsigned Round = 0; Round != divideCeil(Options.Rounds, RoundsPerWave); ++Round) {
    const uint64_t Seed = Options.Seed * 1000 + Round;
    if (expectedToOptional(Meant.runRound(Before, Generic, Seed, MaxSteps)) != true)
      continue;
    // A loop over lanes may take 64 rounds for one instruction.
    constexpr uint64_t MostSlower = 4096;
    const std::optional<bool> Ends =
        expectedToOptional(Done.runRound(After, Generic, Seed, MostSlower * Meant.NumSteps));
    if (!Ends)
      continue;
    if (!*Ends)
      return refute("the selected form does not end", Generic, nullptr, Selected, nullptr);
    for (const auto Compare : {compareMemory, compareEvents})
      if (std::optional<Verdict> Difference = Compare(Meant, Generic, Done, Selected))
        return *Difference;
    Found = {};
  }
  return Found;
}

} // namespace tessel::semantics
