#include "renderer/cpu_timers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "cpu/workspace.h"

namespace druse::renderer {

class CpuTimers::Source final : public profile::TimerSource {
 public:
  /// Returns the pass's end.
  double write(const profile::QuerySlot& slot, double begin_ms, double duration_ms) {
    const auto ticks = [](double time_ms) { return static_cast<std::uint64_t>(std::round(time_ms * 1e6)); };
    if (slot.begin != profile::QuerySlot::kNone) ticks_[slot.begin] = ticks(begin_ms);
    if (slot.end != profile::QuerySlot::kNone) ticks_[slot.end] = ticks(begin_ms + duration_ms);
    return begin_ms + duration_ms;
  }

  bool on_cpu() const override { return true; }
  double period_ns() const override { return 1; }
  bool acquire() override { return true; }
  void read() override {}
  std::optional<std::span<const std::uint64_t>> collect(bool /*wait*/) override { return ticks_; }

 private:
  std::array<std::uint64_t, 2 * (cpu::kStageNames.size() + 1)> ticks_ = {};
};

CpuTimers::CpuTimers(const profile::TimerOptions& options)
    : FrameTimers(std::make_unique<Source>(), options) {}

void CpuTimers::end_frame_of(double frame_ms, const cpu::StageTimes& stages_ms, const Counters& counters) {
  auto& clock = static_cast<Source&>(*source());
  if (per_pass()) {
    const double staged_ms = std::accumulate(stages_ms.begin(), stages_ms.end(), 0.0);
    double end_ms = clock.write(slot("update"), 0, std::max(frame_ms - staged_ms, 0.0));
    for (std::size_t stage = 0; stage < stages_ms.size(); ++stage) {
      // The others run in every frame, even where a browser's coarse clock reads 0 for them.
      if (stage == std::to_underlying(cpu::Stage::kFilter) && stages_ms[stage] == 0) continue;
      end_ms = clock.write(slot(cpu::kStageNames[stage]), end_ms, stages_ms[stage]);
    }
  } else {
    expect_passes(1);
    clock.write(slot("frame"), 0, frame_ms);
  }
  end_frame(counters);
  flush();
}

}  // namespace druse::renderer
