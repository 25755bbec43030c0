#include "cpu_filter/runner.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "allocation_counter.h"
#include "cpu_filter/cpu_rig.h"

namespace druse::test {

Picture run_jobs(const Picture& source, std::span<const filter::FilterJob> jobs,
                 std::uint64_t max_scratch_bytes) {
  static CpuRig rig;
  return rig.run(source, jobs, max_scratch_bytes);
}

namespace {

/// A picture that is large enough to be cut into tiles and bands.
struct Large {
  static constexpr std::int32_t kScale = 6;
  static constexpr std::int32_t kSide = kSize * kScale;
  static constexpr filter::PixelRect kAll = {0, 0, kSide, kSide};

  Large() {
    const Picture small = blocks();
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x)
        std::memcpy(&source[(y * kSide + x) * 4], &small.bytes[(y / kScale * kSize + x / kScale) * 4], 4);
    }
  }

  static filter::FilterJob job(const Filter& filter) {
    filter::FilterJob job = whole_job(filter, {.scale = {kScale, kScale}});
    job.source_area = job.output_area = kAll;
    return job;
  }
  Status run(CpuRig& rig, std::span<const filter::FilterJob> jobs, const Deadline& deadline = {}) {
    return rig.run(plan, jobs, CpuRig::square_of(source, kSide), CpuRig::square_of(result, kSide), deadline);
  }

  std::vector<std::uint8_t> source = std::vector<std::uint8_t>(kSide * kSide * 4);
  std::vector<std::uint8_t> result = source;
  filter::FilterPlan plan;
};

Filter wide_blur() { return {kRegion, {{fe::GaussianBlur{{12, 12}}, {kSource}}}}; }

TEST(CpuFilters, EveryInstructionSetAgreesWithThePortableOne) {
  const std::vector<Sample> samples = sample_filters();
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_NE(targets.back() & (HWY_SCALAR | HWY_EMU128), 0);
  CpuRig rig;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto on = [&](std::int64_t target) {
      hwy::SetSupportedTargetsForTest(target);
      return rig.run(blocks(), {{whole_job(samples[i].filter)}});
    };
    const Picture portable = on(targets.back());
    for (const std::int64_t target : std::span(targets).first(targets.size() - 1)) {
      const Picture vectorised = on(target);
      EXPECT_TRUE(vectorised.bytes == portable.bytes || same(vectorised, portable, 1))
          << "sample " << i << " on " << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(CpuFilters, NoPixelDependsOnTheNumberOfThreads) {
  Large large;
  CpuRig one(1);
  CpuRig five(5);
  const std::vector<Sample> samples = sample_filters();
  for (std::size_t i = 0; i < samples.size(); i += 3) {
    ASSERT_TRUE(large.run(one, {{Large::job(samples[i].filter)}}));
    const std::vector<std::uint8_t> expected = large.result;
    std::memset(large.result.data(), 7, large.result.size());
    ASSERT_TRUE(large.run(five, {{Large::job(samples[i].filter)}}));
    EXPECT_TRUE(large.result == expected) << "sample " << i;
  }
}

TEST(CpuFilters, ALargeJobIsCutIntoTilesThatJoinAndCountNoMoreWork) {
  Large large;
  CpuRig rig;
  const Filter filter = {kRegion, {{fe::GaussianBlur{{0.3, 0.3}}, {kSource}}}};
  ASSERT_TRUE(large.run(rig, {{Large::job(filter)}}));
  EXPECT_GT(large.plan.cpu_batch(0).pieces.size(), 8U);
  EXPECT_LT(rig.runner.scratch_bytes(), 1U << 20U);

  // Each of these parts is one piece, and they are cut elsewhere.
  const std::vector<std::uint8_t> tiled = large.result;
  std::vector<filter::FilterJob> parts;
  for (std::int32_t top = 0; top < Large::kSide; top += 9) {
    filter::FilterJob& job = parts.emplace_back(Large::job(filter));
    job.output_area = {0, top, Large::kSide, top + 9};
    job.result.y = static_cast<std::uint32_t>(top);
  }
  std::memset(large.result.data(), 7, large.result.size());
  ASSERT_TRUE(large.run(rig, parts));
  EXPECT_EQ(large.plan.cpu_batch(0).pieces.size(), parts.size());
  EXPECT_TRUE(large.result == tiled);

  // The least limit under which a GPU runs it.
  filter::FilterPlan gpu;
  gpu.add_batch({{Large::job(filter)}});
  std::uint64_t limit = 0;
  do {
    gpu.set_max_work(limit += 10'000);
  } while (gpu.is_past_limit());
  large.plan.set_max_work(limit);
  ASSERT_TRUE(large.run(rig, {{Large::job(filter)}}));
  EXPECT_TRUE(large.plan.check_work());
}

TEST(CpuFilters, AShadowStoresOnlyAlpha) {
  const auto floats = [](Input input) {
    const Filter filter = {kRegion, {{fe::GaussianBlur{{2, 2}}, {input}}}};
    filter::FilterPlan plan;
    plan.set_processor(filter::Processor::kCpu);
    return plan.cpu_batch(plan.add_batch({{whole_job(filter)}})).pieces.front().scratch_floats;
  };
  EXPECT_LT(floats(kSourceAlpha), floats(kSource) / 3);
}

TEST(CpuFilters, AWarmRunAllocatesNothing) {
  Large large;
  CpuRig rig(4);
  for (const Filter& filter : {inner_shadow(0.3), wide_blur()}) {
    const std::array jobs = {Large::job(filter)};
    ASSERT_TRUE(large.run(rig, jobs));
    const auto allocations = heap_allocations();
    for (int i = 0; i < 5; ++i) ASSERT_TRUE(large.run(rig, jobs));
    EXPECT_EQ(heap_allocations(), allocations);
  }
}

TEST(CpuFilters, ScratchMemoryCountsAgainstTheBudget) {
  Large large;
  CpuRig rig;
  const Filter filter = wide_blur();
  ASSERT_TRUE(large.run(rig, {{Large::job(filter)}}));
  EXPECT_GT(rig.runner.scratch_bytes(), 0U);
  EXPECT_EQ(rig.memory.used_bytes(), rig.runner.scratch_bytes());
  rig.runner.trim();
  EXPECT_EQ(rig.memory.used_bytes(), 0U);

  rig.memory.set_limit(10'000);
  const Status refused = large.run(rig, {{Large::job(filter)}});
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, ErrorCode::kLimit);
}

TEST(CpuFilters, ACancelledRunStops) {
  Large large;
  CpuRig rig(2);
  const Filter filter = wide_blur();
  const Deadline deadline = Deadline::cancellable();
  deadline.cancel();
  const Status stopped = large.run(rig, {{Large::job(filter)}}, deadline);
  ASSERT_FALSE(stopped);
  EXPECT_EQ(stopped.error().code, ErrorCode::kCancelled);
  EXPECT_TRUE(large.result == std::vector<std::uint8_t>(large.result.size()));
}

}  // namespace
}  // namespace druse::test
