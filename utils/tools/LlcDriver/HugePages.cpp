#include "HugePages.h"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#endif

namespace tessel {

void preferHugePages() {
#ifdef __GLIBC__
  constexpr size_t HugePage = size_t{2} << 20;
  constexpr size_t Wanted = 384 * HugePage;
  // Addresses cost nothing until they are used, unless there is a limit on them.
  rlimit Limit = {};
  if (getrlimit(RLIMIT_AS, &Limit) != 0 || Limit.rlim_cur != RLIM_INFINITY)
    return;
  // All blocks then come from the heap, which keeps what is freed. Other allocators refuse this.
  if (!mallopt(M_MMAP_MAX, 0) || !mallopt(M_TRIM_THRESHOLD, 2 * Wanted))
    return;
  auto *Block = static_cast<char *>(std::malloc(Wanted + HugePage));
  if (!Block)
    return;
  const size_t Gap = HugePage - reinterpret_cast<uintptr_t>(Block) % HugePage;
  madvise(Block + Gap, Wanted, MADV_HUGEPAGE);
  // What lies ahead of the first huge page stays taken, so that the next block starts there.
  [[maybe_unused]] static void *volatile const Kept = std::realloc(Block, Gap);
#endif
}

} // namespace tessel
