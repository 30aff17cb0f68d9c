// Runs each call that check_neon.py has written on seeded inputs, and prints a hash of its outputs.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define TRY(Name) void try_##Name(char *In, char *Out);
#include "intrinsics.def"
#undef TRY

enum { NumHalves = 256, NumOutputs = 64, NumRounds = 60 };

// Small numbers serve as shifts and indices, and the limits saturate.
static uint16_t pickHalf(int Round) {
  static const uint16_t Edges[] = {0, 0, 0xffff, 0xffff, 0x8000, 0x7fff, 0x8080, 0x7f7f};
  const long Bits = random();
  return Round % 3 == 0 ? Bits : Round % 3 == 1 ? Edges[Bits % 8] : Bits & 0x0f1f;
}

static void run(const char *Name, void (*Call)(char *, char *)) {
  _Alignas(16) uint16_t In[2 * NumHalves];
  _Alignas(16) uint16_t Out[NumOutputs];
  uint64_t Hash = 0;
  for (int Round = 0; Round != NumRounds; ++Round) {
    for (int Index = 0; Index != NumHalves; ++Index) {
      const uint16_t Half = In[Index] = pickHalf(Round);
      // Which of two NaNs an operation passes on is not defined.
      In[NumHalves + Index] = (Half & 0x7c00) == 0x7c00 ? Half & 0xc7ff : Half;
    }
    for (int Index = 0; Index != NumOutputs; ++Index)
      Out[Index] = random();
    Call((char *)In, (char *)Out);
    for (int Index = 0; Index != NumOutputs; ++Index)
      Hash = Hash * 1000003 + Out[Index];
  }
  printf("%s %llx\n", Name, (unsigned long long)Hash);
}

int main(int Count, char **Arguments) {
  srandom(Count > 1 ? strtoul(Arguments[1], NULL, 10) : 1);
#define TRY(Name) run(#Name, try_##Name);
#include "intrinsics.def"
}
