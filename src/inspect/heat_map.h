#pragma once

#include <array>
#include <span>
#include <vector>

#include "druse/inspect.h"
#include "inspect/parts.h"

namespace druse::inspect {

/// From cold to hot, with rising lightness so that it reads without colour vision too.
inline constexpr std::array<std::array<double, 3>, 5> kHeatRamp = {
    {{16, 12, 48}, {92, 32, 128}, {196, 56, 96}, {248, 144, 40}, {255, 248, 176}}};

/// The work that each tile of a picture takes, by count.
class TileWork {
 public:
  /// Filters are taken off the scene meanwhile, so that their content is counted where it shows.
  [[nodiscard]] static Result<TileWork> count(Renderer& renderer, Scene& scene, std::span<const Part> parts,
                                              const InspectOptions& options);

  /// How many times the costliest layer of a tile goes into all its layers, over the whole picture.
  /// A costly filter over a few plain fills is then about one layer.
  double effective_layers() const;
  /// Shares the report's times out among the tiles.
  HeatMap heat_map(const profile::Report& report) const;

 private:
  struct Filtering {
    std::uint32_t filters = 0;
    double work = 0;
    double most_work = 0;  ///< Of one filter.
  };

  void add_filter(const Part& part);

  std::uint32_t columns_ = 0;
  std::vector<TileLoad> loads_;
  std::vector<Filtering> filtering_;
};

}  // namespace druse::inspect
