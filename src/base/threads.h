#pragma once

// All the threads that the library starts. Everything also works with the calling thread alone, and a host
// that has no others replaces threads.cc.

#include <cstddef>
#include <functional>
#include <memory>

namespace druse {

/// The most threads that one job may use, the caller's included. It is at least 1, and by default there is
/// no limit.
std::size_t thread_limit();
void set_thread_limit(std::size_t threads);
/// How many threads can compute at the same time, within the limit.
std::size_t usable_cores();

/// Calls `task` once with each index below `count`, on up to `threads` threads, and returns when all are
/// done. Indices are handed out in rising order.
void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task);

/// Work that goes on beside its owner. Where there is no thread for it, the constructor does it.
class BackgroundTask {
 public:
  explicit BackgroundTask(const std::function<void()>& task);
  /// Waits for the work.
  ~BackgroundTask();
  BackgroundTask(const BackgroundTask&) = delete;
  BackgroundTask& operator=(const BackgroundTask&) = delete;

  /// Never waits. Once it is true, what the work wrote can be read.
  bool is_done();
  void wait();

 private:
  struct Thread;

  std::unique_ptr<Thread> thread_;  ///< Null once the work is known to be done.
};

}  // namespace druse
