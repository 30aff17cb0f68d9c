#include "TestFunction.h"

#include "AMDGPUTarget.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/MIRReader.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::test {

static const ExitOnError Must("in a test's own input: ");

const Target &getAMDGPU() {
  static const std::unique_ptr<Target> AMDGPU = Must(Target::create(getAMDGPUTarget()));
  return *AMDGPU;
}

const Subtarget &getGFX900() {
  static const Subtarget GFX900 =
      Must(createSubtarget(getAMDGPU().getDescription(), "amdgcn-amd-amdhsa", "gfx900", ""));
  return GFX900;
}

static std::unique_ptr<MemoryBuffer> makeDocument(StringRef Body, StringRef Keys) {
  std::string Text = ("name: test\n" + Keys + "\nbody: |\n").str();
  if (!Body.contains("bb.0"))
    Text += "  bb.0:\n";
  for (const StringRef Line : split(Body, '\n'))
    Text += ("  " + Line + "\n").str();
  return MemoryBuffer::getMemBufferCopy(Text);
}

TestFunction::TestFunction(StringRef Body, StringRef Keys, const Subtarget &STI)
    : File(makeDocument(Body, Keys)), MF(STI) {
  Must(File.split());
  Must(readFunction(File, File.functions().front(), MF));
}

VReg TestFunction::operator[](StringRef Name) const {
  for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index)
    if (MF.getDetails(VReg{Index}).Name == Name)
      return VReg{Index};
  report_fatal_error("the function has no register %" + Name);
}

std::string TestFunction::printBody() const {
  std::string Text;
  raw_string_ostream OS(Text);
  printFunction(OS, MF);
  std::string Lines;
  for (const StringRef Line :
       split(StringRef(Text).split("\nbody:").second.split('\n').second, '\n'))
    if (Line.starts_with("    "))
      Lines.append(Line.ltrim()).push_back('\n');
  return Lines;
}

} // namespace tessel::test
