#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "druse/renderer.h"
#include "render/engine.h"

namespace druse::renderer {

/// Every stage runs again for each batch of filters, and for each part of a frame that is cut up.
inline constexpr std::uint32_t kMostTimedPasses = 1024;
/// A reading beyond this is taken for a fault of the timer, where no GPU draws.
inline constexpr double kLongestSoftwareFrameMs = 600'000;

/// An engine, and what a Renderer asks of its back end besides frames. Renderer documents each call.
class Services {
 public:
  virtual ~Services() = default;

  virtual const std::shared_ptr<render::Engine>& engine() const = 0;
  virtual std::string adapter_name() const = 0;
  virtual std::uint32_t threads() const = 0;
  virtual Counters counters() const = 0;

  [[nodiscard]] virtual Result<Target> create_target(std::uint32_t width_px, std::uint32_t height_px) = 0;
  [[nodiscard]] virtual Status compile_shaders(bool deep_zoom) = 0;
  [[nodiscard]] virtual Result<Frame> record(const Scene& scene, const View& view,
                                             const std::shared_ptr<render::Surface>& surface,
                                             WGPUCommandEncoder encoder, profile::PassTimers* timers) = 0;

  /// Without `options`, the limits suit the back end.
  [[nodiscard]] virtual Status start_profiling(const profile::TimerOptions* options) = 0;
  virtual void stop_profiling() = 0;
  virtual profile::FrameTimers* timers() const = 0;
  /// Draws into a new surface. Nothing if that was too much to count at once.
  [[nodiscard]] virtual Result<std::optional<std::vector<TileLoad>>> survey(
      const Scene& scene, const View& view, const std::shared_ptr<render::Surface>& surface) = 0;
};

/// The CPU back end, whichever the options name.
std::unique_ptr<Services> create_cpu_services(const RendererOptions& options);
/// The slug back end if the options name it, and else the tile back end.
std::unique_ptr<Services> create_device_services(const Device& device, const RendererOptions& options);

}  // namespace druse::renderer
