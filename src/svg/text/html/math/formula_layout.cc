// Rows, tokens, fractions and radicals: https://www.w3.org/TR/mathml-core/#presentation-markup

#include <cmath>

#include "svg/text/html/layout.h"
#include "svg/text/html/math/formula.h"

namespace druse::svg::html {
namespace {

using text::MathConstant;
using text::MathTable;

const MathOperator* core_of(const Box& box) { return box.formula ? box.formula->core.get() : nullptr; }

class FormulaLayout {
 public:
  FormulaLayout(Layout& layout, Box& box, const Stretch& stretch)
      : layout_(layout),
        box_(box),
        span_(*box.span),
        formula_(*box.formula),
        stretch_(stretch),
        children_(math_children(box)),
        table_(layout.passage().fonts(span_).primary()),
        is_display_(!inherited_box_style(span_.style).is_math_compact) {}

  Content arrange() {
    formula_.glyph.reset();
    switch (formula_.role) {
      case MathRole::kRow: return row(children_);
      case MathRole::kToken: return token();
      case MathRole::kOperator: return stretched_operator();
      case MathRole::kSpace: return math_content(size("width", 0), {size("height", 0), size("depth", 0)});
      case MathRole::kPadded: return padded();
      case MathRole::kFraction: return fraction();
      case MathRole::kSquareRoot: return radical(children_, nullptr);
      case MathRole::kRoot: return radical({children_.front()}, children_.back());
      default: return arrange_scripts(layout_, box_, stretch_);
    }
  }

 private:
  std::optional<double> length(std::string_view name, double base) const {
    return math_length(layout_.passage(), span_, name, base);
  }
  double size(std::string_view name, double otherwise) const {
    return std::max(0.0, length(name, otherwise).value_or(otherwise));
  }
  double constant(MathConstant compact, MathConstant display) const {
    return table_[is_display_ ? display : compact];
  }

  static void shift(std::span<Box* const> boxes, Point offset) {
    for (Box* box : boxes) box->frame = moved(box->frame, offset);
  }

  /// Operators stretch to cover the other children. Those of an embellished operator do as its parent says.
  std::vector<MathPart> row_parts(std::span<Box* const> children) const {
    const auto stretches = [](const Box* child) {
      return core_of(*child) != nullptr && core_of(*child)->stretches(true);
    };
    Stretch stretch = stretch_;
    if (!formula_.core && std::ranges::any_of(children, stretches)) {
      const bool all_stretch = std::ranges::all_of(children, stretches);
      Extent target;
      for (Box* child : children) {
        if (all_stretch || !stretches(child)) target = target.united(MathPart(layout_, *child).extent);
      }
      stretch = {target};
    }
    std::vector<MathPart> parts;
    for (Box* child : children) {
      const bool takes_stretch = formula_.core ? core_of(*child) != nullptr : stretches(child);
      parts.emplace_back(layout_, *child, takes_stretch ? stretch : Stretch{});
    }
    return parts;
  }

  Content row(std::span<Box* const> children) const {
    const std::vector<MathPart> parts = row_parts(children);
    Extent extent = parts.empty() ? Extent{} : parts.front().extent;
    for (const MathPart& part : parts) extent = extent.united(part.extent);
    double x = 0;
    for (const MathPart& part : parts) {
      const MathOperator* core =
          formula_.core || formula_.role == MathRole::kRoot ? nullptr : core_of(*part.box);
      if (core != nullptr) x += core->space_before;
      part.put(x, extent.above);
      x += part.width + (core != nullptr ? core->space_after : 0);
    }
    return math_content(std::max(x, 0.0), extent, parts.size() == 1 ? parts.front().italic_correction : 0);
  }

