// The heights of a table's rows, and the places of its parts:
// https://www.w3.org/TR/css-tables-3/#height-distribution

#include "svg/text/html/layout.h"
#include "svg/text/html/table_grid.h"

namespace druse::svg::html {
namespace {

bool is_aligned_by_baseline(const Box& cell) {
  const VerticalAlign align = cell.properties().vertical_align.keyword;
  return align != VerticalAlign::kTop && align != VerticalAlign::kMiddle && align != VerticalAlign::kBottom &&
         cell.content.first_baseline;
}

class TableLayout {
 public:
  TableLayout(Layout& layout, Box& table, const Space& space)
      : layout_(layout), table_(table), grid_(*table.grid), space_(space), needs_(grid_.rows.size()) {}

  Content arrange() {
    layout_.content_widths(table_);
    size_columns(grid_, space_.width);
    grid_.captions.top = place_captions(false, -table_.inset.top);
    measure_rows();
    const double spacing = grid_.rows.empty() ? 0 : 2 * grid_.spacing.height;
    const double least_height = space_.height.value_or(space_.least_height);
    if (!grid_.rows.empty()) grow_rows(0, grid_.rows.size(), least_height - spacing);

    double y = grid_.captions.top + spacing / 2;
    for (TableRow& row : grid_.rows) {
      row.y = y;
      y += row.height + grid_.spacing.height;
    }
    y = std::max(y, grid_.captions.top + least_height);
    grid_.captions.bottom = place_captions(true, y + table_.inset.bottom);
    place_tracks();
    for (const TableCell& cell : grid_.cells) place_cell(cell);
    const std::optional<double> baseline = first_baseline();
    return {y + grid_.captions.bottom, baseline, baseline};
  }

 private:
  struct RowNeeds {
    std::optional<double> baseline = std::nullopt;  ///< Below its top.
    bool is_constrained = false;
  };

  /// Gives their height.
  double place_captions(bool below, double top) {
    const Container container = {space_.width + table_.inset.horizontal()};
    double y = top;
    for (Box& caption : table_.children) {
      if (caption.display != Display::kTableCaption ||
          inherited_box_style(caption.style()).has_caption_below != below)
        continue;
      layout_.lay_out(caption, container, layout_.content_width(caption, container, container.width, true));
      caption.frame.x = caption.margin.left - table_.inset.left;
      caption.frame.y = y + caption.margin.top;
      y += caption.outer_height();
    }
    return y - top;
  }

  Rect strip_of(std::span<const TableColumn> columns) const {
    const TableColumn& left = grid_.is_rtl ? columns.back() : columns.front();
    const TableColumn& right = grid_.is_rtl ? columns.front() : columns.back();
    return Rect::from_edges(left.x, 0, right.x + right.width, 0);
  }

  /// What a cell's content must be moved down by, to stand on its row's baseline.
  double drop_of(const TableCell& cell) const {
    if (!is_aligned_by_baseline(*cell.box)) return 0;
    return needs_[cell.row].baseline.value_or(0) - cell.box->first_baseline().value_or(0);
  }

  void measure_rows() {
    const Container container = {space_.width, space_.height};
    for (std::size_t row = 0; row < grid_.rows.size(); ++row) {
      const std::optional<double> stated = height_sizing(*grid_.rows[row].box, container).size;
      grid_.rows[row].height = stated.value_or(0);
      needs_[row].is_constrained = stated.has_value();
    }
    for (const TableCell& cell : grid_.cells) {
      Box& box = *cell.box;
      const double width = strip_of(grid_.columns_of(cell)).width - box.insets(space_.width).horizontal();
      layout_.lay_out(box, container, std::max(0.0, width));
      std::optional<double>& baseline = needs_[cell.row].baseline;
      if (is_aligned_by_baseline(box)) baseline = std::max(baseline, box.first_baseline());
    }
    std::vector<TableCell> cells = grid_.cells;
    std::ranges::stable_sort(cells, {}, &TableCell::row_span);
    for (const TableCell& cell : cells) {
      const std::optional<double> stated = height_sizing(*cell.box, container).size;
      if (stated && cell.row_span == 1) needs_[cell.row].is_constrained = true;
      if (!layout_.spend(*cell.box, cell.row_span + 4)) return;
      // A percentage is the row's share of the table, padding and all.
      const bool is_share = stated && cell.box->style().height->has_percentage();
      const double wanted = stated.value_or(0) + (is_share ? 0 : cell.box->inset.vertical());
      grow_rows(cell.row, cell.row_span, std::max(cell.box->frame.height + drop_of(cell), wanted));
    }
  }

