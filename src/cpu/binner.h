#pragma once

#include <optional>

#include "cpu/polyline_cache.h"
#include "cpu/workspace.h"

namespace druse::cpu {

/// Places draws on a surface, finds the polylines of their chunks in sight, and sorts those into bands.
///
/// A draw of ordinary size keeps its polylines, made for the next scale up in steps of √2, so a pan flattens
/// and strokes nothing. A larger one is made anew in doubles, and only where it is seen. Which it is depends
/// on the view alone.
class Binner {
 public:
  Binner(Scratch& scratch, DrawList& draws, PolylineCache& cache, const PassSurface& surface,
         std::size_t thread, FrameLimits& limits);

  /// Fills in a hit's placement. Batches that are part of a draw need this done beforehand.
  void place(std::uint32_t hit);
  void run(DrawBatch& batch);

 private:
  /// How a draw lies on the surface.
  struct Plan {
    Transform to_pixels;
    Box box = {};         ///< All that it can reach.
    double reach_px = 0;  ///< From its centre line.
    bool is_kept = false;
    std::int32_t level = 0;  ///< If it is kept: the square of its polylines' scale is 2 to this power.
    double scale = 1;        ///< 0 where they are made for this very map, less its translation.
  };

  /// Kept polylines that this batch has made, for other instances of their shape: glyphs, markers and the
  /// like.
  struct Instance {
    const Draw* draw = nullptr;
    std::uint32_t chunk = 0;
    const Run* polylines = nullptr;
  };

  /// Nothing if it is not seen.
  std::optional<Plan> plan_for(const Draw& draw) const;
  PolylineSpace space_for(const Plan& plan) const;
  void write_placement(Draw& draw, const Plan& plan, Placement& placement);
  void prepare_cache(Draw& draw, const Plan& plan);
  void add_chunks(const Draw& draw, const Plan& plan, std::uint32_t hit, std::uint32_t first,
                  std::uint32_t end);
  const Run* make_polylines(const Draw& draw, const encoding::EncodedChunk& chunk, const PolylineSpace& space,
                            Arena& arena);
  const Run* share_or_make_polylines(const Draw& draw, const Plan& plan, std::uint32_t chunk);
  /// Returns their size.
  std::size_t add_runs(const Run* run, std::uint32_t hit);
  void sort_into_bands(DrawBatch& batch);

  Scratch& scratch_;
  DrawList& draws_;
  PolylineCache& cache_;
  const PassSurface& surface_;
  std::size_t thread_;
  Worker& worker_;
  WorkMeter work_;
  std::size_t cached_bytes_ = 0;
  std::optional<std::array<Instance, 512>> instances_;  ///< By a hash. Most batches make nothing.
};

}  // namespace druse::cpu
