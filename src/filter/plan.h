#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "druse/result.h"
#include "filter/job.h"
#include "filter/schedule.h"

namespace druse::filter {

/// A frame's filter work, compiled to steps for the GPU or the CPU. It needs no device, keeps its memory
/// between frames, and can be run any number of times.
class FilterPlan {
 public:
  /// The most that one storage binding holds under WebGPU's default limits.
  static constexpr std::uint64_t kMaxScratchBytes = 128U << 20U;
  /// The bytes must start at a multiple of this in their buffer.
  static constexpr std::uint32_t kAlignment = 256;

  /// A batch whose intermediate pictures outgrow `max_scratch_bytes` runs in several parts.
  explicit FilterPlan(std::uint64_t max_scratch_bytes = kMaxScratchBytes);
  ~FilterPlan();
  FilterPlan(FilterPlan&& other) noexcept;
  FilterPlan& operator=(FilterPlan&& other) noexcept;

  /// It starts as the GPU. Changing it clears the plan.
  void set_processor(Processor processor);
  Processor processor() const;

  // These three do not look at the job's slots. Its sources are transparent outside `content`, which is in
  // user space.

  /// Appends the pixels of the sources that can reach the job's output, for each grid that has any.
  void add_source_windows(const FilterJob& job, const std::optional<Rect>& content,
                          std::vector<SourceWindow>& windows);
  /// The pixels that can be other than transparent.
  PixelRect result_area(const FilterJob& job, const Rect& content);
  /// False when even a small part of the job needs more than the cap. It is quick for all but huge jobs.
  bool fits(const FilterJob& job, const std::optional<Rect>& content = {});

  /// Planning and running both count as work, until clear(). Past the limit nothing fits and nothing is
  /// planned.
  void set_max_work(std::uint64_t samples);
  void add_work(double samples);
  bool is_past_limit() const;
  [[nodiscard]] Status check_work() const;

  void clear();
  /// Plans jobs that can run together, and returns the batch's number, counted from 0.
  /// A job that does not fit gives transparent black.
  std::uint32_t add_batch(std::span<const FilterJob> jobs);
  /// For the CPU. It lasts until the plan changes.
  CpuBatch cpu_batch(std::uint32_t batch) const;

  // The rest is for the GPU.

  /// The size of bytes(): 0 with no batches.
  std::size_t size_bytes() const;
  /// What must be at `buffer_offset` of the upload buffer when the batches run.
  std::span<const std::byte> bytes(std::uint64_t buffer_offset);

  struct Dispatch {
    Kernel kernel = Kernel::kProgram;
    std::uint32_t tiles = 0;
    double work = 0;
    std::uint64_t header_offset = 0;  ///< Of its uniform in the upload buffer, once bytes() has placed it.
  };
  std::span<const Dispatch> dispatches(std::uint32_t batch) const;
  /// What the largest batch needs for its intermediate pictures.
  std::uint64_t scratch_bytes() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace druse::filter
