#include "render/tile/painter.h"

#include <utility>

#include "base/try.h"
#include "render/tile/estimate.h"

namespace druse::render::tile {

Painter::Painter(Workshop& workshop, Residence& residence, OffscreenFrame& offscreens,
                 const TargetState& target)
    : workshop_(workshop),
      residence_(residence),
      offscreens_(offscreens),
      pipeline_(workshop.context, *workshop.stages, *workshop.scratch, workshop.options.max_drawing_work),
      target_group_(workshop.stages->bind_output(target.pixels.view)) {}

std::uint32_t Painter::target_flags(const View& view) const {
  return pass_flags(residence_.largest_radius_px(kOnTarget, view.transform.max_scale(), view.pixel_ratio));
}

std::uint32_t Painter::pass_flags(double largest_radius_px) const {
  const bool has_strokes = residence_.draws().has_strokes();
  const bool is_small = residence_.arenas().jobs.end() <= Pass::kMostJobsTogether;
  return (residence_.has_blend_modes() ? Pass::kHasBlendModes : 0) |
         (residence_.has_layers() ? Pass::kHasLayers : 0) | (residence_.has_paints() ? Pass::kHasPaints : 0) |
         (has_strokes ? Pass::kHasStrokes : 0) | (has_strokes && is_small ? Pass::kFlattensTogether : 0) |
         (residence_.draws().has_curves() ? Pass::kHasCurves : 0) |
         (largest_radius_px <= Pass::kMostFloatRadiusPx ? 0 : Pass::kHasDoubleFloatStage);
}

Status Painter::add_passes(const View& view, const Window& window, const TargetState& target) {
  Pass pass = {.draw_count = residence_.arenas().draws.end(), .job_count = residence_.arenas().jobs.end()};
  for (const OffscreenFrame::Batch& batch : offscreens_.batches()) {
    ++pass.id;
    pass.size = {batch.width, batch.height};
    pass.window = {0, 0, tiles_for(batch.width), tiles_for(batch.height)};
    pass.flags = pass_flags(batch.largest_radius_px);
    DRUSE_TRY(pipeline_.add_pass(pass, upload_));
  }
  pass.id = 0;
  pass.view = Affine::from(view.transform);
  pass.window = window;
  pass.background = premultiplied(view.background);
  pass.size = {target.pixels.texture.width(), target.pixels.texture.height()};
  pass.pixel_ratio = static_cast<float>(view.pixel_ratio);
  pass.flags = target_flags(view);
  return pipeline_.add_pass(pass, upload_);
}

Status Painter::record(const View& view, const Window& window, const TargetState& target,
                       gpu::Encoder& encoder, profile::PassTimers* timers) {
  gpu::Context& context = workshop_.context;
  workshop_.begin_span("upload");
  DRUSE_TRY(offscreens_.plan(view, target.pixels.texture.width(), target.pixels.texture.height()));
  DRUSE_TRY(residence_.arenas().check_size());
  if (residence_.is_new())
    pipeline_.expect(
        estimate_needs(residence_, view, window, (target_flags(view) & Pass::kFlattensTogether) != 0));
  upload_.begin();
  pipeline_.begin(residence_.depth());
  DRUSE_TRY(add_passes(view, window, target));
  upload_.add(offscreens_.filters().bytes(upload_.next_offset()));
  for (Arena* arena : residence_.arenas().all()) arena->fit(context);
  const std::uint32_t patches = upload_.send(context, residence_.arenas());

  workshop_.begin_span("record");
  DRUSE_TRY(residence_.images().upload(encoder));
  DRUSE_TRY(pipeline_.bind(residence_, upload_, offscreens_.results(), !target.is_read_once));
  if (std::exchange(canvas_id_, offscreens_.canvas().id()) != canvas_id_) {
    canvas_group_ = workshop_.stages->bind_output(offscreens_.canvas());
  }
  DRUSE_TRY(context.take_error());
  pipeline_.record_start(encoder);
  DRUSE_TRY(record_passes(encoder, timers, patches));
  pipeline_.record_end(encoder);
  return {};
}

Status Painter::record_passes(gpu::Encoder& encoder, profile::PassTimers* timers, std::uint32_t patches) {
  profile::StagedPass staged(encoder, timers);
  pipeline_.record_patches(staged, patches);
  const auto batches = static_cast<std::uint32_t>(offscreens_.batches().size());
  for (std::uint32_t batch = 0; batch < batches; ++batch) {
    pipeline_.record_pass(staged, batch, canvas_group_);
    DRUSE_TRY(
        workshop_.filter_runner->record(staged, offscreens_.filters(), batch,
                                        {upload_.buffer(), {&offscreens_.canvas()}, offscreens_.results()}));
  }
  pipeline_.record_pass(staged, batches, target_group_);
  return {};
}

}  // namespace druse::render::tile
