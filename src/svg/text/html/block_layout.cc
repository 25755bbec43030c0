#include "svg/text/html/block_layout.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "svg/style/box_style.h"
#include "svg/text/html/paragraph.h"

namespace druse::svg::html {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The content box that a box stands in. Its height may depend on the content.
struct Container {
  double width = 0;
  std::optional<double> height;
};

/// What the style says of one dimension of a content box.
struct Sizing {
  std::optional<double> size;
  double least = 0;
  double most = kUnlimited;

  double clamp(double value) const { return std::max(least, std::min(value, most)); }
};

/// A percentage counts as automatic when it has no `base`.
Sizing sizing(const Style& style, Axis axis, std::optional<double> base, double inset) {
  const BoxStyle& box = box_style(style);
  const auto resolve = [&](const auto& length) -> std::optional<double> {
    if (!length || (length->has_percentage() && !base)) return std::nullopt;
    return std::max(
        0.0, length->resolve(base.value_or(0)) - (box.box_sizing == BoxSizing::kBorderBox ? inset : 0));
  };
  const bool is_width = axis == Axis::kX;
  return {resolve(is_width ? style.width : style.height),
          resolve(is_width ? box.min_width : box.min_height).value_or(0),
          resolve(is_width ? box.max_width : box.max_height).value_or(kUnlimited)};
}

/// A paragraph has no box properties of its own.
const Style& style_of(const Box& box) {
  static const Style kAnonymous;
  return box.is_paragraph ? kAnonymous : box.span->style;
}

Display display_of(const Box& box) { return style_of(box).display; }

bool is_tabular(const Box& box) {
  return display_of(box) == Display::kTable || display_of(box) == Display::kTableCell;
}

bool is_row(const Box& box) {
  return display_of(box) == Display::kFlex &&
         box_style(box.span->style).flex_direction == FlexDirection::kRow;
}

double collapsed(double one, double other) {
  return std::max({one, other, 0.0}) + std::min({one, other, 0.0});
}

/// How much of the free space goes before the content.
double leading_share(Alignment alignment) {
  if (alignment == Alignment::kCenter) return 0.5;
  return alignment == Alignment::kEnd ? 1 : 0;
}

class Layout {
 public:
  Layout(const Passage& passage, const text::ShapedText& shaped) : passage_(passage), shaped_(shaped) {}

  /// Places the children of `box` from the corner of its content box, and gives their height.
  double lay_out_content(Box& box, Container content) {
    const double height =
        display_of(box) == Display::kFlex ? lay_out_flex(box, content) : lay_out_stack(box, content);
    for (const Box& child : box.children) {
      if (child.baseline) box.baseline = child.frame.y + *child.baseline;
    }
    return height;
  }

 private:
  /// Of the margin box.
  Widths outer_widths(Box& box) {
    const Widths content = content_widths(box);
    if (box.is_marker) return {};
    const Style& style = style_of(box);
    const double inset = insets(style, 0).horizontal();
    const Sizing width = sizing(style, Axis::kX, std::nullopt, inset);
    const double around = inset + margins(style, 0).horizontal();
    return {width.clamp(width.size.value_or(content.least)) + around,
            width.clamp(width.size.value_or(content.most)) + around};
  }

  Widths content_widths(Box& box) {
    if (box.content_widths) return *box.content_widths;
    std::vector<double> least;
    std::vector<double> most;
    Widths total;
    for (Box& child : box.children) {
      const Widths widths = outer_widths(child);
      least.push_back(widths.least);
      most.push_back(widths.most);
      const double gap = least.size() > 1 ? box_style(box.span->style).gap.resolve(0) : 0;
      total = is_row(box) ? Widths{total.least + gap + widths.least, total.most + gap + widths.most}
                          : Widths{std::max(total.least, widths.least), std::max(total.most, widths.most)};
    }
    if (box.is_paragraph) {
      total = {Paragraph(passage_, shaped_, box, least).width_within(0),
               Paragraph(passage_, shaped_, box, most).width_within(kUnlimited)};
    }
    return *(box.content_widths = total);
  }

  /// The width of the content box of a box that is not a flex item in a row.
  double content_width(Box& box, double containing_width, bool fills) {
    const Style& style = style_of(box);
    const double inset = insets(style, containing_width).horizontal();
    const Sizing width = sizing(style, Axis::kX, containing_width, inset);
    double wanted = containing_width - inset - margins(style, containing_width).horizontal();
    if (!fills) wanted = std::max(content_widths(box).least, std::min(wanted, content_widths(box).most));
    wanted = width.clamp(width.size.value_or(wanted));
    return is_tabular(box) ? std::max(wanted, content_widths(box).least) : wanted;
  }

  /// Gives a box its size and margins. It grows to `least_outer_height` unless it states a height.
  void lay_out(Box& box, Container container, double width, double least_outer_height = 0) {
    if (box.is_paragraph) return lay_out_paragraph(box, width);
    const Style& style = box.span->style;
    const Edges inset = insets(style, container.width);
    box.margin = margins(style, container.width);
    const Sizing stated = sizing(style, Axis::kY, container.height, inset.vertical());
    const std::optional<double> fixed =
        stated.size.transform([&](double size) { return stated.clamp(size); });
    const double content = lay_out_content(box, {width, fixed});
    double height = fixed.value_or(
        stated.clamp(std::max(content, least_outer_height - inset.vertical() - box.margin.vertical())));
    if (is_tabular(box)) height = std::max(height, content);

    Point offset = {inset.left, inset.top};
    if (style.display == Display::kTableCell) {
      const VerticalAlign align = box_style(style).vertical_align;
      if (align == VerticalAlign::kMiddle) offset.y += (height - content) / 2;
      if (align == VerticalAlign::kBottom) offset.y += height - content;
    }
    for (Box& child : box.children) {
      child.frame.x += offset.x;
      child.frame.y += offset.y;
    }
    if (box.baseline) *box.baseline += offset.y;
    box.frame = {0, 0, width + inset.horizontal(), height + inset.vertical()};
  }

