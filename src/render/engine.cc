#include "render/engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/try.h"

namespace druse::render {
namespace {

/// With less, strips cost more than they can save.
constexpr std::uint64_t kLeastFallbackScratchBytes = 1U << 20U;

}  // namespace

Engine::Engine(Device device, const RendererOptions& options)
    : device_(std::move(device)), workshop_(device_.context(), options) {}

Engine::~Engine() {
  while (!scenes_.empty()) forget(scenes_.begin()->first);
}

Status Engine::prepare(tile::StageSet stages) {
  DRUSE_TRY(workshop_.context.take_error());
  return backend() == Backend::kTile ? workshop_.stages->prepare(stages) : Status();
}

void Engine::scene_destroyed(std::uint64_t scene_serial) {
  forget(scene_serial);
  // The memory that was lacking may be there now.
  if (workshop_.scratch_cap_bytes != workshop_.usual_scratch_cap())
    renew_scratch(workshop_.usual_scratch_cap());
}

void Engine::renew_scratch(std::uint64_t cap_bytes) {
  for (const auto& [serial, scene] : scenes_) {
    for (const auto& view : scene.views) view->unbind();
  }
  workshop_.renew_scratch(cap_bytes);
}

void Engine::forget(std::uint64_t scene_serial) {
  const auto found = scenes_.find(scene_serial);
  if (found == scenes_.end()) return;
  // The runner's bind groups would keep the scene's atlases alive.
  if (std::ranges::any_of(found->second.views, [](const auto& view) { return view->cached_bytes() != 0; })) {
    workshop_.filter_runner->trim();
  }
  scenes_.erase(found);
}

Engine::ResidentScene& Engine::resident(scene::Store& store) {
  const auto found = scenes_.find(store.serial());
  if (found == scenes_.end()) {
    store.add_follower(weak_from_this());
  } else if (found->second.residence.can_update()) {
    return found->second;
  } else {
    scenes_.erase(found);
  }
  return scenes_
      .try_emplace(store.serial(), store, backend(), workshop_.context.limits().maxStorageBufferBindingSize)
      .first->second;
}

SceneView& Engine::view_of(ResidentScene& scene, const std::shared_ptr<TargetState>& target) {
  const auto found = std::ranges::find(scene.views, target, &SceneView::target);
  if (found != scene.views.end()) return **found;
  drop_orphaned_views();
  return *scene.views.emplace_back(std::make_shared<SceneView>(workshop_, scene.residence, target));
}

void Engine::drop_orphaned_views() {
  for (auto& [serial, scene] : scenes_)
    std::erase_if(scene.views, [](const auto& view) { return !view->target(); });
}

Status Engine::check_arguments(const View& view, const TargetState& target) const {
  if (target.context.get() != &workshop_.context) {
    return fail(ErrorCode::kInvalidArgument, "the target and the renderer belong to different devices");
  }
  if (!view.transform.is_finite() || !std::isfinite(view.pixel_ratio) || view.pixel_ratio <= 0) {
    return fail(ErrorCode::kInvalidArgument,
                "the view's transform must be finite, and its pixel ratio above 0");
  }
  if (backend() == Backend::kSlug &&
      (target.pixels.texture.spec().usage & WGPUTextureUsage_RenderAttachment) == 0) {
    return fail(ErrorCode::kInvalidArgument, "the slug back end needs a target with RenderAttachment usage");
  }
  return {};
}

Result<Frame> Engine::render(scene::Store& store, const View& view,
                             const std::shared_ptr<TargetState>& target, const Request& request) {
  gpu::Context& context = workshop_.context;
  DRUSE_TRY(check_arguments(view, *target));
  if (request.shared == nullptr) DRUSE_TRY(host_frames_.allow_own_submit(store.serial(), *target));
  DRUSE_TRY(context.take_error());
  while (true) {
    DRUSE_TRY(request.deadline.check());
    const std::uint64_t failures = context.memory().failures();
    Result<Frame> frame = attempt(store, view, target, request);
    if (frame) return frame;
    // The frame's edits may never have reached the GPU, so the next one starts afresh.
    forget(store.serial());
    // What else it ran into must not fail a later call.
    const Status pending = context.take_error();
    if (context.lost()) return std::unexpected(pending.error());
    if (context.memory().failures() == failures) return frame;

    // Less working memory means more strips. Someone else's encoder may hold invalid commands by now, so that
    // is for their next call.
    const std::uint64_t held = std::min(workshop_.scratch_cap_bytes, workshop_.scratch->bytes());
    const bool can_shrink = held > kLeastFallbackScratchBytes;
    renew_scratch(can_shrink ? held / 4 : workshop_.usual_scratch_cap());
    workshop_.filter_runner->trim();
    context.wait();
    if (!can_shrink || request.shared != nullptr) return frame;
  }
}

Result<Frame> Engine::attempt(scene::Store& store, const View& view,
                              const std::shared_ptr<TargetState>& target, const Request& request) {
  gpu::Context& context = workshop_.context;
  const Counters before = context.counters();
  profile::PassTimers* timers = workshop_.timers.get();
  if (timers != nullptr) timers->begin_frame();
  workshop_.begin_span("update");

  ResidentScene& state = resident(store);
  const std::uint64_t encodes_before = store.encode_count();
  state.residence.update(Transform::scale(1 / view.pixel_ratio) * view.transform);
  context.counters().path_encodes += store.encode_count() - encodes_before;
  DRUSE_TRY(state.residence.arenas().check_size());

  SceneView& scene_view = view_of(state, target);
  const std::uint64_t scratch_before = workshop_.scratch->generation();
  const Result<std::optional<Rect>> drawn = scene_view.draw(view, request);
  DRUSE_TRY(drawn);
  if (workshop_.scratch->generation() != scratch_before) {
    for (const auto& [serial, other] : scenes_) {
      for (const auto& other_view : other.views) {
        if (other_view.get() != &scene_view) other_view->unbind();
      }
    }
  }
  Frame frame = {context.counters() - before, memory(), drawn->has_value(), drawn->value_or(Rect{})};
  if (timers != nullptr) {
    if (frame.drawn) timers->end_frame(frame.counters);
    frame.stages = timers->timeline().latest();
  }
  return frame;
}

MemoryUse Engine::memory() {
  drop_orphaned_views();
  MemoryUse use = {.scratch_bytes = workshop_.scratch->bytes() + workshop_.filter_runner->scratch_bytes()};
  for (auto& [serial, scene] : scenes_) {
    use.resident_bytes += scene.residence.bytes();
    for (const auto& view : scene.views) use.resident_bytes += view->cached_bytes();
  }
  return use;
}

}  // namespace druse::render