  /// Its box fits the ink of its text from top to bottom.
  Content token() const {
    const double width = block_widths(layout_, box_).most;
    Content content = arrange_blocks(layout_, box_, {width});
    content.width = width;
    if (children_.size() != 1 || !children_.front()->lines || !children_.front()->children.empty())
      return content;
    Box& text = *children_.front();
    std::optional<Extent> ink;
    const text::ShapedText& shaped = layout_.shaped();
    for (const text::Cluster& cluster :
         std::span(shaped.clusters).subspan(text.lines->clusters.first, text.lines->clusters.count)) {
      for (const text::ShapedGlyph& glyph : shaped.glyphs_of(cluster)) {
        const text::StretchedGlyph shape = MathTable(*cluster.font).plain(glyph.id);
        const Extent extent = {shape.ascent - glyph.offset.y, shape.descent + glyph.offset.y};
        if (extent.height() > 0) ink = extent.united(ink.value_or(extent));
      }
    }
    // Browsers take a glyph's bounds to whole pixels.
    const Extent extent =
        ink ? Extent{std::ceil(saturated(ink->above) - kSlackPx), std::ceil(saturated(ink->below) - kSlackPx)}
            : Extent{};
    text.frame.y = extent.above - content.first_baseline.value_or(0);
    return math_content(width, extent);
  }

  /// The stretch that a fence is asked for, about the axis if it is symmetric, within `minsize` and
  /// `maxsize`.
  Extent vertical_target(double unstretched) const {
    const double axis = table_[MathConstant::kAxisHeight];
    Extent target = {stretch_.vertical->above - axis, stretch_.vertical->below + axis};
    if (formula_.core->entry.is_symmetric) target = target.united({target.below, target.above});
    const double least = size("minsize", unstretched);
    const double height =
        std::max(least, std::min(target.height(), length("maxsize", unstretched).value_or(kUnlimited)));
    const double above = target.height() > 0 ? height * target.above / target.height() : height / 2;
    return {above + axis, height - above - axis};
  }

  /// https://www.w3.org/TR/mathml-core/#layout-of-operators
  Content stretched_operator() {
    const Content plain = token();
    const MathOperator& core = *formula_.core;
    if (core.character == 0) return plain;
    const MathTable glyphs(layout_.passage().fonts(span_).font_for({&core.character, 1}));
    const std::optional<std::uint32_t> id = glyphs.glyph_of(core.character);
    if (!id) return plain;
    double rise = 0;
    double width = 0;
    if (stretch_.vertical && core.stretches(true)) {
      const text::StretchedGlyph normal = glyphs.plain(*id);
      const Extent target = vertical_target(normal.ascent + normal.descent);
      formula_.glyph = glyphs.stretched(*id, true, target.height());
      width = glyphs.widest_advance(*id);
      rise = (target.above - target.below - formula_.glyph->ascent + formula_.glyph->descent) / 2;
    } else if (stretch_.horizontal && core.stretches(false)) {
      formula_.glyph = glyphs.stretched(*id, false, *stretch_.horizontal);
    } else if (core.entry.is_large && is_display_) {
      formula_.glyph = glyphs.variant(*id, true, glyphs[MathConstant::kDisplayOperatorMinHeight]);
    } else {
      return plain;
    }
    const text::StretchedGlyph& glyph = *formula_.glyph;
    layout_.spend(box_, glyph.parts.size());
    width = std::max(width, glyph.advance);
    formula_.glyph_origin = {(width - glyph.advance) / 2, glyph.ascent};
    return math_content(saturated(width), {saturated(glyph.ascent + rise), saturated(glyph.descent - rise)},
                        core.entry.is_large ? glyph.italic_correction : 0);
  }

  Content padded() const {
    const Content inner = row(children_);
    const double ascent = *inner.first_baseline;
    const Extent extent = {size("height", ascent), size("depth", inner.height - ascent)};
    shift(children_, {size("lspace", 0), extent.above - ascent - length("voffset", 0).value_or(0)});
    return math_content(size("width", inner.width), extent);
  }

