#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "druse/counters.h"
#include "druse/profile/frame_timers.h"
#include "druse/profile/statistics.h"
#include "druse/result.h"

namespace druse::profile {

/// Turns some part of the frame on and off.
struct Switch {
  std::string label;
  std::function<void(bool on)> set;
  std::function<void()> restore = {};  ///< Only needed if set(true) is not the normal state.
};

/// The cost of a frame in one loop.
struct Loop {
  double load_ms = 0;  ///< Wall time: the real load.
  double cpu_ms = 0;   ///< The part of it spent recording and submitting.
};

/// A frame to measure, on any graphics API. `frame` and `read_pixel` are required; each of the rest lets
/// the profiler find out more.
struct Subject {
  /// Records and submits one frame, and does not wait for it.
  std::function<Status()> frame;
  /// Waits for all frames by reading one pixel of the last.
  std::function<Status()> read_pixel;

  /// Both are switched off while a Meter lives, since a frame that skips or shrinks its work hides its cost.
  std::function<void(bool)> set_idle_skipping = {};
  std::function<void(bool)> set_dynamic_resolution = {};
  /// Told before each loop how many frames will follow its untimed first, so that animation can rewind.
  std::function<void(std::uint32_t frames)> start_loop = {};

  /// The timers that `frame` uses. Experiments change their mode and clear their timeline.
  FrameTimers* timers = nullptr;
  /// A switch for each pass, under the pass's label.
  std::vector<Switch> stages = {};
  /// Running totals.
  std::function<Counters()> counters = {};

  /// Draws the same picture with this many times the width and height.
  std::function<void(double)> set_scale = {};
  /// Draws this share of the items (shapes, labels, particles), spread evenly. Backdrops stay.
  std::function<void(double)> set_density = {};
  /// Draws the same items with this many times the draw calls.
  std::function<void(std::uint32_t)> set_draw_factor = {};
  /// How many items cover a covered pixel, on average, or 0 if unknown. It tells items that are costly to
  /// shade once from items that pile up.
  double layers_per_pixel = 0;
  /// The density to try. 0 suits items so few or so unequal that no share of them stands for the rest.
  double sparse_density = 0.25;
  /// Outlines cost by their length in pixels, as they do when shaders fill paths. A third scale is then
  /// tried, to tell that cost, which is geometry, from the cost of area.
  bool outlines_cost_by_length = false;
  /// The number of draw calls is the same for any number of items, so that what the items cost is not
  /// submission. Otherwise only `set_draw_factor` or `counters` can tell.
  bool draw_calls_are_fixed = false;
  /// The scales at which the timers' total must follow the real load.
  std::vector<double> trust_scales = {1.5};

  /// Told of wasted work that was seen in the frames, as by PassTimers::warnings().
  std::function<std::vector<std::string>()> warnings = {};

  /// For frames that are drawn elsewhere, as in another process. It does all that Meter::loop() describes,
  /// and stands in for `frame`, `read_pixel`, `start_loop` and `timers`.
  std::function<Result<Loop>(std::uint32_t frames, TimingMode timing, bool whole_frame_first)> run_loop = {};
  /// Where `run_loop` leaves its readings. Null if it has no timers.
  const Timeline* timeline = nullptr;
};

struct MeterOptions {
  std::uint32_t frames_per_loop = 40;  ///< Fewer are drawn when that many would not fit a time budget.
  Clock clock = steady_clock_ms;
  /// Told what is being measured before each loop.
  std::function<void(std::string_view activity)> progress = {};
};

/// How long an experiment goes on: at least `least` rounds, then up to `most` while the budget lasts.
struct Rounds {
  std::uint32_t least = 1;
  std::uint32_t most = 1;
  double budget_ms = 0;
};

/// Measures frames with the wall clock alone, so that no GPU timer can mislead it.
class Meter {
 public:
  explicit Meter(Subject subject, MeterOptions options = {});
  /// Restores idle skipping, dynamic resolution and the timers' mode.
  ~Meter();
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;

  /// Draws until three loops in a row agree, as they do once shaders are compiled and caches are filled.
  /// Returns whether they did within the budget. Call it before any experiment.
  [[nodiscard]] Result<bool> warm_up(double budget_ms);
  /// Draws once and reads a pixel; starts the clock; draws `frames` back to back; reads a pixel; divides.
  /// With timers on, their timeline then holds those frames and no others. Loops of kAlternate start with
  /// each kind of frame in turn.
  [[nodiscard]] Result<Loop> loop(std::uint32_t frames, TimingMode timing = TimingMode::kOff);

  /// The length of loop at which `loops` of them fit the budget. It is never so short that the last read's
  /// own latency, which in a browser is milliseconds, would be much of it.
  std::uint32_t frames_for(double budget_ms, std::uint32_t loops) const;
  /// Calls `round` as `rounds` says, or until it returns true for having enough.
  [[nodiscard]] Status repeat(std::string_view activity, const Rounds& rounds,
                              const std::function<Result<bool>(std::uint32_t index)>& round);

  const Subject& subject() const { return subject_; }
  /// Null if the subject has no timers.
  const Timeline* timeline() const;
  double now_ms() const { return options_.clock(); }
  /// The real load at the end of the warm-up.
  double typical_frame_ms() const { return typical_frame_ms_; }

 private:
  void set_shortcuts(bool allowed) const;
  [[nodiscard]] Status measure_read_latency();

  Subject subject_;
  MeterOptions options_;
  TimingMode host_mode_ = TimingMode::kOff;
  bool whole_frame_first_ = false;
  double typical_frame_ms_ = 0;
  double least_frames_ = 1;
  std::string activity_;
};

struct RealLoad {
  Summary summary;  ///< Of loops.
  Estimate median;
  double cpu_ms = 0;  ///< The median time spent recording and submitting a frame.
  std::uint32_t frames_per_loop = 0;

  static RealLoad of(const std::vector<Loop>& loops, std::uint32_t frames_per_loop);
};

[[nodiscard]] Result<RealLoad> measure_real_load(Meter& meter, double budget_ms);

/// The real load with a switch on, less that with it off.
struct Ablation {
  Estimate cost;
  Summary differences;
};

/// Measures pairs of loops, in the order on-off, off-on, so that drift cancels. It stops early once the
/// interval is narrow. For `comparisons`, see estimate_difference().
[[nodiscard]] Result<Ablation> ablate(Meter& meter, const Switch& part, double budget_ms,
                                      std::uint32_t least_pairs = 6, std::uint32_t most_pairs = 40,
                                      std::uint32_t comparisons = 1);

/// Ablates many switches, and returns their costs in the same order. All are screened with a few pairs. The
/// costliest, up to `most_confirmed`, are then measured afresh, so that the luck which picked them does not
/// count, and with intervals that hold together. Only those can be significant.
[[nodiscard]] Result<std::vector<Ablation>> ablate_all(Meter& meter, std::span<const Switch> parts,
                                                       double budget_ms, std::uint32_t most_confirmed = 8);

}  // namespace druse::profile
