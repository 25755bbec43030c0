#include "render/slug/painter.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "render/drawing_work.h"
#include "render/slug/dual_ray.wgsl.h"
#include "scene/bands.h"

namespace druse::render::slug {
namespace {

/// Layers are a multiple of this across, so that a window that is being resized mostly keeps them.
constexpr std::uint32_t kLayerStepPx = 128;
/// Work of up to this share of the limit is not worth measuring.
constexpr double kLightShare = 1.0 / 16;

bool holds_linear_light(WGPUTextureFormat format) {
  return format == WGPUTextureFormat_RGBA8UnormSrgb || format == WGPUTextureFormat_BGRA8UnormSrgb ||
         format == WGPUTextureFormat_RGBA16Float || format == WGPUTextureFormat_RGBA32Float ||
         format == WGPUTextureFormat_RG11B10Ufloat;
}

Transform transform_of(const Affine& affine) {
  const auto sum = [](const std::array<float, 4>& wide, std::size_t axis) {
    return double{wide[axis]} + wide[axis + 2];
  };
  return {sum(affine.x_axis, 0), sum(affine.x_axis, 1),      sum(affine.y_axis, 0),
          sum(affine.y_axis, 1), sum(affine.translation, 0), sum(affine.translation, 1)};
}

Rect rect_of(const gpu::Texture& texture) {
  return {0, 0, static_cast<double>(texture.width()), static_cast<double>(texture.height())};
}

}  // namespace

Painter::Painter(gpu::Context& context, Residence& residence, OffscreenFrame& offscreens,
                 effects::FilterRunner& filter_runner, std::uint64_t max_work, const PassFormat& format)
    : context_(context),
      residence_(residence),
      offscreens_(offscreens),
      filter_runner_(filter_runner),
      max_work_(max_work),
      format_(format),
      pipelines_(context.shared<Pipelines>()),
      plan_(residence),
      patcher_(context),
      view_layers_(context, *pipelines_),
      canvas_layers_(context, *pipelines_) {}

Status Painter::prepare(const Projection& projection, gpu::Encoder& encoder, profile::PassTimers* timers) {
  if (residence_.lacks_dashes()) {
    return fail(ErrorCode::kLimit,
                formatted("a stroke has more dashes than the slug back end's limit of {:.0f}; "
                          "the tile back end can draw it",
                          scene::kMostOutlinedDashes));
  }
  plan_.update();
  const auto pipeline = pipelines_->get(is_layered() ? Program::kPresent : Program::kPaths, format_);
  DRUSE_TRY(pipeline);
  final_pipeline_ = *pipeline;

  const Content& content = plan_.content(kOnTarget);
  const auto [view, pixels] = projection.flat_view(content.bounds);
  DRUSE_TRY(offscreens_.plan(view, pixels.width(), pixels.height()));
  DRUSE_TRY(residence_.arenas().check_size());
  DRUSE_TRY(check_work(projection));
  add_uniforms(projection);
  for (Arena* arena : residence_.arenas().all()) arena->fit(context_);
  const std::uint32_t patches = upload_.send(context_, residence_.arenas());
  DRUSE_TRY(residence_.images().upload(encoder));
  DRUSE_TRY(patcher_.bind(upload_, residence_.arenas()));
  bind();
  DRUSE_TRY(context_.take_error());

  profile::StagedPass staged(encoder, timers);
  patcher_.record(staged, patches);
  staged.end();
  for (std::uint32_t batch = 0; batch < offscreens_.batches().size(); ++batch) {
    DRUSE_TRY(record_batch(encoder, timers, batch));
  }
  if (!is_layered()) return {};
  DRUSE_TRY(view_layers_.fit(layer_size_[0], layer_size_[1], content.levels, upload_.buffer(),
                             residence_.arenas().records.buffer()));
  const LayerStack::Recording recording = {encoder, timers, "layers", plan_, scene_group_, layers_offset_};
  view_layers_.begin(recording);
  view_layers_.paint(content, meter_for(projection), projection.pixels());
  view_layers_.end();
  return {};
}

WorkMeter Painter::meter_for(const Projection& projection) const {
  const auto most = static_cast<double>(std::min(max_work_, 4 * gpu::Encoder::kMostWork));
  return {plan_, plan_.content(kOnTarget), projection, projection.pixels(), kLightShare * most};
}

template <typename Use>
void Painter::for_each_surface(std::optional<std::uint32_t> batch, const Use& use) {
  OffscreenTable& table = residence_.offscreens();
  for (OffscreenId id = 1; id < table.size(); ++id) {
    for (std::size_t index = 0; index < table[id].surfaces.size(); ++index) {
      for (const std::uint32_t address : table[id].surfaces[index].records) {
        const auto surface = residence_.arenas().records.read<SurfaceRecord>(address);
        if (batch ? surface.pass != *batch + 1 : surface.pass == kNone) continue;
        const Content& content = plan_.content(id, index);
        const Projection projection(transform_of(surface.transform),
                                    rect_of(offscreens_.canvas_texture().texture));
        const auto box = std::bit_cast<effects::PixelRect>(surface.box);
        use(content, WorkMeter(plan_, content, projection, box), box);
      }
    }
  }
}

Status Painter::check_work(const Projection& projection) {
  const auto most = static_cast<double>(max_work_);
  double work = meter_for(projection).total(1.0 * projection.pixels().width() * projection.pixels().height());
  if (!offscreens_.batches().empty()) {
    const Rect canvas = rect_of(offscreens_.canvas_texture().texture);
    work += WorkMeter::layer_work({}, canvas.width * canvas.height) *
            static_cast<double>(offscreens_.batches().size());
    for_each_surface(
        {}, [&](const Content& /*content*/, const WorkMeter& meter, const effects::PixelRect& /*box*/) {
          if (work <= most) work += meter.total(canvas.width * canvas.height);
        });
  }
  return work <= most ? Status() : too_much_drawing(max_work_);
}

void Painter::add_uniforms(const Projection& projection) {
  const auto add = [&](const PassUniform& pass) { return upload_.add(std::as_bytes(std::span(&pass, 1))); };
  upload_.begin();
  PassUniform pass = projection.uniform();
  pass.linear = holds_linear_light(format_.color) ? 1 : 0;
  final_offset_ = add(pass);
  if (is_layered()) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const std::uint32_t steps =
          (static_cast<std::uint32_t>(pass.size[axis]) + kLayerStepPx - 1) / kLayerStepPx;
      layer_size_[axis] = std::min(steps * kLayerStepPx, context_.limits().maxTextureDimension2D);
      pass.size[axis] = static_cast<float>(layer_size_[axis]);
    }
    pass.corner = {};
    pass.linear = 0;
    layers_offset_ = add(pass);
  }
  batches_offset_ = upload_.next_offset();
  const gpu::Texture& canvas = offscreens_.canvas_texture().texture;
  for (std::uint32_t batch = 0; batch < offscreens_.batches().size(); ++batch) {
    add({.id = batch + 1, .size = {static_cast<float>(canvas.width()), static_cast<float>(canvas.height())}});
  }
  upload_.add(offscreens_.filters().bytes(upload_.next_offset()));
}

