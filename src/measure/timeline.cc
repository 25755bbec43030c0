#include "druse/profile/timeline.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "measure/frame_log.h"
#include "measure/series.h"

namespace druse::profile {
namespace {

constexpr std::string_view kOtherLabel = "(other)";
constexpr std::string_view kWholeFrameLabel = "frame";

struct Label {
  Series series;
  std::uint64_t last_frame = 0;  ///< The latest frame timed by pass that had this label, counting from 1.
  double frame_sum_ms = 0;
  bool frame_rejected = false;
};

}  // namespace

struct Timeline::State {
  State(double period_ns, const TimelineOptions& timeline_options)
      : options(timeline_options), tick_ms(period_ns * 1e-6) {
    frame_labels.reserve(options.max_passes);
    latest.reserve(options.max_passes);
  }

  Label& label_for(std::string_view name) {
    const auto found =
        std::ranges::find(labels, name, [](const Label& label) { return label.series.label(); });
    if (found != labels.end()) return *found;
    if (labels.size() >= std::size_t{4} * options.max_passes && name != kOtherLabel)
      return label_for(kOtherLabel);
    return labels.emplace_back(Series(name, options));
  }

  bool is_current(const Label& label) const {
    return !label.series.empty() && timed_frames - label.last_frame < std::max(options.stale_frames, 1U);
  }

  /// Nothing if the reading cannot be right. Counters that have wrapped or been reset run backwards.
  std::optional<double> elapsed_ms(std::uint64_t begin_ticks, std::uint64_t end_ticks) const {
    if (end_ticks < begin_ticks) return std::nullopt;
    const double elapsed = static_cast<double>(end_ticks - begin_ticks) * tick_ms;
    return elapsed <= options.max_sample_ms ? std::optional(elapsed) : std::nullopt;
  }

  /// Counts a reading as accepted or rejected, and learns the timer's step from it.
  std::optional<double> admit(const PassStamps& pass) {
    const auto elapsed = elapsed_ms(pass.begin_ticks, pass.end_ticks);
    ++(elapsed ? accepted : rejected);
    if (!elapsed) return std::nullopt;
    if (!first_ticks) first_ticks = pass.begin_ticks;
    const std::uint64_t since_first =
        std::max(pass.begin_ticks, *first_ticks) - std::min(pass.begin_ticks, *first_ticks);
    step_ticks = std::gcd(std::gcd(step_ticks, since_first), pass.end_ticks - pass.begin_ticks);
    return elapsed;
  }

  void add_whole_frame(const PassStamps& stamps) {
    const auto elapsed = admit(stamps);
    if (!elapsed) return;
    whole_frame.add(*elapsed);
    logged.totals.gpu_ms = *elapsed;
    logged.passes.push_back({.label = kWholeFrameLabel, .duration_ms = *elapsed});
  }

  void add_passes(std::span<const PassStamps> passes) {
    ++timed_frames;
    frame_labels.clear();
    std::uint64_t earliest = UINT64_MAX;
    std::uint64_t latest_end = 0;
    for (const PassStamps& pass : passes) {
      if (!elapsed_ms(pass.begin_ticks, pass.end_ticks)) continue;
      earliest = std::min(earliest, pass.begin_ticks);
      latest_end = std::max(latest_end, pass.end_ticks);
    }

    double sum_ms = 0;
    for (const PassStamps& pass : passes) {
      Label& label = label_for(pass.label);
      if (std::exchange(label.last_frame, timed_frames) != timed_frames) {
        label.frame_sum_ms = 0;
        label.frame_rejected = false;
        frame_labels.push_back(&label);
      }
      const auto elapsed = admit(pass);
      label.frame_rejected |= !elapsed;
      if (!elapsed) continue;
      label.frame_sum_ms += *elapsed;
      sum_ms += *elapsed;
      logged.passes.push_back({.label = label.series.label(),
                               .offset_ms = static_cast<double>(pass.begin_ticks - earliest) * tick_ms,
                               .duration_ms = *elapsed});
    }

    latest.clear();
    for (Label* label : frame_labels) {
      if (!label->frame_rejected) label->series.add(label->frame_sum_ms);
      if (!label->series.empty()) latest.push_back(label->series.latest());
    }
    update_hottest();

    // A total without one of its passes would read low.
    if (logged.passes.size() != passes.size()) return;
    if (const auto elapsed = elapsed_ms(earliest, latest_end)) {
      total.add(*elapsed);
      sum_of_passes.add(sum_ms);
      logged.totals.gpu_ms = *elapsed;
    } else {
      ++rejected;
    }
  }

