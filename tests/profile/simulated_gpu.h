#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "druse/profile/meter.h"

namespace druse::profile {

/// A CPU and a GPU that work side by side on an injected clock, with a timer that can be made to lie.
class SimulatedGpu {
 public:
  /// Costs are in milliseconds at scale 1 and density 1.
  struct Pass {
    std::string label;
    double fill = 0;
    double overdraw = 0;
    double geometry = 0;
    double draws = 0;  ///< On the CPU.
    bool enabled = true;
  };
  struct Reading {
    double begin_ms = 0;
    double end_ms = 0;
  };

  explicit SimulatedGpu(std::vector<Pass> frame_passes, double period_ns = 1,
                        TimerOptions options = {.ring_frames = 64})
      : passes(std::move(frame_passes)),
        timers(period_ns > 0 ? std::make_unique<Source>(*this, period_ns) : nullptr,
               with_clock(std::move(options))) {}

  void frame() {
    timers.begin_frame();
    timers.begin_cpu_span("record");
    double cpu_ms = fixed_cpu_ms + cpu_per_area_ms * scale_ * scale_;
    for (const Pass& pass : passes) cpu_ms += pass.enabled ? pass.draws * density_ * draw_factor_ : 0;
    now_ms += jittered(cpu_ms);

    if (submit_waits) finish();
    gpu_free_ms_ = std::max(gpu_free_ms_, now_ms);
    std::vector<Reading> readings;
    std::vector<QuerySlot> slots;
    for (const Pass& pass : passes) {
      if (!pass.enabled) continue;
      const double begin_ms = gpu_free_ms_;
      gpu_free_ms_ +=
          jittered((pass.fill + pass.overdraw * density_) * scale_ * scale_ + pass.geometry * density_) +
          (timers.per_pass() ? split_cost_ms : 0);
      readings.push_back({begin_ms, gpu_free_ms_});
      slots.push_back(timers.slot(pass.label));
    }
    if (distort && !readings.empty()) distort(readings);
    queries_.assign(timers.queries_used(), 0);
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (slots[i].begin != QuerySlot::kNone) queries_[slots[i].begin] = readings[i].begin_ms;
      if (slots[i].end != QuerySlot::kNone) queries_[slots[i].end] = readings[i].end_ms;
    }
    timers.end_frame({.submits = 1, .dispatches = slots.size()});
    ++frames;
  }

  void finish() { now_ms = std::max(now_ms, gpu_free_ms_); }

  /// Frames paced as a display would pace them, so that the ring never fills.
  void run(int count) {
    for (int i = 0; i < count; ++i) {
      frame();
      finish();
    }
    timers.flush();
  }

  Subject subject() {
    Subject subject = {
        .frame =
            [this] {
              frame();
              return Status();
            },
        .read_pixel =
            [this] {
              finish();
              return Status();
            },
        .timers = &timers,
        .counters = [this] { return Counters{.submits = frames, .dispatches = frames * passes.size()}; },
        .set_scale = [this](double scale) { scale_ = scale; },
        .set_density = [this](double density) { density_ = density; },
        .set_draw_factor = [this](std::uint32_t factor) { draw_factor_ = factor; }};
    for (Pass& pass : passes) subject.stages.push_back({pass.label, [&pass](bool on) { pass.enabled = on; }});
    return subject;
  }

  MeterOptions meter_options() {
    return {.clock = [this] { return now_ms; }};
  }

  std::vector<Pass> passes;
  double fixed_cpu_ms = 0.05;
  double cpu_per_area_ms = 0;
  double split_cost_ms = 0;  ///< What each pass honestly loses by being timed alone.
  double noise = 0.02;
  double stall_chance = 0;    ///< Of any piece of work taking 20 times as long.
  bool submit_waits = false;  ///< For the frame before, as lavapipe's does.
  bool reads_fail = false;
  std::function<void(std::vector<Reading>&)> distort;
  std::mt19937 random{1};

  double now_ms = 1000;
  std::uint64_t frames = 0;
  FrameTimers timers;

 private:
  class Source final : public TimerSource {
   public:
    Source(SimulatedGpu& gpu, double period_ns) : gpu_(gpu), period_ns_(period_ns) {}

    double period_ns() const override { return period_ns_; }
    bool acquire() override { return true; }
    void read() override { in_flight_.emplace_back(gpu_.gpu_free_ms_, gpu_.queries_); }
    std::optional<std::span<const std::uint64_t>> collect(bool wait) override {
      const auto& [ready_ms, readings_ms] = in_flight_.front();
      if (!wait && ready_ms > gpu_.now_ms) return std::nullopt;
      ticks_.clear();
      for (const double reading_ms : readings_ms)
        ticks_.push_back(std::llround(reading_ms * 1e6 / period_ns_));
      in_flight_.pop_front();
      return std::span(ticks_).first(gpu_.reads_fail ? 0 : ticks_.size());
    }

   private:
    SimulatedGpu& gpu_;
    double period_ns_;
    std::deque<std::pair<double, std::vector<double>>> in_flight_;
    std::vector<std::uint64_t> ticks_;
  };

  TimerOptions with_clock(TimerOptions options) {
    options.clock = [this] { return now_ms; };
    return options;
  }

  double jittered(double cost_ms) {
    std::uniform_real_distribution<double> unit;
    return cost_ms * (1 + noise * (2 * unit(random) - 1)) * (unit(random) < stall_chance ? 20 : 1);
  }

  double scale_ = 1;
  double density_ = 1;
  std::uint32_t draw_factor_ = 1;
  double gpu_free_ms_ = 0;
  std::vector<double> queries_;
};

}  // namespace druse::profile