void Painter::bind() {
  const Arenas& arenas = residence_.arenas();
  const auto or_none = [&](const gpu::TextureView& view) {
    return (view ? view : pipelines_->no_pictures()).get();
  };
  const std::array ids = {upload_.buffer().id(),      arenas.records.buffer().id(),
                          arenas.draws.buffer().id(), arenas.geometry.buffer().id(),
                          arenas.jobs.buffer().id(),  residence_.images().view().id(),
                          offscreens_.results().id()};
  if (std::exchange(bound_ids_, ids) == ids) return;
  using Bindings = wgsl::DualRayBindings;
  scene_group_ = context_.create_bind_group("paths", pipelines_->scene_layout(),
                                            {{Bindings::kConfig, upload_.buffer(), 0, sizeof(PassUniform)},
                                             {Bindings::kRecords, arenas.records.buffer()},
                                             {Bindings::kDraws, arenas.draws.buffer()},
                                             {Bindings::kGeometry, arenas.geometry.buffer()},
                                             {Bindings::kLists, arenas.geometry.buffer()},
                                             {Bindings::kInstances, arenas.jobs.buffer()},
                                             {Bindings::kImages, or_none(residence_.images().view())},
                                             {Bindings::kResults, or_none(offscreens_.results())}});
}

Status Painter::paint(const View& view, const gpu::ViewedTexture& target, gpu::Encoder& encoder,
                      profile::PassTimers* timers) {
  const Projection projection(view.transform, rect_of(target.texture), view.pixel_ratio);
  DRUSE_TRY(prepare(projection, encoder, timers));
  const std::string_view label = is_layered() ? "present" : "paths";
  std::optional<gpu::RenderPass> pass;
  const auto open = [&](std::optional<WGPUColor> clear) {
    set_up(pass.emplace(encoder.begin_render_pass(label, {target.view.get(), clear},
                                                  profile::timestamps_for(timers, label))));
  };
  const auto [red, green, blue, alpha] = premultiplied(view.background);
  open(WGPUColor{red, green, blue, alpha});
  if (is_layered()) {
    pass->draw(4);
    return {};
  }

  const Content& content = plan_.content(kOnTarget);
  const WorkMeter meter = meter_for(projection);
  for (std::uint32_t first = content.first_instance; first < content.end_instance;) {
    const WorkMeter::Run run = meter.next_run(first, content.end_instance);
    if (encoder.must_split_for(static_cast<std::uint64_t>(run.work))) pass.reset();
    encoder.add_work(static_cast<std::uint64_t>(run.work));
    if (!pass) open(std::nullopt);
    draw_instances(*pass, plan_, std::exchange(first, run.end), run.end);
  }
  return {};
}

Status Painter::record_batch(gpu::Encoder& encoder, profile::PassTimers* timers, std::uint32_t batch) {
  const gpu::ViewedTexture& canvas = offscreens_.canvas_texture();
  const Arena& records = residence_.arenas().records;
  DRUSE_TRY(canvas_layers_.fit(canvas.texture.width(), canvas.texture.height(), plan_.offscreen_levels(),
                               upload_.buffer(), records.buffer(), &canvas));
  const LayerStack::Recording recording = {
      encoder, timers, "sources", plan_, scene_group_, batches_offset_ + batch * Upload::kAlignment};
  canvas_layers_.begin(recording);
  for_each_surface(batch,
                   [this](const Content& content, const WorkMeter& meter, const effects::PixelRect& box) {
                     canvas_layers_.paint(content, meter, box);
                   });
  canvas_layers_.end();
  profile::StagedPass staged(encoder, timers);
  return filter_runner_.record(staged, offscreens_.filters(), batch,
                               {upload_.buffer(), {&canvas.view}, offscreens_.results()});
}

void Painter::set_up(gpu::RenderPass& pass) const {
  pass.set_pipeline(*final_pipeline_);
  pass.set_bind_group(0, is_layered() ? view_layers_.base_group() : scene_group_, {final_offset_});
}

void Painter::draw(gpu::RenderPass& pass) const {
  set_up(pass);
  if (is_layered()) return pass.draw(4);
  const Content& content = plan_.content(kOnTarget);
  draw_instances(pass, plan_, content.first_instance, content.end_instance);
}

}  // namespace druse::render::slug
