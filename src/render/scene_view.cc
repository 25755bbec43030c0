#include "render/scene_view.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/try.h"

namespace druse::render {
namespace {

Rect area_of(const TargetState& target) {
  return Rect::from_edges(0, 0, target.pixels.texture.width(), target.pixels.texture.height());
}

Rect area_of(const tile::Window& window, const TargetState& target) {
  const Rect tiles = Rect::from_edges(window[0], window[1], window[2], window[3]);
  return Transform::scale(tile::kTileSize).map_bounds(tiles).intersected(area_of(target));
}

}  // namespace

Workshop::Workshop(gpu::Context& device, const RendererOptions& chosen)
    : context(device),
      options(chosen),
      stages(device.shared<tile::Stages>()),
      slug_pipelines(chosen.backend == Backend::kSlug ? device.shared<slug::Pipelines>() : nullptr),
      filter_runner(device.shared<effects::FilterRunner>()),
      scratch(device, chosen.reserved_scratch_bytes, chosen.max_scratch_bytes) {}

SceneView::SceneView(Workshop& workshop, Residence& residence, const std::shared_ptr<TargetState>& target)
    : workshop_(workshop),
      residence_(residence),
      target_(target),
      pipeline_(workshop.context, *workshop.stages, workshop.scratch),
      offscreens_(workshop.context, residence, workshop.options.max_cache_bytes),
      target_group_(workshop.stages->bind_output(target->pixels.view)) {
  if (workshop.slug_pipelines)
    slug_.emplace(workshop.context, residence, offscreens_, *workshop.filter_runner);
}

Result<std::uint32_t> SceneView::collect(bool wait) {
  workshop_.begin_span("wait");
  const Result<std::uint32_t> incomplete = pipeline_.collect(wait);
  if (incomplete && *incomplete != 0) {
    shown_.reset();
    offscreens_.clear();
  }
  return incomplete;
}

std::uint32_t SceneView::pass_flags(double largest_radius_px) const {
  using tile::Pass;
  return (residence_.has_blend_modes() ? Pass::kHasBlendModes : 0) |
         (residence_.has_layers() ? Pass::kHasLayers : 0) | (residence_.has_paints() ? Pass::kHasPaints : 0) |
         (largest_radius_px <= Pass::kNarrowRadiusPx ? 0 : Pass::kHasWideStage);
}

tile::Window SceneView::damaged_window(const Shown& wanted, const TargetState& target) const {
  const Rect whole = area_of(target);
  Rect damage = whole;
  if (!slug_ && shown_ &&
      *shown_ == Shown{wanted.view, shown_->scene_version, wanted.target_generation, wanted.pass_flags}) {
    damage = residence_.damage_px(shown_->scene_version, wanted.view.transform, wanted.view.pixel_ratio)
                 .intersected(whole);
  }
  if (damage.empty()) return {};
  const auto first = [](double edge) { return static_cast<std::uint32_t>(edge) / tile::kTileSize; };
  const auto past = [](double edge) {
    return tile::tiles_for(static_cast<std::uint32_t>(std::ceil(edge - 1e-6)));
  };
  return {first(damage.x), first(damage.y), past(damage.right()), past(damage.bottom())};
}

Result<std::optional<Rect>> SceneView::draw(const View& view, const Request& request) {
  auto [wait, reader, shared, deadline] = request;
  const std::shared_ptr<TargetState> target = target_.lock();
  const Result<std::uint32_t> incomplete = collect(wait);
  DRUSE_TRY(incomplete);
  workshop_.context.counters().incomplete_frames += *incomplete;

  const Shown wanted = {
      view, residence_.version(), target->generation,
      pass_flags(residence_.largest_radius_px(kOnTarget, view.transform.max_scale(), view.pixel_ratio))};
  if (std::exchange(drawn_generation_, target->generation) != target->generation) offscreens_.clear();
  if (std::exchange(target->drawn_by, weak_from_this()).lock().get() != this) shown_.reset();
  if (reader == nullptr && shown_ == wanted) return std::nullopt;

  // A second stutter is worse than a wait, and a scene that has just grown is likely to overflow.
  wait = wait || reader != nullptr || *incomplete != 0;
  tile::Window window = damaged_window(wanted, *target);
  const auto can_go_unchecked = [&] {
    return !wait && !pipeline_.uses_strips() && residence_.bytes() == proven_bytes_;
  };
  if (shared != nullptr && (shared->cannot_wait || can_go_unchecked())) {
    DRUSE_TRY(record(wanted, window, *target, shared->encoder, shared->timers));
    shown_ = wanted;
    shared->recorded = shared_from_this();
    return area_of(window, *target);
  }
  while (true) {
    DRUSE_TRY(deadline.check());
    DRUSE_TRY(submit(wanted, window, *target, reader));
    shown_ = wanted;
    if (can_go_unchecked()) break;
    DRUSE_TRY(collect(true));
    // A frame that has waited anyway also takes the cost of new pools, to keep it from the next.
    if (shown_ && (reader != nullptr || !pipeline_.has_new_pools())) break;
    if (!shown_) window = damaged_window(wanted, *target);
  }
  proven_bytes_ = residence_.bytes();
  return area_of(window, *target);
}

void SceneView::add_passes(const Shown& wanted, const tile::Window& window, const TargetState& target) {
  tile::Pass pass = {.draw_count = residence_.arenas().draws.end(),
                     .job_count = residence_.arenas().jobs.end()};
  for (const OffscreenFrame::Batch& batch : offscreens_.batches()) {
    ++pass.id;
    pass.size = {batch.width, batch.height};
    pass.window = {0, 0, tile::tiles_for(batch.width), tile::tiles_for(batch.height)};
    pass.flags = pass_flags(batch.largest_radius_px);
    pipeline_.add_pass(pass, upload_);
  }
  pass.id = 0;
  pass.view = Affine::from(wanted.view.transform);
  pass.window = window;
  pass.background = premultiplied(wanted.view.background);
  pass.size = {target.pixels.texture.width(), target.pixels.texture.height()};
  pass.pixel_ratio = static_cast<float>(wanted.view.pixel_ratio);
  pass.flags = wanted.pass_flags;
  pipeline_.add_pass(pass, upload_);
}

Status SceneView::submit(const Shown& wanted, const tile::Window& window, const TargetState& target,
                         PictureReader* reader) {
  gpu::Context& context = workshop_.context;
  // Of a frame that overflows and is submitted again, the last attempt is timed.
  if (workshop_.timers) workshop_.timers->forget_slots();
  gpu::Encoder encoder(context);
  DRUSE_TRY(record(wanted, window, target, encoder, workshop_.timers.get()));
  if (reader != nullptr) DRUSE_TRY(reader->record(encoder));
  if (workshop_.timers) workshop_.timers->resolve(encoder.get());
  return context.submit(encoder).transform([this](gpu::SubmissionIndex index) { submitted(index); });
}

void SceneView::submitted(gpu::SubmissionIndex submission) {
  pipeline_.submitted(submission);
  offscreens_.finish();
}

Status SceneView::record(const Shown& wanted, const tile::Window& window, const TargetState& target,
                         gpu::Encoder& encoder, profile::PassTimers* timers) {
  if (slug_) {
    workshop_.begin_span("record");
    return slug_->paint(wanted.view, target.pixels, encoder, timers).transform([&] {
      pipeline_.record_end(encoder);
    });
  }
  gpu::Context& context = workshop_.context;
  workshop_.begin_span("upload");
  offscreens_.plan(wanted.view, target.pixels.texture.width(), target.pixels.texture.height());
  upload_.begin();
  pipeline_.begin();
  add_passes(wanted, window, target);
  upload_.add(offscreens_.filters().bytes(upload_.next_offset()));
  for (Arena* arena : residence_.arenas().all()) DRUSE_TRY(arena->fit(context));
  const std::uint32_t patches = upload_.send(context, residence_.arenas());

  workshop_.begin_span("record");
  DRUSE_TRY(residence_.images().upload(encoder));
  DRUSE_TRY(pipeline_.bind(residence_, upload_, offscreens_.results(), !target.is_read_once));
  if (std::exchange(canvas_id_, offscreens_.canvas().id()) != canvas_id_) {
    canvas_group_ = workshop_.stages->bind_output(offscreens_.canvas());
  }
  pipeline_.record_start(encoder);
  DRUSE_TRY(record_passes(encoder, timers, patches));
  pipeline_.record_end(encoder);
  return {};
}

Status SceneView::record_passes(gpu::Encoder& encoder, profile::PassTimers* timers, std::uint32_t patches) {
  profile::StagedPass staged(encoder, timers);
  pipeline_.record_patches(staged, patches);
  const auto batches = static_cast<std::uint32_t>(offscreens_.batches().size());
  for (std::uint32_t batch = 0; batch < batches; ++batch) {
    pipeline_.record_pass(staged, batch, canvas_group_);
    DRUSE_TRY(
        workshop_.filter_runner->record(staged.stage("filter"), offscreens_.filters(), batch,
                                        {upload_.buffer(), {&offscreens_.canvas()}, offscreens_.results()}));
  }
  pipeline_.record_pass(staged, batches, target_group_);
  return {};
}

}  // namespace druse::render
