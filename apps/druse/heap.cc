#include "heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#endif

namespace druse::cli {

void prepare_heap() {
#ifdef __GLIBC__
  constexpr int kMib = 1 << 20;
  // Only the pages that are used take memory, but a limit on addresses would count them all.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit = {}; getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  }
  constexpr int kReservedBytes = 128 * kMib;
  constexpr int kUsualPadBytes = kMib / 8;
  // Pictures come from the heap too, and what is freed stays there for the next.
  mallopt(M_MMAP_THRESHOLD, 32 * kMib);
  mallopt(M_TRIM_THRESHOLD, 2 * kReservedBytes);

  // One allocation that does not fit makes the heap grow by the pad.
  char* const old_end = static_cast<char*>(sbrk(0));
  mallopt(M_TOP_PAD, kReservedBytes);
  void* volatile block = std::malloc(kMib);
  std::free(block);
  mallopt(M_TOP_PAD, kUsualPadBytes);

  // An icon needs less than this, and would only wait for a huge page to be cleared.
  constexpr std::uintptr_t kSmallBytes = 2 * kMib;
  char* const start = old_end + kSmallBytes - reinterpret_cast<std::uintptr_t>(old_end) % getpagesize();
  if (char* const end = static_cast<char*>(sbrk(0)); end > start) madvise(start, end - start, MADV_HUGEPAGE);
#endif
}

}  // namespace druse::cli
