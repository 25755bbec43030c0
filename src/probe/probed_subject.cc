#include "probe/probed_subject.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/format.h"
#include "base/try.h"

namespace druse::profile {
namespace {

/// Shrinking the viewports works on any subject, and growing them on none.
constexpr double kShrunkScale = 0.5;

std::vector<std::string> unique_labels(const std::vector<Survey::Pass>& passes) {
  std::vector<std::string> labels;
  std::set<std::string> taken;
  for (const Survey::Pass& pass : passes) {
    const std::string name = pass.label.empty() ? formatted("pass {}", labels.size()) : pass.label;
    std::string label = name;
    for (int number = 2; !taken.insert(label).second; ++number) label = formatted("{} #{}", name, number);
    labels.push_back(std::move(label));
  }
  return labels;
}

/// A software driver's pass may take seconds, and no pass is to go unnamed.
TimelineOptions timeline_options(const Survey& survey) {
  return {.max_sample_ms = 60'000,
          .window = 64,
          .max_passes = static_cast<std::uint32_t>(survey.passes.size()) + 16};
}

/// The timeline only takes differences, so readings from before the probe's base need only stay in order.
std::uint64_t unsigned_ticks(double ticks) {
  constexpr double kRange = 0x1p61;
  return static_cast<std::uint64_t>(std::llround(std::clamp(ticks, -kRange, kRange)) +
                                    static_cast<std::int64_t>(kRange));
}

Switch switch_in(std::vector<std::uint32_t>& off, std::string label, std::uint32_t index) {
  return {std::move(label), [&off, index](bool on) {
            std::erase(off, index);
            if (!on) off.push_back(index);
          }};
}

Timing::Kind kind_of(TimingMode timing, bool whole_frame_turn) {
  switch (timing) {
    case TimingMode::kOff: return Timing::Kind::kOff;
    case TimingMode::kPerPass: return Timing::Kind::kPasses;
    case TimingMode::kWholeFrame: return Timing::Kind::kWhole;
    case TimingMode::kAlternate: return whole_frame_turn ? Timing::Kind::kWhole : Timing::Kind::kPasses;
  }
  std::unreachable();
}

}  // namespace

ProbedSubject::ProbedSubject(Probe& probe, Survey survey)
    : probe_(probe),
      survey_(std::move(survey)),
      pass_labels_(unique_labels(survey_.passes)),
      timeline_(survey_.timer_period_ns, timeline_options(survey_)) {}

Subject ProbedSubject::subject(bool follows_pixel_ratio, std::uint64_t draw_calls) {
  Subject subject = {
      .set_scale =
          [this](double scale) {
            trial_.scale = std::min(scale, 1.0);
            wanted_pixel_ratio_ = std::max(scale, 1.0);
          },
      .set_density = [this](double density) { trial_.density = density; },
      .set_draw_factor = [this](std::uint32_t factor) { trial_.draw_factor = factor; },
      .trust_scales = {kShrunkScale},
      .warnings = [this] { return survey_.warnings; },
      .run_loop = [this](std::uint32_t frames, TimingMode timing,
                         bool whole_frame_first) { return run_loop(frames, timing, whole_frame_first); },
      .timeline = survey_.has_timers ? &timeline_ : nullptr};
  // A hook that can change nothing would only let noise name a cause.
  subject.draw_calls_are_fixed = draw_calls < kFewDrawCalls;
  if (subject.draw_calls_are_fixed) subject.set_draw_factor = {};
  if (draw_calls == 0) {
    subject.set_scale = {};
    subject.set_density = {};
  }
  if (follows_pixel_ratio) subject.trust_scales.push_back(kPixelRatio);
  for (std::uint32_t index = 0; index < pass_labels_.size(); ++index)
    subject.stages.push_back(switch_in(trial_.passes_off, pass_labels_[index], index));
  return subject;
}

Switch ProbedSubject::element_switch(std::uint32_t index) {
  return switch_in(trial_.elements_off, survey_.elements[index].label, index);
}

Switch ProbedSubject::user_switch(std::uint32_t index) {
  return switch_in(trial_.switches_off, survey_.switches[index], index);
}

Result<Survey> ProbedSubject::set_pixel_ratio(double ratio) {
  pixel_ratio_ = wanted_pixel_ratio_ = ratio;
  return probe_.set_pixel_ratio(ratio);
}

Result<TrialResult> ProbedSubject::run(std::vector<Timing> frames) {
  if (pixel_ratio_ != wanted_pixel_ratio_) DRUSE_TRY(set_pixel_ratio(wanted_pixel_ratio_));
  trial_.frames = std::move(frames);
  Result<TrialResult> result = probe_.run(trial_);
  DRUSE_TRY(result);
  if (result->frames.size() != trial_.frames.size()) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("the probe drew {} frames of {}", result->frames.size(), trial_.frames.size()));
  }
  timeline_.clear();
  for (std::size_t i = 0; i < trial_.frames.size(); ++i) add_to_timeline(trial_.frames[i], result->frames[i]);
  return result;
}

void ProbedSubject::add_to_timeline(const Timing& timing, const TrialResult::Frame& frame) {
  const std::uint64_t number = frames_++;
  if (timing.kind == Timing::Kind::kElement) return;
  std::vector<PassStamps> passes;
  passes.reserve(frame.stamps.size());
  for (const TrialResult::Stamps& stamps : frame.stamps) {
    passes.push_back({.label = stamps.index < pass_labels_.size()
                                   ? std::string_view(pass_labels_[stamps.index])
                                   : "(other)",
                      .begin_ticks = unsigned_ticks(stamps.begin_ticks),
                      .end_ticks = unsigned_ticks(stamps.end_ticks)});
  }
  timeline_.add({.number = number,
                 .passes = passes,
                 .whole_frame = timing.kind == Timing::Kind::kWhole,
                 .cpu_begin_ms = frame.cpu_begin_ms,
                 .cpu_end_ms = frame.cpu_end_ms,
                 .counters = frame.counters});
}

Result<Loop> ProbedSubject::run_loop(std::uint32_t frames, TimingMode timing, bool whole_frame_first) {
  std::vector<Timing> timings(frames);
  for (std::uint32_t i = 0; i < frames; ++i)
    timings[i].kind = kind_of(timing, (i % 2 == 0) == whole_frame_first);
  return run(std::move(timings)).transform([&](const TrialResult& result) {
    const auto cpu_ms = [](const TrialResult::Frame& frame) { return frame.cpu_end_ms - frame.cpu_begin_ms; };
    double sum_ms = 0;
    for (const TrialResult::Frame& frame : result.frames) sum_ms += cpu_ms(frame);
    // As in Meter::loop(): later frames may have waited for earlier ones, and the first ran cold.
    return Loop{.load_ms = result.elapsed_ms / frames,
                .cpu_ms = std::min(cpu_ms(result.frames.front()), sum_ms / frames)};
  });
}

}  // namespace druse::profile
