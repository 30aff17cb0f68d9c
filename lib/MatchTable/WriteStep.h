// The step that writes one instruction of an output: a model of its operands, and patches to it.
#pragma once

#include "Steps.h"

namespace tessel::trace {

/// Fills an operand of the model from one that was matched or worked out.
struct Patch {
  static constexpr uint32_t NoSignature = ~0U;

  const MachineOperand &get() const { return *atOffset(List->Operands, From); }

  const Cell *List = nullptr;
  // These two are in bytes.
  uint16_t From = 0;
  uint16_t To = 0;
  bytecode::Item Kind = bytecode::Item::Use;
  /// False if it takes over a use from the root.
  bool AddsUse = true;
  /// What the description wants there, resolved; or zero.
  RegClassId Class = 0;
  /// The register that was last put in Class had the first signature before, or would have without
  /// a class of its own, and has the second since. The next one is likely to be the same.
  uint32_t Unconstrained = NoSignature;
  uint32_t Constrained = NoSignature;
};

enum class Spot : uint8_t {
  Ahead,   ///< Of the root, which stays.
  InPlace, ///< In the storage of a root without results.
  Instead, ///< In the place of such a root, but in other storage.
  // Likewise, for a root with one result, which becomes the first operand.
  InPlaceWithResult,
  InsteadWithResult,
};

/// After it come its patches, then the model, and then the next step.
///
/// A quick handler expects plain virtual registers in its first patches and no register in the
/// others. If it finds anything else, or lacks room, it changes nothing and leaves all to
/// writeCarefully.
struct Write : Step {
  static constexpr unsigned MostQuickCopies = 2;
  static constexpr unsigned MostQuickOperands = 32;

  /// Null if there is no such handler.
  static Handler findQuickHandler(Spot Where, unsigned NumUses, unsigned NumCopies);

  Patch *getPatches() { return reinterpret_cast<Patch *>(this + 1); }
  MachineOperand *getModel() {
    return reinterpret_cast<MachineOperand *>(getPatches() + NumPatches);
  }
  Step *getNext() { return reinterpret_cast<Step *>(getModel() + ModelSize); }

  InstrWriter::Header Header;
  /// What a root must have to give way to a quick handler.
  InstrWriter::Counts OfRoot = {};
  /// A bit for each of the root's operands whose use, if it is one, ends.
  uint32_t Dropped = 0;
  uint16_t ModelSize = 0;
  uint8_t NumPatches = 0;
  uint8_t NumExplicit = 0;
  uint8_t Flags = 0;
  uint8_t DeadDefs = 0;
  bool EndsRule = false;
  /// It is a copy or a call.
  bool NeedsNoting = false;
  /// The last patch stands for all of an instruction's operands from there on.
  bool HasRest = false;
  /// The first definition of a register that is already there, if its list is set.
  Patch Def = {};
  /// Likewise for a register that this step makes, in the patch's class.
  Patch NewDef = {};
};

/// Takes every case, by way of the rewriter.
TESSEL_STEP(writeCarefully);

} // namespace tessel::trace
