#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "druse/deadline.h"
#include "druse/device.h"
#include "druse/document.h"
#include "druse/image.h"
#include "druse/profile/report.h"
#include "druse/renderer.h"
#include "druse/result.h"
#include "druse/workload.h"

namespace druse {

struct InspectOptions {
  std::string name = {};  ///< What reports call the document.
  View view = {};
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
  WorkloadKind workload = WorkloadKind::kRedraw;
  /// The time to measure for. With 0 it is that of 600 frames, or 850 with shared causes, within 4 to 60 s.
  /// Very slow frames overrun it, since each experiment needs a few.
  double budget_ms = 0;
  bool find_elements = true;  ///< And shared causes.
  /// Told often what is being measured, and how much of the time has gone, from 0 to 1.
  std::function<void(std::string_view activity, double share_done)> progress = {};
  /// For the timed frames and the picture. For the slug back end, the heat map's counts are the tile one's.
  RendererOptions renderer = {};
  Deadline deadline = {};  ///< Checked before each frame.
};

enum class HeatFigure : std::uint8_t { kCost, kOverdraw };

/// Where in the picture the work is. Its figures are counted, and only their total is timed.
struct HeatMap {
  struct Tile {
    TileLoad load;  ///< With filtered content drawn in place.
    double layers =
        0;  ///< Overdraw. A draw or filter that covers the tile counts 1, and one with an edge in it ½.
    double cost_ms = 0;  ///< Its share of each stage's time, by the work that it gives that stage.
  };

  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::vector<Tile> tiles;  ///< Row by row, TileLoad::kSidePx a side.

  /// The highest cost or number of layers in any tile.
  double most(HeatFigure figure) const;
  /// A pixel for each tile, from dark blue for nothing to pale yellow for most(), on a square-root scale.
  Image image(HeatFigure figure) const;
};

struct Inspection {
  profile::Report report;
  Image picture;
  HeatMap heat_map;
};

/// Profiles the frames of a document on a renderer of its own, down to its costliest elements.
/// The document's scene is edited meanwhile, and left as it was.
[[nodiscard]] Result<Inspection> inspect_document(const Device& device, Document& document,
                                                  const InspectOptions& options);
/// The same on the CPU back end.
[[nodiscard]] Result<Inspection> inspect_document(Document& document, const InspectOptions& options);

/// The heat map alone, for the options' view and size. Nothing is timed, so its costs are those of a frame
/// of 1 ms. The scene is left as it was.
[[nodiscard]] Result<HeatMap> count_heat_map(const Device& device, Scene& scene,
                                             const InspectOptions& options);
/// The same on the CPU back end.
[[nodiscard]] Result<HeatMap> count_heat_map(Scene& scene, const InspectOptions& options);

/// One page that needs no other file. It shows the difference from a baseline, if given one's comparison.
[[nodiscard]] Result<std::string> to_html(const Inspection& inspection,
                                          const std::optional<profile::Comparison>& baseline = {});

}  // namespace druse
