#pragma once

#include <webgpu.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "druse/renderer.h"

namespace druse {

namespace profile {
class PassTimers;
}

/// The attachments of the host's render pass.
struct PassFormat {
  /// Takes premultiplied colour: linear if the format is an sRGB or a float one, else sRGB-encoded.
  WGPUTextureFormat color = WGPUTextureFormat_RGBA8Unorm;
  /// Undefined for a pass without one. Depth is tested and never written, and stencil is left alone.
  WGPUTextureFormat depth = WGPUTextureFormat_Undefined;
  WGPUCompareFunction depth_compare = WGPUCompareFunction_LessEqual;
  std::uint32_t sample_count = 1;

  bool operator==(const PassFormat&) const = default;
};

/// How a scene, which lies in the plane z = 0, is seen in the host's pass.
struct Camera {
  /// From (x, y, 0, 1) of the scene to WebGPU's clip space. It is column-major, as in WGSL and GLM.
  std::array<double, 16> matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  /// The pass's viewport, in whole pixels: all of its attachments unless the host sets another.
  Rect viewport;
  double pixel_ratio = 1;  ///< Pixels for each pixel of a non-scaling stroke.
  /// In perspective, the point of the scene where non-scaling strokes have their width, and filters and
  /// patterns their full resolution. By default it is the one in the middle of the viewport.
  std::optional<Point> focus = {};
};

/// Draws one scene inside the host's own render pass, under any 4x4 matrix:
///
///     renderer.prepare(scene, camera, encoder);
///     ...begin a pass, and draw what may hide the scene...
///     renderer.draw(pass);
///
/// It shows one scene through one camera in each submit, so use one for each scene and each eye. They
/// share their pipelines and the scenes' encodings. Scenes, renderers and devices can be destroyed in any
/// order. docs/backends.md has the limits.
class SlugRenderer {
 public:
  SlugRenderer(const Device& device, const PassFormat& format, const RendererOptions& options = {});
  ~SlugRenderer();
  SlugRenderer(SlugRenderer&& other) noexcept;
  SlugRenderer& operator=(SlugRenderer&& other) noexcept;

  /// Uploads what has changed, and records the passes for filters, patterns and layers. Call it outside
  /// any pass, and submit or drop `encoder` before the next call. A frame that is dropped loses nothing: the
  /// next one repeats its work. With `timers` those passes take slots in the host's frame.
  [[nodiscard]] Result<Frame> prepare(const Scene& scene, const Camera& camera, WGPUCommandEncoder encoder,
                                      profile::PassTimers* timers = nullptr);
  /// Records one draw call, and replaces the pass's pipeline and its bind group 0. While nothing changes,
  /// one prepare() serves any number of frames. It draws nothing if the last prepare() failed or its
  /// scene is gone.
  void draw(WGPURenderPassEncoder pass) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace druse
