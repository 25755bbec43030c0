#include <utility>

#include "druse/profile/pass_timers.h"
#include "druse/window_surface.h"
#include "view/screen.h"

namespace druse::cli {
namespace {

/// Shows the layers with one submit a frame, as any host of Druse would.
class GpuScreen final : public Screen {
 public:
  using Screen::kTimeline;

  GpuScreen(const BackEnd& back_end, WindowSurface surface, profile::PassTimers timers)
      : Screen(back_end.create_renderer()),
        device_(*back_end.device()),
        surface_(std::move(surface)),
        timers_(std::move(timers)) {}

  Result<bool> show(const Layers& layers) override;
  Status settle(const Layers& layers) override;
  const profile::Timeline& timeline() const override { return timers_.timeline(); }

 private:
  Result<Frame> record(const Layers& layers, std::size_t index, WGPUCommandEncoder encoder,
                       const HostTexture& texture);
  Result<Frame> record_tilted(const Layers& layers, WGPUCommandEncoder encoder, const HostTexture& texture);

  Device device_;
  WindowSurface surface_;
  profile::PassTimers timers_;
  std::optional<SlugRenderer> tilted_renderer_;
};

Result<Frame> GpuScreen::record(const Layers& layers, std::size_t index, WGPUCommandEncoder encoder,
                                const HostTexture& texture) {
  const Layer& layer = layers[index];
  if (layer.scene == nullptr) return {};
  const Result<Target*> fitted = target_for(layers, index);
  if (!fitted) return std::unexpected(fitted.error());
  Target* target = *fitted;
  const bool is_picture = index == 0;
  return renderer_.record(*layer.scene, layer.view, *target, encoder, is_picture ? &timers_ : nullptr)
      .and_then([&](const Frame& frame) {
        return target->blit(encoder, texture, {.mode = is_picture ? BlitMode::kReplace : BlitMode::kOver})
            .transform([&] { return frame; });
      });
}

Result<Frame> GpuScreen::record_tilted(const Layers& layers, WGPUCommandEncoder encoder,
                                       const HostTexture& texture) {
  SlugRenderer& renderer =
      tilted_renderer_ ? *tilted_renderer_ : tilted_renderer_.emplace(device_, PassFormat{texture.format});
  Result<Frame> frame =
      renderer.prepare(*layers.picture.scene, layers.camera.value_or(Camera()), encoder, &timers_);
  if (!frame) return frame;
  const Color background = layers.picture.view.background;
  const WGPURenderPassColorAttachment attachment = {
      .view = texture.view,
      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
      .loadOp = WGPULoadOp_Clear,
      .storeOp = WGPUStoreOp_Store,
      .clearValue = {background.red, background.green, background.blue, 1}};
  const profile::Stage stage = {.label = "tilted",
                                .colors = {&attachment, 1},
                                .render = [&](WGPURenderPassEncoder pass) { renderer.draw(pass); }};
  timers_.record(encoder, {&stage, 1});
  frame->drawn = true;
  return frame;
}

Result<bool> GpuScreen::show(const Layers& layers) {
  Result<Frame> picture;
  const auto record_all = [&](WGPUCommandEncoder encoder, const HostTexture& texture) -> Status {
    timers_.begin_frame();
    picture = layers.camera ? record_tilted(layers, encoder, texture) : record(layers, 0, encoder, texture);
    timers_.resolve(encoder);
    return picture.and_then([&](const Frame&) { return record(layers, 1, encoder, texture); })
        .and_then([&](const Frame&) { return record(layers, 2, encoder, texture); })
        .transform([](const Frame&) {});
  };
  const Size size_px = layers.picture.size_px;
  Result<bool> shown = surface_.present(whole_px(size_px.width), whole_px(size_px.height), record_all);
  if (!shown) {
    renderer_.discarded();
    tilted_renderer_.reset();
    return shown;
  }
  renderer_.submitted();
  if (picture->drawn) {
    timers_.end_frame(picture->counters);
    last_frame_ = *picture;
  }
  return shown;
}

Status GpuScreen::settle(const Layers& layers) {
  for (std::size_t index = layers.camera ? 1 : 0; index < targets_.size(); ++index) {
    const Layer& layer = layers[index];
    std::optional<Target>& target = targets_[index];
    if (layer.scene == nullptr || !target) continue;
    const Result<Frame> frame = renderer_.render_and_wait(*layer.scene, layer.view, *target);
    if (!frame) return std::unexpected(frame.error());
  }
  timers_.flush();
  return {};
}

}  // namespace

Result<std::unique_ptr<Screen>> create_gpu_screen(const BackEnd& back_end, const Window& window) {
  Result<WindowSurface> surface = window.create_surface(*back_end.device());
  if (!surface) return std::unexpected(surface.error());
  return profile::PassTimers::create(*back_end.device(), {.timeline = GpuScreen::kTimeline})
      .transform([&](profile::PassTimers timers) -> std::unique_ptr<Screen> {
        return std::make_unique<GpuScreen>(back_end, std::move(*surface), std::move(timers));
      });
}

}  // namespace druse::cli
