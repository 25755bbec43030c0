#include "druse/scene_node.h"

#include <utility>

#include "base/try.h"
#include "effects/source.h"
#include "render/engine.h"

namespace druse::render {

/// It has an engine to itself, since all the queue writes for a submit land before any of its work.
class SceneSource final : public effects::Source, public scene::Follower {
 public:
  SceneSource(const Device& device, const RendererOptions& options, scene::Store& store, Target target)
      : engine_(std::make_shared<Engine>(device, options)), store_(&store), target_(std::move(target)) {}

  void set_view(const View& view) { view_ = view; }

  void scene_destroyed(std::uint64_t /*scene_serial*/) override { store_ = nullptr; }

  WGPUTexture texture() const override { return target_.texture(); }

  Result<bool> record(gpu::Encoder& encoder, profile::PassTimers* timers) override {
    if (store_ == nullptr) return false;
    SharedSubmit shared = {encoder, timers};
    auto frame = engine_->render(*store_, view_, target_.state_, {.shared = &shared});
    DRUSE_TRY(frame);
    recorded_ = std::move(shared.recorded);
    return frame->drawn;
  }

  void submitted(gpu::SubmissionIndex submission) override {
    if (recorded_) std::exchange(recorded_, nullptr)->submitted(submission);
  }

  void abandoned() override {
    // The scene's edits never reached the GPU, so the next frame starts afresh.
    if (std::exchange(recorded_, nullptr)) engine_->forget(store_->serial());
  }

 private:
  std::shared_ptr<Engine> engine_;
  scene::Store* store_;
  Target target_;
  View view_;
  std::shared_ptr<SceneView> recorded_;
};

}  // namespace druse::render

namespace druse::effects {

Result<SceneNode> SceneNode::add(Graph& graph, const Scene& scene, const View& view, std::uint32_t width_px,
                                 std::uint32_t height_px, const RendererOptions& options) {
  auto target = Target::create(graph.device(), width_px, height_px);
  DRUSE_TRY(target);
  auto source =
      std::make_shared<render::SceneSource>(graph.device(), options, scene.store(), std::move(*target));
  source->set_view(view);
  scene.store().add_follower(source);
  return SceneNode(graph.add_source(source), source);
}

SceneNode::SceneNode(NodeId id, std::shared_ptr<render::SceneSource> source)
    : id_(id), source_(std::move(source)) {}

void SceneNode::set_view(const View& view) { source_->set_view(view); }

}  // namespace druse::effects
