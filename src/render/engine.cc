#include "render/engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/try.h"

namespace druse::render {

Engine::Engine(Device device, const RendererOptions& options)
    : device_(std::move(device)), workshop_(device_.context(), options) {}

Engine::~Engine() {
  while (!scenes_.empty()) scene_destroyed(scenes_.begin()->first);
}

void Engine::scene_destroyed(std::uint64_t scene_serial) {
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
  return scenes_.try_emplace(store.serial(), store, backend()).first->second;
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

Result<Frame> Engine::render(scene::Store& store, const View& view,
                             const std::shared_ptr<TargetState>& target, const Request& request) {
  gpu::Context& context = workshop_.context;
  if (target->context.get() != &context) {
    return fail(ErrorCode::kInvalidArgument, "the target and the renderer belong to different devices");
  }
  if (!view.transform.is_finite() || !std::isfinite(view.pixel_ratio) || view.pixel_ratio <= 0) {
    return fail(ErrorCode::kInvalidArgument,
                "the view's transform must be finite, and its pixel ratio above 0");
  }
  if (backend() == Backend::kSlug &&
      (target->pixels.texture.spec().usage & WGPUTextureUsage_RenderAttachment) == 0) {
    return fail(ErrorCode::kInvalidArgument, "the slug back end needs a target with RenderAttachment usage");
  }
  if (request.shared == nullptr) DRUSE_TRY(host_frames_.allow_own_submit(store.serial(), *target));
  const Counters before = context.counters();
  profile::PassTimers* timers = workshop_.timers.get();
  if (timers != nullptr) timers->begin_frame();
  workshop_.begin_span("update");

  ResidentScene& state = resident(store);
  const std::uint64_t encodes_before = store.encode_count();
  state.residence.update(Transform::scale(1 / view.pixel_ratio) * view.transform);
  context.counters().path_encodes += store.encode_count() - encodes_before;

  SceneView& scene_view = view_of(state, target);
  const std::uint64_t scratch_before = workshop_.scratch.generation();
  const Result<std::optional<Rect>> drawn = scene_view.draw(view, request);
  // The frame's edits may never have reached the GPU, so the next one starts afresh.
  if (!drawn) scene_destroyed(store.serial());
  DRUSE_TRY(drawn);
  if (workshop_.scratch.generation() != scratch_before) {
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
  MemoryUse use = {.scratch_bytes = workshop_.scratch.bytes() + workshop_.filter_runner->scratch_bytes()};
  for (auto& [serial, scene] : scenes_) {
    use.resident_bytes += scene.residence.bytes();
    for (const auto& view : scene.views) use.resident_bytes += view->cached_bytes();
  }
  return use;
}

}  // namespace druse::render
