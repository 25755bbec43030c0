#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "druse/backend.h"
#include "druse/color.h"
#include "druse/counters.h"
#include "druse/deadline.h"
#include "druse/detail/webgpu_types.h"
#include "druse/device.h"
#include "druse/frame.h"
#include "druse/geometry.h"
#include "druse/host_texture.h"
#include "druse/image.h"
#include "druse/pending.h"
#include "druse/profile/timeline.h"
#include "druse/renderer_options.h"
#include "druse/result.h"
#include "druse/scene.h"
#include "druse/threads.h"
#include "druse/view.h"

namespace druse {

namespace profile {
class FrameTimers;
class PassTimers;
struct TimerOptions;
}  // namespace profile
namespace render {
class SceneSource;
struct Surface;
}  // namespace render
namespace renderer {
class Services;
}

/// The persistent picture of one view: premultiplied sRGB, with a byte each for red, green, blue and alpha.
/// The CPU back end draws into ordinary memory, and the others into an RGBA8Unorm texture of their device.
class Target {
 public:
  /// In memory of its own, at most 32,768 px a side. It starts transparent.
  [[nodiscard]] static Result<Target> create(std::uint32_t width_px, std::uint32_t height_px);
  /// Draws straight into the caller's memory, which only frames and reads of this target touch. With
  /// `row_bytes` 0 the rows have no gaps. The first frame replaces every pixel, and later ones keep those
  /// that have not changed, so call invalidate() if anything else writes there.
  [[nodiscard]] static Result<Target> adopt(std::span<std::uint8_t> pixels, std::uint32_t width_px,
                                            std::uint32_t height_px, std::size_t row_bytes = 0);
  /// In a texture.
  [[nodiscard]] static Result<Target> create(const Device& device, std::uint32_t width_px,
                                             std::uint32_t height_px);
  /// Draws straight into a host's RGBA8Unorm texture with StorageBinding usage, and takes a reference to it.
  /// Frames keep the pixels that have not changed, so call invalidate() if anything else writes to it.
  /// read() and blit() also need TextureBinding usage, read_pixel() CopySrc, and the slug back end
  /// RenderAttachment.
  [[nodiscard]] static Result<Target> adopt(const Device& device, WGPUTexture texture);
  /// For Druse's own layers.
  explicit Target(std::shared_ptr<render::Surface> surface);
  ~Target();
  Target(Target&& other) noexcept;
  Target& operator=(Target&& other) noexcept;

  std::uint32_t width() const;
  std::uint32_t height() const;
  /// From the first pixel to the last, with row_bytes() from one row to the next. A frame is there when
  /// render() returns. For a texture they are empty and 0.
  std::span<std::uint8_t> pixels() const;
  std::size_t row_bytes() const;
  /// For sampling or copying. The target owns it. Null for a target in ordinary memory.
  WGPUTexture texture() const;
  /// Discards every cached pixel, filter and pattern results too, so that the next frame draws them all.
  void invalidate();
  /// Records a render pass that draws the picture into a host's texture, pixel for pixel. It fails
  /// for a target in ordinary memory.
  [[nodiscard]] Status blit(WGPUCommandEncoder encoder, const HostTexture& destination,
                            const BlitOptions& options = {}) const;

  /// Waits for the picture that was last asked for, and returns it with straight alpha. If that frame was
  /// incomplete it is drawn again first. A read never gives an older picture: where the last cannot be had,
  /// because its frame failed or is still in a host's encoder, the read fails.
  [[nodiscard]] Result<Image> read() const;
  /// The same without waiting.
  [[nodiscard]] Pending<Image> start_read() const;
  /// One pixel of that picture. It creates nothing after the first call.
  [[nodiscard]] Result<Color> read_pixel(std::uint32_t x, std::uint32_t y) const;

 private:
  friend class Renderer;
  friend class render::SceneSource;

  std::shared_ptr<render::Surface> surface_;
};

/// Draws scenes, and keeps what it has made of each until that or the renderer is destroyed.
/// Scenes, targets, renderers and devices can be destroyed in any order.
class Renderer {
 public:
  /// Draws on the CPU, whichever back end the options name, and loads no GPU library. Use it, its targets and
  /// its scenes on one thread at a time; different renderers can draw different scenes at once.
  explicit Renderer(const RendererOptions& options = {});
  /// With Backend::kCpu it makes no use of the device.
  explicit Renderer(const Device& device, const RendererOptions& options = {});
  ~Renderer();
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;

