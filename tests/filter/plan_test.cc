// Regions, fusion and scheduling. tests/effects checks the pixels that these plans give.
#include "filter/plan.h"

#include <gtest/gtest.h>

#include <array>
#include <utility>
#include <vector>

#include "allocation_counter.h"

namespace druse::filter {
namespace {

constexpr PixelRect kAll = {0, 0, 200, 200};
constexpr PixelRect kPart = {90, 90, 110, 110};

/// Each operation reads the one before.
Filter chain(const std::vector<fe::Operation>& operations) {
  Filter filter = {{0, 0, 200, 200}};
  for (std::uint32_t index = 0; index < operations.size(); ++index)
    filter.primitives.push_back(
        {operations[index], {index == 0 ? fe::Input{} : fe::Input::result(index - 1)}});
  return filter;
}

FilterJob job_of(const Filter& filter) {
  static constexpr std::array<Slot, 1> kSources = {};
  return {&filter, {}, kAll, kSources, kAll};
}

/// What one grid reads for a part of the output.
PixelRect source_area(const Filter& filter, const PixelRect& output_area, const FilterSpace& space = {}) {
  std::vector<SourceWindow> windows;
  FilterPlan().add_source_windows({.filter = &filter, .space = space, .output_area = output_area}, {},
                                  windows);
  return windows.empty() ? PixelRect{} : windows.front().area;
}

std::vector<Kernel> kernels_of(FilterPlan& plan, std::span<const FilterJob> jobs) {
  std::vector<Kernel> kernels;
  for (const FilterPlan::Dispatch& dispatch : plan.dispatches(plan.add_batch(jobs)))
    kernels.push_back(dispatch.kernel);
  return kernels;
}

std::vector<Kernel> kernels_of(const Filter& filter) {
  FilterPlan plan;
  return kernels_of(plan, std::array{job_of(filter)});
}

TEST(FilterPlan, AnOffsetReadsFromBehindAndWritesAhead) {
  const Filter filter = chain({fe::Offset{{5, -3}}});
  FilterPlan plan;
  EXPECT_EQ(source_area(filter, kPart), kPart.moved(-5, 3));
  // Content has a fringe of two pixels.
  EXPECT_EQ(plan.result_area({&filter}, {92, 92, 16, 16}), kPart.moved(5, -3));
  EXPECT_EQ(source_area(filter, kPart, {.scale = {2, 3}}), kPart.moved(-10, 9));
}

TEST(FilterPlan, ADilationReachesItsRadiusAndABlurAboutThreeDeviations) {
  const fe::Morphology dilation = {.radius = {4, 2}, .dilate = true};
  EXPECT_EQ(source_area(chain({dilation}), kPart), kPart.inflated(4, 2));
  const PixelRect read = source_area(chain({fe::GaussianBlur{{2, 0}}}), kPart);
  EXPECT_TRUE(read.contains(kPart.inflated(5, 0)));
  EXPECT_TRUE(kPart.inflated(8, 0).contains(read));
}

TEST(FilterPlan, NothingOutsideTheRegionIsReadAndAFloodReadsNothing) {
  FilterPlan plan;
  EXPECT_EQ(source_area(chain({fe::GaussianBlur{{9, 9}}}), kAll), kAll);
  const Filter flood = chain({fe::Flood{}});
  EXPECT_TRUE(source_area(flood, kPart).empty());
  EXPECT_EQ(plan.result_area({&flood}, {92, 92, 16, 16}), kAll);
}

TEST(FilterPlan, AShadowReadsItsShapeFinelyAndItsBlurCoarselyAtAnyZoom) {
  const Filter filter = chain({fe::DropShadow{{2, 2}, {4, 4}}});
  for (const double zoom : {100.0, 10'000.0, 1e6}) {
    const FilterSpace space = {{zoom, zoom}, {-50 * zoom, -50 * zoom}};
    std::vector<SourceWindow> windows;
    FilterPlan().add_source_windows(
        {.filter = &filter, .space = space, .output_area = kPart, .max_reach_px = FilterSpace::kFarthest}, {},
        windows);
    ASSERT_EQ(windows.size(), 2) << zoom;
    std::ranges::sort(windows, {}, &SourceWindow::grid);
    EXPECT_EQ(windows[0].space, space);
    EXPECT_EQ(windows[0].area, kPart);
    EXPECT_GE(4 * windows[1].space.scale.x, 64) << zoom;
    EXPECT_LT(windows[1].area.width(), 1200) << zoom;
  }
}

TEST(FilterPlan, PerPixelPrimitivesFuseAndUnreadOnesAreDropped) {
  const std::vector one = {Kernel::kProgram};
  EXPECT_EQ(kernels_of(chain({fe::ColorMatrix::invert(1), fe::Offset{{1, 1}}, fe::ColorMatrix::sepia(1)})),
            one);
  Filter unread = chain({fe::GaussianBlur{{2, 2}}, fe::ColorMatrix::invert(1)});
  EXPECT_TRUE(std::ranges::contains(kernels_of(unread), Kernel::kBlur));
  unread.primitives.back().inputs = {fe::Input{}};
  EXPECT_EQ(kernels_of(unread), one);
}

TEST(FilterPlan, ManyJobsShareTheDispatchesOfOneAndAllocateNothingOnceWarm) {
  const Filter filter = chain({fe::DropShadow{{2, 2}, {2, 2}}});
  const std::vector jobs(50, job_of(filter));
  FilterPlan plan;
  EXPECT_EQ(kernels_of(plan, jobs), kernels_of(filter));
  const std::size_t bytes = plan.bytes(0).size();

  const std::uint64_t allocations = heap_allocations();
  plan.clear();
  plan.add_batch(jobs);
  EXPECT_EQ(plan.bytes(0).size(), bytes);
  EXPECT_EQ(heap_allocations(), allocations);
}

TEST(FilterPlan, ALongChainNeedsTheMemoryOfAShortOneAndAJobStaysUnderTheCap) {
  const auto scratch_bytes = [](std::size_t blurs, std::uint64_t cap_bytes) {
    const Filter filter = chain(std::vector<fe::Operation>(blurs, fe::GaussianBlur{{1, 1}}));
    FilterPlan plan(cap_bytes);
    EXPECT_TRUE(plan.fits(job_of(filter)));
    plan.add_batch(std::array{job_of(filter)});
    return plan.scratch_bytes();
  };
  const std::uint64_t whole = scratch_bytes(2, FilterPlan::kMaxScratchBytes);
  EXPECT_GT(whole, 0);
  EXPECT_LE(scratch_bytes(12, FilterPlan::kMaxScratchBytes), whole * 3 / 2);
  EXPECT_LE(scratch_bytes(2, whole / 3), whole / 3);
}

TEST(FilterPlan, WorkPastTheLimitIsAnErrorUntilThePlanIsCleared) {
  const Filter filter = chain({fe::GaussianBlur{{2, 2}}});
  FilterPlan plan;
  plan.set_max_work(1000);
  plan.add_batch(std::array{job_of(filter)});
  EXPECT_EQ(plan.check_work().error().code, ErrorCode::kLimit);
  plan.clear();
  EXPECT_TRUE(plan.check_work());
}

}  // namespace
}  // namespace druse::filter
