// What the HTML report shows of a document beyond its figures: the picture, and the counts of its tiles.
#include "druse/profile/html.h"

#include <utility>

#include "base/try.h"
#include "druse/inspect.h"

namespace druse {

Result<std::string> to_html(const Inspection& inspection,
                            const std::optional<profile::Comparison>& baseline) {
  auto png = encode_png(inspection.picture);
  DRUSE_TRY(png);
  profile::HtmlSection section = {
      .report = inspection.report, .picture_png = std::move(*png), .baseline = baseline};

  const HeatMap& map = inspection.heat_map;
  const auto add = [&](std::string name, std::string unit, std::string meaning, auto figure) {
    profile::HeatLayer layer = {
        .name = std::move(name),
        .unit = std::move(unit),
        .columns = map.columns,
        .rows = map.rows,
        .cell_width = static_cast<double>(TileLoad::kSidePx) / inspection.picture.width,
        .cell_height = static_cast<double>(TileLoad::kSidePx) / inspection.picture.height,
        .meaning = std::move(meaning)};
    for (const HeatMap::Tile& tile : map.tiles) layer.values.push_back(figure(tile));
    section.heat.push_back(std::move(layer));
  };
  using Tile = HeatMap::Tile;
  add("Cost", "µs", "A tile's share of each stage's time, by the draws, edges and filters counted in it",
      [](const Tile& tile) { return 1000 * tile.cost_ms; });
  add("Overdraw", "layers", "The draws and filters that are shaded in a tile",
      [](const Tile& tile) { return tile.layers; });
  add("", "draws shaded", "", [](const Tile& tile) { return tile.load.draws; });
  add("", "hidden", "", [](const Tile& tile) { return tile.load.hidden_draws; });
  add("", "edges", "", [](const Tile& tile) { return tile.load.edges; });
  return profile::to_html({&section, 1});
}

}  // namespace druse
