#include "allocation_counter.h"

#include <gtest/gtest.h>

#include <memory>
#include <new>
#include <thread>

namespace druse {
namespace {

TEST(AllocationCounter, CountsEveryFormOfNew) {
  struct alignas(256) Aligned {};
  const std::uint64_t before = heap_allocations();
  const auto single = std::make_unique<int>();
  const auto array = std::make_unique<int[]>(4);
  const auto aligned = std::make_unique<Aligned>();
  const std::unique_ptr<int> unthrowing(new (std::nothrow) int);
  EXPECT_EQ(heap_allocations() - before, 4U);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(aligned.get()) % alignof(Aligned), 0U);
}

TEST(AllocationCounter, EachThreadHasItsOwnCount) {
  const auto mine = std::make_unique<int>();
  std::uint64_t theirs = 0;
  std::thread([&] {
    const auto only = std::make_unique<int>();
    theirs = heap_allocations();
  }).join();
  EXPECT_EQ(theirs, 1U);
}

}  // namespace
}  // namespace druse
