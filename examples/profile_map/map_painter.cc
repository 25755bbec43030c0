#include "map_painter.h"

#include <wgpu.h>

#include <algorithm>
#include <string_view>

#include "profile_map/map.wgsl.h"

namespace {

constexpr WGPUTextureFormat kFormat = WGPUTextureFormat_RGBA8Unorm;
constexpr std::uint32_t kQuadVertices = 6;

WGPUStringView view_of(std::string_view text) { return {text.data(), text.size()}; }

WGPUShaderModule create_shader(WGPUDevice device) {
  const WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                       .code = view_of(druse::wgsl::kMap)};
  const WGPUShaderModuleDescriptor descriptor = {.nextInChain = &source.chain};
  return wgpuDeviceCreateShaderModule(device, &descriptor);
}

WGPUBuffer create_pixel_buffer(WGPUDevice device) {
  const WGPUBufferDescriptor descriptor = {.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                           .size = 4};
  return wgpuDeviceCreateBuffer(device, &descriptor);
}

void draw_quads(WGPURenderPassEncoder pass, std::uint32_t quads) {
  wgpuRenderPassEncoderDraw(pass, quads * kQuadVertices, 1, 0, 0);
}

WGPURenderPassColorAttachment attachment(WGPUTextureView view, WGPULoadOp load) {
  return {
      .view = view, .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED, .loadOp = load, .storeOp = WGPUStoreOp_Store};
}

}  // namespace

MapPainter::MapPainter(WGPUDevice device, druse::profile::PassTimers& timers, const MapContent& content,
                       std::uint32_t size_px)
    : device_(device),
      timers_(timers),
      content_(content),
      size_px_(size_px),
      queue_(wgpuDeviceGetQueue(device), wgpuQueueRelease),
      shader_(create_shader(device), wgpuShaderModuleRelease),
      pixel_(create_pixel_buffer(device), wgpuBufferRelease) {
  set_scale(1);
  stages_[0] = {.label = "fill", .colors = {&clear_map_, 1}, .render = [this](WGPURenderPassEncoder pass) {
                  wgpuRenderPassEncoderSetPipeline(pass, terrain_.get());
                  draw_quads(pass, 1);
                }};
  stages_[1] = {.label = "lines", .colors = {&load_map_, 1}, .render = [this](WGPURenderPassEncoder pass) {
                  draw_roads(pass);
                }};
  stages_[2] = {.label = "labels", .colors = {&load_map_, 1}, .render = [this](WGPURenderPassEncoder pass) {
                  wgpuRenderPassEncoderSetPipeline(pass, labels_.get());
                  draw_quads(pass, static_cast<std::uint32_t>(content_.labels * density_));
                }};
  stages_[3] = {.label = "composite",
                .colors = {&clear_screen_, 1},
                .reads = {&load_map_.view, 1},
                .render = [this](WGPURenderPassEncoder pass) {
                  wgpuRenderPassEncoderSetPipeline(pass, composite_.get());
                  wgpuRenderPassEncoderSetBindGroup(pass, 0, map_binding_.get(), 0, nullptr);
                  draw_quads(pass, 1);
                }};
}

void MapPainter::paint() {
  timers_.begin_frame();
  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
  timers_.record(encoder, stages_);
  timers_.resolve(encoder);
  submit(encoder);
  timers_.end_frame();
}

bool MapPainter::read_pixel() {
  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
  const WGPUTexelCopyTextureInfo source = {.texture = screen_.get(), .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo destination = {.layout = {.bytesPerRow = 256, .rowsPerImage = 1},
                                               .buffer = pixel_.get()};
  const WGPUExtent3D extent = {1, 1, 1};
  wgpuCommandEncoderCopyTextureToBuffer(encoder, &source, &destination, &extent);
  submit(encoder);

  bool mapped = false;
  const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView, void* result, void*) {
    *static_cast<bool*>(result) = status == WGPUMapAsyncStatus_Success;
  };
  wgpuBufferMapAsync(
      pixel_.get(), WGPUMapMode_Read, 0, 4,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = &mapped});
  wgpuDevicePoll(device_, 1, nullptr);
  if (mapped) wgpuBufferUnmap(pixel_.get());
  return mapped;
}

