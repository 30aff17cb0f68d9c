// Takes the instructions of the bytecode apart, for tools that read rather than run them.
#pragma once

#include "tessel/Table/Encoding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace tessel {

/// A letter of Encoding.h and its value. For `f` and `t` that is the address, or zero, and for `o`
/// the slot plus 256 times the index. More letters give the structure:
///   ( )  an expression, with its ExprOp     q  a query
///   [    a list of `k` and `f`, with its length    I  a build item, with its Item
struct DecodedField {
  char Letter;
  int64_t Value;

  unsigned getSlot() const { return Value % 256; }
  unsigned getIndex() const { return Value / 256; }
};

struct DecodedInstr {
  bytecode::Code Kind = bytecode::Code::Reject;
  /// For the codes that ask a query, the fields begin with the query.
  llvm::SmallVector<DecodedField, 16> Fields;
  uint32_t End = 0;

  /// Whether it can go on with the next instruction.
  bool fallsThrough() const;
};

// Both give none for bytes that are malformed or run past the end.
std::optional<DecodedInstr> decodeInstr(llvm::ArrayRef<uint8_t> Bytecode, uint32_t Address);
std::optional<DecodedInstr> decodeExpression(llvm::ArrayRef<uint8_t> Bytecode, uint32_t Address);

} // namespace tessel
