#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "filter/expression.h"

namespace druse::filter {

/// Decides on which grids of pixels each primitive of a filter is computed, so that the pixels it reads stay
/// about as many as those it makes, at any zoom.
///
/// A *grid* is the job's space, coarser by a power of two along each axis, and moved by whole pixels. A wide
/// blur reads its input on a coarse grid, as in an image pyramid, and a long offset on a moved one. What they
/// read is computed on that grid in turn, back to the sources, which are drawn for each grid that reads them.
/// So a shape and its shadow each get the resolution that they need.
///
/// The plan depends on the job's filter, space and `max_reach_px`, and not on its areas, so parts of one
/// result match.
class GridPlan {
 public:
  /// A primitive that would need one more reads its own grid.
  static constexpr std::uint32_t kMostGrids = 64;

  /// The primitive is computed on another grid, enlarged, and then shifted.
  struct Reading {
    std::uint32_t grid = 0;
    op::Enlarge enlarge = {};
    op::Shift shift = {};  ///< It includes the primitive's own offset.
    Point radius = {};     ///< In user units, in place of a morphology's own.
    /// Along x and y, the half of a tile's cell that is repeated: -1 or 1, or 0 for all of it.
    std::array<std::int8_t, 2> half = {};
  };

  /// One primitive on one grid. With no readings it reads that grid. Only a morphology or a tile has several,
  /// and its result is their extreme.
  struct Task {
    std::uint32_t primitive = 0;
    std::uint32_t grid = 0;
    std::uint32_t first_reading = 0;
    std::uint32_t reading_count = 0;
  };

  void build(const FilterJob& job);

  std::uint32_t size() const { return static_cast<std::uint32_t>(grids_.size()); }
  FilterSpace space(std::uint32_t grid) const;
  /// Those that the output depends on, each after those that it reads.
  std::span<const Task> tasks() const { return tasks_; }
  std::span<const Reading> readings(const Task& task) const {
    return std::span(readings_).subspan(task.first_reading, task.reading_count);
  }

 private:
  struct Grid {
    Point spacing = {1, 1};  ///< Of its pixels, in the job's.
    Point shift = {};        ///< In its own pixels.
    /// Unless 0, it is for one part of the cell of one feTile, which can lie far from all else that is read.
    std::uint32_t tile = 0;
  };

  /// Adds the task's readings. False if there are too many grids.
  bool add_readings(const Task& task);
  bool add_morphology_readings(std::uint32_t grid, Point user_radius);
  bool add_tile_readings(const Task& task);
  /// Reads a grid that is `step` times as coarse as `own`, and moves the result by `distance_px`.
  bool add_reading(Grid own, Point step, Point distance_px, Point radius = {});
  /// A length in whole pixels of a grid, rounded as Lowering does.
  Point whole_pixels(std::uint32_t grid, Point user_length, double resvg_rounding) const;

  const FilterJob* job_ = nullptr;
  std::vector<Grid> grids_;
  std::uint32_t tile_parts_ = 0;
  std::vector<std::uint64_t> wanted_;  ///< For each primitive, a bit for each grid that reads it.
  std::vector<Task> tasks_;
  std::vector<Reading> readings_;
};

}  // namespace druse::filter
