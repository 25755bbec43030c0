#pragma once

#include <atomic>
#include <cstdint>
#include <future>

namespace druse::cli {

/// Has memory that one stage frees, such as a decompressed file's, used by the next. The system takes about
/// as long to supply a fresh page as a parser does to fill it.
void prepare_heap();

/// Loading uses one thread, and a third of its time is page faults. While this lives, another thread has the
/// system supply the pages that a large file is going to need. Make it on the main thread.
class HeapPrefaulter {
 public:
  explicit HeapPrefaulter(std::uint64_t markup_bytes);
  ~HeapPrefaulter() { is_stopping_ = true; }
  HeapPrefaulter(const HeapPrefaulter&) = delete;
  HeapPrefaulter& operator=(const HeapPrefaulter&) = delete;

 private:
  std::atomic<bool> is_stopping_ = false;
  std::future<void> work_;  ///< Destroying it waits for the thread.
};

}  // namespace druse::cli
