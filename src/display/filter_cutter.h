#pragma once

#include <cstdint>
#include <optional>

#include "display/picture.h"
#include "filter/plan.h"

namespace druse::display {

/// Sizes the picture of one filter, and cuts it into jobs whose windows fit on the canvas.
struct FilterCutter {
  filter::FilterPlan& plan;
  PictureJobs& jobs;
  const Filter& filter;
  std::uint32_t surface_count;
  std::optional<Rect> content;  ///< Its sources are transparent outside this.

  /// The picture that shows `seen`, which is in user space, with its jobs added. It is in `space` unless no
  /// way to compute that fits. Nothing if it is all transparent.
  /// A part is computed in a way that fits any view of its size, so that parts match.
  std::optional<Picture> add_picture(const filter::FilterSpace& space, const Rect& seen,
                                     const PictureOptions& options) const;
  /// False, with none added, if they do not fit.
  bool add_jobs(const Picture& picture) const;

 private:
  bool add_pieces(const filter::FilterJob& job, int halvings) const;
  void add_windows(const filter::FilterJob& job) const;
  bool fit_on_canvas(std::span<filter::SourceWindow> windows) const;
};

}  // namespace druse::display
