#include "druse/profile/meter.h"

#include <algorithm>

#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "base/try.h"
#include "measure/experiment.h"

namespace druse::profile {
namespace {

constexpr std::uint32_t kAgreeingLoops = 3;
constexpr double kAgreement = 1.15;
/// A loop's frames take at least this many times a read's latency, which is believed up to the time below.
constexpr double kLeastLatencies = 6;
constexpr double kMostReadLatencyMs = 5;

}  // namespace

Meter::Meter(Subject subject, MeterOptions options)
    : subject_(std::move(subject)), options_(std::move(options)) {
  if (subject_.timers != nullptr) host_mode_ = subject_.timers->mode();
  set_shortcuts(false);
}

Meter::~Meter() {
  set_shortcuts(true);
  if (subject_.timers != nullptr) subject_.timers->set_mode(host_mode_);
}

void Meter::set_shortcuts(bool allowed) const {
  if (subject_.set_idle_skipping) subject_.set_idle_skipping(allowed);
  if (subject_.set_dynamic_resolution) subject_.set_dynamic_resolution(allowed);
}

Result<bool> Meter::warm_up(double budget_ms) {
  std::vector<double> loads_ms;
  bool settled = false;
  const Rounds rounds = {.least = kAgreeingLoops, .most = 50, .budget_ms = budget_ms};
  const auto round = [&](std::uint32_t index) -> Result<bool> {
    // Until one frame has been timed, nothing says how many would fit.
    auto measured = loop(index == 0 ? 1 : frames_for(budget_ms, 2 * kAgreeingLoops));
    DRUSE_TRY(measured);
    loads_ms.push_back(measured->load_ms);
    const auto latest = std::span(loads_ms).last(std::min<std::size_t>(loads_ms.size(), kAgreeingLoops));
    typical_frame_ms_ = summarize(latest).median_ms;
    settled = std::ranges::max(latest) <= kAgreement * std::ranges::min(latest);
    return settled;
  };
  DRUSE_TRY(repeat("warm-up", rounds, round));
  if (typical_frame_ms_ < kMostReadLatencyMs * kLeastLatencies) DRUSE_TRY(measure_read_latency());
  return settled;
}

/// A loop takes its frames' time and one latency, so loops of two lengths give both.
Status Meter::measure_read_latency() {
  const std::uint32_t most = std::max(options_.frames_per_loop, 1U);
  if (most == 1 || typical_frame_ms_ <= 0) return {};
  const double frames =
      std::floor(std::clamp(2 * kLeastLatencies * kMostReadLatencyMs / typical_frame_ms_, 2.0, 1.0 * most));
  double short_ms = std::numeric_limits<double>::infinity();
  double long_ms = short_ms;
  for (std::uint32_t round = 0; round < kAgreeingLoops; ++round) {
    const Result<Loop> one = loop(1);
    DRUSE_TRY(one);
    const Result<Loop> many = loop(static_cast<std::uint32_t>(frames));
    DRUSE_TRY(many);
    short_ms = std::min(short_ms, one->load_ms);
    long_ms = std::min(long_ms, frames * many->load_ms);
  }
  const double frame_ms = std::max((long_ms - short_ms) / (frames - 1), 1e-6);
  const double latency_ms = std::min(short_ms - frame_ms, kMostReadLatencyMs);
  least_frames_ = std::clamp(std::round(kLeastLatencies * latency_ms / frame_ms), 1.0, 1.0 * most);
  // The warm-up's own loops may have been too short.
  if (least_frames_ > 1)
    typical_frame_ms_ = std::min(typical_frame_ms_, frame_ms + latency_ms / least_frames_);
  return {};
}

Result<Loop> Meter::loop(std::uint32_t frames, TimingMode timing) {
  if ((!subject_.run_loop && (!subject_.frame || !subject_.read_pixel)) || frames == 0) {
    return fail(ErrorCode::kInvalidArgument, "a loop needs `frame`, `read_pixel` and one frame or more");
  }
  if (options_.progress) options_.progress(activity_);
  if (timing == TimingMode::kAlternate) whole_frame_first_ = !whole_frame_first_;
  if (subject_.run_loop) return subject_.run_loop(frames, timing, whole_frame_first_);

  FrameTimers* timers = subject_.timers;
  if (subject_.start_loop) subject_.start_loop(frames);
  if (timers != nullptr) timers->set_mode(TimingMode::kOff);
  DRUSE_TRY(subject_.frame());
  DRUSE_TRY(subject_.read_pixel());
  if (timers != nullptr && timing != TimingMode::kOff) {
    timers->flush();
    timers->timeline().clear();
    timers->set_mode(timing);
    timers->set_whole_frame_next(whole_frame_first_);
  }

  const double start_ms = now_ms();
  DRUSE_TRY(subject_.frame());
  const double first_ms = now_ms() - start_ms;
  for (std::uint32_t i = 1; i < frames; ++i) DRUSE_TRY(subject_.frame());
  // Some drivers make a submit wait for earlier ones. The first frame had none to wait for, but ran cold.
  const double cpu_ms = std::min(first_ms, (now_ms() - start_ms) / frames);
  DRUSE_TRY(subject_.read_pixel());
  const Loop loop = {.load_ms = (now_ms() - start_ms) / frames, .cpu_ms = cpu_ms};
  if (timers != nullptr) timers->flush();
  return loop;
}

const Timeline* Meter::timeline() const {
  return subject_.timers != nullptr ? &subject_.timers->timeline() : subject_.timeline;
}

std::uint32_t Meter::frames_for(double budget_ms, std::uint32_t loops) const {
  const double most = std::max(options_.frames_per_loop, 1U);
  // Each loop draws one frame more than it times.
  const double fitting = typical_frame_ms_ > 0 ? budget_ms / (loops * typical_frame_ms_) - 1 : most;
  return static_cast<std::uint32_t>(std::clamp(fitting, least_frames_, most));
}

Status Meter::repeat(std::string_view activity, const Rounds& rounds,
                     const std::function<Result<bool>(std::uint32_t index)>& round) {
  activity_ = activity;
  const double start_ms = now_ms();
  for (std::uint32_t done = 1; done <= std::max(rounds.least, rounds.most); ++done) {
    auto enough = round(done - 1);
    DRUSE_TRY(enough);
    const double after_another_ms = (now_ms() - start_ms) * (done + 1) / done;
    if (done >= rounds.least && (*enough || after_another_ms > rounds.budget_ms)) break;
  }
  return {};
}

RealLoad RealLoad::of(const std::vector<Loop>& loops, std::uint32_t frames_per_loop) {
  std::vector<double> loads_ms(loops.size());
  std::ranges::transform(loops, loads_ms.begin(), &Loop::load_ms);
  return {.summary = summarize(loads_ms),
          .median = estimate_median(loads_ms),
          .cpu_ms = median_of(loops, &Loop::cpu_ms),
          .frames_per_loop = frames_per_loop};
}

Result<RealLoad> measure_real_load(Meter& meter, double budget_ms) {
  const std::uint32_t frames = meter.frames_for(budget_ms, 9);
  std::vector<Loop> loops;
  DRUSE_TRY(append_loops(meter, frames, {.least = 6, .most = 100, .budget_ms = budget_ms}, loops));
  return RealLoad::of(loops, frames);
}

Status append_loops(Meter& meter, std::uint32_t frames, const Rounds& rounds, std::vector<Loop>& loops) {
  return meter.repeat("real load", rounds, [&](std::uint32_t /*index*/) {
    return meter.loop(frames).transform([&](const Loop& loop) {
      loops.push_back(loop);
      return false;
    });
  });
}

}  // namespace druse::profile
