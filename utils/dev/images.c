// Writes a picture in each format of stb, reads it back, and prints hashes of both.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#define XXH_INLINE_ALL
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>
#include <xxhash.h>

enum { Side = 96, Channels = 3, Size = Side * Side * Channels };

static unsigned char Written[8 * Size];
static int Length;

static void append(void *Context, void *Data, int Count) {
  memcpy(Written + Length, Data, Count);
  Length += Count;
}

static void report(const char *Format) {
  int Width, Height, Depth;
  unsigned char *Read = stbi_load_from_memory(Written, Length, &Width, &Height, &Depth, Channels);
  if (!Read)
    abort();
  char Line[128];
  stbsp_snprintf(Line, sizeof Line, "%s %016llx %016llx %.4f", Format, XXH64(Written, Length, 1),
                 XXH3_64bits(Read, Size), (double)Length / Size);
  puts(Line);
  stbi_image_free(Read);
  Length = 0;
}

int main(void) {
  unsigned char Bytes[Size];
  static float Floats[Size];
  for (int Index = 0; Index != Size; ++Index) {
    Bytes[Index] = 127 + 127 * sin(Index % (Side * Channels) * 0.05 + Index / Side);
    Floats[Index] = Bytes[Index] / 200.0f;
  }
  stbi_write_png_to_func(append, NULL, Side, Side, Channels, Bytes, 0);
  report("png");
  stbi_write_jpg_to_func(append, NULL, Side, Side, Channels, Bytes, 85);
  report("jpg");
  stbi_write_bmp_to_func(append, NULL, Side, Side, Channels, Bytes);
  report("bmp");
  stbi_write_tga_to_func(append, NULL, Side, Side, Channels, Bytes);
  report("tga");
  stbi_write_hdr_to_func(append, NULL, Side, Side, Channels, Floats);
  report("hdr");
}
