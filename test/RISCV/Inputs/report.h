// Hashes a program's results, and prints one line for each group of them.
#include <stdint.h>

#define NOINLINE __attribute__((noinline))
#define COUNT(Array) (int)(sizeof(Array) / sizeof *(Array))

int putchar(int Character);

static uint32_t Hash;

static NOINLINE void mix(uint32_t Word) { Hash = ((Hash ^ Word) * 16777619) ^ (Hash >> 15); }

static NOINLINE void report(const char *Name) {
  while (*Name)
    putchar(*Name++);
  putchar(' ');
  for (int Shift = 28; Shift >= 0; Shift -= 4)
    putchar("0123456789abcdef"[Hash >> Shift & 15]);
  putchar('\n');
  Hash = 0;
}
