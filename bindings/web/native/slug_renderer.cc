// See src/gpu/slug_renderer.ts.
#include <algorithm>
#include <memory>
#include <utility>

#include "druse/browser.h"
#include "druse/slug.h"
#include "frame.h"
#include "shared_device.h"
#include "values.h"

namespace druse::web {
namespace {

struct PageSlugRenderer {
  Device device;
  PassFormat format;
  RendererOptions options;
  SlugRenderer renderer;
  // The page's latest encoder and pass. Their handles keep all that was recorded until it is submitted.
  val gpu_encoder = {};
  std::shared_ptr<WGPUCommandEncoderImpl> encoder = {};
  std::shared_ptr<WGPURenderPassEncoderImpl> pass = {};
};

WGPUTextureFormat format_from(const val& name) {
  if (name.isUndefined()) return WGPUTextureFormat_Undefined;
  const std::string text = text_from(name);
  const WGPUTextureFormat format = browser::texture_format(text);
  if (format == WGPUTextureFormat_Undefined)
    raise({ErrorCode::kInvalidArgument, "\"" + text.substr(0, 40) + "\" is not the format of an attachment"});
  return format;
}

Camera camera_from(const val& given) {
  Camera camera = {.viewport = rect_from(given["viewport"]), .pixel_ratio = given["pixelRatio"].as<double>()};
  std::ranges::copy(numbers_from<double>(given["matrix"]), camera.matrix.begin());
  if (const val focus = given["focus"]; !focus.isUndefined()) camera.focus = point_from(focus);
  return camera;
}

std::unique_ptr<PageSlugRenderer> create_slug_renderer(const SharedDevice& shared, const val& given,
                                                       const val& limits) {
  const PassFormat format = {.color = format_from(given["colorFormat"]),
                             .depth = format_from(given["depthFormat"]),
                             .depth_compare = browser::compare_function(text_from(given["depthCompare"])),
                             .sample_count = given["sampleCount"].as<std::uint32_t>()};
  const RendererOptions options = device_options_from(limits, Backend::kSlug);
  return std::make_unique<PageSlugRenderer>(
      PageSlugRenderer{shared.device, format, options, SlugRenderer(shared.device, format, options)});
}

/// Records a frame that is never submitted, which starts its pipelines compiling. The device's renderers
/// share those.
Status rehearse_scene(const PageSlugRenderer& slug, const Scene& scene, const Camera& camera,
                      const val& encoder) {
  const browser::RefusedStalls stalls(slug.device);
  return SlugRenderer(slug.device, slug.format, slug.options)
      .prepare(scene, camera, browser::share_encoder(slug.device, encoder).get())
      .transform([](const Frame&) {});
}

Status rehearse(const PageSlugRenderer& slug, const Content& content, const val& camera, const val& encoder) {
  return rehearse_scene(slug, *content.scene, camera_from(camera), encoder);
}

Status rehearse_plain_paths(const PageSlugRenderer& slug, const val& encoder) {
  Scene scene;
  scene.add_shape(scene.root(), Path::rect({0, 0, 1, 1}));
  return rehearse_scene(slug, scene, {.viewport = {0, 0, 16, 16}}, encoder);
}

val prepare_slug(PageSlugRenderer& slug, const Content& content, const val& camera, const val& encoder) {
  // The renderer knows an encoder by its handle.
  if (!slug.gpu_encoder.strictlyEquals(encoder)) {
    slug.encoder = browser::share_encoder(slug.device, encoder);
    slug.gpu_encoder = encoder;
  }
  return to_js(checked(slug.renderer.prepare(*content.scene, camera_from(camera), slug.encoder.get())),
               nullptr);
}

void draw_slug(PageSlugRenderer& slug, const val& pass) {
  slug.pass = browser::share_pass(slug.device, pass);
  slug.renderer.draw(slug.pass.get());
}

}  // namespace

EMSCRIPTEN_BINDINGS(slug_renderer) {
  emscripten::class_<PageSlugRenderer>("SlugRenderer")
      .function("rehearse", guarded<rehearse>)
      .function("rehearsePlainPaths", guarded<rehearse_plain_paths>)
      .function("prepare", guarded<prepare_slug>)
      .function("draw", guarded<draw_slug>);
  emscripten::function("createSlugRenderer", guarded<create_slug_renderer>);
}

}  // namespace druse::web
