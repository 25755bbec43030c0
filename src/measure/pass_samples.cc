#include "measure/pass_samples.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

namespace druse::profile {
namespace {

constexpr std::size_t kWorstFrames = 5;
constexpr std::size_t kRecentFrames = 240;

void move_passes_to_cpu(FrameRecord& frame) {
  frame.cpu_spans = std::exchange(frame.passes, {});
  frame.gpu_ms = 0;
}

}  // namespace

PassSamples::Pass& PassSamples::pass_named(std::string_view label) {
  const auto found = std::ranges::find(passes_, label, &Pass::label);
  return found != passes_.end() ? *found : passes_.emplace_back(Pass{.label = std::string(label)});
}

void PassSamples::add_loop(const Timeline& timeline) {
  // Only this list is in the frame's order.
  for (const StageTime& stage : timeline.latest()) pass_named(stage.label);
  for (const PassStatistics& readings : timeline.report()) {
    Pass& pass = pass_named(readings.label);
    std::ranges::copy(timeline.samples_ms(readings.label), std::back_inserter(pass.samples_ms));
    pass.loops.push_back(readings.summary);
    if (readings.below_resolution) ++pass.loops_below_resolution;
  }

  std::ranges::move(timeline.worst_frames(), std::back_inserter(worst_frames_));
  std::ranges::stable_sort(worst_frames_, std::greater(),
                           [](const FrameRecord& frame) { return std::max(frame.cpu_ms, frame.gpu_ms); });
  worst_frames_.resize(std::min(worst_frames_.size(), kWorstFrames));
  std::ranges::move(timeline.recent_frames(), std::back_inserter(recent_frames_));
  if (recent_frames_.size() > kRecentFrames)
    recent_frames_.erase(recent_frames_.begin(), recent_frames_.end() - kRecentFrames);
}

std::vector<PassCost> PassSamples::costs(bool coarse) const {
  std::vector<PassCost> costs;
  for (const Pass& pass : passes_) {
    std::vector<double> typical_ms(pass.loops.size());
    std::ranges::transform(pass.loops, typical_ms.begin(), coarse ? &Summary::mean_ms : &Summary::median_ms);
    Summary summary = summarize(pass.samples_ms);
    if (coarse) summary.median_ms = summary.mean_ms;
    costs.push_back({.label = pass.label,
                     .summary = summary,
                     .below_resolution = 2 * pass.loops_below_resolution > pass.loops.size(),
                     .median = estimate_median(typical_ms),
                     .index = static_cast<std::uint32_t>(costs.size())});
  }
  return costs;
}

void PassSamples::copy_frames(Report& report) const {
  report.worst_frames = worst_frames_;
  report.recent_frames = recent_frames_;
  if (!report.timers.on_cpu) return;
  std::ranges::for_each(report.worst_frames, move_passes_to_cpu);
  std::ranges::for_each(report.recent_frames, move_passes_to_cpu);
}

}  // namespace druse::profile
