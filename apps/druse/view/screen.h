#pragma once

#include <array>
#include <memory>
#include <optional>

#include "back_end.h"
#include "druse/renderer.h"
#include "druse/slug.h"
#include "view/window.h"

namespace druse::cli {

/// A scene, drawn from the window's top left corner. One with no scene is left out.
struct Layer {
  const Scene* scene = nullptr;
  View view = {};
  Size size_px = {};
};

/// All that the window shows.
struct Layers {
  static constexpr std::size_t kCount = 3;

  Layer picture;  ///< It fills the window, and it alone is timed.
  Layer marks;
  Layer hud;
  /// Shows the picture in perspective, through the slug back end.
  std::optional<Camera> camera = {};

  /// From the picture up.
  const Layer& operator[](std::size_t index) const { return index == 0 ? picture : index == 1 ? marks : hud; }
};

/// Puts layers in a window.
class Screen {
 public:
  /// The window outlives the screen.
  static Result<std::unique_ptr<Screen>> create(const BackEnd& back_end, Window& window);
  virtual ~Screen() = default;

  /// False if the window could take no frame.
  virtual Result<bool> show(const Layers& layers) = 0;
  /// Waits for the frames so far, and finishes any that was incomplete. Call show() afterwards.
  virtual Status settle(const Layers& layers) = 0;
  /// The window has lost its pixels.
  virtual void expose() {}
  virtual const profile::Timeline& timeline() const = 0;

  /// Makes the next frame draw the whole picture.
  void invalidate();
  Result<Image> snapshot(const Layer& layer);
  /// The last frame in which the picture changed.
  const Frame& last_frame() const { return last_frame_; }
  /// Running totals.
  Counters counters() const { return renderer_.counters(); }

 protected:
  static constexpr profile::TimelineOptions kTimeline = {.max_sample_ms = 60'000, .max_passes = 1024};

  explicit Screen(Renderer renderer) : renderer_(std::move(renderer)) {}

  static std::uint32_t whole_px(double side_px);
  /// Gives a layer a target that is large enough, and returns it.
  Result<Target*> target_for(const Layers& layers, std::size_t index);

  Renderer renderer_;
  std::array<std::optional<Target>, Layers::kCount> targets_;
  Frame last_frame_;
};

Result<std::unique_ptr<Screen>> create_gpu_screen(const BackEnd& back_end, const Window& window);
Result<std::unique_ptr<Screen>> create_cpu_screen(const BackEnd& back_end, const Window& window);

}  // namespace druse::cli
