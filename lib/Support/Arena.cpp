#include "tessel/Support/Arena.h"

#include <algorithm>

#include <sys/mman.h>

namespace tessel {

/// One request for many pages is far cheaper than a fault on each. Nothing depends on its success.
static void faultIn([[maybe_unused]] void *Bytes, [[maybe_unused]] size_t Size) {
#ifdef MADV_POPULATE_WRITE
  constexpr size_t PageSize = 4096;
  if (std::align(PageSize, PageSize, Bytes, Size))
    madvise(Bytes, Size, MADV_POPULATE_WRITE);
#endif
}

void Arena::startSlab(size_t AtLeast) {
  if (NumInUse == Slabs.size() || Slabs[NumInUse].Size < AtLeast) {
    const size_t Size = std::max(SlabSize, AtLeast);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    Slab New = {std::make_unique_for_overwrite<std::byte[]>(Size), Size};
    faultIn(New.Bytes.get(), Size);
    Slabs.insert(Slabs.begin() + static_cast<ptrdiff_t>(NumInUse), std::move(New));
  }
  Next = Slabs[NumInUse].Bytes.get();
  End = Next + Slabs[NumInUse++].Size;
}

} // namespace tessel
