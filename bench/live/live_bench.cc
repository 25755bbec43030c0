// Times dragging and hit testing among 10,000 and 100,000 shapes: live_bench [FRAMES]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "druse/hit_tester.h"
#include "druse/profile/frame_timers.h"
#include "druse/profile/statistics.h"
#include "druse/renderer.h"

namespace druse {
namespace {

using profile::steady_clock_ms;
using profile::summarize;

constexpr std::uint32_t kSide = 1600;

/// Stroked discs at random, about one deep, all in one group.
struct Crowd {
  explicit Crowd(int count) {
    const double radius = kSide / std::sqrt(3.0 * count);
    for (int i = 0; i < count; ++i) {
      const Node shape = scene.add_shape(group, Path::circle(place(), radius));
      scene.set_fill_color(shape, Color::rgb(random())).value();
      scene.set_stroke(shape, Stroke{.style = {.width = radius / 4}}).value();
      if (i == count / 2) middle = shape;
    }
  }
  Point place() { return {anywhere(random), anywhere(random)}; }

  Scene scene;
  Node group = scene.add_group(scene.root());
  Node middle;
  std::mt19937 random{1};
  std::uniform_real_distribution<double> anywhere{0, kSide};
};

Status time_drag(const Device& device, Crowd& crowd, Node dragged, const char* name, int frames) {
  Renderer renderer(device);
  Result<Target> target = Target::create(device, kSide, kSide);
  if (!target) return std::unexpected(target.error());
  if (Status started = renderer.start_profiling(); !started) return started;
  renderer.timers()->set_mode(profile::TimingMode::kWholeFrame);

  std::vector<double> whole_ms;
  std::vector<double> before_recording_ms;
  std::uint64_t bytes = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const double start_ms = steady_clock_ms();
    crowd.scene.set_transform(dragged, Transform::translate(3 + 3 * (frame % 10), 0)).value();
    const double edit_ms = steady_clock_ms() - start_ms;
    const Result<Frame> drawn = renderer.render(crowd.scene, {}, *target);
    whole_ms.push_back(steady_clock_ms() - start_ms);
    if (!drawn) return std::unexpected(drawn.error());
    bytes = drawn->counters.buffer_write_bytes;
    renderer.timers()->flush();
    const std::vector<profile::FrameRecord> records = renderer.timers()->timeline().recent_frames();
    before_recording_ms.push_back(edit_ms);
    for (const auto& span : records.back().cpu_spans) {
      if (span.label == "update" || span.label == "upload") before_recording_ms.back() += span.duration_ms;
    }
  }
  std::printf("  drag %s: %lu bytes; %.4f ms in the call, %.4f ms of it up to the end of the buffer write\n",
              name, bytes, summarize(whole_ms).median_ms, summarize(before_recording_ms).median_ms);
  crowd.scene.set_transform(dragged, {}).value();
  return {};
}

void time_hits(Crowd& crowd) {
  HitTester tester(crowd.scene);
  const double start_ms = steady_clock_ms();
  tester.at({});
  std::printf("  index built in %.1f ms\n", steady_clock_ms() - start_ms);
  const auto time = [&](const char* name, double tolerance, Node dragged) {
    std::vector<double> times_ms;
    int hits = 0;
    for (int i = 0; i < 10'000; ++i) {
      const Point point = crowd.place();
      const double asked_ms = steady_clock_ms();
      if (dragged) crowd.scene.set_transform(dragged, Transform::translate(i % 30, 0)).value();
      hits += tester.at(point, {.tolerance = tolerance}) ? 1 : 0;
      times_ms.push_back(steady_clock_ms() - asked_ms);
    }
    const profile::Summary summary = summarize(times_ms);
    std::printf("  hit test%s: median %.2f us, 99th percentile %.2f us, %d%% hit\n", name,
                1000 * summary.median_ms, 1000 * summary.p99_ms, hits / 100);
  };
  time("", 0, {});
  time(" within 3 px", 3, {});
  time(" after dragging one shape", 0, crowd.middle);
  time(" after dragging them all", 0, crowd.group);
}

Status run(int frames) {
  const Result<Device> device = Device::create();
  if (!device) return std::unexpected(device.error());
  for (const int count : {10'000, 100'000}) {
    std::printf("%d shapes, %s\n", count, device->adapter().name.c_str());
    Crowd crowd(count);
    Status dragged = time_drag(*device, crowd, crowd.middle, "one shape", frames).and_then([&] {
      return time_drag(*device, crowd, crowd.group, "them all", frames);
    });
    if (!dragged) return dragged;
    time_hits(crowd);
  }
  return {};
}

}  // namespace
}  // namespace druse

int main(int argc, char** argv) {
  const druse::Status status =
      druse::run(argc > 1 ? std::max(static_cast<int>(std::strtol(argv[1], nullptr, 10)), 1) : 200);
  if (!status) std::fprintf(stderr, "live_bench: %s\n", druse::to_string(status.error()).c_str());
  return status ? 0 : 1;
}
