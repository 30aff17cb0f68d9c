// What an embedded Function holds, and the checks that its members share.
#pragma once

#include "Lowering.h"

#include "tessel/Embed/Function.h"
#include "tessel/Select/InstructionSelect.h"

#include "llvm/Support/Allocator.h"

#include <map>

namespace tessel::embed {

/// What only printMIR and the views need, since a MachineFunction does not hold it.
struct Surroundings {
  struct FrameObject {
    uint32_t Id; ///< Fixed objects are counted apart.
    std::optional<int64_t> FixedOffset;
    bool IsVariableSized = false;
    MachineOperand Index = {};
  };
  struct PooledConstant {
    llvm::StringRef Bytes;
    uint64_t Alignment;
  };
  /// By the text that spells it.
  struct Symbol {
    llvm::StringRef Name;
    uint32_t Number = 0;
  };

  std::string Result = "void";
  std::string Parameters;
  std::map<std::string, std::string> Attributes;
  /// By the steps of the path.
  std::map<std::vector<std::string>, std::string> FunctionInfo;
  std::map<llvm::StringRef, GlobalInfo> Globals;
  std::vector<FrameObject> Frame; ///< Parallel to the function's stack objects.
  uint32_t NumFixedObjects = 0;
  std::vector<PooledConstant> Pool;
  llvm::DenseMap<TextId, Symbol> Symbols;
};

struct FunctionState {
  enum class Stage : uint8_t { Building, Verified, Selected, Failed };

  explicit FunctionState(const Processor &CPU)
      : CPU(CPU), MF(CPU.getSubtarget()), Selector(CPU.getTarget()) {}
  static const FunctionState &of(const Function &F) { return *F.State; }

  // Each check records a fault if it fails.

  /// Gives an operand that no function accepts.
  Operand fail(const llvm::Twine &Message);
  bool require(bool Holds, const llvm::Twine &Message) {
    if (!Holds)
      fail(Message);
    return Holds;
  }
  bool isOpen() { return require(Now == Stage::Building, "it cannot change once it is verified"); }
  std::optional<unsigned> find(table::NameKind Kind, llvm::StringRef Name);
  bool checkType(LLT Type);
  bool checkAlignment(uint64_t Alignment);
  /// A name that the linker sees, which may hold any character.
  bool checkSymbol(llvm::StringRef Name);
  /// A name that MIR spells without quotes.
  bool checkWord(llvm::StringRef Word, llvm::StringRef What);

  Operand wrap(const MachineOperand &Plain, uint32_t Number = 0) const;
  std::optional<MachineOperand> unwrap(const Operand &Wrapped);
  std::optional<BlockId> unwrapBlock(const Operand &Wrapped);

  llvm::Error getError() const;
  /// Null, after a fault, if the target has no GILegalizer.
  Lowering *getLowering();
  /// Gives names to the stack objects that lowering has made, and lists the registers that it
  /// reads.
  void adoptFrame();
  llvm::Error runLowering();

  Processor CPU;
  MachineFunction MF;
  InstructionSelect Selector;
  std::unique_ptr<Lowering> Stages;
  /// Something has been built that is not ready to be selected.
  bool NeedsLowering = false;
  /// Once `receive` has been called.
  std::optional<Passed> OwnResult;
  Surroundings Around;
  llvm::BumpPtrAllocator Ranges;
  /// Marks the operands that were made since the last reset.
  uint64_t Stamp = 0;
  Stage Now = Stage::Building;
  std::string Fault;
  BlockId Block = 0;
  uint32_t Origin = 0;
  MachineInstr *LastArgument = nullptr;
};

/// Completes each block's successors, turns their weights into probabilities, and checks the phis.
llvm::Error finishEdges(MachineFunction &MF);

/// Gives the first stack object that has none its name in the text, and its operand.
MachineOperand nameFrameObject(FunctionState &S, Surroundings::FrameObject Object);

/// As in `@name` or `@"odd name"`.
std::string spellSymbol(char Sigil, llvm::StringRef Name);

} // namespace tessel::embed
