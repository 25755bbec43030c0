// https://www.w3.org/TR/mathml-core/#script-and-limit-schemata

#include "svg/text/html/layout.h"
#include "svg/text/html/math/formula.h"

namespace druse::svg::html {
namespace {

using enum text::MathConstant;

/// A subscript and a superscript, or what is under and over a base.
struct ScriptPair {
  std::optional<MathPart> lower;
  std::optional<MathPart> upper;
  bool is_before_base = false;
};

class ScriptLayout {
 public:
  ScriptLayout(Layout& layout, Box& box, const Stretch& stretch)
      : layout_(layout),
        box_(box),
        style_(inherited_box_style(box.span->style)),
        children_(math_children(box)),
        table_(layout.passage().fonts(*box.span).primary()),
        core_(box.formula->core.get()),
        base_(layout, *children_.front(), stretch) {}

  Content arrange() {
    const MathRole role = box_.formula->role;
    if (role == MathRole::kMultiscripts) return beside(multiscripts());
    ScriptPair pair;
    if (role != MathRole::kSuperscript && role != MathRole::kOver) pair.lower.emplace(layout_, *children_[1]);
    if (role != MathRole::kSubscript && role != MathRole::kUnder)
      pair.upper.emplace(layout_, *children_.back());
    const bool moves_limits = core_ != nullptr && core_->entry.has_movable_limits && style_.is_math_compact;
    return role < MathRole::kUnder || moves_limits ? beside({pair}) : under_and_over(pair);
  }

 private:
  /// From left to right.
  std::vector<ScriptPair> multiscripts() const {
    std::vector<ScriptPair> pairs;
    bool is_before_base = false;
    for (std::size_t index = 1; index + 1 < children_.size(); index += 2) {
      if (!children_[index]->is_anonymous && children_[index]->span->element.local_name() == "mprescripts") {
        is_before_base = true;
        ++index;
      }
      pairs.push_back(
          {MathPart(layout_, *children_[index]), MathPart(layout_, *children_[index + 1]), is_before_base});
    }
    std::ranges::stable_partition(pairs, &ScriptPair::is_before_base);
    return pairs;
  }

  /// How far the superscript's baseline is above the base's, and the subscript's below.
  Extent shifts_of(const ScriptPair& pair) const {
    Extent shifts;
    if (pair.lower) {
      shifts.below =
          std::max({table_[kSubscriptShiftDown], pair.lower->extent.above - table_[kSubscriptTopMax],
                    table_[kSubscriptBaselineDropMin] + base_.extent.below});
    }
    if (pair.upper) {
      shifts.above =
          std::max({table_[style_.is_math_cramped ? kSuperscriptShiftUpCramped : kSuperscriptShiftUp],
                    table_[kSuperscriptBottomMin] + pair.upper->extent.below,
                    base_.extent.above - table_[kSuperscriptBaselineDropMax]});
    }
    if (!pair.lower || !pair.upper) return shifts;
    const double bottom = shifts.above - pair.upper->extent.below;
    const double missing =
        std::max(0.0, table_[kSubSuperscriptGapMin] - (bottom + shifts.below - pair.lower->extent.above));
    const double lift = std::min(missing, std::max(0.0, table_[kSuperscriptBottomMaxWithSubscript] - bottom));
    return {shifts.above + lift, shifts.below + missing - lift};
  }

  Extent extent_with(const ScriptPair& pair, Extent shifts) const {
    Extent extent = base_.extent;
    if (pair.lower)
      extent =
          extent.united({pair.lower->extent.above - shifts.below, pair.lower->extent.below + shifts.below});
    if (pair.upper)
      extent =
          extent.united({pair.upper->extent.above + shifts.above, pair.upper->extent.below - shifts.above});
    return extent;
  }

  Content beside(const std::vector<ScriptPair>& pairs) const {
    Extent shifts;
    for (const ScriptPair& pair : pairs) shifts = shifts.united(shifts_of(pair));
    Extent extent = base_.extent;
    for (const ScriptPair& pair : pairs) extent = extent.united(extent_with(pair, shifts));

    const double space = table_[kSpaceAfterScript];
    double x = 0;
    auto pair = pairs.begin();
    for (; pair != pairs.end() && pair->is_before_base; ++pair) {
      x += space + std::max(pair->lower->width, pair->upper->width);
      pair->lower->put(x - pair->lower->width, extent.above + shifts.below);
      pair->upper->put(x - pair->upper->width, extent.above - shifts.above);
    }
    base_.put(x, extent.above);
    x += base_.width;
    for (; pair != pairs.end(); ++pair) {
      double width = 0;
      if (pair->lower) {
        pair->lower->put(x - base_.italic_correction, extent.above + shifts.below);
        width = std::max(width, pair->lower->width - base_.italic_correction);
      }
      if (pair->upper) {
        pair->upper->put(x, extent.above - shifts.above);
        width = std::max(width, pair->upper->width);
      }
      x += width + space;
    }
    return math_content(x, extent);
  }

