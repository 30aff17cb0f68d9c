#include "LinkMarker.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <dlfcn.h>

using namespace llvm;

namespace tessel::host {

/// For a warning, and for an error. A link keeps one function of each name.
static constexpr std::array<StringLiteral, 2> MarkerNames = {"tessel.wanted", "tessel.required"};

static StringRef getPluginPath() {
  Dl_info Found;
  return dladdr(&MarkerNames, &Found) ? Found.dli_fname : "TesselPlugin.so";
}

void addLinkMarker(Module &M, bool IsError) {
  const auto Model = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  const StringRef Name = MarkerNames[IsError];
  if (Model == M.end() || M.getFunction(Name))
    return;
  IRBuilder<> Builder(M.getContext());
  Function *Marker = Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                                      GlobalValue::LinkOnceODRLinkage, Name, M);
  Marker->setVisibility(GlobalValue::HiddenVisibility);
  for (const StringRef Key : {"target-cpu", "target-features"})
    if (Model->hasFnAttribute(Key))
      Marker->addFnAttr(Model->getFnAttribute(Key));
  for (const auto Kind : {Attribute::NoInline, Attribute::OptimizeNone, Attribute::NoUnwind})
    Marker->addFnAttr(Kind);
  Marker->addFnAttr(IsError ? "dontcall-error" : "dontcall-warn",
                    ("with -flto, Tessel selects only if the link command has "
                     "-Wl,--load-pass-plugin=" +
                     getPluginPath())
                        .str());
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Marker));
  Builder.CreateCall(Marker);
  Builder.CreateRetVoid();
  appendToCompilerUsed(M, Marker);
}

bool removeLinkMarkers(Module &M) {
  bool HasChanged = false;
  for (const StringRef Name : MarkerNames) {
    Function *Marker = M.getFunction(Name);
    if (!Marker)
      continue;
    removeFromUsedLists(M, [&](const Constant *Each) { return Each == Marker; });
    Marker->dropAllReferences();
    Marker->removeDeadConstantUsers();
    Marker->eraseFromParent();
    HasChanged = true;
  }
  return HasChanged;
}

} // namespace tessel::host
