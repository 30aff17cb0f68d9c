// Parses a description with LLVM's TableGen parser.
#pragma once

#include "Records.h"

#include "llvm/Support/MemoryBuffer.h"

namespace tessel::tblgen {

/// Looks for includes in Tessel's folder, beside the file, in IncludeDirs and in LLVM's folder. If
/// one of IncludeDirs has LLVM's headers, those serve in place of the installed ones.
/// Null after a syntax error, which has been printed. The text stays in llvm::SrcMgr, where
/// TableGen's own messages look for it, so only one description is open at a time.
std::unique_ptr<IndexedRecords> parseDescription(std::unique_ptr<llvm::MemoryBuffer> Text,
                                                 llvm::ArrayRef<std::string> IncludeDirs);

/// Every file that the open description was read from.
std::vector<std::string> getSourceFiles();

} // namespace tessel::tblgen
