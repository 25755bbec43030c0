#include "heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace druse::cli {

// Huge pages would save more, but not on a virtual machine that hands its free memory back to its host. There
// they make a short command up to five times as slow.
void prepare_heap() {
#ifdef __GLIBC__
  // By itself glibc reaches these two values only after it has freed a block of that size.
  constexpr int kMib = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMib);
  mallopt(M_TRIM_THRESHOLD, 64 * kMib);
#endif
}

}  // namespace druse::cli
