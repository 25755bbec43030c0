#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "display/picture_cache.h"
#include "display/shelf_packer.h"
#include "druse/renderer_options.h"

namespace druse::display {

/// One surface of an offscreen, where a batch draws it.
struct SurfaceDraw {
  OffscreenId offscreen = kOnTarget;
  std::uint32_t surface = 0;
  filter::PixelRect box;  ///< On the canvas.
  Transform to_canvas;    ///< From the offscreen's space. It only scales and moves.
  double pixel_ratio = 1;
};

/// Surfaces that are drawn side by side on the canvas, and then filtered together into the atlas.
struct Batch {
  std::uint32_t width = 0;  ///< Of the part of the canvas that it uses.
  std::uint32_t height = 0;
  std::uint32_t first_draw = 0;
  std::uint32_t draw_count = 0;
};

/// The size of a stack of RGBA8 images. It is 0 wide until it is needed.
struct AtlasSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t pages = 1;

  std::uint64_t bytes() const { return std::uint64_t{width} * height * pages * 4; }
};

/// The filters and patterns of one view, frame by frame. It says what to draw where, and the back end owns
/// the pixels: a *canvas*, which each batch draws anew, and an *atlas*, which keeps the pictures.
///
/// A frame draws each batch and runs the batch of the same number in filters(). Then it draws the view, with
/// the draws of bindings() painted from the atlas.
class PicturePlan {
 public:
  /// For `needs_confirmation`, see PictureCache.
  PicturePlan(DisplayList& list, const RendererOptions& options, bool needs_confirmation = false);
  PicturePlan(const PicturePlan&) = delete;
  PicturePlan& operator=(const PicturePlan&) = delete;

  /// Forgets every picture, but keeps the sizes.
  void clear();
  /// Plans a frame of this size. `part_origin` is where it lies in a larger picture, whose other parts its
  /// filters must match. When the atlas changes its size, the plan draws all its pictures again.
  [[nodiscard]] Status plan(const View& view, std::uint32_t width_px, std::uint32_t height_px,
                            std::optional<Point> part_origin = {});
  /// If the frame took the atlas past RendererOptions::max_cache_bytes, gives it up and returns true.
  bool drop_oversized_atlas();
  std::uint64_t frame() const { return cache_.frame(); }
  void confirm(std::uint64_t frame) { cache_.confirm(frame); }

  // These last until the next plan, or the list's next update.

  std::span<const Batch> batches() const { return batches_; }
  std::span<const SurfaceDraw> draws(const Batch& batch) const {
    return std::span(draws_).subspan(batch.first_draw, batch.draw_count);
  }
  filter::FilterPlan& filters() { return filters_; }
  std::span<const PictureBinding> bindings() const { return cache_.bindings(); }
  const Picture& picture(std::uint32_t index) const { return cache_.pictures()[index]; }
  const AtlasSize& canvas_size() const { return canvas_; }
  const AtlasSize& atlas_size() const { return atlas_; }

 private:
  enum class Room : std::uint8_t { kFound, kAfterClearing, kAtLowerQuality };

  Room place_pictures();
  bool pack_unplaced(ShelfPacker& packer);
  bool grow_atlas();
  void make_batches();
  void add_to_batch(const PictureJob& job, filter::Slot corner);
  void close_batch();

  const OffscreenTable& offscreens_;
  std::uint64_t cap_bytes_;
  filter::FilterPlan filters_;
  PictureCache cache_;
  Transform last_view_;

  AtlasSize canvas_;
  AtlasSize atlas_;
  ShelfPacker atlas_packer_;
  bool holds_old_pictures_ = false;

  std::vector<Batch> batches_;
  std::vector<SurfaceDraw> draws_;
  std::vector<std::uint32_t> unplaced_;
  std::vector<filter::FilterJob> batch_jobs_;
  std::vector<filter::Slot> batch_sources_;
};

}  // namespace druse::display
