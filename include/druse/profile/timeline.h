#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "druse/counters.h"
#include "druse/profile/statistics.h"

namespace druse::profile {

struct TimelineOptions {
  double smoothing = 0.15;          ///< The weight of each new sample in the moving average.
  double max_sample_ms = 200;       ///< Longer readings are rejected. Raise it for software drivers.
  double hottest_margin = 0.1;      ///< By how much a pass must exceed the hottest to take its place.
  std::uint32_t window = 1024;      ///< Medians and percentiles are of this many latest samples.
  std::uint32_t stale_frames = 30;  ///< A pass leaves the report when absent from this many timed frames.
  std::uint32_t max_passes = 64;    ///< In a frame; also the most CPU spans, and a quarter of the labels.
  std::uint32_t worst_frames = 5;
  std::uint32_t recent_frames = 40;
};

/// Two readings of the GPU's clock. Passes that share a label in a frame are added up.
struct PassStamps {
  std::string_view label;
  std::uint64_t begin_ticks = 0;
  std::uint64_t end_ticks = 0;
};

struct CpuSpan {
  std::string_view label;
  double begin_ms = 0;
  double end_ms = 0;
};

/// What was measured of one frame, on any graphics API.
struct FrameSample {
  std::uint64_t number = 0;
  std::span<const PassStamps> passes = {};
  bool whole_frame = false;  ///< `passes` is one pair around a frame that was not split for timing.
  double cpu_begin_ms = 0;
  double cpu_end_ms = 0;
  std::span<const CpuSpan> cpu_spans = {};
  Counters counters = {};
};

/// The latest reading of a label. The label lasts as long as the timeline.
struct StageTime {
  std::string_view label;
  double last_ms = 0;
  double average_ms = 0;
  bool below_resolution = false;  ///< It began and ended within one step of the timer.
};

struct PassStatistics {
  std::string label;
  double last_ms = 0;
  double average_ms = 0;
  Summary summary;                ///< The count and maximum are of all samples, not only the window's.
  bool below_resolution = false;  ///< Most samples were shorter than one step of the timer.
};

/// One frame kept whole.
struct FrameRecord {
  struct Span {
    std::string label;
    double offset_ms = 0;  ///< From the frame's beginning, on the CPU's clock or the GPU's.
    double duration_ms = 0;
  };

  std::uint64_t number = 0;
  double cpu_begin_ms = 0;
  double cpu_ms = 0;
  double gpu_ms = 0;
  std::vector<Span> cpu_spans = {};
  std::vector<Span> passes = {};
  Counters counters = {};
};

/// Statistics of timed frames. add() allocates only when it first meets a label.
class Timeline {
 public:
  /// `period_ns` is the length of a tick.
  explicit Timeline(double period_ns = 1, const TimelineOptions& options = {});
  ~Timeline();
  Timeline(Timeline&& other) noexcept;
  Timeline& operator=(Timeline&& other) noexcept;

  /// A reading that is negative or too long is rejected and counted, and the previous one stands.
  void add(const FrameSample& frame);
  /// Forgets every sample, but not the resolution learnt from them.
  void clear();

  /// Current passes, by falling moving average.
  std::vector<PassStatistics> report() const;
  /// A pass's readings in the window, in no order.
  std::span<const double> samples_ms(std::string_view label) const;
  /// The costliest pass, which changes only when another is clearly costlier. Empty if there is none.
  std::string_view hottest() const;
  /// The passes of the latest frame timed by pass, in their order. Valid until the next add().
  std::span<const StageTime> latest() const;

  /// Of frames timed by pass: the latest end minus the earliest begin, and the sum of the passes.
  PassStatistics total() const;
  PassStatistics sum_of_passes() const;
  /// Of frames timed whole.
  PassStatistics whole_frame() const;

  /// The frames that took longest on the CPU or the GPU, worst first.
  std::vector<FrameRecord> worst_frames() const;
  /// The latest frames, oldest first.
  std::vector<FrameRecord> recent_frames() const;

  std::uint64_t accepted_samples() const;
  std::uint64_t rejected_samples() const;
  /// The largest step that all readings so far are multiples of; 0 if the timer has never moved.
  double resolution_ms() const;

  /// A copy of `label` that lasts as long as the timeline. Past the limit on labels it is "(other)".
  std::string_view intern(std::string_view label);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace druse::profile
