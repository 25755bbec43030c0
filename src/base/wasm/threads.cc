// WebAssembly's threads need cross-origin isolation, so the calling thread does all the work.

#include "base/threads.h"

namespace druse {

std::size_t thread_limit() { return 1; }
void set_thread_limit(std::size_t /*threads*/) {}
std::size_t usable_cores() { return 1; }

void parallel_for(std::size_t count, std::size_t /*threads*/, const std::function<void(std::size_t)>& task) {
  for (std::size_t index = 0; index < count; ++index) task(index);
}

class ThreadPool::Workers {};

ThreadPool::ThreadPool(std::size_t /*threads*/) : size_(1) {}
ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, const void* task, Call call) {
  for (std::size_t index = 0; index < count; ++index) call(task, index, 0);
}

struct BackgroundTask::Thread {};

BackgroundTask::BackgroundTask(const std::function<void()>& task) { task(); }
BackgroundTask::~BackgroundTask() = default;
bool BackgroundTask::is_done() { return true; }
void BackgroundTask::wait() {}

}  // namespace druse
