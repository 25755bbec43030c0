#include "svg/text/html/table_grid.h"

#include "css/ascii.h"
#include "svg/style/html_defaults.h"

namespace druse::svg::html {
namespace {

/// HTML's own limits.
constexpr double kMostColumnSpan = 1000;
constexpr double kMostRowSpan = 65534;

std::size_t span_attribute(const Box& box, std::string_view name, double least, double most) {
  if (box.is_anonymous) return 1;
  std::string_view text = css::trimmed(box.span->element.attribute_by_key(name).value_or(""));
  const std::optional<double> span = css::take_number(text);
  return static_cast<std::size_t>(span >= least ? std::min(*span, most) : 1);
}

/// Puts each run of children that `belongs` does not hold of into an anonymous box.
template <typename Test>
void wrap_runs(const Passage& passage, Box& box, BoxKind kind, Display display, const Test& belongs) {
  if (std::ranges::all_of(box.children, belongs)) return;
  std::vector<Box> children = std::exchange(box.children, {});
  for (auto next = children.begin(); next != children.end();) {
    const auto end = std::find_if(next, children.end(), belongs);
    if (end == next) {
      box.children.push_back(std::move(*next++));
      continue;
    }
    Box& wrapper = box.children.emplace_back(anonymous_box(*box.span, kind, display));
    passage.report().spend_items(box.span->element, kItemsPerElement);
    wrapper.depends_on_height = box.depends_on_height;
    wrapper.children.assign(std::make_move_iterator(std::exchange(next, end)), std::make_move_iterator(end));
    complete_tables(passage, wrapper);
  }
}

/// https://html.spec.whatwg.org/multipage/tables.html#forming-a-table
class GridBuilder {
 public:
  GridBuilder(const Passage& passage, Box& table) : passage_(passage), table_(table), grid_(*table.grid) {}

  void build() {
    std::vector<Box*> groups;
    for (Box& child : table_.children) {
      if (child.kind == BoxKind::kColumn) add_columns(child);
      if (child.kind == BoxKind::kRowGroup) groups.push_back(&child);
    }
    // Only the first header and the first footer move.
    const auto display = [](const Box* group) { return group->display; };
    if (const auto head = std::ranges::find(groups, Display::kTableHeaderGroup, display);
        head != groups.end())
      std::rotate(groups.begin(), head, head + 1);
    if (const auto foot = std::ranges::find(groups, Display::kTableFooterGroup, display);
        foot != groups.end())
      std::rotate(foot, foot + 1, groups.end());
    for (Box* group : groups) add_rows(*group);
  }

 private:
  bool widen(std::size_t count) {
    const std::size_t added = count - std::min(count, grid_.columns.size());
    if (!passage_.report().spend_items(table_.span->element, kItemsPerElement * added)) return false;
    grid_.columns.resize(grid_.columns.size() + added, {.is_used = grid_.is_fixed});
    free_from_.resize(grid_.columns.size());
    return true;
  }

  void add_columns(Box& box, Box* group = nullptr) {
    for (Box& child : box.children) add_columns(child, &box);
    if (!box.children.empty()) return;
    const std::size_t first = grid_.columns.size();
    if (!widen(first + span_attribute(box, "span", 1, kMostColumnSpan))) return;
    const bool has_width = box.style().width || (group != nullptr && group->style().width);
    for (TableColumn& column : std::span(grid_.columns).subspan(first))
      column = {&box, group, grid_.is_fixed || has_width};
  }

  void add_rows(Box& group) {
    const std::size_t end = grid_.rows.size() + group.children.size();
    for (Box& row_box : group.children) {
      const std::size_t row = grid_.rows.size();
      grid_.rows.push_back({&row_box, &group});
      std::size_t column = 0;
      for (Box& box : row_box.children) {
        const std::size_t first_tried = column;
        while (column < free_from_.size() && free_from_[column] > row) ++column;
        const bool is_math = box.span->element.namespace_uri() == kMathNamespace;
        const std::size_t columns =
            span_attribute(box, is_math ? "columnspan" : "colspan", 1, kMostColumnSpan);
        const std::size_t stated_rows = span_attribute(box, "rowspan", 0, kMostRowSpan);
        const std::size_t rows = stated_rows == 0 ? end - row : std::min(stated_rows, end - row);
        passage_.report().spend_items(box.span->element, column - first_tried + columns + rows);
        if (!widen(column + columns)) return;
        grid_.cells.push_back({&box, row, column, rows, columns});
        grid_.columns[column].is_used = true;
        for (std::size_t& free : std::span(free_from_).subspan(column, columns))
          free = std::max(free, row + rows);
        column += columns;
      }
    }
  }

  const Passage& passage_;
  Box& table_;
  TableGrid& grid_;
  std::vector<std::size_t> free_from_;  ///< For each column, the first row that no cell reaches into.
};

void form_grid(const Passage& passage, Box& table) {
  const InheritedBoxStyle& style = inherited_box_style(table.span->style);
  TableGrid& grid = *(table.grid = std::make_shared<TableGrid>());
  grid.collapses = style.collapses_borders;
  if (!grid.collapses)
    grid.spacing = {saturated(style.border_spacing.width), saturated(style.border_spacing.height)};
  grid.is_fixed = table.properties().has_fixed_table_layout && table.style().width;
  grid.is_rtl = table.span->style.direction == Direction::kRtl;
  table.ratio.reset();
  GridBuilder(passage, table).build();
  if (grid.collapses) collapse_borders(passage, table);
}

}  // namespace

double TableGrid::spacing_in(std::span<const TableColumn> some) const {
  const auto used = static_cast<double>(std::ranges::count_if(some, &TableColumn::is_used));
  return std::max(0.0, used - 1) * spacing.width;
}

void complete_tables(const Passage& passage, Box& box) {
  const auto is = [](Display display) {
    return [display](const Box& child) { return child.display == display; };
  };
  // Only collapsed borders belong to these.
  if (box.kind == BoxKind::kRowGroup || box.kind == BoxKind::kRow || box.kind == BoxKind::kColumn)
    box.border = {};
  switch (box.kind) {
    case BoxKind::kTable:
      wrap_runs(passage, box, BoxKind::kRowGroup, Display::kTableRowGroup, [](const Box& child) {
        return is_table_part(child.display) && child.kind != BoxKind::kRow &&
               child.display != Display::kTableCell;
      });
      return form_grid(passage, box);
    case BoxKind::kRowGroup:
      return wrap_runs(passage, box, BoxKind::kRow, Display::kTableRow, is(Display::kTableRow));
    case BoxKind::kRow:
      return wrap_runs(passage, box, BoxKind::kBlock, Display::kTableCell, is(Display::kTableCell));
    case BoxKind::kColumn:
      std::erase_if(box.children, [&](const Box& child) {
        return box.display == Display::kTableColumn || child.display != Display::kTableColumn;
      });
      return;
    default:
      wrap_runs(passage, box, BoxKind::kTable, Display::kTable,
                [](const Box& child) { return !is_table_part(child.display); });
  }
}

}  // namespace druse::svg::html
