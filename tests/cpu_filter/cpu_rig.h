#pragma once

#include "cpu_filter/filter_pictures.h"
#include "cpu_filter/runner.h"

namespace druse::test {

/// Runs filter jobs from one picture to another, as the CPU back end does.
struct CpuRig {
  explicit CpuRig(std::size_t threads = 1) : pool(threads) {}

  static Pixels square_of(std::vector<std::uint8_t>& bytes, std::uint32_t side_px) {
    return {bytes.data(), side_px, side_px, std::size_t{side_px} * 4};
  }

  Status run(filter::FilterPlan& plan, std::span<const filter::FilterJob> jobs, const Pixels& from,
             const Pixels& to, const Deadline& deadline = {}) {
    plan.set_processor(filter::Processor::kCpu);
    plan.clear();
    return runner.run(plan, plan.add_batch(jobs), {&from, 1}, {&to, 1}, deadline);
  }

  Picture run(Picture source, std::span<const filter::FilterJob> jobs,
              std::uint64_t max_scratch_bytes = filter::FilterPlan::kMaxScratchBytes) {
    filter::FilterPlan plan(max_scratch_bytes);
    EXPECT_TRUE(run(plan, jobs, square_of(source.bytes, kSize), square_of(results.bytes, kSize)));
    return results;
  }

  ThreadPool pool;
  MemoryBudget memory;
  cpu_filter::Runner runner{pool, memory};
  Picture results;
};

}  // namespace druse::test
