#include "inspect/player.h"

#include <cmath>
#include <tuple>
#include <utility>

#include "base/try.h"

namespace druse::inspect {

Player::Player(Renderer renderer, Scene& scene, const InspectOptions& options)
    : scene_(scene),
      deadline_(options.deadline),
      width_px_(options.width_px),
      height_px_(options.height_px),
      renderer_(std::move(renderer)),
      workload_(options.workload, scene, options.view,
                {static_cast<double>(width_px_), static_cast<double>(height_px_)}) {}

Result<double> Player::start() {
  DRUSE_TRY(draw(0, true));
  if (workload_.kind() == WorkloadKind::kZoom) {
    for (std::uint32_t frame = 4; frame <= Workload::kPeriodFrames / 2; frame += 4)
      DRUSE_TRY(draw(frame, true));
  }
  DRUSE_TRY(draw(1, true));
  const double start_ms = profile::steady_clock_ms();
  DRUSE_TRY(draw(2, true));
  const double frame_ms = profile::steady_clock_ms() - start_ms;
  DRUSE_TRY(renderer_.start_profiling());
  return frame_ms;
}

profile::Subject Player::subject() {
  const bool visible = scene_.visible(scene_.root());
  return {
      .frame = [this] { return draw_next(); },
      .read_pixel =
          [this] {
            return target()
                .and_then([](Target* drawn) { return drawn->read_pixel(0, 0); })
                .transform([](Color) {});
          },
      .start_loop =
          [this](std::uint32_t frames) {
            loop_frames_ = frames;
            drawn_in_loop_ = 0;
          },
      .timers = renderer_.timers(),
      .counters = [this] { return renderer_.counters(); },
      .set_scale = [this](double scale) { scale_ = scale; },
      .set_density =
          [this, visible](double density) {
            std::ignore = scene_.set_visible(scene_.root(), visible && density != 0);
          },
      // A document's cost often lies in one element, which a sample would either hit or miss.
      .sparse_density = 0,
      .outlines_cost_by_length = true,
      .draw_calls_are_fixed = true,
  };
}

Result<Target*> Player::target() {
  if (const auto found = targets_.find(scale_); found != targets_.end()) return &found->second;
  const auto scaled = [&](std::uint32_t side_px) {
    return static_cast<std::uint32_t>(std::ceil(side_px * scale_));
  };
  Result<Target> made = renderer_.create_target(scaled(width_px_), scaled(height_px_));
  if (!made && scale_ > 1 && made.error().code == ErrorCode::kLimit) {
    // A load that does not grow proves nothing against a timer, so that check is merely left out.
    scale_ = 1;
    return target();
  }
  DRUSE_TRY(made);
  return &targets_.emplace(scale_, std::move(*made)).first->second;
}

Status Player::draw(std::uint32_t frame, bool wait) {
  DRUSE_TRY(deadline_.check());
  const Result<Target*> found = target();
  DRUSE_TRY(found);
  Target& target = **found;
  workload_.seek(frame);
  if (workload_.kind() == WorkloadKind::kRedraw) target.invalidate();
  View view = workload_.view();
  view.transform = Transform::scale(scale_) * view.transform;
  view.pixel_ratio *= scale_;
  const Result<Frame> drawn =
      wait ? renderer_.render_and_wait(scene_, view, target) : renderer_.render(scene_, view, target);
  DRUSE_TRY(drawn);
  incomplete_frames_ += drawn->counters.incomplete_frames;
  return {};
}

Status Player::draw_next() {
  const std::uint32_t index = drawn_in_loop_++;
  // The untimed first frame follows whatever an experiment has changed, and must make room for it.
  if (index == 0) return draw(0, true);
  if (workload_.kind() != WorkloadKind::kZoom) return draw(index, false);
  // A short loop still has to see every depth equally, on the way in or on the way out.
  const double phase = (index - 0.25) / loop_frames_;
  return draw(static_cast<std::uint32_t>(std::lround(phase * Workload::kPeriodFrames)), false);
}

}  // namespace druse::inspect
