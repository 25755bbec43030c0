#include "interposer/watch.h"

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "interposer/call.h"
#include "interposer/replay/session.h"

namespace druse::interposer {
namespace {

constexpr double kCheckEveryMs = 100;
constexpr double kSteadyMs = 1'000;
/// A frame that keeps changing is weighed as it is.
constexpr double kLongestWaitMs = 5'000;
constexpr double kSteadyItemsChange = 0.25;
/// A loading screen can be as steady as the frames that follow it, so a new kind of frame is weighed again.
constexpr int kMostWeighings = 3;
constexpr double kNewItemsFactor = 2;

/// Of all devices. The tracker's lock guards it.
struct Weighed {
  bool is_new(const Frame& frame) const {
    return !std::ranges::includes(parts, frame.parts) || frame.items > kNewItemsFactor * items;
  }

  std::set<std::size_t> parts;
  double items = 0;
  int times = 0;
};

Weighed& weighed() {
  static auto* all = new Weighed();
  return *all;
}

/// Inside a Pause.
void weigh_latest(Device& device, bool is_last) {
  const Tracker::Lock tracker;
  const std::optional<Frame> frame = device.history ? device.history->latest_frame() : std::nullopt;
  if (!frame || !weighed().is_new(*frame) || weighed().times == kMostWeighings) return;
  const int programs_errno = errno;
  const bool wanted = serve_frame(device, *frame, is_last);
  errno = programs_errno;
  weighed() = {frame->parts, frame->items, wanted ? weighed().times + 1 : kMostWeighings};
  device.waiting_since_ms = 0;
}

bool is_due(Device& device) {
  const Tracker::Lock tracker;
  if (weighed().times == kMostWeighings) device.history.reset();
  const double time_ms = now_ms();
  if (!device.history || (time_ms - device.checked_ms < kCheckEveryMs && !device.history->holds_too_much()))
    return false;
  if (std::exchange(device.checked_ms, time_ms) == 0 && weighed().times == 0)
    tell_why_unweighed("it ended abruptly, before its frames had been steady for a second");

  const std::optional<Frame> frame = device.history->latest_frame();
  if (!frame || frame->is_alone || !weighed().is_new(*frame)) {
    device.waiting_since_ms = 0;
    return false;
  }
  if (device.waiting_since_ms == 0 || frame->shape != device.steady_shape ||
      std::abs(frame->items - device.steady_items) > kSteadyItemsChange * device.steady_items) {
    device.steady_since_ms = time_ms;
    device.steady_shape = frame->shape;
    device.steady_items = frame->items;
  }
  if (device.waiting_since_ms == 0) device.waiting_since_ms = time_ms;
  return time_ms - device.steady_since_ms >= kSteadyMs || time_ms - device.waiting_since_ms >= kLongestWaitMs;
}

}  // namespace

void watch(Device& device) {
  if (!is_due(device)) return;
  if (const Pause pause; pause) weigh_latest(device, false);
  Pause::run_held_callbacks();
}

void finish_watching(WGPUDevice handle) {
  const auto device = Tracker::Lock()->find<Device>(handle);
  if (!device) return;
  {
    const Pause pause;
    if (pause) weigh_latest(*device, true);
    const Tracker::Lock tracker;
    device->history.reset();
  }
  Pause::run_held_callbacks();
}

void finish_at_exit() {
  const Pause pause;
  if (!pause) return;
  for (const std::weak_ptr<Device>& known : Tracker::Lock()->devices) {
    if (const auto device = known.lock()) weigh_latest(*device, true);
  }
}

}  // namespace druse::interposer
