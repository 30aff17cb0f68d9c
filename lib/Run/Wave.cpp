#include "tessel/Run/Wave.h"

#include "Stepper.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Support/Diagnostic.h"

using namespace llvm;

namespace tessel::run {

Wave::Wave(World &Outside, Program &Entry, uint64_t Active, uint64_t Seed)
    : Outside(Outside), Seed(densemap::detail::mix(Seed + 1) ^ 0xbad0bad0bad0bad0), Active(Active) {
  push(Entry, 0);
}

void Wave::push(Program &Callee, uint64_t Base) {
  Frame &Top = Frames.emplace_back(Frame{&Callee, Base});
  // Zeros fit any width, and have no bits above it.
  Top.Rows.resize(Callee.Compiled->NumRows + 1);
  Top.Taint.assign(Top.Rows.size(), Callee.Compiled->TracksTaint ? ~uint64_t{0} : 0);
}

uint64_t Wave::getFrameEnd() const {
  return Frames.back().Base + Frames.back().Running->Compiled->FrameSize;
}

Wave::Cell &Wave::getCell(uint32_t Index) {
  const auto [Entry, IsNew] = Cells.try_emplace(Index);
  if (IsNew)
    Entry->second.Lanes.fill(Seed);
  return Entry->second;
}

uint64_t Wave::readBits(uint32_t FirstBit, unsigned Width, unsigned Lane, uint64_t &Taint) const {
  uint64_t Value = 0;
  for (unsigned Done = 0, Size = 0; Done != Width; Done += Size, FirstBit += Size) {
    Size = std::min(Width - Done, 32 - FirstBit % 32);
    const auto Found = Cells.find(FirstBit / 32);
    const uint32_t Word = Found == Cells.end() ? Seed : Found->second.Lanes[Lane];
    Taint |= Found == Cells.end() ? 0 : Found->second.Taint;
    Value |= (Word >> FirstBit % 32 & maskTrailingOnes<uint64_t>(Size)) << Done;
  }
  return Value;
}

void Wave::writeBits(uint32_t FirstBit, unsigned Width, unsigned Lane, uint64_t Value,
                     bool IsTainted) {
  for (unsigned Done = 0, Size = 0; Done != Width; Done += Size, FirstBit += Size) {
    Size = std::min(Width - Done, 32 - FirstBit % 32);
    Cell &Own = getCell(FirstBit / 32);
    const uint32_t Changed = maskTrailingOnes<uint32_t>(Size) << FirstBit % 32;
    Own.Lanes[Lane] = (Own.Lanes[Lane] & ~Changed) | (Value >> Done << FirstBit % 32 & Changed);
    Own.Taint = (Own.Taint & ~(uint64_t{Size == 32} << Lane)) | uint64_t{IsTainted} << Lane;
  }
}

void Wave::setRegister(PhysReg Reg, unsigned Lane, uint64_t Value, unsigned FirstBit) {
  const table::RegisterPlace Bits = Frames.back().Running->Compiled->Machine.getPlace(Reg);
  if (FirstBit < Bits.Size)
    writeBits(Bits.FirstBit + FirstBit, std::min(Bits.Size - FirstBit, 64U), Lane, Value, false);
}

void Wave::setRegister(PhysReg Reg, uint64_t Value) {
  for (unsigned Lane = 0; Lane != MaxLanes; ++Lane)
    setRegister(Reg, Lane, Value);
}

Wave::Contents Wave::read(const MachineOperand &Reg, unsigned Lane) const {
  const Frame &Top = Frames.back();
  const Code &In = *Top.Running->Compiled;
  const table::RegisterPlace Bits = In.Machine.getPlace(Reg.isVirtualReg() ? 0 : Reg.getPhysReg());
  const Place From = Reg.isVirtualReg() ? In.Places[Reg.Id] : Place{Bits.FirstBit, Bits.Size, true};
  const unsigned Width = std::min(From.Width, semantics::TermPool::MaxWidth);
  uint64_t Taint = From.IsPhysical ? 0 : Top.Taint[From.First];
  SmallVector<uint64_t, 4> Words;
  for (unsigned Done = 0; Done < Width; Done += 64)
    Words.push_back(From.IsPhysical
                        ? readBits(From.First + Done, std::min(Width - Done, 64U), Lane, Taint)
                        : Top.Rows[From.First + Done / 64][Lane]);
  return {Words.empty() ? APInt() : APInt(Width, Words), (Taint >> Lane & 1) != 0};
}

Error Wave::takeEdge(BlockId To, uint64_t Lanes, bool MovesWave) {
  const Frame &Top = Frames.back();
  for (const auto &[Successor, Phis] : Top.Running->Compiled->Blocks[Top.Block].Edges)
    if (Successor == To)
      return Stepper(*this, Phis, Lanes).run(MovesWave);
  return Error::success();
}

/// A lane that waits gets its values of the phis now, and the scalar ones when the wave comes.
Error Wave::leaveBlock(BlockId To) {
  Frame &Top = Frames.back();
  const auto &Successors = Top.Running->MF.getBlock(Top.Block).Successors;
  if (none_of(Successors, [&](const auto &Each) { return Each.Block == To; }))
    return createStringError("the wave runs off the end of the block");
  const auto *Other = find_if(Successors, [&](auto Each) { return Each.Block != BranchTarget; });
  const BlockId WaitsAt = WaitsAtTarget || Other == Successors.end() ? BranchTarget : Other->Block;
  const uint64_t Left = std::exchange(Waiting, 0);
  const uint64_t Staying = Active & ~Left;
  if (Error Fault = Left != 0 && WaitsAt != To ? takeEdge(WaitsAt, Left, false) : Error::success())
    return Fault;
  if (Error Fault = takeEdge(To, WaitsAt == To ? Active : Staying, true))
    return Fault;
  Active = Staying;
  Top.Block = To;
  Top.Next = 0;
  return Error::success();
}

Error Wave::call(const Step &Calling, uint64_t Address) {
  constexpr size_t MaxDepth = 256;
  if (Frames.size() == MaxDepth)
    return createStringError("calls are nested more than " + Twine(MaxDepth) + " deep");
  Expected<Program *> Callee = Outside.findCallee(*this, *Calling.MI, Address);
  if (!Callee)
    return Callee.takeError();
  const bool IsTail = Calling.Observed == Event::TailCall;
  if (!*Callee) {
    Now = IsTail ? State::Ended : Now;
    return Error::success();
  }
  const uint64_t Base = IsTail ? Frames.back().Base : getFrameEnd();
  if (IsTail)
    Frames.pop_back();
  push(**Callee, Base);
  Outside.enter(*this);
  return Error::success();
}

Error Wave::execute(const Step &Next) {
  Stepper Work(*this, Next, Active);
  if (Error Fault = Work.run())
    return Fault;
  const bool Steers = Next.Observed != Event::None && Next.Observed < Event::Return &&
                      Next.Observed != Event::Barrier;
  if (Error Fault = Steers ? Work.checkUntainted(Next.Arguments.front()) : Error::success())
    return Fault;
  const uint64_t Given = Steers ? Work.getValue(Next.Arguments.front()) : 0;
  switch (Next.Observed) {
  case Event::None:
    break;
  case Event::If:
  case Event::Else:
  case Event::Loop:
    WaitsAtTarget = Next.Observed != Event::Loop;
    Waiting = Active & (WaitsAtTarget ? ~Given : Given);
    BranchTarget = Next.Target;
    break;
  case Event::Join:
    Active |= Given & maskTrailingOnes<uint64_t>(Frames.back().Running->Compiled->WaveSize);
    break;
  case Event::Barrier:
    Now = State::AtBarrier;
    break;
  case Event::Call:
  case Event::TailCall:
    return Active == 0 ? Error::success() : call(Next, Given);
  case Event::Return:
    if (Frames.size() != 1) {
      Frames.pop_back();
      Outside.enter(*this);
      break;
    }
    [[fallthrough]];
  case Event::End:
    Now = State::Ended;
    [[fallthrough]];
  case Event::Other:
    return Outside.observe(*this, *Next.MI, Next.EventName);
  }
  if (!Next.BranchIf)
    return Error::success();
  Expected<bool> IsTaken = Work.isBranchTaken();
  return !IsTaken ? IsTaken.takeError() : *IsTaken ? leaveBlock(Next.Target) : Error::success();
}

Expected<Wave::State> Wave::run(uint64_t MaxSteps) {
  if (NumSteps == 0)
    Outside.enter(*this);
  Now = Now == State::Ended ? Now : State::Running;
  for (; Now == State::Running && MaxSteps != 0; --MaxSteps, ++NumSteps) {
    Frame &Top = Frames.back();
    const MachineFunction &MF = Top.Running->MF;
    if (MF.blocks().empty())
      return makeError(nullptr, "'" + MF.Name + "' has no body");
    const std::vector<Step> &Steps = Top.Running->Compiled->Blocks[Top.Block].Steps;
    const bool IsAtEnd = Top.Next == Steps.size();
    const MachineInstr *MI = Top.Last = IsAtEnd ? Top.Last : Steps[Top.Next].MI;
    if (Error Fault = IsAtEnd ? leaveBlock(Top.Block + 1) : execute(Steps[Top.Next++]))
      return makeError(MI ? MF.getLocation(*MI) : nullptr,
                       toString(std::move(Fault)) + (MI ? ": " + describeInstr(MF, *MI) : "") +
                           " (in function: " + MF.Name + ")");
  }
  return Now;
}

} // namespace tessel::run
