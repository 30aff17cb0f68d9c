// With link-time optimization the linker generates the code, and clang does not give it the plugin.
// So a module carries a marker: a function that makes a code generator say which flag is missing.
// The plugin removes it ahead of that.
#pragma once

#include "llvm/IR/Module.h"

namespace tessel::host {

void addLinkMarker(llvm::Module &M, bool IsError);
/// Whether there was any.
bool removeLinkMarkers(llvm::Module &M);

} // namespace tessel::host
