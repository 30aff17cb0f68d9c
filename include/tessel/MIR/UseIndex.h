// From a virtual register to the operands that read it.
#pragma once

#include "tessel/Table/Ids.h"

#include "llvm/ADT/iterator.h"
#include "llvm/ADT/iterator_range.h"

#include <vector>

namespace tessel {

class MachineInstr;

struct Use {
  MachineInstr *User;
  uint32_t OperandIndex;
};

/// Two linked lists for each register: its real uses, and its uses in debug instructions.
class UseIndex {
  struct Node : Use {
    uint32_t Prev;
    uint32_t Next;
  };

public:
  using Handle = uint32_t;

  class Iterator
      : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag, const Use> {
  public:
    Iterator(const UseIndex &Index, Handle At) : Index(&Index), At(At) {}
    const Use &operator*() const { return Index->Nodes[At]; }
    bool operator==(const Iterator &Other) const { return At == Other.At; }
    Iterator &operator++() {
      At = Index->Nodes[At].Next;
      return *this;
    }

  private:
    const UseIndex *Index;
    Handle At;
  };
  using Range = llvm::iterator_range<Iterator>;

  void clear();
  Handle add(VReg Reg, bool IsDebug, Use Added);
  void remove(VReg Reg, bool IsDebug, Handle Removed);
  Range uses(VReg Reg, bool IsDebug) const;

private:
  static size_t listOf(VReg Reg, bool IsDebug) { return size_t{indexOf(Reg)} * 2 + IsDebug; }

  std::vector<Node> Nodes = {Node{}}; // Node 0 ends every list.
  std::vector<Handle> Heads;
  Handle FirstFree = 0;
};

} // namespace tessel
