#include "base/threads.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace druse {
namespace {

TEST(Threads, EachIndexIsHandedOutOnce) {
  std::vector<std::atomic<int>> calls(1000);
  parallel_for(calls.size(), 4, [&](std::size_t index) { ++calls[index]; });
  for (const std::atomic<int>& count : calls) ASSERT_EQ(count, 1);
}

TEST(Threads, WithALimitOfOneTheCallerDoesEverything) {
  const std::size_t usual = thread_limit();
  set_thread_limit(1);
  EXPECT_EQ(usable_cores(), 1);
  std::vector<std::thread::id> workers;
  const auto work = [&] { workers.push_back(std::this_thread::get_id()); };
  parallel_for(9, 4, [&](std::size_t /*index*/) { work(); });
  EXPECT_TRUE(BackgroundTask(work).is_done());
  EXPECT_EQ(workers, std::vector(10, std::this_thread::get_id()));
  set_thread_limit(usual);
}

TEST(Threads, ABackgroundTaskRunsBesideItsOwner) {
  std::atomic<bool> may_end = false;
  BackgroundTask task([&] { may_end.wait(false); });
  EXPECT_FALSE(task.is_done());
  may_end = true;
  may_end.notify_one();
  task.wait();
  EXPECT_TRUE(task.is_done());
}

}  // namespace
}  // namespace druse
