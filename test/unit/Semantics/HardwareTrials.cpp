#include "HardwareTrials.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace tessel::test {

std::mt19937_64 makeTrialRandom() {
  return std::mt19937_64(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                                 : 0);
}

uint64_t pickOperand(std::mt19937_64 &Random, unsigned Width) {
  static constexpr std::array Floats = {0.0,       0.5,
                                        1.0,       1.5,
                                        2.5,       3.0,
                                        0x1p31,    0x1p32,
                                        0x1p63,    0x1p64,
                                        0x1p127,   0x1p-126,
                                        0x1p-1022, std::numeric_limits<double>::infinity()};
  const uint64_t Nearby = Random() % 3 - 1;
  const double Float = Floats[Random() % Floats.size()] * (Random() % 2 ? 1 : -1);
  const uint64_t Power = uint64_t{1} << (Random() % 2 ? Random() % 64 : (8 << Random() % 4) - 1);
  switch (Random() % 6) {
  case 0:
    return Random();
  case 1:
    return Nearby;
  case 2:
    return (Random() % 2 ? Power : -Power) + Nearby;
  case 3:
    return SignExtend64(Random(), 1 + Random() % 40);
  default:
    APFloat Narrowed(Float);
    bool IsInexact = false;
    if (Width != 64)
      Narrowed.convert(Width == 16 ? APFloat::IEEEhalf() : APFloat::IEEEsingle(),
                       APFloat::rmNearestTiesToEven, &IsInexact);
    return Nearby + Narrowed.bitcastToAPInt().getZExtValue();
  }
}

std::string runRecords(StringRef Machine, StringRef Functions, size_t NumFunctions,
                       StringRef Records) {
  SmallString<128> Folder;
  EXPECT_FALSE(sys::fs::createUniqueDirectory("tessel-hardware", Folder));
  const scope_exit CleanUp([&] { EXPECT_FALSE(sys::fs::remove_directories(Folder)); });
  const auto Write = [&](StringRef Name, StringRef Contents) {
    cantFail(writeToOutput((Folder + Name).str(), [&](raw_ostream &OS) {
      OS << Contents;
      return Error::success();
    }));
  };
  Write("/functions.mir", Functions);
  Write("/trials", Records);
  const StringRef Script = TESSEL_TEST_DIR "/Semantics/Inputs/run-trials.sh";
  EXPECT_EQ(sys::ExecuteAndWait(Script, {Script, Folder, Machine, utostr(NumFunctions)}), 0);
  const auto Output = MemoryBuffer::getFile(Folder + "/outcomes");
  return Output ? (*Output)->getBuffer().str() : "";
}

} // namespace tessel::test
