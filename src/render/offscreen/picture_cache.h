#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "druse/renderer.h"
#include "effects/filter_plan.h"
#include "render/resident/residence.h"

namespace druse::render {

/// A filter's result or a pattern's cell, at one scale.
struct Picture {
  OffscreenId offscreen = kOnTarget;
  std::uint32_t next = kNone;  ///< Another picture of the same offscreen.
  std::uint64_t version = 0;   ///< The scene's, when it was drawn.
  std::uint64_t frame = 0;     ///< The last one that showed it.
  Point wanted_scale;          ///< That of `space`, unless the picture had to be made smaller.
  double pixel_ratio = 1;
  effects::FilterSpace space;
  effects::PixelRect area;    ///< The pixels of `space` that it holds. A pattern's may wrap round its cell.
  effects::PixelRect reach;   ///< A filter's result is transparent outside these.
  effects::PixelRect period;  ///< A pattern's whole cell.
  std::optional<effects::Slot> slot;
  effects::PixelRect room;  ///< The size of the slot.
  std::uint32_t level = 0;  ///< In the frame that draws it, one more than any picture that is drawn for it.
};

/// A part of a picture that the present frame must draw.
struct PictureJob {
  std::uint32_t picture = 0;
  std::uint32_t level = 0;
  std::uint32_t round = 0;  ///< Jobs of one offscreen differ in this, since a pass draws a surface only once.
  const Filter* filter = nullptr;
  effects::PixelRect source_area;
  effects::PixelRect output_area;
  effects::Slot offset;  ///< Within the picture.
};

/// Which pictures one view shows, and which of them it already has. A picture lasts until its content
/// or scale changes, the view leaves the part that it holds, or clear().
class PictureCache {
 public:
  /// A use that the frame draws, and its picture: kNone when nothing of it can be seen.
  struct Showing {
    const OffscreenUse* use = nullptr;
    std::uint32_t picture = kNone;
  };

  /// No picture, and no block of one filter's sources, is wider or taller than this.
  static constexpr std::int32_t kLargestSidePx = 8192;

  PictureCache(Residence& residence, effects::FilterPlan& plan) : residence_(residence), plan_(plan) {}

  void clear();
  /// Finds the frame's showings and jobs. New pictures have `quality` times the resolution that they should.
  /// If `target` is a part of a larger picture, a filter gets the resolution that any part of that size can
  /// have.
  Status plan(const View& view, const effects::PixelRect& target, double quality, bool is_part);

  std::span<Picture> pictures() { return pictures_; }
  std::span<PictureJob> jobs() { return jobs_; }
  std::span<const Showing> showings() const { return showings_; }

 private:
  /// A surface, as what is drawn in it sees it.
  struct Host {
    OffscreenId id = kOnTarget;
    Transform to_pixels;
    effects::PixelRect area;
    double pixel_ratio = 1;
  };

  struct Track {
    std::uint32_t first_picture = kNone;
    std::uint32_t rounds = 0;  ///< Jobs in this frame.
    bool open = false;         ///< Being planned, so a pattern that meets itself stops.
  };

  /// Valid until the offscreen's content changes.
  struct Content {
    std::uint64_t version = 0;
    std::optional<Rect> small_bounds;  ///< If they leave most of the region empty.
    bool shows_grid = false;           ///< Its result can be moved by whole pixels only.
  };

  const Content& content_of(const OffscreenUse& use, const Filter& filter);
  /// Returns the highest level among the pictures that it needs drawn.
  std::uint32_t visit(const Host& host);
  std::uint32_t show_filter(const OffscreenUse& use, const Host& host, const Transform& to_pixels);
  std::uint32_t show_pattern(const OffscreenUse& use, const Host& host, const Transform& to_pixels);
  /// Sets the job's source area, which lies in `drawn`. False if the job is too large at its scale.
  bool fit_sources(effects::FilterJob& job, const effects::PixelRect& drawn, std::size_t sources);
  bool is_current(const Picture& picture, const Host& host);
  /// In place of a picture of the same offscreen that this frame does not show, if there is one.
  std::uint32_t store(Picture picture, const Host& host);
  void add_job(std::uint32_t picture, PictureJob job);
  /// Plans what shows in `area` of the picture, and gives its level to the jobs from `first_job` on.
  void visit_content(std::uint32_t picture, const effects::PixelRect& area, std::size_t first_job);

  Residence& residence_;
  effects::FilterPlan& plan_;
  std::vector<Picture> pictures_;
  std::vector<Track> tracks_;      ///< By offscreen.
  std::vector<Content> contents_;  ///< By offscreen.
  std::vector<PictureJob> jobs_;
  std::vector<Showing> showings_;
  std::uint64_t frame_ = 0;
  double quality_ = 1;
  bool is_part_ = false;
  std::uint32_t nesting_ = 0;  ///< Of the host that is being visited.
  bool nests_too_deep_ = false;
};

/// The columns of the grid that holds a filter's sources side by side, each `width` wide.
std::uint32_t source_columns(std::size_t sources, std::uint32_t width);

}  // namespace druse::render
