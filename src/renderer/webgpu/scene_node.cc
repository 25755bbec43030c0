#include "druse/scene_node.h"

#include <utility>

#include "base/try.h"
#include "effects/source.h"
#include "renderer/services.h"
#include "resident/device_back_end.h"

namespace druse::render {

/// It has an engine to itself, since all the queue writes for a submit land before any of its work.
class SceneSource final : public effects::Source, public scene::Follower {
 public:
  SceneSource(const Device& device, const RendererOptions& options, scene::Store& store, Target target)
      : engine_(renderer::create_device_services(device, options)->engine()),
        store_(&store),
        target_(std::move(target)) {}

  void set_view(const View& view) { view_ = view; }

  void scene_destroyed(std::uint64_t /*scene_serial*/) override { store_ = nullptr; }

  WGPUTexture texture() const override { return target_.texture(); }

  Result<Update> record(gpu::Encoder& encoder, profile::PassTimers* timers, bool must_be_whole) override {
    Update update;
    if (store_ != nullptr) {
      HostEncoder host = {encoder, timers};
      const StepOptions options = {.until_done = must_be_whole && !engine_->options().never_wait,
                                   .host = must_be_whole ? nullptr : &host};
      Result<Frame> frame = engine_->render(*store_, view_, target_.surface_, options);
      DRUSE_TRY(frame);
      update.is_pending = frame->is_pending;
    } else if (const std::shared_ptr<SceneView> view = target_.surface_->view) {
      update.is_pending = view->settle().value_or(Progress::kDone) != Progress::kDone;
    }
    update.has_changed = take_change();
    return update;
  }

  void submitted(gpu::SubmissionIndex submission) override { engine_->host_submitted(submission); }
  void abandoned() override { engine_->host_discarded(); }

  Result<bool> finish() override {
    const Surface& surface = *target_.surface_;
    if (const std::shared_ptr<SceneView> view = surface.view) view->finish(true);
    if (surface.failure) return std::unexpected(*surface.failure);
    return take_change();
  }

 private:
  bool take_change() {
    return std::exchange(seen_frames_, target_.surface_->frame_count) != target_.surface_->frame_count;
  }

  std::shared_ptr<Engine> engine_;
  scene::Store* store_;
  Target target_;
  View view_;
  std::uint64_t seen_frames_ = 0;
};

}  // namespace druse::render

namespace druse::effects {

Result<SceneNode> SceneNode::add(Graph& graph, const Scene& scene, const View& view, std::uint32_t width_px,
                                 std::uint32_t height_px, const RendererOptions& options) {
  auto target = Target::create(graph.device(), width_px, height_px);
  DRUSE_TRY(target);
  RendererOptions own = options;
  own.never_wait |= graph.options().never_wait;
  auto source = std::make_shared<render::SceneSource>(graph.device(), own, scene.store(), std::move(*target));
  source->set_view(view);
  scene.store().add_follower(source);
  return SceneNode(graph.add_source(source), source);
}

SceneNode::SceneNode(NodeId id, std::shared_ptr<render::SceneSource> source)
    : id_(id), source_(std::move(source)) {}

void SceneNode::set_view(const View& view) { source_->set_view(view); }

}  // namespace druse::effects
