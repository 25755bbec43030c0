#include "render/host_frames.h"

#include <algorithm>

#include "render/engine.h"

namespace druse::render {
namespace {

constexpr const char* kNotSubmitted =
    "a frame that was recorded earlier has to be submitted first, and Renderer::submitted() called";

}  // namespace

bool HostFrames::holds_scene(std::uint64_t scene_serial) const {
  return std::ranges::contains(frames_, scene_serial, &Recorded::scene_serial);
}

bool HostFrames::holds_target(const TargetState& target) const {
  return std::ranges::contains(frames_, target.pixels.texture.id(), &Recorded::target_id);
}

Result<Frame> HostFrames::record(Engine& engine, scene::Store& store, const View& view,
                                 const std::shared_ptr<TargetState>& target, WGPUCommandEncoder encoder,
                                 profile::PassTimers* timers) {
  if (encoder == nullptr) return fail(ErrorCode::kInvalidArgument, "the encoder is null");
  // A view has one buffer for its uniforms, and all writes land before any of a submit's work.
  if (holds_target(*target)) return fail(ErrorCode::kInvalidArgument, kNotSubmitted);
  gpu::Encoder commands(engine.device().context(), encoder);
  SharedSubmit shared = {.encoder = commands, .timers = timers, .cannot_wait = holds_scene(store.serial())};
  Result<Frame> frame = engine.render(store, view, target, {.shared = &shared});
  if (shared.recorded) frames_.push_back({store.serial(), target->pixels.texture.id(), shared.recorded});
  return frame;
}

Status HostFrames::allow_own_submit(std::uint64_t scene_serial, const TargetState& target) const {
  if (holds_scene(scene_serial) || holds_target(target))
    return fail(ErrorCode::kInvalidArgument, kNotSubmitted);
  return {};
}

void HostFrames::submitted() {
  for (const Recorded& frame : frames_) {
    if (const std::shared_ptr<SceneView> view = frame.view.lock()) view->submitted(0);
  }
  frames_.clear();
}

void HostFrames::discarded(Engine& engine) {
  // The scenes' edits never reached the GPU, so their next frames start afresh.
  for (const Recorded& frame : frames_) engine.forget(frame.scene_serial);
  frames_.clear();
}

}  // namespace druse::render
