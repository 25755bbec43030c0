// https://www.w3.org/TR/css-flexbox-1/#layout-algorithm

#include <cmath>
#include <span>

#include "svg/text/html/layout.h"

namespace druse::svg::html {
namespace {

/// One of a flex container's axes. Positions along it are measured from its flex-start side.
struct FlexAxis {
  bool is_horizontal = false;
  bool is_rtl = false;       ///< It is horizontal, and text along it starts at the right.
  bool is_reversed = false;  ///< By `flex-direction` or `flex-wrap`.

  bool runs_backwards() const { return is_rtl != is_reversed; }
  Side start() const {
    return is_horizontal ? (runs_backwards() ? kRight : kLeft) : (runs_backwards() ? kBottom : kTop);
  }
  Side end() const { return static_cast<Side>((start() + 2) % 4); }
  double of(const Edges& edges) const { return is_horizontal ? edges.horizontal() : edges.vertical(); }
  double outer_size(const Box& box) const { return is_horizontal ? box.outer_width() : box.outer_height(); }

  /// The share of `room` that goes before a single thing.
  double share(BoxAlignment alignment, double room) const {
    using enum BoxAlignment;
    switch (alignment) {
      case kFlexEnd: return 1;
      case kStart: return is_reversed;
      case kEnd: return !is_reversed;
      case kLeft: return runs_backwards();
      case kRight: return is_horizontal != runs_backwards();
      case kCenter: return 0.5;
      case kSpaceAround:
      case kSpaceEvenly:
      case kSafeCenter: return room >= 0 ? 0.5 : is_reversed;
      case kSafeEnd: return room >= 0 ? 1 : is_reversed;
      default: return 0;
    }
  }

  /// The room before the first of `count` things, and that between two.
  std::pair<double, double> spread(BoxAlignment alignment, double room, double count) const {
    if (room > 0 && alignment == BoxAlignment::kSpaceBetween && count > 1) return {0, room / (count - 1)};
    if (room > 0 && alignment == BoxAlignment::kSpaceAround) return {room / count / 2, room / count};
    if (room > 0 && alignment == BoxAlignment::kSpaceEvenly) return {room / (count + 1), room / (count + 1)};
    return {room * share(alignment, room), 0};
  }

  /// Starts the box's margin at `position`, in a container of this `length`.
  void put(Box& box, double position, double length) const {
    if (runs_backwards()) position = length - position - outer_size(box);
    (is_horizontal ? box.frame.x : box.frame.y) =
        position + (is_horizontal ? box.margin.left : box.margin.top);
  }
};

FlexAxis main_axis(const Box& box) {
  const FlexDirection direction = box.properties().flex_direction;
  const bool is_row = direction == FlexDirection::kRow || direction == FlexDirection::kRowReverse;
  return {is_row, is_row && box.style().direction == Direction::kRtl,
          direction == FlexDirection::kRowReverse || direction == FlexDirection::kColumnReverse};
}

FlexAxis cross_axis(const Box& box) {
  const bool is_horizontal = !main_axis(box).is_horizontal;
  return {is_horizontal, is_horizontal && box.style().direction == Direction::kRtl,
          box.properties().flex_wrap == FlexWrap::kWrapReverse};
}

BoxAlignment self_alignment(const Box& container, const Box& item) {
  const BoxAlignment own = item.properties().align_self;
  const BoxAlignment used = own == BoxAlignment::kAuto ? container.properties().align_items : own;
  return used == BoxAlignment::kNormal || used == BoxAlignment::kAuto ? BoxAlignment::kStretch : used;
}

/// Sizes are those of the content box along the main axis.
struct FlexItem {
  Box* box = nullptr;
  Sizing limits = {};
  double base = 0;
  double around = 0;  ///< Its margins, borders and padding.
  double size = 0;    ///< The hypothetical size, and then the flexed one.
  bool is_frozen = false;
};

struct FlexLine {
  std::span<FlexItem> items;
  double thickness = 0;
  double baseline = 0;  ///< From its top, for the items that are aligned by theirs.
};

class FlexLayout {
 public:
  FlexLayout(Layout& layout, Box& box, const Space& space)
      : layout_(layout),
        box_(box),
        style_(box.properties()),
        container_{space.width, space.height},
        heights_{space.height, space.least_height, space.most_height},
        main_(main_axis(box)),
        cross_(cross_axis(box)),
        main_gap_(gap_along(main_)),
        cross_gap_(gap_along(cross_)) {}

