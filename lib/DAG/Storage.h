// The memory of a SelectionDAG.
#pragma once

#include "tessel/DAG/SelectionDAG.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/ArrayRecycler.h"
#include "llvm/Support/Recycler.h"

#include <set>

namespace tessel {

struct SelectionDAG::Storage {
  using Capacity = llvm::ArrayRecycler<SDUse>::Capacity;

  struct TypeListOrder {
    using is_transparent = void;
    bool operator()(llvm::ArrayRef<EVT> A, llvm::ArrayRef<EVT> B) const {
      return std::lexicographical_compare_three_way(A.begin(), A.end(), B.begin(), B.end()) < 0;
    }
  };

  ~Storage() { clear(); }

  void clear() {
    Nodes.clear(Arena);
    OperandLists.clear(Arena);
    Arena.Reset();
    Integers.clear();
    IntegerValues.clear();
    FloatValues.clear();
    Accesses.clear();
  }

  llvm::BumpPtrAllocator Arena;
  llvm::Recycler<SDNode> Nodes;
  llvm::ArrayRecycler<SDUse> OperandLists;
  /// These outlast a block, since the next will have much the same.
  std::set<std::vector<EVT>, TypeListOrder> TypeLists;
  llvm::DenseMap<llvm::APInt, const llvm::APInt *> Integers;
  std::deque<llvm::APInt> IntegerValues;
  /// These two go by the bytes of all that tells them apart.
  llvm::StringMap<llvm::APFloat> FloatValues;
  llvm::StringMap<InstrDetails> Accesses;
};

} // namespace tessel
