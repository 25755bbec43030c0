#include <utility>

#include "base/try.h"
#include "renderer/services.h"
#include "slug/back_end.h"
#include "tile/back_end.h"

namespace druse::renderer {
namespace {

std::shared_ptr<resident::DeviceBackEnd> create_back_end(const Device& device,
                                                         const RendererOptions& options) {
  if (options.backend == Backend::kSlug) return std::make_shared<slug::BackEnd>(device, options);
  return std::make_shared<tile::BackEnd>(device, options);
}

class DeviceServices final : public Services {
 public:
  DeviceServices(const Device& device, const RendererOptions& options)
      : back_end_(create_back_end(device, options)),
        engine_(std::make_shared<render::Engine>(back_end_, options)) {}

  const std::shared_ptr<render::Engine>& engine() const override { return engine_; }
  std::string adapter_name() const override { return device().adapter().name; }
  std::uint32_t threads() const override { return 0; }
  Counters counters() const override { return device().counters(); }

  Result<Target> create_target(std::uint32_t width_px, std::uint32_t height_px) override {
    return Target::create(device(), width_px, height_px);
  }

  Status compile_shaders(bool deep_zoom) override {
    DRUSE_TRY(back_end_->context().take_error());
    return back_end_->compile_shaders(deep_zoom);
  }

  Result<Frame> record(const Scene& scene, const View& view, const std::shared_ptr<render::Surface>& surface,
                       WGPUCommandEncoder encoder, profile::PassTimers* timers) override {
    if (encoder == nullptr) return fail(ErrorCode::kInvalidArgument, "the encoder is null");
    gpu::Encoder commands(back_end_->context(), encoder);
    render::HostEncoder host = {commands, timers};
    return engine_->render(scene.store(), view, surface, {.host = &host});
  }

  Status start_profiling(const profile::TimerOptions* options) override {
    profile::TimerOptions usual = {.timeline = {.max_passes = kMostTimedPasses}};
    if (device().adapter().kind == AdapterKind::kSoftware)
      usual.timeline.max_sample_ms = kLongestSoftwareFrameMs;
    return profile::PassTimers::create(device(), options != nullptr ? *options : usual)
        .transform([&](profile::PassTimers timers) {
          back_end_->timers() = std::make_unique<profile::PassTimers>(std::move(timers));
        });
  }
  void stop_profiling() override { back_end_->timers().reset(); }
  profile::FrameTimers* timers() const override { return back_end_->timers().get(); }

  Result<std::optional<std::vector<TileLoad>>> survey(
      const Scene& scene, const View& view, const std::shared_ptr<render::Surface>& surface) override {
    DRUSE_TRY(engine_->render(scene.store(), view, surface, {.until_done = true}));
    return back_end_->survey(surface->width_px, surface->height_px);
  }

 private:
  const Device& device() const { return back_end_->device(); }

  std::shared_ptr<resident::DeviceBackEnd> back_end_;
  std::shared_ptr<render::Engine> engine_;
};

}  // namespace

std::unique_ptr<Services> create_device_services(const Device& device, const RendererOptions& options) {
  return std::make_unique<DeviceServices>(device, options);
}

}  // namespace druse::renderer