  Content arrange() {
    for (Box& child : box_.children) {
      if (!child.is_out_of_flow) items_.push_back(measure(child));
    }
    if (items_.empty()) return {};
    std::ranges::stable_sort(items_, {}, [](const FlexItem& item) { return item.box->properties().order; });
    const double longest = break_lines();
    const double length = main_.is_horizontal ? container_.width : height_for(longest);
    double thickness = -cross_gap_;
    for (FlexLine& line : lines_) {
      flex(line.items, length);
      size_items(line);
      thickness += cross_gap_ + line.thickness;
    }
    place_lines(length, main_.is_horizontal ? height_for(thickness) : container_.width, thickness);

    const std::span<FlexItem> first_line = lines_.front().items;
    const auto aligned =
        std::ranges::find_if(first_line, [&](const FlexItem& item) { return is_on_baseline(*item.box); });
    const Box& first = *(aligned != first_line.end() ? *aligned : first_line.front()).box;
    const double baseline = first.frame.y + first.first_baseline().value_or(first.frame.height);
    return {main_.is_horizontal ? thickness : longest, baseline, baseline};
  }

 private:
  double gap_along(const FlexAxis& axis) const {
    return axis.is_horizontal ? resolve(style_.column_gap, container_.width)
                              : resolve(style_.row_gap, container_.height.value_or(0));
  }
  double height_for(double content) const { return heights_.size.value_or(heights_.clamp(content)); }
  bool wraps() const { return style_.flex_wrap != FlexWrap::kNowrap; }

  bool has_auto_cross_margin(const Box& item) const {
    return !item.properties().margin[cross_.start()] || !item.properties().margin[cross_.end()];
  }
  bool is_on_baseline(const Box& item) const {
    return main_.is_horizontal && self_alignment(box_, item) == BoxAlignment::kBaseline &&
           !has_auto_cross_margin(item);
  }
  bool stretches(const Box& item) const {
    const Style& style = item.style();
    const bool has_size = cross_.is_horizontal ? style.width || style.width_keyword != SizeKeyword::kAuto
                                               : style.height != nullptr;
    return self_alignment(box_, item) == BoxAlignment::kStretch && !has_size && !has_auto_cross_margin(item);
  }

  double stretched_width(Box& item, double thickness) {
    return layout_.width_sizing(item, container_.width)
        .clamp(thickness - item.insets(container_.width).horizontal() -
               margins(item.style(), container_.width).horizontal());
  }

  /// https://www.w3.org/TR/css-flexbox-1/#algo-main-item
  FlexItem measure(Box& child) {
    const BoxStyle& style = child.properties();
    const double inset = main_.of(child.insets(container_.width));
    FlexItem item = {.box = &child, .around = inset + main_.of(margins(child.style(), container_.width))};
    Widths content;
    if (main_.is_horizontal) {
      item.limits = layout_.width_sizing(child, container_.width);
      content = layout_.content_widths(child);
      if (child.kind == BoxKind::kReplaced && !item.limits.size)
        content.most = layout_.content_width(child, container_, container_.width, false);
      if (child.ratio && container_.height && stretches(child) && !wraps()) {
        const double height = *container_.height - child.insets(container_.width).vertical() -
                              margins(child.style(), container_.width).vertical();
        content.least = content.most =
            saturated(height_sizing(child, container_).clamp(height) * *child.ratio);
      }
    } else {
      item.limits = height_sizing(child, container_);
      layout_.lay_out(child, container_,
                      stretches(child) && !wraps()
                          ? stretched_width(child, container_.width)
                          : layout_.content_width(child, container_, container_.width, false));
      content.least = content.most = child.content.height + child.content.bottom_margin.size();
      if (!item.limits.size && child.ratio) content.most = child.content_height();
    }
    const SizeValue& basis = style.flex_basis;
    const std::optional<double> base = main_.is_horizontal ? container_.width : container_.height;
    item.base = basis.keyword == SizeKeyword::kMinContent ? content.least : content.most;
    if (basis.length) {
      item.base = content_size(child, basis.length, base, inset).value_or(content.most);
    } else if (basis.keyword == SizeKeyword::kAuto) {
      item.base = item.limits.size.value_or(content.most);
    }
    // https://www.w3.org/TR/css-flexbox-1/#min-size-auto
    const SizeValue& least = main_.is_horizontal ? style.min_width : style.min_height;
    if (!least.length && (!child.clips() || child.kind == BoxKind::kReplaced)) {
      item.limits.least =
          std::max(item.limits.least,
                   std::min({content.least, item.limits.size.value_or(kUnlimited), item.limits.most}));
    }
    item.size = item.limits.clamp(item.base);
    return item;
  }

