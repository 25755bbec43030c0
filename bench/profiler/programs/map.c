// Draws map.wgsl offscreen with plain webgpu.h, and prints a checksum of the picture.
#include <stdio.h>
#include <stdlib.h>
#include <wgpu.h>

#define TEXT(text) ((WGPUStringView){text, WGPU_STRLEN})

enum { kSky, kGround, kSprites, kVignette, kPassCount };
static const char* const kPasses[kPassCount] = {"sky", "ground", "sprites", "vignette"};

typedef struct {
  uint32_t size_px, frames, octaves, draws, instances, tiled;
  double sprite_size;
  WGPUDevice device;
  WGPUTextureView scene, picture;
  WGPURenderPipeline pipelines[kPassCount];
  WGPUBindGroup scene_binding;
} Map;

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void* out, void* unused) {
  (void)status, (void)message, (void)unused;
  *(WGPUAdapter*)out = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void* out,
                      void* unused) {
  (void)status, (void)message, (void)unused;
  *(WGPUDevice*)out = device;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void* out, void* unused) {
  (void)message, (void)unused;
  *(WGPUMapAsyncStatus*)out = status;
}

static WGPUDevice open_device(void) {
  WGPUAdapter adapter = NULL;
  WGPUDevice device = NULL;
  const WGPURequestAdapterOptions options = {.powerPreference = WGPUPowerPreference_HighPerformance};
  wgpuInstanceRequestAdapter(
      wgpuCreateInstance(NULL), &options,
      (WGPURequestAdapterCallbackInfo){.callback = on_adapter, .userdata1 = (void*)&adapter});
  if (adapter != NULL)
    wgpuAdapterRequestDevice(
        adapter, NULL, (WGPURequestDeviceCallbackInfo){.callback = on_device, .userdata1 = (void*)&device});
  return device;
}

static WGPUShaderModule load_shader(WGPUDevice device, const char* path) {
  static char text[8192];
  FILE* file = fopen(path, "r");
  if (file == NULL) return NULL;
  const WGPUShaderSourceWGSL source = {{NULL, WGPUSType_ShaderSourceWGSL},
                                       {text, fread(text, 1, sizeof text, file)}};
  fclose(file);
  return wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){&source.chain, TEXT("map.wgsl")});
}

static WGPUTexture create_target(const Map* map, WGPUTextureUsage usage) {
  const WGPUTextureDescriptor descriptor = {.usage = usage | WGPUTextureUsage_RenderAttachment,
                                            .dimension = WGPUTextureDimension_2D,
                                            .size = {map->size_px, map->size_px, 1},
                                            .format = WGPUTextureFormat_RGBA8Unorm,
                                            .mipLevelCount = 1,
                                            .sampleCount = 1};
  return wgpuDeviceCreateTexture(map->device, &descriptor);
}

static WGPURenderPipeline create_pipeline(const Map* map, WGPUShaderModule shader, int pass) {
  const int is_tiled = pass == kGround && map->tiled;
  const WGPUConstantEntry octaves = {NULL, TEXT("ground_octaves"), map->octaves};
  const WGPUConstantEntry size = {NULL, TEXT("sprite_size"), map->sprite_size};
  const WGPUBlendComponent over = {WGPUBlendOperation_Add, WGPUBlendFactor_One,
                                   WGPUBlendFactor_OneMinusSrcAlpha};
  const WGPUBlendState blend = {over, over};
  const WGPUColorTargetState target = {NULL, WGPUTextureFormat_RGBA8Unorm, &blend, WGPUColorWriteMask_All};
  const WGPUFragmentState fragment = {NULL, shader, TEXT(kPasses[pass]), 1, &octaves, 1, &target};
  const WGPURenderPipelineDescriptor descriptor = {
      .vertex = {NULL, shader,
                 TEXT(pass == kSprites ? "place_sprite"
                      : is_tiled       ? "place_tile"
                                       : "cover"),
                 1, &size},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip},
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = &fragment};
  return wgpuDeviceCreateRenderPipeline(map->device, &descriptor);
}

