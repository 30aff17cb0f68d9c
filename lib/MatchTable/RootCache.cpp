// Matching an instruction starts with tests of its first operand's type and of the processor. Their
// outcome is worked out once, and instructions of the same kind then start behind them.
#include "tessel/MatchTable/Encoding.h"
#include "tessel/MatchTable/GIMatchTableExecutor.h"

namespace tessel {

using namespace bytecode;

uint32_t GIMatchTableExecutor::findStart(Opcode Opc, unsigned Kind) const {
  const uint8_t *PC = Bytes + Roots[Opc];
  const auto Field = [&](size_t Offset) { return read<uint16_t>(PC + Offset); };
  const auto Require = [&](bool Holds, size_t Size) { PC += Holds ? Size : Field(1); };
  while (true) {
    const auto First = static_cast<Code>(*PC);
    const bool AsksShape =
        *PC == encode(Code::Is, Query::Shape) || *PC == encode(Code::Index, Query::Shape);
    const bool AsksBank =
        *PC == encode(Code::Is, Query::Bank) || *PC == encode(Code::Index, Query::Bank);
    const int64_t Value = AsksShape ? Kind % 256 : Kind / 256;
    if (PC == Bytes || First == Code::Reject)
      return 0;
    if (First == Code::Jump)
      PC += readAddress(PC + 1);
    else if (First == Code::CheckPredicate)
      Require(holds(Field(3)), 5);
    else if (First == Code::CheckType && Field(3) == 0)
      Require(Field(5) == Kind, 7);
    else if (!(AsksShape || AsksBank) || Field(3) != 0)
      return PC - Bytes;
    else if (const uint64_t Index = Value - read<int16_t>(PC + 5);
             *PC < encode(Code::IsBelow, Query::Opcode))
      Require(Index == 0, 7);
    else
      PC += Field(Index < Field(7) ? 9 + 2 * Index : 1);
  }
}

} // namespace tessel