  /// The rows that state no height share what is missing, in proportion; failing those, all do.
  void grow_rows(std::size_t first, std::size_t count, double height) {
    const std::span<TableRow> rows = std::span(grid_.rows).subspan(first, count);
    double missing = height + grid_.spacing.height;
    for (const TableRow& row : rows) missing -= row.height + grid_.spacing.height;
    if (!(missing > 0)) return;
    for (const bool any_row : {false, true}) {
      for (const bool evenly : {false, true}) {
        const auto weight = [&](std::size_t index) {
          return !any_row && needs_[first + index].is_constrained ? 0 : evenly ? 1 : rows[index].height;
        };
        double weights = 0;
        for (std::size_t index = 0; index < count; ++index) weights += weight(index);
        if (!(weights > 0)) continue;
        for (std::size_t index = 0; index < count; ++index)
          rows[index].height += missing * (weight(index) / weights);
        return;
      }
    }
  }

  /// Gives rows, columns and their groups the bounds of their slots, each from the corner of its parent.
  void place_tracks() {
    if (grid_.rows.empty()) return;
    const Rect across = grid_.columns.empty() ? Rect{} : strip_of(grid_.columns);
    const Box* group = nullptr;
    for (const TableRow& row : grid_.rows) {
      Rect& frame = row.group->frame;
      if (std::exchange(group, row.group) != row.group) frame = {across.x, row.y, across.width, 0};
      frame.height = row.y + row.height - frame.y;
      row.box->frame = {0, row.y - frame.y, across.width, row.height};
    }
    const double top = grid_.rows.front().y;
    const double height = grid_.rows.back().y + grid_.rows.back().height - top;
    for (Box* TableColumn::* const owner : {&TableColumn::group, &TableColumn::box}) {
      for (std::span<const TableColumn> rest = grid_.columns; !rest.empty();) {
        const TableColumn& first = rest.front();
        const auto end =
            std::ranges::find_if(rest, [&](const TableColumn& next) { return next.*owner != first.*owner; });
        const Rect strip = strip_of({rest.begin(), end});
        rest = {end, rest.end()};
        if (first.*owner == nullptr) continue;
        const bool is_grouped = owner == &TableColumn::box && first.group != nullptr;
        (first.*owner)->frame = {strip.x - (is_grouped ? first.group->frame.x : 0), is_grouped ? 0 : top,
                                 strip.width, height};
      }
    }
  }

  void place_cell(const TableCell& cell) {
    Box& box = *cell.box;
    const TableRow& first = grid_.rows[cell.row];
    const TableRow& last = grid_.rows[cell.row + cell.row_span - 1];
    box.inset.top += drop_of(cell);
    Layout::resize(box, last.y + last.height - first.y - box.inset.vertical(),
                   space_.height || box.style().height);
    box.frame.x = strip_of(grid_.columns_of(cell)).x - first.group->frame.x;
  }

  /// A row with no cell on its baseline has it at the bottom of its cells' content.
  std::optional<double> first_baseline() const {
    if (grid_.rows.empty()) return std::nullopt;
    const TableRow& row = grid_.rows.front();
    const double padding = row.box->children.empty() ? 0 : row.box->children.front().inset.bottom;
    return row.y + needs_.front().baseline.value_or(row.height - padding);
  }

  Layout& layout_;
  Box& table_;
  TableGrid& grid_;
  const Space& space_;
  std::vector<RowNeeds> needs_;
};

}  // namespace

Content arrange_table(Layout& layout, Box& box, const Space& space) {
  layout.spend(box, box.grid->columns.size() + box.grid->rows.size());
  return TableLayout(layout, box, space).arrange();
}

}  // namespace druse::svg::html
