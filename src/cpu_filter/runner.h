#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/memory_budget.h"
#include "base/pixels.h"
#include "base/threads.h"
#include "druse/deadline.h"
#include "filter/plan.h"

namespace druse::cpu_filter {

/// Pixels, or the same with a half-precision float for each channel.
struct Surface {
  Pixels pixels = {};
  bool is_half_float = false;

  std::uint8_t* at(std::size_t x, std::size_t y) const { return pixels.at(is_half_float ? 2 * x : x, y); }
};

/// Runs the batches of a FilterPlan on the CPU, and owns the memory for their intermediate pictures.
class Runner {
 public:
  /// Both outlive it.
  Runner(ThreadPool& pool, MemoryBudget& memory);
  ~Runner();

  /// The plan's processor must be the CPU.
  /// A source Slot's `layer` indexes `sources`, and a result's indexes `results`. No pixel depends on the
  /// number of threads. Once warm it allocates nothing.
  [[nodiscard]] Status run(filter::FilterPlan& plan, std::uint32_t batch, std::span<const Pixels> sources,
                           std::span<const Pixels> results, const Deadline& deadline = {});
  [[nodiscard]] Status run_surfaces(const filter::FilterPlan& plan, std::uint32_t batch,
                                    std::span<const Surface> sources, std::span<const Surface> results,
                                    const Deadline& deadline = {});
  /// Lets go of the intermediate memory.
  void trim();
  std::uint64_t scratch_bytes() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace druse::cpu_filter
