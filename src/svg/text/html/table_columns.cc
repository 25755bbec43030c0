// The widths of a table's columns: https://www.w3.org/TR/css-tables-3/#computing-the-table-width

#include <array>

#include "svg/text/html/layout.h"
#include "svg/text/html/table_grid.h"

namespace druse::svg::html {
namespace {

/// What a cell or a `col` asks for, with its borders and padding.
struct ColumnRequest {
  Widths widths;
  double share = 0;
  bool is_constrained = false;
};

double share_of(const Style& style) {
  if (!style.width || !style.width->has_percentage()) return 0;
  return std::clamp((resolve(*style.width, 100) - resolve(*style.width, 0)) / 100, 0.0, 1.0);
}

ColumnRequest cell_request(Layout& layout, Box& cell, bool is_fixed) {
  const double inset = cell.insets(0).horizontal();
  const Sizing stated = layout.width_sizing(cell, std::nullopt);
  Widths widths;
  if (!is_fixed) {
    const Widths content = layout.content_widths(cell);
    const double least = stated.clamp(content.least);
    widths = {least + inset, std::max(least, stated.clamp(stated.size.value_or(content.most))) + inset};
  } else if (stated.size) {
    widths = {*stated.size + inset, *stated.size + inset};
  }
  return {widths, share_of(cell.style()), stated.size.has_value()};
}

ColumnRequest column_request(const TableColumn& column, bool is_fixed) {
  const Box* box = column.box != nullptr && column.box->style().width ? column.box : column.group;
  if (box == nullptr || !box->style().width) return {};
  if (box->style().width->has_percentage()) return {{}, share_of(box->style())};
  const double width = resolve(*box->style().width, 0);
  return {{is_fixed ? width : 0, width}, 0, true};
}

/// A stated width counts for more than the content of the column's other cells.
void add_request(TableColumn& column, const ColumnRequest& request) {
  Widths& widths = column.widths;
  widths.least = std::max(widths.least, request.widths.least);
  if (request.is_constrained == column.is_constrained) {
    widths.most = std::max(widths.most, request.widths.most);
  } else if (request.is_constrained) {
    widths.most = request.widths.most;
  }
  widths.most = std::max(widths.most, widths.least);
  column.is_constrained |= request.is_constrained;
  column.share = std::max(column.share, request.share);
}

template <typename Measure>
double sum_of(std::span<const TableColumn> columns, const Measure& measure) {
  double total = 0;
  for (const TableColumn& column : columns) total += column.is_used ? measure(column) : 0;
  return total;
}

/// Sets each column's `width`: https://www.w3.org/TR/css-tables-3/#width-distribution-algorithm
void distribute(std::span<TableColumn> columns, double width) {
  // The guesses widen the percentage columns, then the constrained ones, and then the rest.
  const auto rank = [](const TableColumn& column) {
    return column.share > 0 ? 1 : column.is_constrained ? 2 : 3;
  };
  const auto guess = [&](const TableColumn& column, int level) {
    if (level < rank(column)) return column.widths.least;
    return column.share > 0 ? std::max(column.widths.least, column.share * width + column.inset)
                            : column.widths.most;
  };
  const auto total = [&](int level) {
    return sum_of(columns, [&](const TableColumn& column) { return guess(column, level); });
  };
  const auto share_out = [&](int level, const auto& weight) {
    const double weights = sum_of(columns, weight);
    const double excess = std::max(0.0, width - total(level));
    for (TableColumn& column : columns)
      column.width =
          column.is_used ? guess(column, level) + (weights > 0 ? excess * (weight(column) / weights) : 0) : 0;
    return weights > 0;
  };
  for (int level = 1; level <= 3; ++level) {
    if (total(level) < width) continue;
    share_out(level - 1,
              [&](const TableColumn& column) { return guess(column, level) - guess(column, level - 1); });
    return;
  }
  for (int taker = 3; taker >= 1; --taker) {
    if (share_out(3,
                  [&](const TableColumn& column) { return rank(column) == taker ? guess(column, 3) : 0; }) ||
        share_out(3, [&](const TableColumn& column) { return rank(column) == taker ? 1.0 : 0; }))
      return;
  }
}

void add_spanning_request(TableGrid& grid, const TableCell& cell, const ColumnRequest& request) {
  const std::span<TableColumn> columns = grid.columns_of(cell);
  const double unclaimed =
      request.share - sum_of(columns, [](const TableColumn& column) { return column.share; });
  const auto weight = [](const TableColumn& column) {
    return column.is_used && column.share == 0 ? std::max(column.widths.most, 1e-6) : 0;
  };
  if (const double weights = sum_of(columns, weight); unclaimed > 0 && weights > 0) {
    for (TableColumn& column : columns) column.share += unclaimed * weight(column) / weights;
  }
  for (double Widths::* const bound : {&Widths::least, &Widths::most}) {
    distribute(columns, request.widths.*bound - grid.spacing_in(columns));
    for (TableColumn& column : columns) {
      column.widths.*bound = std::max(column.widths.*bound, column.width);
      column.widths.most = std::max(column.widths.most, column.widths.least);
    }
  }
}

/// Only `col` elements and the first row count: https://www.w3.org/TR/CSS22/tables.html#fixed-table-layout
void measure_fixed_columns(Layout& layout, TableGrid& grid) {
  for (const TableCell& cell : grid.cells) {
    if (cell.row > 0) return;
    const ColumnRequest request = cell_request(layout, *cell.box, true);
    const auto count = static_cast<double>(cell.column_span);
    const double width = std::max(0.0, request.widths.most - grid.spacing_in(grid.columns_of(cell))) / count;
    for (TableColumn& column : grid.columns_of(cell)) {
      if (column.is_constrained || column.share > 0) continue;
      add_request(column, {{width, width}, request.share / count, request.is_constrained});
      if (count == 1 && cell.box->properties().box_sizing == BoxSizing::kContentBox)
        column.inset = cell.box->insets(0).horizontal();
    }
  }
}

void measure_automatic_columns(Layout& layout, TableGrid& grid) {
  std::vector<TableCell> cells = grid.cells;
  std::ranges::stable_sort(cells, {}, &TableCell::column_span);
  for (const TableCell& cell : cells) {
    const ColumnRequest request = cell_request(layout, *cell.box, false);
    if (cell.column_span == 1) {
      add_request(grid.columns[cell.column], request);
    } else if (layout.spend(*cell.box, 2 * cell.column_span)) {
      add_spanning_request(grid, cell, request);
    }
  }
}

double all_spacing(const TableGrid& grid) {
  return grid.columns.empty() ? 0 : grid.spacing_in(grid.columns) + 2 * grid.spacing.width;
}

}  // namespace

Widths table_widths(Layout& layout, Box& box) {
  TableGrid& grid = *box.grid;
  for (TableColumn& column : grid.columns) add_request(column, column_request(column, grid.is_fixed));
  grid.is_fixed ? measure_fixed_columns(layout, grid) : measure_automatic_columns(layout, grid);

  // Each percentage column, and the others together, must get their content's width from their share.
  Widths total;
  double share_left = 1;
  double others = 0;
  double for_shares = 0;
  for (TableColumn& column : grid.columns) {
    column.share = std::min(column.share, share_left);
    share_left -= column.share;
    total = {total.least + column.widths.least, total.most + column.widths.most};
    if (column.share > 0) for_shares = std::max(for_shares, column.widths.most / column.share);
    others += column.share > 0 ? 0 : column.widths.most;
  }
  grid.content_most = total.most + all_spacing(grid);
  if (others > 0) for_shares = std::max(for_shares, share_left > 0 ? others / share_left : kUnlimited);
  total = {total.least + all_spacing(grid), std::max(total.most, saturated(for_shares)) + all_spacing(grid)};
  for (Box& child : box.children) {
    if (child.display == Display::kTableCaption)
      total.least = std::max(total.least, layout.outer_widths(child).least - box.insets(0).horizontal());
  }
  return {total.least, std::max(total.least, total.most)};
}

void size_columns(TableGrid& grid, double table_width) {
  distribute(grid.columns, table_width - all_spacing(grid));
  double x = 0;
  for (TableColumn& column : grid.columns) {
    if (column.is_used) x += grid.spacing.width;
    column.x = grid.is_rtl ? table_width - x - column.width : x;
    x += column.width;
  }
}

}  // namespace druse::svg::html