static void record_pass(const Map* map, WGPUCommandEncoder encoder, int index) {
  const WGPURenderPassColorAttachment color = {
      .view = index == kVignette ? map->picture : map->scene,
      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
      .loadOp = index == kSky || index == kVignette ? WGPULoadOp_Clear : WGPULoadOp_Load,
      .storeOp = WGPUStoreOp_Store};
  WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
      encoder, &(WGPURenderPassDescriptor){NULL, TEXT(kPasses[index]), 1, &color});
  wgpuRenderPassEncoderSetPipeline(pass, map->pipelines[index]);
  if (index == kVignette) wgpuRenderPassEncoderSetBindGroup(pass, 0, map->scene_binding, 0, NULL);
  if (index == kSprites) {
    for (uint32_t draw = 0; draw < map->draws; ++draw)
      wgpuRenderPassEncoderDraw(pass, 4, map->instances, 0, draw * map->instances);
  } else if (index == kGround && map->tiled) {
    wgpuRenderPassEncoderDraw(pass, 4, 256, 0, 0);
  } else {
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
  }
  wgpuRenderPassEncoderEnd(pass);
  wgpuRenderPassEncoderRelease(pass);
}

static void submit_and_wait(const Map* map, WGPUCommandEncoder encoder) {
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
  WGPUQueue queue = wgpuDeviceGetQueue(map->device);
  wgpuQueueSubmit(queue, 1, &commands);
  wgpuDevicePoll(map->device, 1, NULL);
  wgpuQueueRelease(queue);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(encoder);
}

static uint32_t checksum(const Map* map, WGPUTexture picture) {
  const size_t size = (size_t)4 * map->size_px * map->size_px;
  WGPUBuffer buffer = wgpuDeviceCreateBuffer(
      map->device,
      &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, .size = size});
  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(map->device, NULL);
  wgpuCommandEncoderCopyTextureToBuffer(
      encoder, &(WGPUTexelCopyTextureInfo){.texture = picture},
      &(WGPUTexelCopyBufferInfo){{0, 4 * map->size_px, map->size_px}, buffer},
      &(WGPUExtent3D){map->size_px, map->size_px, 1});
  submit_and_wait(map, encoder);
  WGPUMapAsyncStatus status = WGPUMapAsyncStatus_Force32;
  wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                     (WGPUBufferMapCallbackInfo){.callback = on_mapped, .userdata1 = &status});
  while (status == WGPUMapAsyncStatus_Force32) wgpuDevicePoll(map->device, 1, NULL);
  const uint8_t* bytes = wgpuBufferGetConstMappedRange(buffer, 0, size);
  uint32_t sum = 0;
  for (size_t i = 0; i < size; ++i) sum = 31 * sum + bytes[i];
  return sum;
}

int main(int count, char** arguments) {
  if (count != 8 && count != 9) {
    fputs(
        "usage: map SHADER SIZE FRAMES OCTAVES DRAWS INSTANCES SPRITE_SIZE [tiled]\n"
        "SIZE is a multiple of 64. With 0 FRAMES it draws for ever.\n",
        stderr);
    return 2;
  }
  Map map = {.sprite_size = strtod(arguments[7], NULL), .tiled = count == 9, .device = open_device()};
  uint32_t* const numbers[] = {&map.size_px, &map.frames, &map.octaves, &map.draws, &map.instances};
  for (int i = 0; i < 5; ++i) *numbers[i] = strtoul(arguments[2 + i], NULL, 10);
  WGPUShaderModule shader = map.device != NULL ? load_shader(map.device, arguments[1]) : NULL;
  if (shader == NULL) {
    fputs("map: there is no device, or no such shader\n", stderr);
    return 1;
  }

  WGPUTexture picture = create_target(&map, WGPUTextureUsage_CopySrc);
  map.picture = wgpuTextureCreateView(picture, NULL);
  map.scene = wgpuTextureCreateView(create_target(&map, WGPUTextureUsage_TextureBinding), NULL);
  for (int pass = 0; pass < kPassCount; ++pass) map.pipelines[pass] = create_pipeline(&map, shader, pass);
  const WGPUBindGroupDescriptor binding = {
      .layout = wgpuRenderPipelineGetBindGroupLayout(map.pipelines[kVignette], 0),
      .entryCount = 1,
      .entries = &(WGPUBindGroupEntry){.textureView = map.scene}};
  map.scene_binding = wgpuDeviceCreateBindGroup(map.device, &binding);

  for (uint32_t frame = 0; map.frames == 0 || frame < map.frames; ++frame) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(map.device, NULL);
    for (int pass = 0; pass < kPassCount; ++pass) record_pass(&map, encoder, pass);
    submit_and_wait(&map, encoder);
  }
  printf("checksum %08x\n", checksum(&map, picture));
  return 0;
}
