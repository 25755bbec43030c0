#pragma once

#include "cpu/polyline_cache.h"
#include "cpu/workspace.h"

namespace druse::cpu {

/// Draws the surfaces in Scratch::surfaces, in two parallel loops. The first sorts batches of draws into
/// bands, and the second rasterizes and shades each band. A band is a function of its draws alone, so neither
/// the number of threads nor the window changes a pixel. It may throw Stop.
class Pass {
 public:
  Pass(Workspace& workspace, DrawList& draws, PolylineCache& cache, FrameLimits& limits)
      : workspace_(workspace), scratch_(workspace.scratch()), draws_(draws), cache_(cache), limits_(limits) {}

  void run();

 private:
  void find_draws(const PassSurface& surface);
  void cut_into_batches(std::uint32_t surface, std::uint32_t first_hit);
  void draw_band(const PassSurface& surface, std::int32_t band, BandWindow window, Worker& worker,
                 WorkMeter& work);
  /// False if that takes more memory than a narrower window need.
  bool build_commands(const PassSurface& surface, std::int32_t band, const BandWindow& window, Worker& worker,
                      WorkMeter& work);
  template <typename Task>
  void for_each(std::size_t count, const Task& task);

  Workspace& workspace_;
  Scratch& scratch_;
  DrawList& draws_;
  PolylineCache& cache_;
  FrameLimits& limits_;
  Rasterize rasterize_ = choose_rasterize();
  std::uint64_t size_ = 0;  ///< Roughly the time that the pass takes, in blocks of pixels.
};

}  // namespace druse::cpu
