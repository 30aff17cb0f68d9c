// The look-up tables of a description, for C++ that needs to know about its target.
//
//   def : LookupRows<"moveOfWidth", [(ops 32, MOV32), (ops 64, MOV64)]>;
//
//   std::optional<int> Opc = Lookup(Target, "moveOfWidth").find({64});
#pragma once

#include "tessel/Table/TargetDescription.h"

namespace tessel {

/// A cell is an integer, or the number of an instruction, register, class, bank or intrinsic.
class Lookup {
public:
  /// It is empty if the description has no such table.
  Lookup(const TargetDescription &Target, llvm::StringRef Name);

  size_t size() const { return Rows.size(); }
  llvm::ArrayRef<table::LookupCell> operator[](size_t Row) const {
    return Cells.slice(Rows[Row].Cells.Begin, Rows[Row].Cells.Size);
  }

  auto rows() const {
    return llvm::map_range(Rows, [Cells = Cells](const table::LookupRow &Row) {
      return Cells.slice(Row.Cells.Begin, Row.Cells.Size);
    });
  }

  /// The last cell of the first row that starts with Keys.
  std::optional<int> find(llvm::ArrayRef<int64_t> Keys = {}) const;
  bool contains(int64_t Key) const { return find(Key).has_value(); }

private:
  llvm::ArrayRef<table::LookupRow> Rows;
  llvm::ArrayRef<table::LookupCell> Cells;
};

/// The text in a table of one cell; empty if there is none.
llvm::StringRef findText(const TargetDescription &Target, llvm::StringRef Table);

} // namespace tessel
