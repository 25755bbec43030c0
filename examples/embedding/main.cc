// A WebGPU program shows a document twice, whole and magnified, over a backdrop of its own. Druse draws on
// the program's device, into its texture and in its encoder, so each frame is the program's one submit.
#include <webgpu.h>
#include <wgpu.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "../host.h"
#include "druse/document.h"
#include "druse/renderer.h"

namespace {

constexpr std::uint32_t kWidth = 512;
constexpr std::uint32_t kHeight = 320;
constexpr WGPUTextureFormat kFormat = WGPUTextureFormat_RGBA8UnormSrgb;

template <typename T>
T or_exit(druse::Result<T> result) {
  if (!result) {
    std::fprintf(stderr, "embedding: %s\n", druse::to_string(result.error()).c_str());
    std::exit(1);
  }
  return *std::move(result);
}

/// Stands in for a window. Nothing in it knows of Druse.
class Screen {
 public:
  explicit Screen(WGPUDevice device) : device_(device) {
    const WGPUTextureDescriptor descriptor = {
        .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc,
        .dimension = WGPUTextureDimension_2D,
        .size = {kWidth, kHeight, 1},
        .format = kFormat,
        .mipLevelCount = 1,
        .sampleCount = 1};
    texture_.reset(wgpuDeviceCreateTexture(device, &descriptor));
    view_.reset(wgpuTextureCreateView(texture_.get(), nullptr));
  }

  WGPUTextureView view() const { return view_.get(); }

  WGPUCommandEncoder begin_with_backdrop() const {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    const WGPURenderPassColorAttachment attachment = {.view = view(),
                                                      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                      .loadOp = WGPULoadOp_Clear,
                                                      .storeOp = WGPUStoreOp_Store,
                                                      .clearValue = {0.1, 0.25, 0.3, 1}};
    const WGPURenderPassDescriptor descriptor = {.colorAttachmentCount = 1, .colorAttachments = &attachment};
    const Owned<WGPURenderPassEncoder> pass(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor),
                                            wgpuRenderPassEncoderRelease);
    wgpuRenderPassEncoderEnd(pass.get());
    return encoder;
  }

  void submit(WGPUCommandEncoder encoder) const {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(queue_.get(), 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
  }

  std::vector<std::uint8_t> pixels() const {
    const WGPUBufferDescriptor descriptor = {.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                             .size = std::uint64_t{4} * kWidth * kHeight};
    const Owned<WGPUBuffer> buffer(wgpuDeviceCreateBuffer(device_, &descriptor), wgpuBufferRelease);
    const WGPUTexelCopyTextureInfo source = {.texture = texture_.get(), .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyBufferInfo destination = {{.bytesPerRow = 4 * kWidth, .rowsPerImage = kHeight},
                                                 buffer.get()};
    const WGPUExtent3D extent = {kWidth, kHeight, 1};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &source, &destination, &extent);
    submit(encoder);
    wgpuBufferMapAsync(buffer.get(), WGPUMapMode_Read, 0, descriptor.size,
                       {.mode = WGPUCallbackMode_AllowSpontaneous,
                        .callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {}});
    wgpuDevicePoll(device_, 1, nullptr);
    const auto* bytes =
        static_cast<const std::uint8_t*>(wgpuBufferGetConstMappedRange(buffer.get(), 0, descriptor.size));
    return {bytes, bytes + descriptor.size};
  }

 private:
  WGPUDevice device_;
  Owned<WGPUQueue> queue_ = {wgpuDeviceGetQueue(device_), wgpuQueueRelease};
  Owned<WGPUTexture> texture_ = {nullptr, wgpuTextureRelease};
  Owned<WGPUTextureView> view_ = {nullptr, wgpuTextureViewRelease};
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: embedding FILE.svg OUT.png\n", stderr);
    return 2;
  }
  const Host host;
  const druse::Device device = or_exit(druse::Device::adopt(host.device.get(), host.adapter.get()));
  const Screen screen(host.device.get());
  const druse::HostTexture texture = {screen.view(), kFormat, kWidth, kHeight};

  const druse::Document document = or_exit(druse::Document::load(argv[1]));
  const druse::Rect page = {0, 0, document.size().width, document.size().height};
  druse::Renderer renderer(device);
  druse::Target whole = or_exit(druse::Target::create(device, 288, 288));
  druse::Target magnified = or_exit(druse::Target::create(device, 176, 176));

  druse::Counters last_frame;
  for (int frame = 0; frame < 8; ++frame) {
    const druse::View fitted = {druse::Transform::fit(page, {0, 0, 288, 288})};
    const druse::View moving = {druse::Transform::fit(page, {-400.0 - 8 * frame, -400, 1000, 1000}),
                                druse::Color::rgb(0xffffff)};
    const druse::Counters before = device.counters();

    WGPUCommandEncoder encoder = screen.begin_with_backdrop();
    or_exit(renderer.record(document.scene(), fitted, whole, encoder));
    or_exit(renderer.record(document.scene(), moving, magnified, encoder));
    or_exit(whole.blit(encoder, texture, {16, 16, druse::BlitMode::kOver}));
    or_exit(magnified.blit(encoder, texture, {320, 72}));
    screen.submit(encoder);
    renderer.submitted();

    last_frame = device.counters() - before;
  }
  or_exit(druse::save_png({kWidth, kHeight, screen.pixels()}, argv[2]));
  std::printf("In the last frame Druse made %d submits, %d dispatches and %d draws.\n",
              static_cast<int>(last_frame.submits), static_cast<int>(last_frame.dispatches),
              static_cast<int>(last_frame.draw_calls));
  return last_frame.submits == 0 && last_frame.dispatches != 0 ? 0 : 1;
}