  void lay_out_paragraph(Box& box, double width) {
    std::vector<double> block_widths;
    for (Box& block : box.children) {
      lay_out(block, {width}, content_width(block, width, false));
      block_widths.push_back(block.outer_width());
    }
    Paragraph(passage_, shaped_, box, block_widths).lay_out(width);
  }

  /// Whether the margins of a box's first and last children can merge with its own.
  static bool shares_margins(const Box& box) {
    const Span& span = *box.span;
    return span.parent != nullptr && span.style.display == Display::kBlock &&
           span.style.overflow == Overflow::kVisible && span.parent->style.display != Display::kFlex;
  }

  static double left_of(const Box& child, const Style& parent, double width) {
    if (child.is_marker) return parent.direction == Direction::kRtl ? width : -child.frame.width;
    const BoxStyle& style = box_style(style_of(child));
    const double room = width - child.outer_width();
    if (!style.margin_left && room > 0) return style.margin_right ? room : room / 2;
    return child.margin.left + (parent.direction == Direction::kRtl ? room : 0);
  }

  double lay_out_stack(Box& box, Container content) {
    const Style& style = box.span->style;
    const Edges inset = insets(style, content.width);
    bool is_at_shared_top = shares_margins(box) && inset.top == 0;
    double bottom = 0;
    double margin = 0;
    for (Box& child : box.children) {
      const bool is_cell = style.display == Display::kTable && display_of(child) == Display::kTableCell;
      const bool fills = !child.is_marker && (is_cell || !is_tabular(child));
      lay_out(child, content, content_width(child, content.width, fills),
              is_cell ? content.height.value_or(0) : 0);
      child.frame.x = left_of(child, style, content.width);
      if (child.is_marker) continue;
      if (std::exchange(is_at_shared_top, false)) {
        box.margin.top = collapsed(box.margin.top, child.margin.top);
      } else {
        child.frame.y = bottom + collapsed(margin, child.margin.top);
      }
      bottom = child.frame.bottom();
      margin = child.margin.bottom;
    }
    if (!shares_margins(box) || inset.bottom != 0 || content.height) return bottom + margin;
    box.margin.bottom = collapsed(box.margin.bottom, margin);
    return bottom;
  }

  /// Items that do not fit give up the same share of what they can.
  void size_row_items(Box& box, Container content, double gaps) {
    std::vector<Widths> items;
    Widths total = {gaps, gaps};
    for (Box& child : box.children) {
      const Style& style = style_of(child);
      const double inset = insets(style, content.width).horizontal();
      const double around = inset + margins(style, content.width).horizontal();
      const Sizing width = sizing(style, Axis::kX, content.width, inset);
      const double most = width.clamp(width.size.value_or(content_widths(child).most));
      items.push_back({std::min(most, width.clamp(content_widths(child).least)), most});
      total = {total.least + items.back().least + around, total.most + most + around};
    }
    const double slack = total.most - total.least;
    const double share = slack > 0 ? std::clamp((content.width - total.least) / slack, 0.0, 1.0) : 1;
    const bool stretches = box_style(box.span->style).align_items == Alignment::kNormal;
    for (std::size_t index = 0; index < items.size(); ++index) {
      const auto [least, most] = items[index];
      lay_out(box.children[index], content, least + (most - least) * share,
              stretches ? content.height.value_or(0) : 0);
    }
  }

  double lay_out_flex(Box& box, Container content) {
    const BoxStyle& style = box_style(box.span->style);
    const bool in_row = is_row(box);
    const auto count = static_cast<double>(box.children.size());
    if (count == 0) return 0;
    double gap = style.gap.resolve(content.width);
    if (in_row) size_row_items(box, content, gap * (count - 1));
    double length = gap * (count - 1);
    double tallest = 0;
    for (Box& child : box.children) {
      if (!in_row)
        lay_out(child, content, content_width(child, content.width, style.align_items == Alignment::kNormal));
      length += in_row ? child.outer_width() : child.outer_height();
      tallest = std::max(tallest, child.outer_height());
    }

    const double room = (in_row ? content.width : content.height.value_or(length)) - length;
    double along = room * leading_share(style.justify_content);
    if (room > 0 && style.justify_content == Alignment::kSpaceBetween && count > 1) gap += room / (count - 1);
    if (room > 0 && style.justify_content == Alignment::kSpaceAround) {
      along = room / count / 2;
      gap += room / count;
    }
    for (Box& child : box.children) {
      const double across =
          leading_share(style.align_items) * (in_row ? content.height.value_or(tallest) - child.outer_height()
                                                     : content.width - child.outer_width());
      child.frame.x = child.margin.left + (in_row ? along : across);
      child.frame.y = child.margin.top + (in_row ? across : along);
      along += gap + (in_row ? child.outer_width() : child.outer_height());
    }
    return in_row ? tallest : length;
  }

  const Passage& passage_;
  const text::ShapedText& shaped_;
};

}  // namespace

void lay_out_boxes(const Passage& passage, const text::ShapedText& shaped, Box& root, Size size) {
  Layout(passage, shaped).lay_out_content(root, {size.width, size.height});
}

}  // namespace druse::svg::html
