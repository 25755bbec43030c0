#include "base/threads.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <limits>
#include <thread>
#include <utility>

namespace druse {
namespace {

std::atomic<std::size_t> most_threads = std::numeric_limits<std::size_t>::max();

}  // namespace

std::size_t thread_limit() { return most_threads; }

void set_thread_limit(std::size_t threads) { most_threads = std::max(threads, 1UZ); }

std::size_t usable_cores() {
  return std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, thread_limit());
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
