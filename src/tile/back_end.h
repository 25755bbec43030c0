#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "resident/device_back_end.h"
#include "tile/pipeline.h"

namespace druse::tile {

/// The tile back end of one renderer. It holds the working memory that all its views use in turn.
class BackEnd final : public resident::DeviceBackEnd {
 public:
  BackEnd(const Device& device, const RendererOptions& options);

  std::unique_ptr<render::RetainedScene> retain(display::DisplayList& list, scene::Store& store) override;
  void scene_destroyed() override;
  std::uint64_t scratch_bytes() const override { return DeviceBackEnd::scratch_bytes() + scratch_->bytes(); }
  Status compile_shaders(bool deep_zoom) override;
  Result<std::optional<std::vector<TileLoad>>> survey(std::uint32_t width_px,
                                                      std::uint32_t height_px) override;

  Stages& stages() { return *stages_; }
  Scratch& scratch() { return *scratch_; }
  /// Each view's pipeline is added for as long as it lives.
  void add(Pipeline& pipeline) { pipelines_.push_back(&pipeline); }
  void remove(Pipeline& pipeline);
  /// That pipeline has just bound the working memory. If that replaced buffers, the others let go of them.
  void note_use(const Pipeline& pipeline);

 private:
  bool shrink() override;
  /// What the options and the device's limit allow the working memory.
  std::uint64_t usual_cap() const;
  /// Frees the working memory, and gives it this cap from now on.
  void renew_scratch(std::uint64_t cap_bytes);

  std::shared_ptr<Stages> stages_;
  std::optional<Scratch> scratch_;  ///< Never empty.
  std::uint64_t cap_bytes_ = 0;
  std::vector<Pipeline*> pipelines_;
  std::uint64_t noted_generation_ = 0;
  bool last_used_strips_ = false;
};

}  // namespace druse::tile
