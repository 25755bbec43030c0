#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "render/host_frames.h"
#include "render/scene_view.h"

namespace druse::render {

/// What a Renderer holds: each scene that it has drawn, and each view of them.
class Engine final : public scene::Follower, public std::enable_shared_from_this<Engine> {
 public:
  Engine(Device device, const RendererOptions& options);
  ~Engine() override;

  Result<Frame> render(scene::Store& store, const View& view, const std::shared_ptr<TargetState>& target,
                       const Request& request);
  Status prepare(tile::StageSet stages);
  MemoryUse memory();
  Backend backend() const { return workshop_.options.backend; }
  const RendererOptions& options() const { return workshop_.options; }
  const Device& device() const { return device_; }
  std::unique_ptr<profile::PassTimers>& timers() { return workshop_.timers; }
  HostFrames& host_frames() { return host_frames_; }
  const tile::Scratch& scratch() const { return *workshop_.scratch; }
  bool uses_strips(const Scene& scene, const std::shared_ptr<TargetState>& target) {
    return view_of(resident(scene.store()), target).uses_strips();
  }

  /// The scene's next frame starts afresh.
  void forget(std::uint64_t scene_serial);
  void scene_destroyed(std::uint64_t scene_serial) override;

 private:
  struct ResidentScene {
    ResidentScene(scene::Store& store, Backend backend, std::uint64_t max_arena_bytes)
        : residence(store, backend, max_arena_bytes) {}

    Residence residence;
    std::vector<std::shared_ptr<SceneView>> views;
  };

  Status check_arguments(const View& view, const TargetState& target) const;
  Result<Frame> attempt(scene::Store& store, const View& view, const std::shared_ptr<TargetState>& target,
                        const Request& request);
  void renew_scratch(std::uint64_t cap_bytes);
  ResidentScene& resident(scene::Store& store);
  SceneView& view_of(ResidentScene& scene, const std::shared_ptr<TargetState>& target);
  void drop_orphaned_views();

  Device device_;
  HostFrames host_frames_;
  Workshop workshop_;
  std::unordered_map<std::uint64_t, ResidentScene> scenes_;  ///< By their serials.
};

}  // namespace druse::render
