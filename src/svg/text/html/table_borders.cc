// The collapsing border model: https://www.w3.org/TR/CSS22/tables.html#collapsing-borders

#include <tuple>

#include "svg/text/html/table_grid.h"

namespace druse::svg::html {
namespace {

/// For the two lines that a slot keeps, and the rules that they become.
constexpr std::uint64_t kItemsPerSlot = 32;

bool beats(const BorderLine& one, const BorderLine& other) {
  const auto strength = [](const BorderLine& line) {
    return std::tuple(line.style == BorderStyle::kHidden, line.width, line.style);
  };
  return strength(one) > strength(other);
}

/// Calls `visit` with each side of a block of slots, and each line along that side.
template <typename Visit>
void visit_sides(TableGrid& grid, const TableCell& area, const Visit& visit) {
  const std::size_t bottom = area.row + area.row_span;
  const std::size_t end = area.column + area.column_span;
  for (std::size_t column = area.column; column < end; ++column) {
    visit(kTop, grid.lines_above[grid.slot(area.row, column)]);
    visit(kBottom, grid.lines_above[grid.slot(bottom, column)]);
  }
  for (std::size_t row = area.row; row < bottom; ++row) {
    visit(grid.is_rtl ? kRight : kLeft, grid.lines_before[grid.slot(row, area.column)]);
    visit(grid.is_rtl ? kLeft : kRight, grid.lines_before[grid.slot(row, end)]);
  }
}

/// Among equals the first to come stays.
void offer_borders(TableGrid& grid, const TableCell& area) {
  if (area.box == nullptr) return;
  const Style& style = area.box->style();
  const Sides<BorderLine> own = {border_line(style, kTop), border_line(style, kRight),
                                 border_line(style, kBottom), border_line(style, kLeft)};
  visit_sides(grid, area, [&](Side side, BorderLine& line) {
    if (beats(own[side], line)) line = own[side];
  });
}

/// For each run of rows or columns that belong to one box.
template <typename Track>
void offer_track_borders(TableGrid& grid, const std::vector<Track>& tracks, Box* Track::* owner) {
  for (std::size_t start = 0, end = 0; start < tracks.size(); start = end) {
    Box* box = tracks[start].*owner;
    while (end < tracks.size() && tracks[end].*owner == box) ++end;
    offer_borders(grid, std::is_same_v<Track, TableRow>
                            ? TableCell{box, start, 0, end - start, grid.columns.size()}
                            : TableCell{box, 0, start, grid.rows.size(), end - start});
  }
}

void take_half_of_borders(TableGrid& grid, const TableCell& area) {
  Sides<double> widths = {};
  visit_sides(grid, area,
              [&](Side side, const BorderLine& line) { widths[side] = std::max(widths[side], line.width); });
  area.box->has_collapsed_borders = true;
  area.box->border = Edges{widths[kTop], widths[kRight], widths[kBottom], widths[kLeft]} * 0.5;
}

/// A spanning cell has no lines inside it.
void clear_inside(TableGrid& grid, const TableCell& cell) {
  for (std::size_t row = cell.row; row < cell.row + cell.row_span; ++row) {
    for (std::size_t column = cell.column; column < cell.column + cell.column_span; ++column) {
      if (row > cell.row) grid.lines_above[grid.slot(row, column)] = {};
      if (column > cell.column) grid.lines_before[grid.slot(row, column)] = {};
    }
  }
}

/// Where four lines meet. The strongest runs through, and the others stop at its edge.
struct Joint {
  Size size;
  const BorderLine* winner = nullptr;

  Joint(const TableGrid& grid, std::size_t row, std::size_t column) {
    const auto meet = [&](const BorderLine& line, double& thickness) {
      thickness = std::max(thickness, line.width);
      if (line.width > 0 && (winner == nullptr || beats(line, *winner))) winner = &line;
    };
    if (row > 0) meet(grid.lines_before[grid.slot(row - 1, column)], size.width);
    if (column > 0) meet(grid.lines_above[grid.slot(row, column - 1)], size.height);
    meet(grid.lines_above[grid.slot(row, column)], size.height);
    meet(grid.lines_before[grid.slot(row, column)], size.width);
  }