void MapPainter::set_scale(double scale) {
  const auto size_px = std::max(static_cast<std::uint32_t>(size_px_ * scale), 1U);
  screen_ = create_texture(size_px);
  screen_view_.reset(wgpuTextureCreateView(screen_.get(), nullptr));
  map_view_.reset(wgpuTextureCreateView(create_texture(size_px).get(), nullptr));
  clear_map_ = attachment(map_view_.get(), WGPULoadOp_Clear);
  load_map_ = attachment(map_view_.get(), WGPULoadOp_Load);
  clear_screen_ = attachment(screen_view_.get(), WGPULoadOp_Clear);

  const Owned<WGPUBindGroupLayout> layout(wgpuRenderPipelineGetBindGroupLayout(composite_.get(), 0),
                                          wgpuBindGroupLayoutRelease);
  const WGPUBindGroupEntry entry = {.textureView = map_view_.get()};
  const WGPUBindGroupDescriptor descriptor = {.layout = layout.get(), .entryCount = 1, .entries = &entry};
  map_binding_.reset(wgpuDeviceCreateBindGroup(device_, &descriptor));
}

Owned<WGPURenderPipeline> MapPainter::create_pipeline(const char* vertex, const char* fragment) const {
  const std::array<WGPUConstantEntry, 2> constants = {
      {{.key = view_of("kOctaves"), .value = static_cast<double>(content_.terrain_octaves)},
       {.key = view_of("kLabelSize"), .value = content_.label_size}}};
  const WGPUBlendComponent over = {WGPUBlendOperation_Add, WGPUBlendFactor_One,
                                   WGPUBlendFactor_OneMinusSrcAlpha};
  const WGPUBlendState blend = {over, over};
  const WGPUColorTargetState target = {
      .format = kFormat, .blend = &blend, .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment_state = {.module = shader_.get(),
                                            .entryPoint = view_of(fragment),
                                            .constantCount = constants.size(),
                                            .constants = constants.data(),
                                            .targetCount = 1,
                                            .targets = &target};
  const WGPURenderPipelineDescriptor descriptor = {
      .vertex = {.module = shader_.get(),
                 .entryPoint = view_of(vertex),
                 .constantCount = constants.size(),
                 .constants = constants.data()},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = &fragment_state};
  return {wgpuDeviceCreateRenderPipeline(device_, &descriptor), wgpuRenderPipelineRelease};
}

Owned<WGPUTexture> MapPainter::create_texture(std::uint32_t size_px) const {
  const WGPUTextureDescriptor descriptor = {
      .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc,
      .dimension = WGPUTextureDimension_2D,
      .size = {size_px, size_px, 1},
      .format = kFormat,
      .mipLevelCount = 1,
      .sampleCount = 1};
  return {wgpuDeviceCreateTexture(device_, &descriptor), wgpuTextureRelease};
}

void MapPainter::draw_roads(WGPURenderPassEncoder pass) const {
  const auto vertices = static_cast<std::uint32_t>(content_.roads * density_) * kQuadVertices;
  const std::uint32_t batch = content_.roads_per_draw_call * kQuadVertices / draw_factor_;
  for (std::uint32_t first = 0; first < vertices; first += batch) {
    wgpuRenderPassEncoderSetPipeline(pass, first / batch % 2 == 0 ? roads_.get() : tracks_.get());
    wgpuRenderPassEncoderDraw(pass, std::min(batch, vertices - first), 1, first, 0);
  }
}

void MapPainter::submit(WGPUCommandEncoder encoder) const {
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
  wgpuQueueSubmit(queue_.get(), 1, &commands);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(encoder);
}
