#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "druse/profile/report.h"

namespace druse::profile {

/// One figure for each cell of a grid, to lay over the picture.
struct HeatLayer {
  std::string name;  ///< Such as "Cost". A layer with none is not drawn, and only read out under the pointer.
  std::string unit;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  double cell_width = 0;  ///< As a share of the picture's. The last cells may reach beyond it.
  double cell_height = 0;
  std::vector<double> values = {};  ///< Row by row from the top.
  std::string meaning = {};         ///< A caption for its scale.
};

/// A report with what only a page can show of it.
struct HtmlSection {
  Report report;
  std::vector<std::uint8_t> picture_png = {};  ///< The frame. It may be empty.
  std::vector<HeatLayer> heat = {};            ///< Shown after the report's own cost grid, if it has one.
  std::optional<Comparison> baseline = {};
};

/// One page that needs no other file. Several sections are the points of one subject.
std::string to_html(std::span<const HtmlSection> sections);

}  // namespace druse::profile
