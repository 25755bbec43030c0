#include "heap.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace druse::cli {
namespace {

[[maybe_unused]] constexpr int kMib = 1 << 20;

}  // namespace

// Huge pages would save more, but not on a virtual machine that hands its free memory back to its host. There
// they make a short command up to five times as slow.
void prepare_heap() {
#ifdef __GLIBC__
  // By itself glibc reaches these two values only after it has freed a block of that size.
  mallopt(M_MMAP_THRESHOLD, 32 * kMib);
  mallopt(M_TRIM_THRESHOLD, 64 * kMib);
#endif
}

HeapPrefaulter::HeapPrefaulter([[maybe_unused]] std::uint64_t markup_bytes) {
#ifdef __GLIBC__
  // About what documents take, with their first frame, for each byte of their markup.
  constexpr std::uint64_t kBytesPerByte = 20;
  const std::uint64_t expected = std::min(markup_bytes * kBytesPerByte, std::uint64_t{60} * kMib);
  if (expected < std::uint64_t{2} * kMib) return;

  // An allocation that does not fit makes the heap grow by the pad, which stays below the trim threshold.
  constexpr int kUsualPadBytes = kMib / 8;
  char* const old_end = static_cast<char*>(sbrk(0));
  mallopt(M_TOP_PAD, static_cast<int>(expected));
  void* volatile block = std::malloc(kMib);
  std::free(block);
  mallopt(M_TOP_PAD, kUsualPadBytes);

  char* const start = old_end - reinterpret_cast<std::uintptr_t>(old_end) % getpagesize();
  // With both policies, the work is dropped if the system has no thread to give.
  work_ = std::async(
      std::launch::async | std::launch::deferred, [this, start, end = static_cast<char*>(sbrk(0))] {
        constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE of Linux 5.14, which changes no byte.
        // Each call holds a lock that mapping a library or growing the heap waits for.
        constexpr std::ptrdiff_t kStepBytes = kMib / 4;
        for (char* at = start; end - at >= kStepBytes && !is_stopping_; at += kStepBytes) {
          if (madvise(at, kStepBytes, kPopulateWrite) != 0) return;
        }
      });
#endif
}

}  // namespace druse::cli
