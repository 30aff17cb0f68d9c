// The instructions that are legal on a processor, learned from functions that it selects.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include <deque>
#include <map>

namespace tessel::fuzz {

/// An instruction as text, with holes for its virtual registers.
struct Form {
  struct Hole {
    std::string TextBefore;
    /// The bank or class and the type, as in `vgpr(s32)`.
    std::string Kind;
    bool IsDef = false;
    /// What defined the register in the function that this was learned from, or null.
    const Form *Source = nullptr;
  };

  Opcode Opc = 0;
  std::vector<Hole> Holes;
  std::string TextAfter;
};

class FormLibrary {
public:
  /// Learns those instructions of MF that make sense in another function.
  void learn(const MachineFunction &MF);

  /// By opcode, so that rare ones are picked as often as common ones.
  std::vector<std::vector<const Form *>> Operations;
  std::vector<const Form *> Branches;
  /// By the kind of a result.
  std::map<std::string, std::vector<const Form *>> Producers;

private:
  std::deque<Form> Storage;
  std::map<Opcode, size_t> PlaceOfOpcode;
};

} // namespace tessel::fuzz
