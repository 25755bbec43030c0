#include "druse/profile/frame_timers.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace druse::profile {

double steady_clock_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

FrameTimers::FrameTimers(std::unique_ptr<TimerSource> source, const TimerOptions& options)
    : source_(std::move(source)),
      clock_(options.clock),
      timeline_(source_ ? source_->period_ns() : 1, options.timeline),
      max_passes_(std::max(options.timeline.max_passes, 1U)),
      mode_(options.mode),
      pending_(std::size_t{options.ring_frames} + 1) {
  for (PendingFrame& frame : pending_) {
    frame.passes.reserve(max_passes_);
    frame.cpu_spans.reserve(max_passes_);
  }
}

void FrameTimers::begin_frame() {
  collect(false);
  recording_ = mode_ != TimingMode::kOff;
  frame_mode_ = TimingMode::kOff;
  queries_used_ = 0;
  if (passes_ != 0) expected_passes_ = std::exchange(passes_, 0);
  if (!recording_) return;

  if (source_ && in_flight_ + 1 < pending_.size() && source_->acquire()) {
    const bool whole = mode_ == TimingMode::kAlternate ? whole_frame_next_ : mode_ == TimingMode::kWholeFrame;
    frame_mode_ = whole ? TimingMode::kWholeFrame : TimingMode::kPerPass;
  }
  PendingFrame& frame = present();
  frame.passes.clear();
  frame.cpu_spans.clear();
  frame.sample = {
      .number = frames_, .whole_frame = frame_mode_ == TimingMode::kWholeFrame, .cpu_begin_ms = clock_()};
}

QuerySlot FrameTimers::slot(std::string_view label) {
  // A frame that is timed whole has fewer passes than one that was split, and only such frames say how
  // many to expect.
  if (!per_pass()) ++passes_;
  if (frame_mode_ == TimingMode::kOff) return {};
  if (frame_mode_ == TimingMode::kWholeFrame) return whole_frame_slot();
  std::vector<PassStamps>& passes = present().passes;
  if (passes.size() == max_passes_) {
    ++lost_.untimed_passes;
    return {};
  }
  passes.push_back({.label = timeline_.intern(label)});
  queries_used_ += 2;
  return {.begin = queries_used_ - 2, .end = queries_used_ - 1};
}

void FrameTimers::forget_slots() {
  queries_used_ = 0;
  passes_ = 0;
  present().passes.clear();
}

QuerySlot FrameTimers::whole_frame_slot() {
  QuerySlot slot;
  if (queries_used_ == 0) slot.begin = queries_used_++;
  // Each pass that may be the last writes the end, over that of the pass before it.
  if (passes_ >= expected_passes_) {
    slot.end = 1;
    queries_used_ = 2;
    present().passes.resize(1);
  }
  return slot;
}

void FrameTimers::begin_cpu_span(std::string_view label) {
  if (!recording_) return;
  std::vector<CpuSpan>& spans = present().cpu_spans;
  if (spans.size() == max_passes_) return;
  const double now_ms = clock_();
  if (!spans.empty()) spans.back().end_ms = now_ms;
  spans.push_back({.label = timeline_.intern(label), .begin_ms = now_ms});
}

void FrameTimers::end_frame(const Counters& counters) {
  if (!std::exchange(recording_, false)) return;
  ++frames_;
  PendingFrame& frame = present();
  frame.sample.counters = counters;
  frame.sample.cpu_end_ms = clock_();
  if (!frame.cpu_spans.empty()) frame.cpu_spans.back().end_ms = frame.sample.cpu_end_ms;
  if (source_ && frame_mode_ == TimingMode::kOff) ++lost_.ring_full;
  frame_mode_ = TimingMode::kOff;
  queries_used_ = 0;
  if (frame.passes.empty()) {
    deliver(frame);
    return;
  }
  whole_frame_next_ = !frame.sample.whole_frame;
  source_->read();
  ++in_flight_;
}

void FrameTimers::collect(bool wait) {
  while (in_flight_ != 0) {
    const auto ticks = source_->collect(wait);
    if (!ticks) return;
    PendingFrame& frame = pending_[oldest_];
    oldest_ = (oldest_ + 1) % pending_.size();
    --in_flight_;
    if (ticks->size() < 2 * frame.passes.size()) {
      ++lost_.failed_reads;
      frame.passes.clear();
    }
    for (std::size_t i = 0; i < frame.passes.size(); ++i) {
      frame.passes[i].begin_ticks = (*ticks)[2 * i];
      frame.passes[i].end_ticks = (*ticks)[2 * i + 1];
    }
    deliver(frame);
  }
}

void FrameTimers::deliver(PendingFrame& frame) {
  frame.sample.passes = frame.passes;
  frame.sample.cpu_spans = frame.cpu_spans;
  timeline_.add(frame.sample);
}

}  // namespace druse::profile
