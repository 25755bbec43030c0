#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "druse/counters.h"
#include "druse/profile/timeline.h"

namespace druse::profile {

/// Milliseconds since any fixed moment.
using Clock = std::function<double()>;
double steady_clock_ms();

enum class TimingMode : std::uint8_t {
  kOff,
  kPerPass,
  kWholeFrame,  ///< One pair of timestamps around all passes, which disturbs the frame least.
  kAlternate,   ///< Per pass and whole frame in turn, to check one against the other.
};

/// A graphics API's timestamps: a set of queries, and a ring of buffers that reads them back in order.
class TimerSource {
 public:
  virtual ~TimerSource() = default;

  /// Whether the passes run on the CPU inside the frame's call, and are timed by the wall clock.
  virtual bool on_cpu() const { return false; }
  virtual double period_ns() const = 0;
  /// Reserves a buffer for the frame being recorded. False if all are in flight.
  virtual bool acquire() = 0;
  /// Starts reading the reserved buffer, once its frame is submitted.
  virtual void read() = 0;
  /// The ticks of the oldest frame being read, by query index, or nothing if they are not there yet.
  /// They are empty if reading failed.
  virtual std::optional<std::span<const std::uint64_t>> collect(bool wait) = 0;
};

struct TimerOptions {
  TimingMode mode = TimingMode::kPerPass;
  std::uint32_t ring_frames = 16;  ///< Frames that may be in flight before a sample is skipped.
  TimelineOptions timeline = {};
  Clock clock = steady_clock_ms;
};

/// The queries that a pass writes at its beginning and its end.
struct QuerySlot {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint32_t begin = kNone;
  std::uint32_t end = kNone;

  explicit operator bool() const { return begin != kNone || end != kNone; }
};

/// Samples that never reached the timeline.
struct LostSamples {
  std::uint64_t ring_full = 0;       ///< Frames skipped so as not to stall.
  std::uint64_t failed_reads = 0;    ///< Frames whose buffer could not be mapped.
  std::uint64_t untimed_passes = 0;  ///< Passes beyond `max_passes`.
};

/// Hands out query slots, and feeds a timeline as their readings come back a few frames later. It never
/// stalls, and allocates only when it first meets a label. It knows no graphics API: see PassTimers.
class FrameTimers {
 public:
  /// Without a source no slot is ever given, and only CPU times and counters are kept.
  explicit FrameTimers(std::unique_ptr<TimerSource> source, const TimerOptions& options = {});

  bool supported() const { return source_ != nullptr; }
  bool on_cpu() const { return source_ && source_->on_cpu(); }
  TimingMode mode() const { return mode_; }
  /// Takes effect at the next begin_frame().
  void set_mode(TimingMode mode) { mode_ = mode; }
  /// Which kind of frame kAlternate times next.
  void set_whole_frame_next(bool whole) { whole_frame_next_ = whole; }

  /// Takes in the readings that have arrived, and starts a frame. One that was not ended is forgotten.
  void begin_frame();
  /// Whether this frame is timed by pass, so that stages which share a pass should each open their own.
  bool per_pass() const { return frame_mode_ == TimingMode::kPerPass; }
  /// Ask for a slot just before opening a pass, and write every query that it names.
  QuerySlot slot(std::string_view label);
  /// Takes back this frame's slots, for a frame that is recorded again.
  void forget_slots();
  /// Queries from 0 up to this were handed out in this frame. Resolve those and no others.
  std::uint32_t queries_used() const { return queries_used_; }
  /// Ends the frame's present CPU span and starts another.
  void begin_cpu_span(std::string_view label);
  /// Call after the frame's submit.
  void end_frame(const Counters& counters = {});
  /// Waits for the readings in flight.
  void flush() { collect(true); }

  Timeline& timeline() { return timeline_; }
  const Timeline& timeline() const { return timeline_; }
  const LostSamples& lost() const { return lost_; }

 protected:
  TimerSource* source() const { return source_.get(); }
  /// Says how many slots the rest of the frame will ask for. Otherwise whole-frame timing expects as many
  /// passes as the frame before had, and a frame with fewer gives no sample.
  void expect_passes(std::uint32_t count) { expected_passes_ = passes_ + count; }

 private:
  struct PendingFrame {
    FrameSample sample;
    std::vector<PassStamps> passes;
    std::vector<CpuSpan> cpu_spans;
  };

  PendingFrame& present() { return pending_[(oldest_ + in_flight_) % pending_.size()]; }
  QuerySlot whole_frame_slot();
  void collect(bool wait);
  void deliver(PendingFrame& frame);

  std::unique_ptr<TimerSource> source_;
  Clock clock_;
  Timeline timeline_;
  LostSamples lost_;
  std::uint32_t max_passes_;
  TimingMode mode_;

  std::vector<PendingFrame> pending_;  ///< A ring: the frames in flight, then the one being recorded.
  std::size_t oldest_ = 0;
  std::size_t in_flight_ = 0;
  std::uint64_t frames_ = 0;

  bool recording_ = false;
  bool whole_frame_next_ = false;
  TimingMode frame_mode_ = TimingMode::kOff;  ///< Never kAlternate, and kOff when there is no buffer.
  std::uint32_t queries_used_ = 0;
  std::uint32_t passes_ = 0;
  std::uint32_t expected_passes_ = 0;
};

}  // namespace druse::profile
