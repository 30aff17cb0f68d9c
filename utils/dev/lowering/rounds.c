// Runs a generated function on several inputs, and prints a hash of what it stores.
#include <stdint.h>

enum { InputSize = 1024, OutputSize = 16384, NumRounds = 24 };
_Alignas(64) uint8_t input[InputSize], output[OutputSize];

int putchar(int Character);
void test(void);

static uint32_t State = 1;
static uint32_t draw(void) {
  State ^= State << 13;
  State ^= State >> 17;
  return State ^= State << 5;
}

int main(void) {
  static const uint8_t Edges[] = {0, 0xff, 0x80, 0x7f, 1};
  for (int Round = 0; Round != NumRounds; ++Round) {
    // Runs of one byte make the values at which carries and comparisons change.
    for (int At = 0; At != InputSize; ++At) {
      const uint32_t Choice = draw() & 15;
      input[At] = At != 0 && Choice < Round % 4 * 4 ? input[At - 1]
                  : Choice & 1 && Round % 4         ? Edges[(draw() & 255) * 5 >> 8]
                                                    : draw();
    }
    test();
    uint32_t Hash = 0;
    for (int At = 0; At != OutputSize; At += 4)
      Hash = (Hash << 5 | Hash >> 27) + *(volatile uint32_t *)&output[At];
    for (int Shift = 28; Shift >= 0; Shift -= 4)
      putchar("0123456789abcdef"[Hash >> Shift & 15]);
    putchar('\n');
  }
  return 0;
}
