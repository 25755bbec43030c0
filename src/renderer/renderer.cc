#include "druse/renderer.h"

#include "base/try.h"
#include "render/snapshot.h"
#include "renderer/back_ends.h"

namespace druse {
namespace {

using renderer::back_end_of;

/// Every stage runs again for each batch of filters, and for each part of a frame that is cut up.
constexpr std::uint32_t kMostTimedPasses = 1024;
constexpr double kLongestSoftwareFrameMs = 600'000;

Result<Image> draw_snapshot(const std::shared_ptr<render::Engine>& engine, const Scene& scene,
                            const View& view, std::uint32_t width_px, std::uint32_t height_px,
                            const Deadline& deadline, const RowSink* sink) {
  engine->finish_other_frames(scene.store(), nullptr);
  render::Snapshot snapshot(engine, scene.store(), view, width_px, height_px, deadline, sink);
  return detail::finish(snapshot);
}

}  // namespace

Renderer::Renderer(const Device& device, const RendererOptions& options)
    : engine_(renderer::create_engine(device, options)) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;

Status Renderer::compile_shaders(bool deep_zoom) {
  DRUSE_TRY(back_end_of(*engine_).context().take_error());
  return back_end_of(*engine_).compile_shaders(deep_zoom);
}

Result<Frame> Renderer::render(const Scene& scene, const View& view, Target& target) {
  return engine_->render(scene.store(), view, target.surface_, {});
}

Result<Frame> Renderer::render_and_wait(const Scene& scene, const View& view, Target& target,
                                        const Deadline& deadline) {
  return engine_->render(scene.store(), view, target.surface_, {.until_done = true, .deadline = deadline});
}

Result<Image> Renderer::snapshot(const Scene& scene, const View& view, std::uint32_t width_px,
                                 std::uint32_t height_px, const Deadline& deadline) {
  return draw_snapshot(engine_, scene, view, width_px, height_px, deadline, nullptr);
}

Pending<Image> Renderer::start_snapshot(const Scene& scene, const View& view, std::uint32_t width_px,
                                        std::uint32_t height_px, const Deadline& deadline) {
  return Pending<Image>(
      std::make_unique<render::Snapshot>(engine_, scene.store(), view, width_px, height_px, deadline));
}

Status Renderer::snapshot_rows(const Scene& scene, const View& view, std::uint32_t width_px,
                               std::uint32_t height_px, const RowSink& sink, const Deadline& deadline) {
  return draw_snapshot(engine_, scene, view, width_px, height_px, deadline, &sink)
      .transform([](const Image&) {});
}

Result<Frame> Renderer::record(const Scene& scene, const View& view, Target& target,
                               WGPUCommandEncoder encoder, profile::PassTimers* timers) {
  if (encoder == nullptr) return fail(ErrorCode::kInvalidArgument, "the encoder is null");
  gpu::Encoder commands(back_end_of(*engine_).context(), encoder);
  render::HostEncoder host = {commands, timers};
  return engine_->render(scene.store(), view, target.surface_, {.host = &host});
}

void Renderer::submitted() { engine_->host_submitted(); }
void Renderer::discarded() { engine_->host_discarded(); }

MemoryUse Renderer::memory() const { return engine_->memory(); }

Status Renderer::start_profiling() {
  profile::TimerOptions options = {.timeline = {.max_passes = kMostTimedPasses}};
  if (back_end_of(*engine_).device().adapter().kind == AdapterKind::kSoftware) {
    options.timeline.max_sample_ms = kLongestSoftwareFrameMs;
  }
  return start_profiling(options);
}

Status Renderer::start_profiling(const profile::TimerOptions& options) {
  return profile::PassTimers::create(back_end_of(*engine_).device(), options)
      .transform([&](profile::PassTimers timers) {
        back_end_of(*engine_).timers() = std::make_unique<profile::PassTimers>(std::move(timers));
      });
}

void Renderer::stop_profiling() { back_end_of(*engine_).timers().reset(); }
profile::FrameTimers* Renderer::timers() const { return back_end_of(*engine_).timers().get(); }

Result<std::vector<TileLoad>> Renderer::survey(const Scene& scene, const View& view, std::uint32_t width_px,
                                               std::uint32_t height_px) {
  Result<Target> target = Target::create(back_end_of(*engine_).device(), width_px, height_px);
  DRUSE_TRY(target);
  DRUSE_TRY(render_and_wait(scene, view, *target));
  auto whole = back_end_of(*engine_).survey(width_px, height_px);
  DRUSE_TRY(whole);
  if (*whole) return std::move(**whole);

  // It was too much to count at once, so the two halves are drawn apart.
  const bool is_one_row = height_px <= TileLoad::kSidePx;
  const std::uint32_t tiles =
      ((is_one_row ? width_px : height_px) + TileLoad::kSidePx - 1) / TileLoad::kSidePx;
  if (tiles == 1) return fail(ErrorCode::kLimit, "one tile needs more working memory than is allowed");
  const std::uint32_t half_px = tiles / 2 * TileLoad::kSidePx;
  const auto [left_px, top_px] = is_one_row ? std::pair(half_px, 0U) : std::pair(0U, half_px);
  View shifted = view;
  shifted.transform = Transform::translate(-1.0 * left_px, -1.0 * top_px) * view.transform;
  Result<std::vector<TileLoad>> loads =
      survey(scene, view, is_one_row ? half_px : width_px, is_one_row ? height_px : half_px);
  DRUSE_TRY(loads);
  const Result<std::vector<TileLoad>> rest = survey(scene, shifted, width_px - left_px, height_px - top_px);
  DRUSE_TRY(rest);
  loads->insert(loads->end(), rest->begin(), rest->end());
  return loads;
}

}  // namespace druse
