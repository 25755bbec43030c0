#pragma once

// All the threads that the library starts. Everything also works with the calling thread alone, and a host
// that has no others replaces threads.cc.

#include <cstddef>
#include <functional>
#include <memory>

#include "druse/threads.h"

namespace druse {

/// Calls `task` once with each index below `count`, on up to `threads` threads, and returns when all are
/// done. Indices are handed out in rising order.
void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task);

/// Threads that stay, for loops too short to start threads for. They start with the first loop that can use
/// them, and after that a loop allocates nothing. Use a pool from one thread at a time, and not from its own
/// tasks. In the child of a fork() it starts its threads again.
class ThreadPool {
 public:
  /// 0 means usable_cores().
  explicit ThreadPool(std::size_t threads = 0);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// The most threads that share a loop, the caller's included.
  std::size_t size() const { return size_; }

  /// Calls `task(index, thread)` once with each index below `count`, and returns when all are done. Indices
  /// are handed out in rising order. `thread` is below size(), and differs between calls that overlap. If a
  /// task throws, so does this, once those under way are done. The rest are skipped, so no task meets what a
  /// failed one left of its thread's state.
  template <typename Task>
  void for_each(std::size_t count, const Task& task) {
    run(count, &task, [](const void* erased, std::size_t index, std::size_t thread) {
      (*static_cast<const Task*>(erased))(index, thread);
    });
  }

 private:
  using Call = void (*)(const void* task, std::size_t index, std::size_t thread);
  class Workers;

  void run(std::size_t count, const void* task, Call call);
  void forget_workers_after_fork();

  std::size_t size_;
  std::unique_ptr<Workers> workers_;
};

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
