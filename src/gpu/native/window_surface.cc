#include "druse/window_surface.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/try.h"
#include "gpu/context.h"
#include "gpu/encoder.h"

namespace druse {
namespace {

/// Undefined if the adapter cannot draw into the surface. Windows take sRGB-encoded bytes, as targets hold.
WGPUTextureFormat plain_format(WGPUSurface surface, WGPUAdapter adapter) {
  WGPUSurfaceCapabilities capabilities = {};
  if (wgpuSurfaceGetCapabilities(surface, adapter, &capabilities) != WGPUStatus_Success) {
    return WGPUTextureFormat_Undefined;
  }
  const std::span formats(capabilities.formats, capabilities.formatCount);
  const auto found = std::ranges::find_if(formats, [](WGPUTextureFormat format) {
    return format == WGPUTextureFormat_BGRA8Unorm || format == WGPUTextureFormat_RGBA8Unorm;
  });
  const WGPUTextureFormat format = found != formats.end() ? *found : WGPUTextureFormat_Undefined;
  wgpuSurfaceCapabilitiesFreeMembers(capabilities);
  return format;
}

}  // namespace

struct WindowSurface::State {
  Device device;
  gpu::Handle<WGPUSurface, wgpuSurfaceRelease> surface;
  WGPUSurfaceConfiguration configuration;  ///< Its size is 0 while the surface needs configuring.
};

Result<WindowSurface> WindowSurface::create(const Device& device, const WGPUChainedStruct& window) {
  const gpu::Context::Origin& origin = device.context().origin();
  if (!origin.instance) {
    return fail(ErrorCode::kInvalidArgument, "a window surface needs a device from Device::create()");
  }
  const WGPUSurfaceDescriptor descriptor = {.nextInChain = &window};
  gpu::Handle<WGPUSurface, wgpuSurfaceRelease> surface(
      wgpuInstanceCreateSurface(origin.instance.get(), &descriptor));
  const WGPUTextureFormat format = plain_format(surface.get(), origin.adapter.get());
  if (format == WGPUTextureFormat_Undefined) {
    return fail(ErrorCode::kNoAdapter,
                device.adapter().name + " cannot draw into this window; choose another adapter");
  }
  const WGPUSurfaceConfiguration configuration = {.device = device.handle(),
                                                  .format = format,
                                                  .usage = WGPUTextureUsage_RenderAttachment,
                                                  .alphaMode = WGPUCompositeAlphaMode_Auto,
                                                  .presentMode = WGPUPresentMode_Fifo};
  return WindowSurface(std::make_unique<State>(device, std::move(surface), configuration));
}

WindowSurface::WindowSurface(std::unique_ptr<State> state) : state_(std::move(state)) {}
WindowSurface::~WindowSurface() = default;
WindowSurface::WindowSurface(WindowSurface&& other) noexcept = default;
WindowSurface& WindowSurface::operator=(WindowSurface&& other) noexcept = default;

WGPUTextureFormat WindowSurface::format() const { return state_->configuration.format; }

Result<bool> WindowSurface::present(std::uint32_t width_px, std::uint32_t height_px, const Recorder& record) {
  gpu::Context& context = state_->device.context();
  WGPUSurface surface = state_->surface.get();
  WGPUSurfaceConfiguration& configuration = state_->configuration;
  // Any mistake in configuring a surface aborts the process.
  DRUSE_TRY(context.take_error());
  if (width_px == 0 || height_px == 0) return false;
  if (std::max(width_px, height_px) > context.limits().maxTextureDimension2D) {
    return fail(ErrorCode::kLimit, "the window is larger than the GPU's largest texture");
  }
  if (configuration.width != width_px || configuration.height != height_px) {
    configuration.width = width_px;
    configuration.height = height_px;
    wgpuSurfaceConfigure(surface, &configuration);
  }

  WGPUSurfaceTexture current = {};
  wgpuSurfaceGetCurrentTexture(surface, &current);
  const gpu::Handle<WGPUTexture, wgpuTextureRelease> owner(current.texture);
  switch (current.status) {
    case WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal:
    case WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal: break;
    case WGPUSurfaceGetCurrentTextureStatus_Timeout: return false;
    case WGPUSurfaceGetCurrentTextureStatus_Outdated:
    case WGPUSurfaceGetCurrentTextureStatus_Lost: configuration.width = 0; return false;
    default: return fail(ErrorCode::kGpu, "the window has no texture to draw into");
  }

  const gpu::TextureView view = context.create_view(context.share_texture(current.texture));
  gpu::Encoder encoder(context);
  DRUSE_TRY(record(encoder.get(), {view.get(), configuration.format, width_px, height_px}));
  DRUSE_TRY(context.submit(encoder));
  wgpuSurfacePresent(surface);
  return true;
}

}  // namespace druse
