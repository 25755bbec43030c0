// The frame's picture, under heat maps that are clear where they are cold.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "measure/html/panels.h"

namespace druse::profile::html {
namespace {

constexpr std::size_t kHeatLevels = 12;

HeatLayer layer_of(const CostGrid& grid) {
  return {.name = "Cost",
          .unit = "ms",
          .columns = grid.columns,
          .rows = grid.rows,
          .cell_width = 1.0 / std::max(grid.columns, 1U),
          .cell_height = 1.0 / std::max(grid.rows, 1U),
          .values = grid.costs_ms,
          .meaning = "What drawing only that cell costs, above drawing none"};
}

bool is_whole(const HeatLayer& layer) {
  return !layer.values.empty() && layer.values.size() == std::uint64_t{layer.columns} * layer.rows &&
         layer.cell_width > 0 && layer.cell_height > 0;
}

/// The values at which a cell is clear, and has the hottest colour.
struct HeatRange {
  double cold = 0;
  double hot = 0;

  /// The coldest tenth of the cells are clear, so that a cost which is everywhere does not veil the picture.
  /// A hundredth may lie above the range, so that a few extreme ones do not leave all others cold. The range
  /// is at least a doubling, so that small differences look small.
  static HeatRange of(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) return {};
    std::ranges::sort(values);
    const double cold = std::max(values[values.size() / 10], 0.0);
    const auto warm = static_cast<std::size_t>(values.end() - std::ranges::upper_bound(values, cold));
    return {.cold = cold, .hot = std::max(values[values.size() - 1 - warm / 100], 2 * cold)};
  }

  std::size_t level_of(double value) const {
    return static_cast<std::size_t>(std::lround(percent(value - cold, hot - cold) / 100 * kHeatLevels));
  }
};

/// A path for each level, of the runs of cells in each row. Level 0 is not drawn.
Markup heat_paths(const HeatLayer& layer, const HeatRange& range) {
  std::array<std::string, kHeatLevels + 1> runs;
  for (std::size_t row = 0; row < layer.rows; ++row) {
    const auto level_at = [&](std::size_t column) {
      return range.level_of(layer.values[row * layer.columns + column]);
    };
    for (std::size_t first = 0, end = 0; first < layer.columns; first = end) {
      while (end < layer.columns && level_at(end) == level_at(first)) ++end;
      runs[level_at(first)] += formatted("M{0} {1}H{2}v1H{0}", first, row, end);
    }
  }
  Markup paths;
  for (std::size_t level = 1; level <= kHeatLevels; ++level) {
    if (!runs[level].empty())
      paths += markup(R"(<path style="--heat:{:.3f}" d="{}"/>)", static_cast<double>(level) / kHeatLevels,
                      runs[level]);
  }
  return paths;
}

/// It carries its values for the readout, and is drawn only if it has a name.
Markup heat_overlay(const HeatLayer& layer, const HeatRange& range, bool chosen) {
  std::string values;
  for (const double value : layer.values)
    values += value >= 100 ? formatted("{:.0f} ", value) : formatted("{:.3g} ", value);
  return markup(R"(<svg class="heat{}" viewBox="0 0 {:g} {:g}" preserveAspectRatio="none" data-columns="{}" )"
                "data-unit=\"{}\" data-values=\"{}\">{}</svg>\n",
                chosen ? " chosen" : "", 1 / layer.cell_width, 1 / layer.cell_height, layer.columns,
                layer.unit, values, layer.name.empty() ? Markup() : heat_paths(layer, range));
}

Markup heat_scale(const HeatLayer& layer, const HeatRange& range, bool chosen) {
  Markup swatches;
  for (std::size_t level = 0; level <= kHeatLevels; ++level)
    swatches += markup(R"(<span style="--heat:{:.3f}"></span>)", static_cast<double>(level) / kHeatLevels);
  const bool exceeded = std::ranges::any_of(layer.values, [&](double value) { return value > range.hot; });
  return markup(
      "<div class=\"scale{}\"><span>{:.4g}</span><div>{}</div><span>{:.4g} "
      "{}{}</span><small>{}</small></div>\n",
      chosen ? " chosen" : "", range.cold, swatches, range.hot, layer.unit, exceeded ? " or more" : "",
      layer.meaning);
}

Markup heat_choice(std::size_t section_index, int layer_index, std::string_view name, bool chosen) {
  return markup(R"(<label><input type="radio" name="heat-{}" value="{}" autocomplete="off"{}>{}</label>)",
                section_index, layer_index, chosen ? " checked" : "", name);
}

}  // namespace

Markup picture_panel(const HtmlSection& section, std::size_t section_index) {
  std::vector<HeatLayer> layers = section.heat;
  layers.insert(layers.begin(), layer_of(section.report.cost_grid));
  std::erase_if(layers, std::not_fn(is_whole));
  const bool has_picture = !section.picture_png.empty();
  if (!has_picture && layers.empty()) return {};

  Markup stack, choices, scales;
  if (has_picture)
    stack = markup(R"(<img alt="The frame" src="data:image/png;base64,{}">)", base64(section.picture_png));
  for (int index = 0; const HeatLayer& layer : layers) {
    const bool chosen = choices.empty() && !layer.name.empty();
    const HeatRange range = HeatRange::of(layer.values);
    stack += heat_overlay(layer, range, chosen);
    scales += layer.name.empty() ? markup(R"(<div class="scale"></div>)") : heat_scale(layer, range, chosen);
    if (!layer.name.empty()) choices += heat_choice(section_index, index, layer.name, chosen);
    ++index;
  }
  if (has_picture && !choices.empty()) choices += heat_choice(section_index, -1, "Picture", false);

  const Setup& setup = section.report.setup;
  const bool sized = setup.width_px != 0 && setup.height_px != 0;
  const Markup picture =
      markup(R"(<div class="picture" style="--aspect:{:g}" data-width="{}" data-height="{}">{}</div>)",
             sized ? static_cast<double>(setup.width_px) / setup.height_px : 1.5, setup.width_px,
             setup.height_px, stack);
  if (layers.empty()) return panel("The frame", "", picture);
  return panel("Where the work is", "",
               markup("<figure><div class=\"choices\">{}</div>\n{}{}"
                      "<figcaption>Point at the picture for the figures there.</figcaption></figure>\n",
                      choices, picture, scales));
}

}  // namespace druse::profile::html
