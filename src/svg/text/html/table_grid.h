#pragma once

#include <span>
#include <vector>

#include "svg/text/html/box.h"

/// https://www.w3.org/TR/css-tables-3/
namespace druse::svg::html {

struct BorderLine {
  BorderStyle style = BorderStyle::kNone;
  double width = 0;
  Color color = {};

  bool operator==(const BorderLine&) const = default;
};

BorderLine border_line(const Style& style, std::size_t side);

struct TableColumn {
  Box* box = nullptr;  ///< Its `col`, and the `colgroup` around that.
  Box* group = nullptr;
  bool is_used = false;  ///< One in which no cell starts has no width, and no spacing.

  // What its cells ask for.
  Widths widths = {};
  double share = 0;  ///< Of the table's width, from a percentage.
  double inset = 0;  ///< In a fixed table, a cell's borders and padding come on top of its percentage.
  bool is_constrained = false;

  double x = 0;
  double width = 0;
};

struct TableRow {
  Box* box = nullptr;
  Box* group = nullptr;
  double y = 0;
  double height = 0;
};

struct TableCell {
  Box* box = nullptr;
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t row_span = 1;
  std::size_t column_span = 1;
};

/// A collapsed border along one side of one slot, from the corner of the table's content.
struct CollapsedRule {
  Rect rect;
  BorderLine line;
  bool is_horizontal = false;
};

struct TableGrid {
  std::vector<TableColumn> columns;  ///< In the order of the text's direction.
  std::vector<TableRow> rows;
  std::vector<TableCell> cells;
  Size spacing;
  bool is_fixed = false;
  bool is_rtl = false;
  bool collapses = false;
  /// Where borders collapse, the one above and the one before each slot, in rows that are one longer than the
  /// grid's, of which there is one more.
  std::vector<BorderLine> lines_above;
  std::vector<BorderLine> lines_before;
  double content_most = 0;  ///< Its widest, were there no percentages.
  Edges captions;           ///< The room that they take.

  std::size_t slot(std::size_t row, std::size_t column) const { return row * (columns.size() + 1) + column; }
  std::span<TableColumn> columns_of(const TableCell& cell) {
    return std::span(columns).subspan(cell.column, cell.column_span);
  }
  /// The spacing between these columns.
  double spacing_in(std::span<const TableColumn> some) const;
};

inline bool is_table_part(Display display) {
  return display >= Display::kTableCaption && display <= Display::kTableColumn;
}

/// Adds the anonymous boxes that the box's children need, and gives each table among them its grid.
/// https://www.w3.org/TR/css-tables-3/#fixup-algorithm
void complete_tables(const Passage& passage, Box& box);
/// Finds the strongest border along each side of each slot, and gives half of it to the boxes beside it.
void collapse_borders(const Passage& passage, Box& table);
/// For a table that has been laid out.
std::vector<CollapsedRule> collapsed_rules(const TableGrid& grid);
/// Sets the places and widths of the columns, which table_widths() has measured.
void size_columns(TableGrid& grid, double table_width);

}  // namespace druse::svg::html
