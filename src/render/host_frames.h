#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/scene_view.h"

namespace druse::render {

class Engine;

/// The frames that lie in a host's encoders and are not yet submitted. Each carries its scene's latest
/// edits, so no other work on that scene may overtake it.
class HostFrames {
 public:
  HostFrames() { frames_.reserve(16); }

  Result<Frame> record(Engine& engine, scene::Store& store, const View& view,
                       const std::shared_ptr<TargetState>& target, WGPUCommandEncoder encoder,
                       profile::PassTimers* timers);
  /// Fails if a frame of this scene or into this target cannot be submitted now.
  Status allow_own_submit(std::uint64_t scene_serial, const TargetState& target) const;
  void submitted();
  void discarded(Engine& engine);

 private:
  struct Recorded {
    std::uint64_t scene_serial = 0;
    std::uint64_t target_id = 0;
    std::weak_ptr<SceneView> view;
  };

  bool holds_scene(std::uint64_t scene_serial) const;
  bool holds_target(const TargetState& target) const;

  std::vector<Recorded> frames_;
};

}  // namespace druse::render
