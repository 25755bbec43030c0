#include "workload_run.h"

#include <algorithm>
#include <utility>

#include "allocation_counter.h"
#include "console.h"

namespace druse::cli {
namespace {

void raise(std::uint64_t& maximum, std::uint64_t value) { maximum = std::max(maximum, value); }

}  // namespace

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  names.reserve(kWorkloadKinds.size());
  for (const WorkloadKind kind : kWorkloadKinds) names.emplace_back(to_string(kind));
  return names;
}

WorkloadRun::WorkloadRun(WorkloadKind kind, Scene& scene, const View& view, Renderer& renderer,
                         Target& target, std::uint32_t stride)
    : workload_(kind, scene, view,
                {static_cast<double>(target.width()), static_cast<double>(target.height())}),
      scene_(scene),
      renderer_(renderer),
      target_(target),
      stride_(stride) {}

Result<Frame> WorkloadRun::finish_frame() {
  return renderer_.render_and_wait(scene_, workload_.view(), target_);
}

Status WorkloadRun::warm_up(std::uint32_t frames) {
  Result<Frame> frame = finish_frame();
  for (std::uint32_t index = 0; frame && index < frames; ++index) {
    frame = workload_.render(renderer_, target_, stride_).and_then([this](const Frame&) {
      return finish_frame();
    });
  }
  return frame.transform([](const Frame&) {});
}

Result<double> WorkloadRun::measure(std::uint32_t frames) {
  if (const Result<Color> pixel = target_.read_pixel(0, 0); !pixel) return std::unexpected(pixel.error());
  const Stopwatch stopwatch;
  for (std::uint32_t index = 0; index < frames; ++index) {
    const std::uint64_t allocations_before = heap_allocations();
    const Result<Frame> frame = workload_.render(renderer_, target_, stride_);
    raise(worst_.heap_allocations, heap_allocations() - allocations_before);
    if (!frame) return std::unexpected(frame.error());
    raise(worst_.damaged_pixels, static_cast<std::uint64_t>(frame->damage.width * frame->damage.height));
    raise(worst_.memory_bytes, frame->memory.resident_bytes + frame->memory.scratch_bytes);
    for (const CounterField& field : kCounterFields) {
      raise(worst_.counters.*field.member, frame->counters.*field.member);
    }
  }
  if (const Result<Color> pixel = target_.read_pixel(0, 0); !pixel) return std::unexpected(pixel.error());
  const double frame_ms = stopwatch.elapsed_ms() / frames;

  // Only a later call learns that a frame was incomplete.
  return finish_frame().transform([&](const Frame& last) {
    raise(worst_.counters.incomplete_frames, last.counters.incomplete_frames);
    return frame_ms;
  });
}

Result<PicturePair> WorkloadRun::pictures(Renderer fresh_renderer) {
  if (workload_.kind() == WorkloadKind::kZoom) workload_.seek(Workload::kPeriodFrames / 2);
  Result<Image> warm = finish_frame().and_then([this](const Frame&) { return target_.read(); });
  if (!warm) return std::unexpected(warm.error());
  Result<Image> fresh =
      fresh_renderer.create_target(target_.width(), target_.height()).and_then([&](Target&& target) {
        return fresh_renderer.render_and_wait(scene_, workload_.view(), target).and_then([&](const Frame&) {
          return target.read();
        });
      });
  if (!fresh) return std::unexpected(fresh.error());
  return PicturePair{std::move(*warm), std::move(*fresh)};
}

}  // namespace druse::cli