  /// How far a line goes past the middle.
  Point reach(const BorderLine& line) const {
    return Point{size.width, size.height} * (&line == winner ? 0.5 : -0.5);
  }
};

}  // namespace

BorderLine border_line(const Style& style, std::size_t side) {
  const BoxStyle& box = box_style(style);
  // Outside tables, browsers shade a light grey unless the border states a colour.
  const BorderStyle line = box.border_style[side];
  const bool is_grey = box.border_color[side].is_current && line >= BorderStyle::kInset &&
                       line <= BorderStyle::kRidge && style.display != Display::kTable &&
                       style.display != Display::kInlineTable && !is_table_part(style.display);
  return {line, borders(style)[side], is_grey ? Color::rgb(0xEEEEEE) : box.border_color[side].resolve(style)};
}

void collapse_borders(const Passage& passage, Box& table) {
  TableGrid& grid = *table.grid;
  const std::size_t slots = grid.slot(grid.rows.size() + 1, 0);
  std::uint64_t items = kItemsPerSlot * slots;
  for (const TableCell& cell : grid.cells) items += cell.row_span * cell.column_span;
  if (!passage.report().spend_items(table.span->element, items)) return;
  grid.lines_above.resize(slots);
  grid.lines_before.resize(slots);
  const TableCell whole = {&table, 0, 0, grid.rows.size(), grid.columns.size()};
  for (const TableCell& cell : grid.cells) offer_borders(grid, cell);
  offer_track_borders(grid, grid.rows, &TableRow::box);
  offer_track_borders(grid, grid.rows, &TableRow::group);
  offer_track_borders(grid, grid.columns, &TableColumn::box);
  offer_track_borders(grid, grid.columns, &TableColumn::group);
  offer_borders(grid, whole);
  for (const TableCell& cell : grid.cells) clear_inside(grid, cell);
  for (const TableCell& cell : grid.cells) take_half_of_borders(grid, cell);
  take_half_of_borders(grid, whole);
}

std::vector<CollapsedRule> collapsed_rules(const TableGrid& grid) {
  std::vector<CollapsedRule> rules;
  if (grid.rows.empty() || grid.columns.empty()) return rules;
  const auto corner = [&](std::size_t row, std::size_t column) {
    const TableColumn& across = grid.columns[std::min(column, grid.columns.size() - 1)];
    const TableRow& down = grid.rows[std::min(row, grid.rows.size() - 1)];
    return Point{across.x + ((column == grid.columns.size()) != grid.is_rtl ? across.width : 0),
                 down.y + (row == grid.rows.size() ? down.height : 0)};
  };
  const double forwards = grid.is_rtl ? -1 : 1;
  for (std::size_t row = 0; row <= grid.rows.size(); ++row) {
    for (std::size_t column = 0; column <= grid.columns.size(); ++column) {
      const Point from = corner(row, column);
      const Joint joint(grid, row, column);
      if (const BorderLine& line = grid.lines_above[grid.slot(row, column)]; line.width > 0) {
        double start = from.x - forwards * joint.reach(line).x;
        double end = corner(row, column + 1).x + forwards * Joint(grid, row, column + 1).reach(line).x;
        if (grid.is_rtl) std::swap(start, end);
        rules.push_back({{start, from.y - line.width / 2, end - start, line.width}, line, true});
      }
      if (const BorderLine& line = grid.lines_before[grid.slot(row, column)]; line.width > 0) {
        const double start = from.y - joint.reach(line).y;
        const double end = corner(row + 1, column).y + Joint(grid, row + 1, column).reach(line).y;
        rules.push_back({{from.x - line.width / 2, start, line.width, end - start}, line, false});
      }
    }
  }
  return rules;
}

}  // namespace druse::svg::html