  /// Gives the length of the longest line.
  double break_lines() {
    constexpr double kTolerancePx = 1.0 / 64;
    const double limit = main_.is_horizontal ? container_.width : heights_.size.value_or(heights_.most);
    double longest = 0;
    for (std::span<FlexItem> rest = items_; !rest.empty();) {
      double length = -main_gap_;
      std::size_t count = 0;
      for (; count < rest.size(); ++count) {
        const double longer = length + main_gap_ + rest[count].size + rest[count].around;
        if (wraps() && count > 0 && longer > limit + kTolerancePx) break;
        length = longer;
      }
      longest = std::max(longest, length);
      lines_.push_back({rest.first(count)});
      rest = rest.subspan(count);
    }
    return longest;
  }

  /// https://www.w3.org/TR/css-flexbox-1/#resolve-flexible-lengths
  void flex(std::span<FlexItem> items, double length) {
    const auto free_space = [&](bool at_base) {
      double room = length + main_gap_;
      for (const FlexItem& item : items)
        room -= main_gap_ + item.around + (at_base && !item.is_frozen ? item.base : item.size);
      return room;
    };
    const bool grows = free_space(false) > 0;
    const auto factor = [&](const FlexItem& item) {
      return saturated(grows ? item.box->properties().flex_grow : item.box->properties().flex_shrink);
    };
    const auto weight = [&](const FlexItem& item) { return factor(item) * (grows ? 1 : item.base); };
    for (FlexItem& item : items)
      item.is_frozen = factor(item) == 0 || (grows ? item.base > item.size : item.base < item.size);
    const double initial_room = free_space(true);
    while (layout_.spend(box_, items.size())) {
      double factors = 0;
      double weights = 0;
      for (const FlexItem& item : items) {
        factors += item.is_frozen ? 0 : factor(item);
        weights += item.is_frozen ? 0 : weight(item);
      }
      if (!(weights > 0)) return;
      double room = free_space(true);
      if (factors < 1 && std::abs(initial_room * factors) < std::abs(room)) room = initial_room * factors;
      const auto target = [&](const FlexItem& item) { return item.base + room * (weight(item) / weights); };
      double violation = 0;
      for (FlexItem& item : items) {
        if (item.is_frozen) continue;
        item.size = item.limits.clamp(target(item));
        violation += item.size - target(item);
      }
      if (!(std::abs(violation) > 0)) return;
      for (FlexItem& item : items)
        item.is_frozen |= violation > 0 ? item.size > target(item) : item.size < target(item);
    }
  }

  void set_main_height(const FlexItem& item) const {
    Layout::resize(*item.box, item.size, container_.height || item.limits.size);
  }

  void size_items(FlexLine& line) {
    Extent aligned;
    for (const FlexItem& item : line.items) {
      Box& child = *item.box;
      main_.is_horizontal ? layout_.lay_out(child, container_, item.size) : set_main_height(item);
      line.thickness = std::max(line.thickness, cross_.outer_size(child));
      if (is_on_baseline(child))
        aligned = aligned.united({ascent_of(child), child.outer_height() - ascent_of(child)});
    }
    line.baseline = aligned.above;
    line.thickness = std::max(line.thickness, aligned.height());
  }

  static double ascent_of(const Box& item) {
    return item.margin.top + item.first_baseline().value_or(item.frame.height);
  }

