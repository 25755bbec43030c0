#include "view/screen.h"

#include <cmath>
#include <utility>

namespace druse::cli {
namespace {

/// Targets are a multiple of this in size, so that resizing the window seldom needs a new one.
constexpr std::uint32_t kBucketPx = 256;

std::uint32_t pixels(double side_px) { return static_cast<std::uint32_t>(std::ceil(side_px)); }

std::array<const Layer*, 3> in_order(const Layers& layers) {
  return {&layers.picture, &layers.marks, &layers.hud};
}

}  // namespace

Result<Screen> Screen::create(const Device& device, WindowSurface surface, const RendererOptions& options) {
  return profile::PassTimers::create(device, {.timeline = {.max_sample_ms = 60'000, .max_passes = 1024}})
      .transform([&](profile::PassTimers timers) {
        return Screen(device, std::move(surface), std::move(timers), options);
      });
}

Screen::Screen(const Device& device, WindowSurface surface, profile::PassTimers timers,
               const RendererOptions& options)
    : device_(device), surface_(std::move(surface)), timers_(std::move(timers)), renderer_(device, options) {}

Status Screen::fit(std::optional<Target>& target, const Layer& layer) {
  const std::uint32_t width_px = kBucketPx * pixels(layer.size_px.width / kBucketPx);
  const std::uint32_t height_px = kBucketPx * pixels(layer.size_px.height / kBucketPx);
  // One bucket too many is kept, or a window dragged to and fro across a boundary would make a target each
  // time.
  const auto suits = [](std::uint32_t side, std::uint32_t wanted) {
    return side == wanted || side == wanted + kBucketPx;
  };
  if (target && suits(target->width(), width_px) && suits(target->height(), height_px)) return {};
  return Target::create(device_, width_px, height_px).transform([&](Target made) {
    target = std::move(made);
  });
}

Result<Frame> Screen::record(const Layer& layer, std::size_t index, WGPUCommandEncoder encoder,
                             const HostTexture& texture) {
  if (layer.scene == nullptr) return {};
  std::optional<Target>& target = targets_[index];
  if (const Status fitted = fit(target, layer); !fitted) return std::unexpected(fitted.error());
  const bool is_picture = index == 0;
  return renderer_.record(*layer.scene, layer.view, *target, encoder, is_picture ? &timers_ : nullptr)
      .and_then([&](const Frame& frame) {
        return target->blit(encoder, texture, {.mode = is_picture ? BlitMode::kReplace : BlitMode::kOver})
            .transform([&] { return frame; });
      });
}

Result<Frame> Screen::record_tilted(const Layers& layers, WGPUCommandEncoder encoder,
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

Result<bool> Screen::show(const Layers& layers) {
  Result<Frame> picture;
  const auto record_all = [&](WGPUCommandEncoder encoder, const HostTexture& texture) -> Status {
    timers_.begin_frame();
    picture =
        layers.camera ? record_tilted(layers, encoder, texture) : record(layers.picture, 0, encoder, texture);
    timers_.resolve(encoder);
    return picture.and_then([&](const Frame&) { return record(layers.marks, 1, encoder, texture); })
        .and_then([&](const Frame&) { return record(layers.hud, 2, encoder, texture); })
        .transform([](const Frame&) {});
  };
  const Size size_px = layers.picture.size_px;
  Result<bool> shown = surface_.present(pixels(size_px.width), pixels(size_px.height), record_all);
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

Status Screen::settle(const Layers& layers) {
  for (std::size_t index = layers.camera ? 1 : 0; index < targets_.size(); ++index) {
    const Layer& layer = *in_order(layers)[index];
    std::optional<Target>& target = targets_[index];
    if (layer.scene == nullptr || !target) continue;
    const Result<Frame> frame = renderer_.render_and_wait(*layer.scene, layer.view, *target);
    if (!frame) return std::unexpected(frame.error());
  }
  timers_.flush();
  return {};
}

void Screen::invalidate() {
  if (std::optional<Target>& target = targets_[0]) target->invalidate();
}

Result<Image> Screen::snapshot(const Layer& layer) {
  return renderer_.snapshot(*layer.scene, layer.view, pixels(layer.size_px.width),
                            pixels(layer.size_px.height));
}

}  // namespace druse::cli
