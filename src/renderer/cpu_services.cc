#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/processor.h"
#include "base/try.h"
#include "renderer/cpu_timers.h"
#include "renderer/services.h"

namespace druse::renderer {
namespace {

constexpr std::uint32_t kMostThreads = 1024;

/// Keeps the totals that a device would, and times its frames while profiling.
class MeasuredBackEnd final : public cpu::BackEnd {
 public:
  using cpu::BackEnd::BackEnd;

  /// With the work of frames that failed, and so never ended.
  Counters totals() {
    Frame latest;
    cpu::BackEnd::end_frame(latest);
    for (const CounterField& field : kCounterFields)
      latest.counters.*field.member += before_frame_.*field.member;
    return latest.counters;
  }

  void begin_frame() override {
    before_frame_ = totals();
    if (timers) {
      timers->begin_frame();
      frame_begin_ms_ = profile::steady_clock_ms();
    }
    cpu::BackEnd::begin_frame();
  }

  void end_frame(Frame& frame) override {
    cpu::BackEnd::end_frame(frame);
    if (!timers) return;
    if (frame.drawn)
      timers->end_frame_of(profile::steady_clock_ms() - frame_begin_ms_, stage_times_ms(), frame.counters);
    frame.stages = timers->timeline().latest();
  }

  std::unique_ptr<CpuTimers> timers;

 private:
  Counters before_frame_;
  double frame_begin_ms_ = 0;
};

class CpuServices final : public Services {
 public:
  explicit CpuServices(const RendererOptions& options)
      : back_end_(std::make_shared<MeasuredBackEnd>(options)),
        engine_(std::make_shared<render::Engine>(back_end_, options)) {}

  const std::shared_ptr<render::Engine>& engine() const override { return engine_; }
  std::string adapter_name() const override {
    return formatted("{} ({}, {} thread{})", processor_name(), cpu::BackEnd::instruction_set(), threads(),
                     threads() == 1 ? "" : "s");
  }
  std::uint32_t threads() const override { return static_cast<std::uint32_t>(back_end_->threads()); }
  Counters counters() const override { return back_end_->totals(); }

  Result<Target> create_target(std::uint32_t width_px, std::uint32_t height_px) override {
    return cpu::PixelSurface::create(width_px, height_px, &back_end_->memory()).transform([](auto surface) {
      return Target(std::move(surface));
    });
  }

  Status compile_shaders(bool /*deep_zoom*/) override { return {}; }

  Result<Frame> record(const Scene& /*scene*/, const View& /*view*/,
                       const std::shared_ptr<render::Surface>& /*surface*/, WGPUCommandEncoder /*encoder*/,
                       profile::PassTimers* /*timers*/) override {
    return fail(
        ErrorCode::kUnsupported,
        "this renderer draws on the CPU, so it has nothing to record in an encoder; use render(), or a "
        "renderer with a device and a GPU back end");
  }

  Status start_profiling(const profile::TimerOptions* options) override {
    const profile::TimerOptions usual = {.timeline = {.max_sample_ms = kLongestSoftwareFrameMs}};
    if (options != nullptr && (options->timeline.max_passes == 0 || options->ring_frames == 0))
      return fail(ErrorCode::kInvalidArgument, "timers need max_passes and ring_frames of 1 or more");
    back_end_->timers = std::make_unique<CpuTimers>(options != nullptr ? *options : usual);
    return {};
  }
  void stop_profiling() override { back_end_->timers.reset(); }
  profile::FrameTimers* timers() const override { return back_end_->timers.get(); }

  Result<std::optional<std::vector<TileLoad>>> survey(
      const Scene& scene, const View& view, const std::shared_ptr<render::Surface>& surface) override {
    const auto tiles = [](std::size_t side_px) {
      return (side_px + TileLoad::kSidePx - 1) / TileLoad::kSidePx;
    };
    std::vector<TileLoad> loads(tiles(surface->width_px) * tiles(surface->height_px));
    const std::unique_ptr<cpu::BackEnd, decltype([](cpu::BackEnd* ended) { ended->survey_into(nullptr); })>
        surveying(back_end_.get());
    surveying->survey_into(&loads);
    DRUSE_TRY(engine_->render(scene.store(), view, surface, {.until_done = true}));
    return loads;
  }

 private:
  std::shared_ptr<MeasuredBackEnd> back_end_;
  std::shared_ptr<render::Engine> engine_;
};

}  // namespace

std::unique_ptr<Services> create_cpu_services(const RendererOptions& options) {
  RendererOptions on_cpu = options;
  on_cpu.backend = Backend::kCpu;
  on_cpu.threads = std::min(options.threads, kMostThreads);
  return std::make_unique<CpuServices>(on_cpu);
}

}  // namespace druse::renderer