  void place_lines(double length, double thickness, double used) {
    const auto count = static_cast<double>(lines_.size());
    double room = thickness - used;
    const BoxAlignment alignment = style_.align_content;
    if (!wraps() ||
        (room > 0 && (alignment == BoxAlignment::kNormal || alignment == BoxAlignment::kStretch))) {
      for (FlexLine& line : lines_) line.thickness += room / count;
      room = 0;
    }
    auto [position, between] = cross_.spread(alignment, room, count);
    for (const FlexLine& line : lines_) {
      for (const FlexItem& item : line.items) cross_.put(*item.box, position + align(item, line), thickness);
      justify(line.items, length);
      position += line.thickness + cross_gap_ + between;
    }
  }

  /// Stretches the item if it asks for that, and gives its offset across the line.
  double align(const FlexItem& item, const FlexLine& line) {
    Box& child = *item.box;
    if (stretches(child) && main_.is_horizontal) {
      const double height = line.thickness - child.margin.vertical() - child.inset.vertical();
      Layout::resize(child, height_sizing(child, container_).clamp(height), true);
    } else if (stretches(child) && wraps()) {
      layout_.lay_out(child, container_, stretched_width(child, line.thickness));
      set_main_height(item);
    }
    const double room = line.thickness - cross_.outer_size(child);
    const auto& margin = child.properties().margin;
    if (has_auto_cross_margin(child))
      return std::max(room, 0.0) * (margin[cross_.start()] ? 0 : margin[cross_.end()] ? 1 : 0.5);
    if (is_on_baseline(child)) {
      const double drop = line.baseline - ascent_of(child);
      return cross_.runs_backwards() ? room - drop : drop;
    }
    return room * cross_.share(self_alignment(box_, child), room);
  }

  void justify(std::span<const FlexItem> items, double length) const {
    const auto is_auto = [](const FlexItem& item, Side side) {
      return item.box->properties().margin[side] ? 0.0 : 1.0;
    };
    double room = length + main_gap_;
    double auto_margins = 0;
    for (const FlexItem& item : items) {
      room -= main_gap_ + main_.outer_size(*item.box);
      auto_margins += is_auto(item, main_.start()) + is_auto(item, main_.end());
    }
    const double auto_margin = room > 0 && auto_margins > 0 ? std::exchange(room, 0) / auto_margins : 0;
    auto [position, between] = main_.spread(style_.justify_content, room, static_cast<double>(items.size()));
    for (const FlexItem& item : items) {
      position += auto_margin * is_auto(item, main_.start());
      main_.put(*item.box, position, length);
      position +=
          main_.outer_size(*item.box) + auto_margin * is_auto(item, main_.end()) + main_gap_ + between;
    }
  }

  Layout& layout_;
  Box& box_;
  const BoxStyle& style_;
  const Container container_;
  const Sizing heights_;
  const FlexAxis main_;
  const FlexAxis cross_;
  const double main_gap_;
  const double cross_gap_;
  std::vector<FlexItem> items_;
  std::vector<FlexLine> lines_;
};

}  // namespace

Widths flex_widths(Layout& layout, Box& box) {
  if (!main_axis(box).is_horizontal) return block_widths(layout, box);
  const bool wraps = box.properties().flex_wrap != FlexWrap::kNowrap;
  Widths total;
  double gap = 0;
  for (Box& child : box.children) {
    if (child.is_out_of_flow) continue;
    const Widths widths = layout.outer_widths(child);
    total = {wraps ? std::max(total.least, widths.least) : total.least + gap + widths.least,
             total.most + gap + widths.most};
    gap = resolve(box.properties().column_gap, 0);
  }
  return total;
}

Content arrange_flex(Layout& layout, Box& box, const Space& space) {
  return FlexLayout(layout, box, space).arrange();
}

Point flex_static_shares(const Box& box, const Box& child) {
  const auto share = [](const FlexAxis& axis, BoxAlignment alignment) {
    return axis.runs_backwards() ? 1 - axis.share(alignment, 0) : axis.share(alignment, 0);
  };
  const double along = share(main_axis(box), box.properties().justify_content);
  const double across = share(cross_axis(box), self_alignment(box, child));
  return main_axis(box).is_horizontal ? Point{along, across} : Point{across, along};
}

}  // namespace druse::svg::html
