#include "inspect/heat_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>

#include "base/try.h"
#include "measure/experiment.h"

namespace druse::inspect {
namespace {

/// Something for each of the three kinds of stage: shading, filtering, and those that prepare outlines.
using ByKind = std::array<double, 3>;

std::size_t kind_of(std::string_view stage) { return stage == "shade" ? 0 : stage == "filter" ? 1 : 2; }

double layers_of(const TileLoad& load) { return (load.draws + load.covering_draws) / 2.0; }

double sum_of(const ByKind& values) { return values[0] + values[1] + values[2]; }

/// The time of each kind of stage. Without timers to believe, the real load is divided as the work is.
ByKind times_of(const profile::Report& report, const ByKind& work) {
  const profile::Verdict verdict = report.timers.verdict;
  ByKind times_ms = {};
  if (profile::is_usable(verdict)) {
    for (const profile::PassCost& pass : report.passes)
      times_ms[kind_of(pass.label)] += pass.summary.median_ms;
    return times_ms;
  }
  std::ranges::transform(work, times_ms.begin(), [&](double part) {
    return report.real_load.summary.median_ms * part / sum_of(work);
  });
  return times_ms;
}

}  // namespace

Result<TileWork> TileWork::count(Renderer& renderer, Scene& scene, std::span<const Part> parts,
                                 const InspectOptions& options) {
  std::vector<std::pair<Node, std::shared_ptr<const Filter>>> filters;
  for (const Part& part : parts) {
    if (auto filter = scene.filter(part.node)) filters.emplace_back(part.node, std::move(filter));
  }
  for (const auto& [node, filter] : filters) std::ignore = scene.set_filter(node, nullptr);
  auto loads = renderer.survey(scene, options.view, options.width_px, options.height_px);
  for (const auto& [node, filter] : filters) std::ignore = scene.set_filter(node, filter);
  DRUSE_TRY(loads);

  TileWork work;
  work.columns_ = (options.width_px + TileLoad::kSidePx - 1) / TileLoad::kSidePx;
  work.loads_ = std::move(*loads);
  work.filtering_.resize(work.loads_.size());
  for (const Part& part : parts) {
    if (!part.filter_region_px.empty()) work.add_filter(part);
  }
  return work;
}

void TileWork::add_filter(const Part& part) {
  const auto first = [](double edge_px) { return static_cast<std::size_t>(edge_px / TileLoad::kSidePx); };
  const auto end = [](double edge_px) {
    return static_cast<std::size_t>(std::ceil(edge_px / TileLoad::kSidePx));
  };
  const Rect& region = part.filter_region_px;
  const std::size_t right = std::min<std::size_t>(end(region.right()), columns_);
  const std::size_t bottom = std::min(end(region.bottom()), loads_.size() / columns_);
  for (std::size_t row = first(region.y); row < bottom; ++row) {
    for (std::size_t column = first(region.x); column < right; ++column) {
      Filtering& tile = filtering_[row * columns_ + column];
      ++tile.filters;
      tile.work += part.filter_work;
      tile.most_work = std::max(tile.most_work, part.filter_work);
    }
  }
}

double TileWork::effective_layers() const {
  double all = 0;
  double costliest = 0;
  for (std::size_t index = 0; index < loads_.size(); ++index) {
    const TileLoad& load = loads_[index];
    const double painted_share = load.draws != 0 ? static_cast<double>(load.painted_draws) / load.draws : 0;
    const double work = layers_of(load) * std::lerp(1, kPaintWork, painted_share) + filtering_[index].work;
    all += work;
    costliest +=
        std::min(work, std::max(load.painted_draws != 0 ? kPaintWork : 1, filtering_[index].most_work));
  }
  return costliest > 0 ? all / costliest : 1;
}

HeatMap TileWork::heat_map(const profile::Report& report) const {
  const auto work_in = [&](std::size_t index) -> ByKind {
    const TileLoad& load = loads_[index];
    // Even an empty tile is written, and a draw with an edge in the tile has its coverage worked out.
    const double shading = 1 + 2.0 * load.draws - load.covering_draws + (kPaintWork - 1) * load.painted_draws;
    // The CPU back end sums the edges in the stage that shades.
    const double summing = report.timers.on_cpu ? kEdgeWork * load.edges : 0;
    return {shading + summing, filtering_[index].work,
            kEdgeWork * (0.0 + load.edges + load.draws + load.hidden_draws)};
  };
  ByKind total = {};
  for (std::size_t index = 0; index < loads_.size(); ++index) {
    std::ranges::transform(total, work_in(index), total.begin(), std::plus());
  }
  const ByKind times_ms = times_of(report, total);

  HeatMap map = {.columns = columns_, .rows = static_cast<std::uint32_t>(loads_.size() / columns_)};
  for (std::size_t index = 0; index < loads_.size(); ++index) {
    HeatMap::Tile& tile =
        map.tiles.emplace_back(loads_[index], layers_of(loads_[index]) + filtering_[index].filters);
    const ByKind work = work_in(index);
    for (std::size_t kind = 0; kind < work.size(); ++kind) {
      if (work[kind] > 0) tile.cost_ms += times_ms[kind] * work[kind] / total[kind];
    }
  }
  return map;
}

}  // namespace druse::inspect

namespace druse {
namespace {

double value_of(const HeatMap::Tile& tile, HeatFigure figure) {
  return figure == HeatFigure::kCost ? tile.cost_ms : tile.layers;
}

}  // namespace

double HeatMap::most(HeatFigure figure) const {
  double highest = 0;
  for (const Tile& tile : tiles) highest = std::max(highest, value_of(tile, figure));
  return highest;
}

Image HeatMap::image(HeatFigure figure) const {
  const auto& ramp = inspect::kHeatRamp;
  const double highest = most(figure);
  Image heat = {columns, rows};
  for (const Tile& tile : tiles) {
    // On a linear scale a few hot tiles would leave all others dark.
    const double position = highest > 0 ? std::sqrt(value_of(tile, figure) / highest) * (ramp.size() - 1) : 0;
    const std::size_t below = std::min(static_cast<std::size_t>(position), ramp.size() - 2);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      heat.pixels.push_back(static_cast<std::uint8_t>(
          std::lerp(ramp[below][channel], ramp[below + 1][channel], position - static_cast<double>(below))));
    }
    heat.pixels.push_back(255);
  }
  return heat;
}

}  // namespace druse
