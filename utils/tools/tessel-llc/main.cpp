// tessel-llc: selects machine instructions for the built-in targets.
#include "AArch64Target.h"
#include "AMDGPUTarget.h"
#include "LlcDriver.h"
#include "RISCVTarget.h"

int main(int Argc, char **Argv) {
  return tessel::runLlc(
      Argc, Argv,
      {tessel::getAArch64Target(), tessel::getAMDGPUTarget(), tessel::getRISCVTarget()});
}
