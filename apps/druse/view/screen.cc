#include "view/screen.h"

#include <cmath>
#include <utility>

namespace druse::cli {

Result<std::unique_ptr<Screen>> Screen::create(const BackEnd& back_end, Window& window) {
  return back_end.device() != nullptr ? create_gpu_screen(back_end, window)
                                      : create_cpu_screen(back_end, window);
}

std::uint32_t Screen::whole_px(double side_px) { return static_cast<std::uint32_t>(std::ceil(side_px)); }

Result<Target*> Screen::target_for(const Layers& layers, std::size_t index) {
  // Textures are a multiple of a bucket in size, so that resizing the window seldom needs a new one. Memory
  // is cheap to get, and the CPU would pay for each pixel too many in every frame.
  const std::uint32_t bucket_px = renderer_.backend() == Backend::kCpu ? 1 : 256;
  const std::uint32_t width_px = bucket_px * whole_px(layers[index].size_px.width / bucket_px);
  const std::uint32_t height_px = bucket_px * whole_px(layers[index].size_px.height / bucket_px);
  // One bucket too many is kept, or a window dragged to and fro across a boundary would make a target each
  // time.
  const auto suits = [&](std::uint32_t side, std::uint32_t wanted) {
    return side == wanted || side == wanted + bucket_px;
  };
  std::optional<Target>& target = targets_[index];
  if (target && suits(target->width(), width_px) && suits(target->height(), height_px)) return &*target;
  return renderer_.create_target(width_px, height_px).transform([&](Target made) {
    return &target.emplace(std::move(made));
  });
}

void Screen::invalidate() {
  if (std::optional<Target>& target = targets_[0]) target->invalidate();
}

Result<Image> Screen::snapshot(const Layer& layer) {
  return renderer_.snapshot(*layer.scene, layer.view, whole_px(layer.size_px.width),
                            whole_px(layer.size_px.height));
}

}  // namespace druse::cli
