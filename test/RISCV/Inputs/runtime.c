// All that a freestanding test program needs to run under QEMU's Linux emulation, on RV32 or RV64.
// Build it with -ffreestanding, so that these loops do not become calls to themselves.
#include <stddef.h>
#include <stdint.h>

enum { SystemWrite = 64, SystemExit = 93, SystemSetSignalAction = 134 };
enum { IllegalInstruction = 4, WantsContext = 4, SignalSetSize = 8 };

static long callSystem(long Number, long First, long Second, long Third, long Fourth) {
  register long A0 __asm__("a0") = First;
  register long A1 __asm__("a1") = Second;
  register long A2 __asm__("a2") = Third;
  register long A3 __asm__("a3") = Fourth;
  register long A7 __asm__("a7") = Number;
  register long T0 __asm__("t0") = Number; // For the embedded ABIs.
  __asm__ volatile("ecall" : "+r"(A0) : "r"(A1), "r"(A2), "r"(A3), "r"(A7), "r"(T0) : "memory");
  return A0;
}

struct SignalContext {
  long Header[5];
  char SignalMask[128];
  _Alignas(16) long Registers[32]; // The program counter stands in the place of x0.
};

// QEMU has Zicond only from version 8, so its two instructions are emulated.
static void emulateZicond(int Signal, void *Details, struct SignalContext *Context) {
  enum { FixedBits = 0xfe00707f, ZeroIfZero = 0x0e005033, ZeroIfNonZero = 0x0e007033 };
  long *Registers = Context->Registers;
  const long Next = Registers[0] + 4;
  const uint16_t *Halves = (const uint16_t *)Registers[0];
  const uint32_t Word = Halves[0] | (uint32_t)Halves[1] << 16;
  if ((Word & FixedBits) != ZeroIfZero && (Word & FixedBits) != ZeroIfNonZero)
    callSystem(SystemExit, 128 + Signal, 0, 0, 0);
  Registers[0] = 0;
  const int Clears = (Registers[Word >> 20 & 31] == 0) == ((Word & FixedBits) == ZeroIfZero);
  Registers[Word >> 7 & 31] = Clears ? 0 : Registers[Word >> 15 & 31];
  Registers[0] = Next;
}

int main(int Argc, char **Argv);

void _start(void) {
  const long Action[5] = {(long)emulateZicond, WantsContext};
  callSystem(SystemSetSignalAction, IllegalInstruction, (long)Action, 0, SignalSetSize);
  callSystem(SystemExit, main(1, NULL), 0, 0, 0);
}

int putchar(int Character) {
  const char Byte = Character;
  callSystem(SystemWrite, 1, (long)&Byte, 1, 0);
  return Character;
}

void *memset(void *To, int Byte, size_t Size) {
  for (size_t At = 0; At != Size; ++At)
    ((char *)To)[At] = Byte;
  return To;
}

void *memmove(void *To, const void *From, size_t Size) {
  for (size_t Done = 0; Done != Size; ++Done) {
    const size_t At = To < From ? Done : Size - 1 - Done;
    ((char *)To)[At] = ((const char *)From)[At];
  }
  return To;
}

void *memcpy(void *To, const void *From, size_t Size) { return memmove(To, From, Size); }

int strcmp(const char *A, const char *B) {
  for (; *A && *A == *B; ++A)
    ++B;
  return (unsigned char)*A - (unsigned char)*B;
}

// The compiler calls these for 64-bit division on RV32.

uint64_t __udivdi3(uint64_t A, uint64_t B) {
  uint64_t Quotient = 0;
  for (int Bit = 63; Bit >= 0; --Bit) {
    if (A >> Bit >= B) {
      A -= B << Bit;
      Quotient |= (uint64_t)1 << Bit;
    }
  }
  return Quotient;
}

uint64_t __umoddi3(uint64_t A, uint64_t B) { return A - __udivdi3(A, B) * B; }

static uint64_t negateIf(int Condition, uint64_t Value) { return Condition ? -Value : Value; }

int64_t __divdi3(int64_t A, int64_t B) {
  return negateIf((A < 0) != (B < 0), __udivdi3(negateIf(A < 0, A), negateIf(B < 0, B)));
}

int64_t __moddi3(int64_t A, int64_t B) { return A - (uint64_t)__divdi3(A, B) * B; }
