#include <utility>

#include "base/try.h"
#include "effects/webgpu/texture_source.h"
#include "renderer/scene_source.h"
#include "resident/device_back_end.h"

namespace druse::render {
namespace {

class TextureSceneSource final : public SceneSource, public effects::TextureSource {
 public:
  TextureSceneSource(std::shared_ptr<Engine> engine, scene::Store& store, Target target)
      : SceneSource(std::move(engine), store, std::move(target)) {}

  effects::Source& for_graph() override { return *this; }
  WGPUTexture texture() const override { return target_.texture(); }

  Result<Update> record(gpu::Encoder& encoder, profile::PassTimers* timers, bool must_be_whole) override {
    Update update;
    if (store_ != nullptr) {
      HostEncoder host = {encoder, timers};
      const StepOptions options = {.until_done = must_be_whole && !engine_->options().never_wait,
                                   .host = must_be_whole ? nullptr : &host};
      Result<Frame> frame = engine_->render(*store_, view_, surface(), options);
      DRUSE_TRY(frame);
      update.is_pending = frame->is_pending;
    } else if (const std::shared_ptr<SceneView> view = surface()->view) {
      update.is_pending = view->settle().value_or(Progress::kDone) != Progress::kDone;
    }
    update.has_changed = take_change();
    return update;
  }

  void submitted(gpu::SubmissionIndex submission) override { engine_->host_submitted(submission); }
  void abandoned() override { engine_->host_discarded(); }

  Result<bool> finish() override {
    if (const std::shared_ptr<SceneView> view = surface()->view) view->finish(true);
    if (surface()->failure) return std::unexpected(*surface()->failure);
    return take_change();
  }
};

}  // namespace

std::shared_ptr<SceneSource> create_texture_scene_source(std::shared_ptr<Engine> engine, scene::Store& store,
                                                         Target target) {
  return std::make_shared<TextureSceneSource>(std::move(engine), store, std::move(target));
}

}  // namespace druse::render
