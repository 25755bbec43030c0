#include "base/threads.h"

#include <gtest/gtest.h>

#include <atomic>
#include <new>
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

TEST(ThreadPool, HandsOutEachIndexOnceAndEachThreadToOneTaskAtATime) {
  ThreadPool pool(4);
  std::vector<std::atomic<int>> busy(pool.size());
  for (std::size_t count = 0; count < 200; ++count) {
    std::vector<int> calls(count);
    pool.for_each(count, [&](std::size_t index, std::size_t thread) {
      EXPECT_EQ(++busy.at(thread), 1);
      ++calls[index];
      --busy[thread];
    });
    ASSERT_EQ(calls, std::vector(count, 1));
  }
}

TEST(ThreadPool, PassesOnWhatATaskThrowsAndGoesOnWorking) {
  ThreadPool pool(3);
  std::atomic<int> calls = 0;
  const auto fail_once = [&](std::size_t /*index*/, std::size_t /*thread*/) {
    if (++calls == 5) throw std::bad_alloc();
  };
  EXPECT_THROW(pool.for_each(20, fail_once), std::bad_alloc);
  const int calls_before = calls;
  pool.for_each(20, fail_once);
  EXPECT_EQ(calls, calls_before + 20);
}

TEST(ThreadPool, GivesNoFurtherTaskToAThreadWhoseTaskThrew) {
  ThreadPool pool(3);
  std::vector<int> calls(pool.size());
  const auto always_fail = [&](std::size_t /*index*/, std::size_t thread) {
    ++calls[thread];
    throw std::bad_alloc();
  };
  EXPECT_THROW(pool.for_each(100, always_fail), std::bad_alloc);
  EXPECT_EQ(std::ranges::max(calls), 1);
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
