#include "base/threads.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <exception>
#include <future>
#include <limits>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "base/native/cpu_quota.h"

namespace druse {
namespace {

std::atomic<std::size_t> most_threads = std::numeric_limits<std::size_t>::max();

}  // namespace

std::size_t thread_limit() { return most_threads; }

void set_thread_limit(std::size_t threads) { most_threads = std::max(threads, 1UZ); }

std::size_t usable_cores() {
  if (thread_limit() == 1) return 1;
  // Not a guarded static, which a fork() during its first use would leave locked in the child.
  static std::atomic<std::size_t> quota = 0;
  if (quota == 0) quota = cpu_quota_cores().value_or(std::numeric_limits<std::size_t>::max());
  cpu_set_t allowed;
  const std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                                : std::thread::hardware_concurrency();
  return std::clamp(cores, 1UZ, std::min(quota.load(), thread_limit()));
}

void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) task(index);
  };
  std::deque<BackgroundTask> helpers;
  while (helpers.size() + 1 < std::min({count, threads, thread_limit()})) helpers.emplace_back(work);
  work();
  for (BackgroundTask& helper : helpers) helper.wait();
}

class ThreadPool::Workers {
 public:
  ~Workers() {
    is_stopping_ = true;
    wake();
  }

  bool belong_to_this_process() const { return process_ == getpid(); }

  void start(std::size_t count) try {
    while (threads_.size() < count && !was_refused_)
      threads_.emplace_back([this, thread = threads_.size() + 1] { serve(thread); });
  } catch (const std::system_error&) {
    was_refused_ = true;
  }

  void run(std::size_t count, const void* task, Call call) {
    loop_ = {count, task, call};
    unfinished_ = static_cast<std::uint32_t>(count);
    unclaimed_ = static_cast<std::uint32_t>(count);
    wake();
    work(0);
    for (std::uint32_t left = unfinished_; left != 0; left = unfinished_) await_change(unfinished_, left);
    if (has_failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  struct Loop {
    std::size_t count = 0;
    const void* task = nullptr;
    Call call = nullptr;
  };

  /// A frame's loops follow one another sooner than a sleeping thread wakes, so it stays awake for a moment.
  static void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    while (value == old && std::chrono::steady_clock::now() < end) std::this_thread::yield();
    value.wait(old);
  }

  void wake() {
    ++wakings_;
    wakings_.notify_all();
  }

  void serve(std::size_t thread) {
    for (std::uint32_t seen = wakings_; !is_stopping_; seen = wakings_) {
      work(thread);
      await_change(wakings_, seen);
    }
  }

  /// `loop_` is read only with a claim in hand, which keeps run() from returning.
  void work(std::size_t thread) {
    for (std::uint32_t left = unclaimed_; left != 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      try {
        if (!has_failed_) loop_.call(loop_.task, loop_.count - left, thread);
      } catch (...) {
        if (!has_failed_.exchange(true)) failure_ = std::current_exception();
      }
      if (--unfinished_ == 0) unfinished_.notify_one();
      left = unclaimed_;
    }
  }

  Loop loop_;
  std::atomic<std::uint32_t> unclaimed_ = 0;
  std::atomic<std::uint32_t> unfinished_ = 0;
  std::atomic<std::uint32_t> wakings_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  bool was_refused_ = false;
  pid_t process_ = getpid();
  std::vector<std::jthread> threads_;  ///< Last, so that they end first.
};

ThreadPool::ThreadPool(std::size_t threads)
    : size_(threads == 0 ? usable_cores() : std::min(threads, thread_limit())) {}

ThreadPool::~ThreadPool() { forget_workers_after_fork(); }

void ThreadPool::forget_workers_after_fork() {
  // Their threads do not exist here, and cannot be joined.
  if (workers_ && !workers_->belong_to_this_process()) std::ignore = workers_.release();
}

void ThreadPool::run(std::size_t count, const void* task, Call call) {
  if (size_ == 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) call(task, index, 0);
    return;
  }
  forget_workers_after_fork();
  if (!workers_) workers_ = std::make_unique<Workers>();
  workers_->start(size_ - 1);
  workers_->run(count, task, call);
}

struct BackgroundTask::Thread {
  std::future<void> end;
};

BackgroundTask::BackgroundTask(const std::function<void()>& task) {
  // With both policies, std::async defers the work when the system refuses a thread.
  const auto policy = thread_limit() > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;
  thread_ = std::make_unique<Thread>(std::async(policy, task));
  if (thread_->end.wait_for(std::chrono::seconds(0)) == std::future_status::deferred) wait();
}

BackgroundTask::~BackgroundTask() = default;

bool BackgroundTask::is_done() {
  if (thread_ && thread_->end.wait_for(std::chrono::seconds(0)) == std::future_status::ready) wait();
  return !thread_;
}

void BackgroundTask::wait() {
  if (thread_) std::exchange(thread_, nullptr)->end.get();
}

}  // namespace druse
