#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "druse/renderer.h"
#include "effects/filter_plan.h"
#include "gpu/pool.h"
#include "render/offscreen/picture_cache.h"
#include "render/offscreen/shelf_packer.h"

namespace druse::render {

/// The filters and patterns of one view. Each batch of a frame draws many surfaces side by side on a
/// canvas, in one pass of the tile pipeline, and then filters them all into the atlas of results.
class OffscreenFrame {
 public:
  /// Batch n has pass id n + 1, and is batch n of the plan.
  struct Batch {
    std::uint32_t width = 0;  ///< Of the part of the canvas that it uses.
    std::uint32_t height = 0;
    double largest_radius_px = 0;
  };

  OffscreenFrame(gpu::Context& context, Residence& residence, const RendererOptions& options);

  /// Forgets every picture, but keeps the memory.
  void clear();
  /// Decides what the frame draws, and writes the records that say so.
  Status plan(const View& view, std::uint32_t width_px, std::uint32_t height_px);
  /// Where the next frames lie in a larger picture, whose other parts their filters must match.
  void set_part_origin(std::optional<Point> origin) { part_origin_ = origin; }
  /// Frees the atlas if the frame just recorded took it past its cap.
  void finish();

  std::span<const Batch> batches() const { return batches_; }
  effects::FilterPlan& filters() { return filters_; }
  const gpu::TextureView& canvas() const { return canvas_.view; }
  const gpu::ViewedTexture& canvas_texture() const { return canvas_; }
  const gpu::TextureView& results() const { return results_.view; }
  std::uint64_t bytes() const;

 private:
  enum class Room : std::uint8_t { kFound, kAfterClearing, kAtLowerQuality };

  Room place_pictures();
  bool pack_unplaced(ShelfPacker& packer);
  bool grow_results();
  void write_showings();
  void make_batches();
  void add_to_batch(const PictureJob& job, effects::Slot corner);
  void close_batch();
  void fit_textures();

  gpu::Context& context_;
  Residence& residence_;
  std::uint64_t cap_bytes_;
  effects::FilterPlan filters_;
  PictureCache cache_{residence_, filters_};
  Transform last_view_;
  std::optional<Point> part_origin_;

  gpu::ViewedTexture canvas_;
  gpu::ViewedTexture results_;
  // What those two are to be. They are made only once the frame is known to be within its limit.
  gpu::TextureSpec canvas_spec_;
  gpu::TextureSpec results_spec_;
  ShelfPacker result_packer_;
  bool holds_old_pictures_ = false;

  std::vector<Batch> batches_;
  std::vector<std::uint32_t> unplaced_;
  std::vector<effects::FilterJob> batch_jobs_;
  std::vector<effects::Slot> batch_sources_;
};

}  // namespace druse::render
