#pragma once

#include <webgpu.h>

#include <cstdint>
#include <functional>
#include <memory>

#include "druse/device.h"
#include "druse/host_texture.h"
#include "druse/result.h"

namespace druse {

/// Shows frames in a window, for programs that have no WebGPU code of their own. Destroy it before the
/// window.
class WindowSurface {
 public:
  using Recorder = std::function<Status(WGPUCommandEncoder encoder, const HostTexture& texture)>;

  /// `window` is the chain of one of webgpu.h's surface sources, such as WGPUSurfaceSourceXlibWindow.
  /// The device must come from Device::create(): a host with its own device makes its own surface.
  [[nodiscard]] static Result<WindowSurface> create(const Device& device, const WGPUChainedStruct& window);
  ~WindowSurface();
  WindowSurface(WindowSurface&& other) noexcept;
  WindowSurface& operator=(WindowSurface&& other) noexcept;

  /// The format of the textures that present() hands out.
  WGPUTextureFormat format() const;
  /// Has `record` draw every pixel of a frame, submits it, and shows it at the display's next refresh.
  /// The size is the window's, in pixels. Returns false, without calling `record`, if the window can take
  /// no frame now, as while it is minimised or being resized. After an error nothing was submitted.
  [[nodiscard]] Result<bool> present(std::uint32_t width_px, std::uint32_t height_px, const Recorder& record);

 private:
  struct State;
  explicit WindowSurface(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace druse