  /// https://www.w3.org/TR/mathml-core/#fractions-mfrac
  Content fraction() {
    using enum MathConstant;
    const MathPart top(layout_, *children_.front(), stretch_);
    const MathPart bottom(layout_, *children_.back());
    const double axis = table_[kAxisHeight];
    const double thickness = size("linethickness", table_[kFractionRuleThickness]);
    double up = constant(kStackTopShiftUp, kStackTopDisplayStyleShiftUp);
    double down = constant(kStackBottomShiftDown, kStackBottomDisplayStyleShiftDown);
    if (thickness > 0) {
      up =
          std::max(constant(kFractionNumeratorShiftUp, kFractionNumeratorDisplayStyleShiftUp),
                   axis + thickness / 2 + constant(kFractionNumeratorGapMin, kFractionNumDisplayStyleGapMin) +
                       top.extent.below);
      down = std::max(constant(kFractionDenominatorShiftDown, kFractionDenominatorDisplayStyleShiftDown),
                      thickness / 2 + constant(kFractionDenominatorGapMin, kFractionDenomDisplayStyleGapMin) +
                          bottom.extent.above - axis);
    } else {
      const double gap = up - top.extent.below + down - bottom.extent.above;
      const double missing = std::max(0.0, constant(kStackGapMin, kStackDisplayStyleGapMin) - gap);
      up += missing / 2;
      down += missing / 2;
    }
    const double width = std::max(top.width, bottom.width);
    const Extent extent = Extent{up + top.extent.above, down + bottom.extent.below}.united({});
    top.put((width - top.width) / 2, extent.above - up);
    bottom.put((width - bottom.width) / 2, extent.above + down);
    formula_.rule = {0, extent.above - axis - thickness / 2, width, thickness};
    return math_content(width, extent);
  }

  /// https://www.w3.org/TR/mathml-core/#radicals-msqrt-mroot
  Content radical(const std::vector<Box*>& radicand, Box* index_box) {
    using enum MathConstant;
    const Content base = row(radicand);
    const double thickness = table_[kRadicalRuleThickness];
    const double over = constant(kRadicalVerticalGap, kRadicalDisplayStyleVerticalGap) + thickness;
    const MathTable glyphs(layout_.passage().fonts(span_).font_for(U"√"));
    const text::StretchedGlyph& sign = formula_.glyph.emplace(
        glyphs.stretched(glyphs.glyph_of(U'√').value_or(0), true, base.height + over, true));
    layout_.spend(box_, sign.parts.size());
    const double bar = *base.first_baseline + over;
    Extent extent = {bar + table_[kRadicalExtraAscender],
                     std::max(base.height - *base.first_baseline, sign.ascent + sign.descent - bar)};
    double x = 0;
    if (index_box != nullptr) {
      const MathPart index(layout_, *index_box);
      const double rise = table_.radical_degree_raise() * extent.height() - extent.below + index.extent.below;
      extent.above = std::max(extent.above, rise + index.extent.above);
      x = std::max(0.0, table_[kRadicalKernBeforeDegree]);
      index.put(x, extent.above - rise);
      x += index.width + std::max(-index.width, table_[kRadicalKernAfterDegree]);
    }
    formula_.glyph_origin = {x, extent.above - bar + sign.ascent};
    x += sign.advance;
    shift(radicand, {x, extent.above - *base.first_baseline});
    formula_.rule = {x, extent.above - bar, base.width, thickness};
    return math_content(x + base.width, extent);
  }

  static constexpr double kSlackPx = 1.0 / 64;

  Layout& layout_;
  Box& box_;
  const Span& span_;
  Formula& formula_;
  const Stretch stretch_;
  const std::vector<Box*> children_;
  const MathTable table_;
  const bool is_display_;
};

}  // namespace

MathPart::MathPart(Layout& layout, Box& child, const Stretch& stretch) : box(&child) {
  if (child.formula) child.formula->stretch = child.formula->core ? stretch : Stretch{};
  const double around = child.insets(0).horizontal() + margins(child.style(), 0).horizontal();
  layout.lay_out(child, {}, layout.outer_widths(child).most - around);
  double baseline = child.first_baseline().value_or(child.frame.height);
  if (child.kind == BoxKind::kTable) {
    const MathTable table(layout.passage().fonts(*child.span).primary());
    baseline = child.frame.height / 2 + table[MathConstant::kAxisHeight];
  }
  width = child.outer_width();
  extent = {child.margin.top + baseline, child.frame.height - baseline + child.margin.bottom};
  italic_correction = child.content.italic_correction;
}

void MathPart::put(double x, double baseline) const {
  box->frame.x = x + box->margin.left;
  box->frame.y = baseline - extent.above + box->margin.top;
}

Content arrange_formula(Layout& layout, Box& box, const Space& space) {
  return FormulaLayout(layout, box, space.stretch).arrange();
}

}  // namespace druse::svg::html
