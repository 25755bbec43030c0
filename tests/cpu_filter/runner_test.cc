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
      return rig.run(blocks(), {{samples[i].job()}});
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

TEST(CpuFilters, AbsurdNumbersWriteTheirWholeSlotAndNothingElse) {
  constexpr auto kNumbers =
      std::to_array<double>({0, 1e-30, 0.3, 1, 7, -5, 300, 1e5, 1e9, -1e9, 3e38, -3e38});
  std::mt19937 random(5);
  const auto number = [&] { return kNumbers[random() % kNumbers.size()]; };
  const auto real = [&] { return static_cast<float>(number()); };
  const auto size = [&] { return std::abs(number()); };
  CpuRig rig;
  for (int trial = 0; trial < 400; ++trial) {
    const auto edge_mode = static_cast<fe::EdgeMode>(random() % 3);
    const fe::Light light = {.type = static_cast<fe::Light::Type>(random() % 3),
                             .position = {number(), number(), number()},
                             .focus = real()};
    const std::vector<fe::Operation> operations = {
        fe::GaussianBlur{{size(), size()}, edge_mode},
        fe::DropShadow{{number(), number()}, {size(), size()}},
        fe::Morphology{{size(), size()}, random() % 2 == 0},
        fe::ConvolveMatrix{2, 1, {real(), real()}, 1, 0, real(), real(), edge_mode},
        fe::DisplacementMap{{number(), number()}},
        fe::Lighting{light, random() % 2 == 0, real(), real(), real()},
        fe::Turbulence{{size(), size()}, 20, 1, random() % 2 == 0, random() % 2 == 0},
        fe::Composite{Operator::kArithmetic, {real(), real(), real(), real()}},
        fe::ComponentTransfer{
            {{{.type = fe::TransferFunction::Type::kGamma, .amplitude = real(), .exponent = real()},
              {fe::TransferFunction::Type::kTable, {real(), real()}}}}},
        fe::Tile{}};
    const auto any = [&] { return operations[random() % operations.size()]; };
    const Filter filter = {kRegion,
                           {{any(), {kSource, kSource}, {3, 5, std::min(size(), 80.0), 70}},
                            {any(), {Input::result(0), kSource}}},
                           random() % 2 == 0};
    filter::FilterJob job = whole_job(filter);
    job.output_area = {0, 40, 19, 45};
    job.result = {3, 2};
    job.max_reach_px = random() % 2 == 0 ? 0 : 64;
    const auto over = [&](std::uint8_t level) {
      std::memset(rig.results.bytes.data(), level, rig.results.bytes.size());
      return rig.run(blocks(), {{job}});
    };
    const Picture first = over(1);
    const Picture second = over(2);
    constexpr filter::PixelRect kSlot = {3, 2, 22, 7};
    ASSERT_TRUE(same(first, second, 0, kSlot)) << "trial " << trial;
    ASSERT_TRUE(Picture(first).fill(kSlot, {1, 1, 1, 1}).bytes ==
                std::vector<std::uint8_t>(first.bytes.size(), 1))
        << "trial " << trial;
  }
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