  /// Those of the parts that stretch horizontally cover the others.
  void stretch_across(ScriptPair& pair) {
    const auto stretches = [](const MathPart* part) {
      return part->box->formula && part->box->formula->core && part->box->formula->core->stretches(false);
    };
    std::vector<MathPart*> parts = {&base_};
    if (pair.lower) parts.push_back(&*pair.lower);
    if (pair.upper) parts.push_back(&*pair.upper);
    const bool all_stretch = std::ranges::all_of(parts, stretches);
    double width = 0;
    for (const MathPart* part : parts)
      width = std::max(width, all_stretch || !stretches(part) ? part->width : 0);
    for (MathPart* part : parts) {
      if (stretches(part) && (part != &base_ || width > part->width))
        *part = MathPart(layout_, *part->box, {.horizontal = width});
    }
  }

  /// https://www.w3.org/TR/mathml-core/#underscripts-and-overscripts-munder-mover-munderover
  Content under_and_over(ScriptPair pair) {
    stretch_across(pair);
    const Element& element = box_.span->element;
    const Extent lower = pair.lower ? pair.lower->extent : Extent{};
    const Extent upper = pair.upper ? pair.upper->extent : Extent{};
    Extent shifts;  // From the base's edges to the scripts' baselines.
    Extent extra;
    if (core_ != nullptr && core_->entry.is_large) {
      shifts = {std::max(table_[kUpperLimitBaselineRiseMin], table_[kUpperLimitGapMin] + upper.below),
                std::max(table_[kLowerLimitBaselineDropMin], table_[kLowerLimitGapMin] + lower.above)};
    } else if (core_ != nullptr && core_->stretches(false)) {
      shifts = {std::max(table_[kStretchStackTopShiftUp] - base_.extent.above,
                         table_[kStretchStackGapAboveMin] + upper.below),
                std::max(table_[kStretchStackBottomShiftDown] - base_.extent.below,
                         table_[kStretchStackGapBelowMin] + lower.above)};
    } else {
      shifts = {math_flag(element, "accent", false)
                    ? std::max(0.0, table_[kAccentBaseHeight] - base_.extent.above) +
                          std::max(upper.below, -table_[kAccentBaseHeight])
                    : table_[kOverbarVerticalGap] + upper.below,
                lower.above + (math_flag(element, "accentunder", false) ? 0 : table_[kUnderbarVerticalGap])};
      extra = {pair.upper ? table_[kOverbarExtraAscender] : 0,
               pair.lower ? table_[kUnderbarExtraDescender] : 0};
    }
    shifts = {shifts.above + base_.extent.above, shifts.below + base_.extent.below};
    Extent extent = extent_with(pair, shifts);
    extent = {extent.above + extra.above, extent.below + extra.below};

    // Limits lean with an integral sign.
    const double lean = base_.italic_correction / 2;
    const double under = pair.lower ? pair.lower->width / 2 : 0;
    const double over = pair.upper ? pair.upper->width / 2 : 0;
    const double middle = std::max({base_.width / 2, under + lean, over - lean});
    base_.put(middle - base_.width / 2, extent.above);
    if (pair.lower) pair.lower->put(middle - under - lean, extent.above + shifts.below);
    if (pair.upper) pair.upper->put(middle - over + lean, extent.above - shifts.above);
    return math_content(middle + std::max({base_.width / 2, under - lean, over + lean}), extent);
  }

  Layout& layout_;
  Box& box_;
  const InheritedBoxStyle& style_;
  const std::vector<Box*> children_;
  const text::MathTable table_;
  const MathOperator* core_;
  MathPart base_;
};

}  // namespace

Content arrange_scripts(Layout& layout, Box& box, const Stretch& stretch) {
  return ScriptLayout(layout, box, stretch).arrange();
}

}  // namespace druse::svg::html