  void update_hottest() {
    if (hottest != nullptr && !is_current(*hottest)) hottest = nullptr;
    double to_beat_ms = hottest != nullptr ? hottest->series.average_ms() * (1 + options.hottest_margin) : 0;
    for (const Label& label : labels) {
      if (!is_current(label) || label.series.average_ms() <= to_beat_ms) continue;
      hottest = &label;
      to_beat_ms = label.series.average_ms();
    }
  }

  TimelineOptions options;
  double tick_ms;

  std::deque<Label> labels;  ///< Never moved or removed: views of their names are handed out.
  std::vector<Label*> frame_labels;
  std::vector<StageTime> latest;
  const Label* hottest = nullptr;
  Series total{"total", options};
  Series sum_of_passes{"sum of passes", options};
  Series whole_frame{kWholeFrameLabel, options};

  LoggedFrame logged{options.max_passes};
  FrameLog log{options};

  std::uint64_t timed_frames = 0;
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
  std::optional<std::uint64_t> first_ticks;
  std::uint64_t step_ticks = 0;
};

Timeline::Timeline(double period_ns, const TimelineOptions& options)
    : state_(std::make_unique<State>(period_ns, options)) {}
Timeline::~Timeline() = default;
Timeline::Timeline(Timeline&& other) noexcept = default;
Timeline& Timeline::operator=(Timeline&& other) noexcept = default;

void Timeline::add(const FrameSample& frame) {
  LoggedFrame& logged = state_->logged;
  logged.totals = {.number = frame.number,
                   .cpu_begin_ms = frame.cpu_begin_ms,
                   .cpu_ms = frame.cpu_end_ms - frame.cpu_begin_ms,
                   .counters = frame.counters};
  logged.passes.clear();
  logged.cpu_spans.clear();
  for (const CpuSpan& span : frame.cpu_spans) {
    logged.cpu_spans.push_back({.label = intern(span.label),
                                .offset_ms = span.begin_ms - frame.cpu_begin_ms,
                                .duration_ms = span.end_ms - span.begin_ms});
  }
  if (!frame.passes.empty()) {
    if (frame.whole_frame) {
      state_->add_whole_frame(frame.passes.front());
    } else {
      state_->add_passes(frame.passes);
    }
  }
  state_->log.add(logged);
}

void Timeline::clear() {
  for (Label& label : state_->labels) label.series.clear();
  for (Series* series : {&state_->total, &state_->sum_of_passes, &state_->whole_frame}) series->clear();
  state_->latest.clear();
  state_->hottest = nullptr;
  state_->log.clear();
  state_->accepted = state_->rejected = 0;
}

std::vector<PassStatistics> Timeline::report() const {
  std::vector<PassStatistics> passes;
  for (const Label& label : state_->labels) {
    if (state_->is_current(label)) passes.push_back(label.series.statistics());
  }
  std::ranges::stable_sort(passes, std::greater(), &PassStatistics::average_ms);
  return passes;
}

std::span<const double> Timeline::samples_ms(std::string_view label) const {
  const auto found =
      std::ranges::find(state_->labels, label, [](const Label& each) { return each.series.label(); });
  return found != state_->labels.end() ? found->series.window_ms() : std::span<const double>();
}

std::string_view Timeline::hottest() const {
  return state_->hottest != nullptr ? state_->hottest->series.label() : std::string_view();
}

std::span<const StageTime> Timeline::latest() const { return state_->latest; }
PassStatistics Timeline::total() const { return state_->total.statistics(); }
PassStatistics Timeline::sum_of_passes() const { return state_->sum_of_passes.statistics(); }
PassStatistics Timeline::whole_frame() const { return state_->whole_frame.statistics(); }
std::vector<FrameRecord> Timeline::worst_frames() const { return state_->log.worst(); }
std::vector<FrameRecord> Timeline::recent_frames() const { return state_->log.recent(); }
std::uint64_t Timeline::accepted_samples() const { return state_->accepted; }
std::uint64_t Timeline::rejected_samples() const { return state_->rejected; }
double Timeline::resolution_ms() const { return static_cast<double>(state_->step_ticks) * state_->tick_ms; }
std::string_view Timeline::intern(std::string_view label) { return state_->label_for(label).series.label(); }

}  // namespace druse::profile
