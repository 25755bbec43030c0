#include "effects/webgpu/filter_runner.h"

#include <gtest/gtest.h>

#include "allocation_counter.h"
#include "cpu_filter/cpu_rig.h"
#include "effects/webgpu/filter_rig.h"

namespace druse::test {

using effects::FilterRig;
using effects::shared_device;

Picture run_jobs(const Picture& source, std::span<const filter::FilterJob> jobs,
                 std::uint64_t max_scratch_bytes) {
  return FilterRig::shared().run(source, jobs, max_scratch_bytes);
}

namespace {

TEST(Filters, TheCpuAgreesWithTheShaders) {
  CpuRig cpu;
  const std::vector<Sample> samples = sample_filters();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::array jobs = {samples[i].job()};
    EXPECT_TRUE(same(cpu.run(blocks(), jobs), run_jobs(blocks(), jobs), samples[i].tolerance))
        << "sample " << i;
  }
}

TEST(Filters, PicturesWhoseLifetimesDoNotOverlapShareMemory) {
  Filter filter = {kRegion, {{fe::Offset{}, {kSource}}}};
  for (std::uint32_t i = 0; i < 20; ++i)
    filter.primitives.push_back({fe::ConvolveMatrix{}, {Input::result(i)}});
  filter::FilterPlan plan;
  plan.add_batch({{whole_job(filter)}});
  EXPECT_EQ(plan.scratch_bytes(), 2U * kSize * kSize * 8);
}

TEST(Filters, HundredsOfJobsTakeTheDispatchesOfOneAndAllocateNothingOnceWarm) {
  std::vector<Filter> filters;
  filters.reserve(576);
  for (int i = 0; i < 576; ++i) filters.push_back(inner_shadow(1 + i % 5));
  std::vector<filter::FilterJob> jobs;
  for (std::uint32_t i = 0; i < filters.size(); ++i) {
    filter::FilterJob& job = jobs.emplace_back(whole_job(filters[i]));
    job.result = {i % 24 * 4, i / 24 * 4};
    job.output_area = {46, 46, 50, 50};
  }
  FilterRig& rig = FilterRig::shared();
  EXPECT_TRUE(same(rig.run(flat(kRed), jobs), flat(kRed), 1));

  filter::FilterPlan plan;
  rig.submit(plan, jobs);
  const Counters before = shared_device().counters();
  const auto allocations = heap_allocations();
  rig.submit(plan, jobs);
  EXPECT_EQ(heap_allocations(), allocations);
  const Counters frame = shared_device().counters() - before;
  EXPECT_EQ(frame.creates(), 0U);
  EXPECT_EQ(frame.dispatches, 4U);
}

}  // namespace
}  // namespace druse::test
