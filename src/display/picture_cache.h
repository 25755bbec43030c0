#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "display/display_list.h"
#include "druse/view.h"
#include "filter/plan.h"

namespace druse::display {

/// No picture, and no block of one filter's sources, is wider or taller than this.
inline constexpr std::int32_t kLargestPicturePx = 8192;
/// Surfaces start at multiples of this on the canvas, so that a back end that works in blocks of pixels
/// never has two in one block.
inline constexpr std::uint32_t kSurfaceAlignmentPx = 16;

constexpr std::uint32_t aligned_side(std::uint32_t side_px) {
  return (side_px + kSurfaceAlignmentPx - 1) / kSurfaceAlignmentPx * kSurfaceAlignmentPx;
}

/// The columns of the grid that holds a filter's sources side by side, each `width` wide.
std::uint32_t source_columns(std::size_t sources, std::uint32_t width);

/// A filter's result or a pattern's cell, at one scale.
struct Picture {
  OffscreenId offscreen = kOnTarget;
  std::uint32_t next = kNone;  ///< Another picture of the same offscreen.
  std::uint64_t revision = 0;  ///< The OffscreenTable's, when it was drawn.
  std::uint64_t frame = 0;     ///< The last one that showed it.
  /// The first frame that drew it, while none of those that did is known to have run. Otherwise 0.
  std::uint64_t unconfirmed_since = 0;
  Point wanted_scale;  ///< That of `space`, unless the picture had to be made smaller.
  double pixel_ratio = 1;
  filter::FilterSpace space;
  filter::PixelRect area;  ///< The pixels of `space` that it holds. A pattern's may wrap round its cell.
  filter::PixelRect source_area;     ///< What a filter reads for them.
  filter::PixelRect reach;           ///< A filter's result is transparent outside these.
  filter::PixelRect period;          ///< A pattern's whole cell. Empty for a filter.
  std::optional<filter::Slot> slot;  ///< In the atlas.
  filter::PixelRect room;            ///< The size of the slot.
  std::uint32_t level = 0;  ///< In the frame that draws it, one more than any picture that is drawn for it.
};

/// A part of a picture that the present frame must draw.
struct PictureJob {
  std::uint32_t picture = 0;
  std::uint32_t level = 0;
  std::uint32_t round =
      0;  ///< Jobs of one offscreen differ in this, since a batch draws a surface only once.
  const Filter* filter = nullptr;
  filter::PixelRect source_area;
  filter::PixelRect output_area;
  filter::Slot offset;  ///< Within the picture.
};

/// A use that the frame draws, and what it is painted with.
struct PictureBinding {
  const OffscreenUse* use = nullptr;
  std::uint32_t picture = kNone;  ///< kNone when nothing of it can be seen.
};

/// Which pictures one view shows, and which of them it already has. A picture lasts until its content
/// or scale changes, the view leaves the part that it holds, or clear().
class PictureCache {
 public:
  /// With `needs_confirmation` a frame may never run, so each frame that shows a new picture draws it again,
  /// until confirm() is called for one of them.
  PictureCache(DisplayList& list, filter::FilterPlan& plan, bool needs_confirmation)
      : list_(list), offscreens_(list.offscreens()), plan_(plan), needs_confirmation_(needs_confirmation) {}

  void clear();
  /// Finds the frame's bindings and jobs. New pictures have `quality` times the resolution that they should.
  /// If `target` is a part of a larger picture, a filter gets the resolution that any part of that size can
  /// have.
  [[nodiscard]] Status plan(const View& view, const filter::PixelRect& target, double quality, bool is_part);
  /// The number of the last plan.
  std::uint64_t frame() const { return frame_; }
  /// That frame has run.
  void confirm(std::uint64_t frame);

  std::span<Picture> pictures() { return pictures_; }
  std::span<const Picture> pictures() const { return pictures_; }
  std::span<PictureJob> jobs() { return jobs_; }
  std::span<const PictureBinding> bindings() const { return bindings_; }

 private:
  /// A surface, as what is drawn in it sees it.
  struct Host {
    OffscreenId id = kOnTarget;
    Transform to_pixels;
    filter::PixelRect area;
    double pixel_ratio = 1;
  };

  struct OffscreenState {
    std::uint32_t first_picture = kNone;
    std::uint32_t rounds = 0;  ///< Jobs in this frame.
    bool open = false;         ///< Being planned, so a pattern that meets itself stops.
  };

  /// What is known of a filter's content, until that changes.
  struct Content {
    std::uint64_t revision = 0;
    std::optional<Rect> small_bounds;  ///< If they leave most of the region empty.
    bool shows_grid = false;           ///< Its result can be moved by whole pixels only.
  };

  const Content& content_of(const OffscreenUse& use, const Filter& filter);
  /// Returns the highest level among the pictures that it needs drawn.
  std::uint32_t visit(const Host& host);
  std::uint32_t show_filter(const OffscreenUse& use, const Host& host, const Transform& to_pixels);
  std::uint32_t show_pattern(const OffscreenUse& use, const Host& host, const Transform& to_pixels);
  /// Sets the job's source area, which lies in `drawn`. False if the job is too large at its scale.
  bool fit_sources(filter::FilterJob& job, const filter::PixelRect& drawn, std::size_t sources);
  bool is_current(const Picture& picture, const Host& host);
  /// Shows a picture that an earlier frame drew.
  void reuse(std::uint32_t index);
  /// Shows a new one, in place of one of the same offscreen that this frame does not show, if there is any.
  std::uint32_t add(Picture picture, const Host& host);
  /// Adds the jobs that draw the picture, and plans what shows in it.
  void schedule(std::uint32_t index);

  DisplayList& list_;
  OffscreenTable& offscreens_;
  filter::FilterPlan& plan_;
  bool needs_confirmation_;
  std::vector<Picture> pictures_;
  std::vector<OffscreenState> states_;  ///< By offscreen.
  std::vector<Content> contents_;       ///< By offscreen.
  std::vector<PictureJob> jobs_;
  std::vector<PictureBinding> bindings_;
  std::uint64_t frame_ = 0;
  double quality_ = 1;
  bool is_part_ = false;
  std::uint32_t nesting_ = 0;  ///< Of the host that is being visited.
  bool nests_too_deep_ = false;
};

}  // namespace druse::display
