#include "render/scene_view.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/try.h"
#include "render/slug/target_painter.h"
#include "render/tile/painter.h"

namespace druse::render {
namespace {

/// A snapshot splits its work sooner than a live frame, which lets a deadline end it sooner.
constexpr std::uint64_t kMostSnapshotWork = gpu::Encoder::kMostWork / 8;

Rect area_of(const TargetState& target) {
  return Rect::from_edges(0, 0, target.pixels.texture.width(), target.pixels.texture.height());
}

Rect area_of(const tile::Window& window, const TargetState& target) {
  const Rect tiles = Rect::from_edges(window[0], window[1], window[2], window[3]);
  return Transform::scale(tile::kTileSize).map_bounds(tiles).intersected(area_of(target));
}

}  // namespace

SceneView::SceneView(Workshop& workshop, Residence& residence, const std::shared_ptr<TargetState>& target)
    : workshop_(workshop),
      residence_(residence),
      target_(target),
      offscreens_(workshop.context, residence, workshop.options) {
  if (workshop.options.backend == Backend::kSlug) {
    back_end_ = std::make_unique<slug::TargetPainter>(workshop, residence, offscreens_);
  } else {
    back_end_ = std::make_unique<tile::Painter>(workshop, residence, offscreens_, *target);
  }
}

Result<std::uint32_t> SceneView::collect(bool wait) {
  workshop_.begin_span("wait");
  const Result<std::uint32_t> incomplete = back_end_->collect(wait);
  if (incomplete && *incomplete != 0) {
    shown_.reset();
    offscreens_.clear();
  }
  return incomplete;
}

tile::Window SceneView::damaged_window(const Shown& wanted, const TargetState& target) const {
  const Rect whole = area_of(target);
  Rect damage = whole;
  if (wanted.variant && shown_ &&
      *shown_ == Shown{wanted.view, shown_->scene_version, wanted.target_generation, wanted.variant}) {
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
  const auto& [asked_to_wait, reader, shared, deadline] = request;
  const std::shared_ptr<TargetState> target = target_.lock();
  const Result<std::uint32_t> incomplete = collect(asked_to_wait);
  DRUSE_TRY(incomplete);
  workshop_.context.counters().incomplete_frames += *incomplete;

  const Shown wanted = {view, residence_.version(), target->generation, back_end_->variant(view)};
  if (std::exchange(drawn_generation_, target->generation) != target->generation) offscreens_.clear();
  if (std::exchange(target->drawn_by, weak_from_this()).lock().get() != this) shown_.reset();
  if (reader == nullptr && shown_ == wanted) return std::nullopt;

  // A second stutter is worse than a wait, and a scene that has just grown is likely to overflow.
  const bool wait = asked_to_wait || reader != nullptr || *incomplete != 0;
  offscreens_.set_part_origin(target->part_origin);
  tile::Window window = damaged_window(wanted, *target);
  const auto can_go_unchecked = [&] {
    return !wait && !back_end_->is_cramped() && residence_.bytes() == proven_bytes_;
  };
  if (shared != nullptr && (shared->cannot_wait || can_go_unchecked())) {
    DRUSE_TRY(back_end_->record(wanted.view, window, *target, shared->encoder, shared->timers));
    // No submit of ours follows to report it, and a host's would abort.
    DRUSE_TRY(workshop_.context.take_error());
    shown_ = wanted;
    shared->recorded = shared_from_this();
    return area_of(window, *target);
  }
  while (true) {
    DRUSE_TRY(deadline.check());
    DRUSE_TRY(submit(wanted, window, *target, request));
    shown_ = wanted;
    if (can_go_unchecked()) break;
    DRUSE_TRY(collect(true));
    DRUSE_TRY(back_end_->check_work());
    // A frame that has waited anyway also takes the cost of new pools, to keep it from the next.
    if (shown_ && (reader != nullptr || !back_end_->has_new_pools())) break;
    if (!shown_) window = damaged_window(wanted, *target);
  }
  proven_bytes_ = residence_.bytes();
  return area_of(window, *target);
}

Status SceneView::submit(const Shown& wanted, const tile::Window& window, const TargetState& target,
                         const Request& request) {
  PictureReader* reader = request.reader;
  gpu::Context& context = workshop_.context;
  // Of a frame that overflows and is submitted again, the last attempt is timed.
  if (workshop_.timers) workshop_.timers->forget_slots();
  gpu::Encoder encoder(context, reader != nullptr ? kMostSnapshotWork : gpu::Encoder::kMostWork,
                       request.deadline);
  DRUSE_TRY(back_end_->record(wanted.view, window, target, encoder, workshop_.timers.get()));
  if (reader != nullptr) DRUSE_TRY(reader->record(encoder));
  if (workshop_.timers) workshop_.timers->resolve(encoder.get());
  return context.submit(encoder).transform([this](gpu::SubmissionIndex index) { submitted(index); });
}

void SceneView::submitted(gpu::SubmissionIndex submission) {
  back_end_->submitted(submission);
  offscreens_.finish();
}

}  // namespace druse::render