  Backend backend() const;
  /// What draws, for reports: the device's adapter, or the processor with its instruction set and threads.
  std::string adapter_name() const;
  /// How many threads draw. 0 on a device.
  std::uint32_t threads() const;
  /// A target of the kind that this renderer draws into. It counts against `max_memory_bytes`.
  [[nodiscard]] Result<Target> create_target(std::uint32_t width_px, std::uint32_t height_px) const;

  /// Compiles the shaders now, which the first frame does otherwise. `deep_zoom` adds the one for paths that
  /// reach 32,768 px, which else waits for the first such frame, and can take seconds until the driver has
  /// cached it. Filters compile theirs when they are first drawn. On the CPU it does nothing.
  [[nodiscard]] Status compile_shaders(bool deep_zoom = false);

  /// Brings `target` up to date with one submit, or none if nothing changed. After edits alone it draws just
  /// the tiles around them. A frame that outgrows its working memory keeps the previous pixels; a later call
  /// counts it in `incomplete_frames` and draws it whole.
  ///
  /// It waits for the GPU only when eight frames are on their way, and for a frame that is likely to outgrow
  /// its memory, so a scene's first is never incomplete. With RendererOptions::never_wait it never does.
  /// On the CPU a frame is always whole, and done when this returns.
  [[nodiscard]] Result<Frame> render(const Scene& scene, const View& view, Target& target);
  /// The same, but waits until the target holds the whole picture. A deadline is looked at between submits.
  [[nodiscard]] Result<Frame> render_and_wait(const Scene& scene, const View& view, Target& target,
                                              const Deadline& deadline = {});
  /// Draws a whole picture and reads it back, with straight alpha. It can be 1,000,000 px a side.
  /// If it is of a document's page, with one side rounded up, the page fills the last row or column too.
  /// In a Target it ends part of the way into that.
  [[nodiscard]] Result<Image> snapshot(const Scene& scene, const View& view, std::uint32_t width_px,
                                       std::uint32_t height_px, const Deadline& deadline = {});
  /// The same without waiting. The first part is drawn in this call. If the picture has more, or has to be
  /// drawn again, it fails when the scene has been edited or destroyed meanwhile.
  [[nodiscard]] Pending<Image> start_snapshot(const Scene& scene, const View& view, std::uint32_t width_px,
                                              std::uint32_t height_px, const Deadline& deadline = {});
  /// The same picture in bands of whole rows, from the top, so that it is never all in memory. A band is at
  /// most 256 MiB. The sink must leave the scene and this renderer alone.
  [[nodiscard]] Status snapshot_rows(const Scene& scene, const View& view, std::uint32_t width_px,
                                     std::uint32_t height_px, const RowSink& sink,
                                     const Deadline& deadline = {});

  /// As render(), but into the host's encoder, outside any pass. Once that is submitted call submitted(), or
  /// discarded() if it never will be, as after an error here. Until then the target takes no other frame, and
  /// the scene only recorded ones. With `timers`, the stages take slots in the host's timed frame.
  /// A frame that render() would wait for, such as a scene's first, is submitted and waited for by itself.
  /// It fails on the CPU back end.
  [[nodiscard]] Result<Frame> record(const Scene& scene, const View& view, Target& target,
                                     WGPUCommandEncoder encoder, profile::PassTimers* timers = nullptr);
  /// Each settles all the frames recorded since the last call of either.
  void submitted();
  void discarded();

  /// Frees what it keeps of a scene, as destroying the scene would. After that the scene can be destroyed
  /// while another thread uses this renderer.
  void forget(const Scene& scene);
  MemoryUse memory() const;
  /// Running totals: those of its device, or on the CPU those of its own frames.
  Counters counters() const;

  /// Times the frames that are drawn from now on, each stage in a pass of its own. That slows them a
  /// little; TimingMode::kWholeFrame does not. Without `timestamp-query` only CPU times are kept.
  /// The CPU back end times its stages by the wall clock, at no cost.
  /// The first form suits the limits to the adapter and to scenes with many filters.
  [[nodiscard]] Status start_profiling();
  [[nodiscard]] Status start_profiling(const profile::TimerOptions& options);
  void stop_profiling();
  /// For the timing mode and the statistics. Null unless profiling, and valid until it next starts or stops.
  profile::FrameTimers* timers() const;
  /// Draws a picture, and returns the load of each of its tiles, row by row. It is for tools, and slow.
  [[nodiscard]] Result<std::vector<TileLoad>> survey(const Scene& scene, const View& view,
                                                     std::uint32_t width_px, std::uint32_t height_px);

 private:
  std::unique_ptr<renderer::Services> services_;
};

}  // namespace druse
