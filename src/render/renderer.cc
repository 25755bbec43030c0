#include "druse/renderer.h"

#include "base/try.h"
#include "render/engine.h"
#include "render/snapshot.h"
#include "render/tile/survey.h"

namespace druse {
namespace {

/// Every stage runs again for each strip and each batch of filters.
constexpr std::uint32_t kMostTimedPasses = 1024;
constexpr double kLongestSoftwareFrameMs = 600'000;

}  // namespace

Renderer::Renderer(const Device& device, const RendererOptions& options)
    : engine_(std::make_shared<render::Engine>(device, options)) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;

Status Renderer::compile_shaders(bool deep_zoom) {
  return engine_->prepare(deep_zoom ? render::tile::StageSet().set() : render::tile::usual_stages());
}

Result<Frame> Renderer::render(const Scene& scene, const View& view, Target& target) {
  return engine_->render(scene.store(), view, target.state_, {});
}

Result<Frame> Renderer::render_and_wait(const Scene& scene, const View& view, Target& target,
                                        const Deadline& deadline) {
  return engine_->render(scene.store(), view, target.state_, {.wait = true, .deadline = deadline});
}

Result<Image> Renderer::snapshot(const Scene& scene, const View& view, std::uint32_t width_px,
                                 std::uint32_t height_px, const Deadline& deadline) {
  return render::Snapshot(*engine_, scene.store(), view, width_px, height_px, deadline).whole();
}

Status Renderer::snapshot_rows(const Scene& scene, const View& view, std::uint32_t width_px,
                               std::uint32_t height_px, const RowSink& sink, const Deadline& deadline) {
  return render::Snapshot(*engine_, scene.store(), view, width_px, height_px, deadline).stream(sink);
}

Result<Frame> Renderer::record(const Scene& scene, const View& view, Target& target,
                               WGPUCommandEncoder encoder, profile::PassTimers* timers) {
  return engine_->host_frames().record(*engine_, scene.store(), view, target.state_, encoder, timers);
}

void Renderer::submitted() { engine_->host_frames().submitted(); }
void Renderer::discarded() { engine_->host_frames().discarded(*engine_); }

MemoryUse Renderer::memory() const { return engine_->memory(); }

Status Renderer::start_profiling() {
  profile::TimerOptions options = {.timeline = {.max_passes = kMostTimedPasses}};
  if (engine_->device().adapter().kind == AdapterKind::kSoftware) {
    options.timeline.max_sample_ms = kLongestSoftwareFrameMs;
  }
  return start_profiling(options);
}

Status Renderer::start_profiling(const profile::TimerOptions& options) {
  return profile::PassTimers::create(engine_->device(), options).transform([&](profile::PassTimers timers) {
    engine_->timers() = std::make_unique<profile::PassTimers>(std::move(timers));
  });
}

void Renderer::stop_profiling() { engine_->timers().reset(); }
profile::FrameTimers* Renderer::timers() const { return engine_->timers().get(); }

Result<std::vector<TileLoad>> Renderer::survey(const Scene& scene, const View& view, std::uint32_t width_px,
                                               std::uint32_t height_px) {
  if (engine_->backend() != Backend::kTile)
    return fail(ErrorCode::kUnsupported, "only the tile back end has tiles to survey");
  const Result<Target> target = Target::create(engine_->device(), width_px, height_px);
  DRUSE_TRY(target);
  DRUSE_TRY(engine_->render(scene.store(), view, target->state_, {.wait = true}));
  const std::uint32_t rows = render::tile::tiles_for(height_px);
  if (!engine_->uses_strips(scene, target->state_)) {
    return render::tile::survey(engine_->device().context(), engine_->scratch(),
                                render::tile::tiles_for(width_px) * rows);
  }

  // Only the last strip's tiles are left to count, so the two halves are drawn apart.
  if (rows == 1) return fail(ErrorCode::kLimit, "one row of tiles needs more working memory than is allowed");
  const std::uint32_t top_px = rows / 2 * TileLoad::kSidePx;
  View lower = view;
  lower.transform = Transform::translate(0, -static_cast<double>(top_px)) * view.transform;
  Result<std::vector<TileLoad>> loads = survey(scene, view, width_px, top_px);
  DRUSE_TRY(loads);
  const Result<std::vector<TileLoad>> rest = survey(scene, lower, width_px, height_px - top_px);
  DRUSE_TRY(rest);
  loads->insert(loads->end(), rest->begin(), rest->end());
  return loads;
}

}  // namespace druse
