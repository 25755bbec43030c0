#pragma once

#include <array>
#include <optional>

#include "druse/profile/pass_timers.h"
#include "druse/renderer.h"
#include "druse/slug.h"
#include "druse/window_surface.h"

namespace druse::cli {

/// A scene, drawn from the window's top left corner. One with no scene is left out.
struct Layer {
  const Scene* scene = nullptr;
  View view = {};
  Size size_px = {};
};

/// All that the window shows.
struct Layers {
  Layer picture;  ///< It fills the window, and it alone is timed.
  Layer marks;
  Layer hud;
  /// Shows the picture in perspective, through the slug back end.
  std::optional<Camera> camera = {};
};

/// Puts layers in a window with one submit a frame, as any host of Druse would.
class Screen {
 public:
  static Result<Screen> create(const Device& device, WindowSurface surface, const RendererOptions& options);

  /// False if the window could take no frame.
  Result<bool> show(const Layers& layers);
  /// Waits for the frames so far, and finishes any that was incomplete. Call show() afterwards.
  Status settle(const Layers& layers);
  /// Makes the next frame draw the whole picture.
  void invalidate();
  Result<Image> snapshot(const Layer& layer);

  const profile::Timeline& timeline() const { return timers_.timeline(); }
  /// The last frame in which the picture changed.
  const Frame& last_frame() const { return last_frame_; }

 private:
  Screen(const Device& device, WindowSurface surface, profile::PassTimers timers,
         const RendererOptions& options);

  Status fit(std::optional<Target>& target, const Layer& layer);
  Result<Frame> record(const Layer& layer, std::size_t index, WGPUCommandEncoder encoder,
                       const HostTexture& texture);
  Result<Frame> record_tilted(const Layers& layers, WGPUCommandEncoder encoder, const HostTexture& texture);

  Device device_;
  WindowSurface surface_;
  profile::PassTimers timers_;
  Renderer renderer_;
  std::optional<SlugRenderer> tilted_renderer_;
  std::array<std::optional<Target>, 3> targets_;  ///< For the layers, from the picture up.
  Frame last_frame_;
};

}  // namespace druse::cli
