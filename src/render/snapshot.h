#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "render/engine.h"

namespace druse::render {

/// One picture of any size, drawn in bands of rows that each consist of equal parts. Each part is a frame.
/// Where memory is refused the parts get smaller.
class Snapshot {
 public:
  Snapshot(Engine& engine, scene::Store& store, const View& view, std::uint32_t width_px,
           std::uint32_t height_px, Deadline deadline);

  /// Call one of these, once.
  Result<Image> whole();
  Status stream(const RowSink& sink);

 private:
  Status check_size() const;
  /// Makes the target for parts of at most this size.
  Status prepare(std::uint32_t side_px);
  Status draw_band(std::uint32_t top_px);

  Engine& engine_;
  scene::Store& store_;
  View view_;
  std::uint32_t width_px_;
  std::uint32_t height_px_;
  Deadline deadline_;

  std::shared_ptr<TargetState> target_;
  std::optional<PictureReader> reader_;
  Image band_;
  gpu::Charge band_charge_;
};

}  // namespace druse::render
