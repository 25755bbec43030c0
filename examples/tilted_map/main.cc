// Draws a map and its labels on a tilted plane, behind a tower, in three render passes of the host's own.
// It saves the picture and prints the time of each pass.
#include <webgpu.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <utility>

#include "druse/document.h"
#include "druse/profile/pass_timers.h"
#include "druse/slug.h"
#include "tower.h"

namespace {

constexpr std::uint32_t kWidthPx = 900;
constexpr std::uint32_t kHeightPx = 500;
constexpr int kFrames = 8;
constexpr druse::PassFormat kFormat = {
    .color = WGPUTextureFormat_RGBA8Unorm, .depth = WGPUTextureFormat_Depth32Float, .sample_count = 4};

template <typename T>
T or_exit(druse::Result<T> result) {
  if (result) return *std::move(result);
  std::fprintf(stderr, "tilted_map: %s\n", druse::to_string(result.error()).c_str());
  std::exit(1);
}

/// Looks at (500, 600) from 1,100 units away and 55 degrees off the vertical, with a focal length of 720 px.
/// The map's z is height.
druse::Camera tilted_camera() {
  const double sine = std::sin(55 * std::numbers::pi / 180);
  const double cosine = std::cos(55 * std::numbers::pi / 180);
  constexpr double kNear = 10;
  constexpr double kX = 2.0 * 720 / kWidthPx;
  constexpr double kY = 2.0 * 720 / kHeightPx;
  const double w = 1100 + 600 * sine;
  return {.matrix = {kX, 0, 0, 0,                     // x
                     0, -kY * cosine, -sine, -sine,   // y
                     0, kY * sine, -cosine, -cosine,  // z
                     -kX * 500, kY * 600 * cosine, w - kNear, w},
          .viewport = {0, 0, kWidthPx, kHeightPx}};
}

Owned<WGPUTextureView> create_attachment(const druse::Device& device, WGPUTextureFormat format) {
  const WGPUTextureDescriptor descriptor = {.usage = WGPUTextureUsage_RenderAttachment,
                                            .dimension = WGPUTextureDimension_2D,
                                            .size = {kWidthPx, kHeightPx, 1},
                                            .format = format,
                                            .mipLevelCount = 1,
                                            .sampleCount = kFormat.sample_count};
  const Owned<WGPUTexture> texture(wgpuDeviceCreateTexture(device.handle(), &descriptor), wgpuTextureRelease);
  return {wgpuTextureCreateView(texture.get(), nullptr), wgpuTextureViewRelease};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: tilted_map OUT.png\n", stderr);
    return 2;
  }
  // A host that has a device already passes it to Device::adopt().
  const druse::Device device = or_exit(druse::Device::create());
  const druse::Document ground = or_exit(druse::Document::load(MAP_FILE, {.only_id = "ground"}));
  const druse::Document labels = or_exit(druse::Document::load(MAP_FILE, {.only_id = "labels"}));
  druse::SlugRenderer ground_renderer(device, kFormat);
  druse::SlugRenderer label_renderer(device, kFormat);
  const druse::Camera camera = tilted_camera();
  const Tower tower(device, kFormat, camera);

  // The target stands in for a window's surface, since it can be read back.
  const druse::Target screen = or_exit(druse::Target::create(device, kWidthPx, kHeightPx));
  const Owned<WGPUTextureView> screen_view(wgpuTextureCreateView(screen.texture(), nullptr),
                                           wgpuTextureViewRelease);
  const Owned<WGPUTextureView> color = create_attachment(device, kFormat.color);
  const Owned<WGPUTextureView> depth = create_attachment(device, kFormat.depth);
  const auto color_for = [&](WGPULoadOp load, WGPUTextureView resolve) {
    return std::array<WGPURenderPassColorAttachment, 1>{{{.view = color.get(),
                                                          .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                          .resolveTarget = resolve,
                                                          .loadOp = load,
                                                          .storeOp = WGPUStoreOp_Store,
                                                          .clearValue = {0.1, 0.14, 0.2, 1}}}};
  };
  const auto depth_for = [&](WGPULoadOp load) {
    return WGPURenderPassDepthStencilAttachment{
        .view = depth.get(), .depthLoadOp = load, .depthStoreOp = WGPUStoreOp_Store, .depthClearValue = 1};
  };
  const std::array colors = {color_for(WGPULoadOp_Clear, nullptr), color_for(WGPULoadOp_Load, nullptr),
                             color_for(WGPULoadOp_Load, screen_view.get())};
  const std::array depths = {depth_for(WGPULoadOp_Clear), depth_for(WGPULoadOp_Load)};
  // The tower comes first, so only the depth test keeps the map from covering it.
  const std::array<druse::profile::Stage, 3> stages = {{
      {"tower", colors[0], &depths[0], {}, [&](WGPURenderPassEncoder pass) { tower.draw(pass); }},
      {"map", colors[1], &depths[1], {}, [&](WGPURenderPassEncoder pass) { ground_renderer.draw(pass); }},
      {"labels", colors[2], &depths[1], {}, [&](WGPURenderPassEncoder pass) { label_renderer.draw(pass); }},
  }};

  // A software driver can take seconds over its first frame.
  auto timers = or_exit(druse::profile::PassTimers::create(device, {.timeline = {.max_sample_ms = 60'000}}));
  druse::Counters work;
  for (int frame = 0; frame < kFrames; ++frame) {
    const druse::Counters before = device.counters();
    timers.begin_frame();
    const Owned<WGPUCommandEncoder> encoder(wgpuDeviceCreateCommandEncoder(device.handle(), nullptr),
                                            wgpuCommandEncoderRelease);
    or_exit(ground_renderer.prepare(ground.scene(), camera, encoder.get(), &timers));
    or_exit(label_renderer.prepare(labels.scene(), camera, encoder.get(), &timers));
    timers.record(encoder.get(), stages);
    timers.resolve(encoder.get());
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder.get(), nullptr);
    wgpuQueueSubmit(device.queue(), 1, &commands);
    wgpuCommandBufferRelease(commands);
    work = device.counters() - before;
    timers.end_frame(work);
  }
  timers.flush();

  std::printf("%s\n", device.adapter().name.c_str());
  for (const druse::profile::PassStatistics& pass : timers.timeline().report()) {
    std::printf("%-8s %8.3f ms\n", pass.label.c_str(), pass.summary.median_ms);
  }
  std::printf("Druse's share of the last frame: %d draw calls, %d buffer writes, %d objects created\n",
              static_cast<int>(work.draw_calls), static_cast<int>(work.buffer_writes),
              static_cast<int>(work.creates()));
  or_exit(druse::save_png(or_exit(screen.read()), argv[1]));
  return 0;
}
