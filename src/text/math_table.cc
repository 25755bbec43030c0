#include "text/math_table.h"

#include <hb-ot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

namespace druse::text {
namespace {

struct ConstantSource {
  /// A sum of multiples of the font's own measures.
  struct StandIn {
    double rules = 0;
    double x_heights = 0;
    double ems = 0;
  };

  hb_ot_math_constant_t name;
  StandIn stand_in = {};
};

constexpr auto kConstantSources = std::to_array<ConstantSource>({
    {HB_OT_MATH_CONSTANT_DISPLAY_OPERATOR_MIN_HEIGHT},
    {HB_OT_MATH_CONSTANT_AXIS_HEIGHT, {.x_heights = 0.5}},
    {HB_OT_MATH_CONSTANT_ACCENT_BASE_HEIGHT, {.x_heights = 1}},
    {HB_OT_MATH_CONSTANT_SUBSCRIPT_SHIFT_DOWN},
    {HB_OT_MATH_CONSTANT_SUBSCRIPT_TOP_MAX, {.x_heights = 0.8}},
    {HB_OT_MATH_CONSTANT_SUBSCRIPT_BASELINE_DROP_MIN},
    {HB_OT_MATH_CONSTANT_SUPERSCRIPT_SHIFT_UP},
    {HB_OT_MATH_CONSTANT_SUPERSCRIPT_SHIFT_UP_CRAMPED},
    {HB_OT_MATH_CONSTANT_SUPERSCRIPT_BOTTOM_MIN, {.x_heights = 0.25}},
    {HB_OT_MATH_CONSTANT_SUPERSCRIPT_BASELINE_DROP_MAX},
    {HB_OT_MATH_CONSTANT_SUB_SUPERSCRIPT_GAP_MIN, {.rules = 4}},
    {HB_OT_MATH_CONSTANT_SUPERSCRIPT_BOTTOM_MAX_WITH_SUBSCRIPT, {.x_heights = 0.8}},
    {HB_OT_MATH_CONSTANT_SPACE_AFTER_SCRIPT, {.ems = 1.0 / 24}},
    {HB_OT_MATH_CONSTANT_UPPER_LIMIT_GAP_MIN},
    {HB_OT_MATH_CONSTANT_UPPER_LIMIT_BASELINE_RISE_MIN},
    {HB_OT_MATH_CONSTANT_LOWER_LIMIT_GAP_MIN},
    {HB_OT_MATH_CONSTANT_LOWER_LIMIT_BASELINE_DROP_MIN},
    {HB_OT_MATH_CONSTANT_STACK_TOP_SHIFT_UP},
    {HB_OT_MATH_CONSTANT_STACK_TOP_DISPLAY_STYLE_SHIFT_UP},
    {HB_OT_MATH_CONSTANT_STACK_BOTTOM_SHIFT_DOWN},
    {HB_OT_MATH_CONSTANT_STACK_BOTTOM_DISPLAY_STYLE_SHIFT_DOWN},
    {HB_OT_MATH_CONSTANT_STACK_GAP_MIN, {.rules = 3}},
    {HB_OT_MATH_CONSTANT_STACK_DISPLAY_STYLE_GAP_MIN, {.rules = 7}},
    {HB_OT_MATH_CONSTANT_STRETCH_STACK_TOP_SHIFT_UP},
    {HB_OT_MATH_CONSTANT_STRETCH_STACK_BOTTOM_SHIFT_DOWN},
    {HB_OT_MATH_CONSTANT_STRETCH_STACK_GAP_ABOVE_MIN},
    {HB_OT_MATH_CONSTANT_STRETCH_STACK_GAP_BELOW_MIN},
    {HB_OT_MATH_CONSTANT_FRACTION_NUMERATOR_SHIFT_UP},
    {HB_OT_MATH_CONSTANT_FRACTION_NUMERATOR_DISPLAY_STYLE_SHIFT_UP},
    {HB_OT_MATH_CONSTANT_FRACTION_DENOMINATOR_SHIFT_DOWN},
    {HB_OT_MATH_CONSTANT_FRACTION_DENOMINATOR_DISPLAY_STYLE_SHIFT_DOWN},
    {HB_OT_MATH_CONSTANT_FRACTION_NUMERATOR_GAP_MIN, {.rules = 1}},
    {HB_OT_MATH_CONSTANT_FRACTION_NUM_DISPLAY_STYLE_GAP_MIN, {.rules = 3}},
    {HB_OT_MATH_CONSTANT_FRACTION_RULE_THICKNESS, {.rules = 1}},
    {HB_OT_MATH_CONSTANT_FRACTION_DENOMINATOR_GAP_MIN, {.rules = 1}},
    {HB_OT_MATH_CONSTANT_FRACTION_DENOM_DISPLAY_STYLE_GAP_MIN, {.rules = 3}},
    {HB_OT_MATH_CONSTANT_OVERBAR_VERTICAL_GAP, {.rules = 3}},
    {HB_OT_MATH_CONSTANT_OVERBAR_EXTRA_ASCENDER, {.rules = 1}},
    {HB_OT_MATH_CONSTANT_UNDERBAR_VERTICAL_GAP, {.rules = 3}},
    {HB_OT_MATH_CONSTANT_UNDERBAR_EXTRA_DESCENDER, {.rules = 1}},
    {HB_OT_MATH_CONSTANT_RADICAL_VERTICAL_GAP, {.rules = 1.25}},
    {HB_OT_MATH_CONSTANT_RADICAL_DISPLAY_STYLE_VERTICAL_GAP, {.rules = 1, .x_heights = 0.25}},
    {HB_OT_MATH_CONSTANT_RADICAL_RULE_THICKNESS, {.rules = 1}},
    {HB_OT_MATH_CONSTANT_RADICAL_EXTRA_ASCENDER, {.rules = 1}},
    {HB_OT_MATH_CONSTANT_RADICAL_KERN_BEFORE_DEGREE, {.ems = 5.0 / 18}},
    {HB_OT_MATH_CONSTANT_RADICAL_KERN_AFTER_DEGREE, {.ems = -10.0 / 18}},
});
static_assert(kConstantSources.size() == static_cast<std::size_t>(MathConstant::kRadicalKernAfterDegree) + 1);

/// Real fonts have at most a dozen or so of either.
constexpr unsigned kMostVariants = 32;
constexpr unsigned kMostPartKinds = 16;
constexpr double kMostRepeats = 256;

hb_direction_t stretch_direction(bool is_vertical) {
  return is_vertical ? HB_DIRECTION_BTT : HB_DIRECTION_LTR;
}

bool is_extender(const hb_ot_math_glyph_part_t& part) {
  return (part.flags & HB_OT_MATH_GLYPH_PART_FLAG_EXTENDER) != 0;
}

}  // namespace

MathTable::MathTable(const Font& font)
    : font_(font),
      scale_(font.size() / font.units_per_em()),
      exists_(hb_ot_math_has_data(hb_font_get_face(font.handle())) != 0) {}

double MathTable::operator[](MathConstant constant) const {
  const auto& [name, stand_in] = kConstantSources[static_cast<std::size_t>(constant)];
  if (exists_) return hb_ot_math_get_constant(font_.handle(), name) * scale_;
  const FontMetrics& metrics = font_.metrics();
  if (constant == MathConstant::kSubscriptShiftDown) return metrics.subscript_depth;
  if (constant == MathConstant::kSuperscriptShiftUp) return metrics.superscript_height;
  return stand_in.rules * metrics.line_thickness + stand_in.x_heights * metrics.x_height +
         stand_in.ems * font_.size();
}

double MathTable::radical_degree_raise() const {
  if (!exists_) return 0.6;
  return hb_ot_math_get_constant(font_.handle(), HB_OT_MATH_CONSTANT_RADICAL_DEGREE_BOTTOM_RAISE_PERCENT) /
         100.0;
}

double MathTable::script_scale(double from_depth, double to_depth) const {
  constexpr double kStep = 0.71;
  const auto stated = [&](hb_ot_math_constant_t name, double otherwise) {
    const hb_position_t percent = exists_ ? hb_ot_math_get_constant(font_.handle(), name) : 0;
    return percent > 0 ? percent / 100.0 : otherwise;
  };
  const auto scale_at = [&](double depth) {
    if (depth < 1) return std::pow(kStep, depth);
    if (depth < 2) return stated(HB_OT_MATH_CONSTANT_SCRIPT_PERCENT_SCALE_DOWN, kStep);
    return stated(HB_OT_MATH_CONSTANT_SCRIPT_SCRIPT_PERCENT_SCALE_DOWN, kStep * kStep) *
           std::pow(kStep, depth - 2);
  };
  return scale_at(to_depth) / scale_at(from_depth);
}

std::optional<std::uint32_t> MathTable::glyph_of(char32_t character) const {
  hb_codepoint_t glyph = 0;
  if (hb_font_get_nominal_glyph(font_.handle(), character, &glyph) == 0) return std::nullopt;
  return glyph;
}

StretchedGlyph MathTable::plain(std::uint32_t glyph) const {
  hb_glyph_extents_t extents = {};
  hb_font_get_glyph_extents(font_.handle(), glyph, &extents);
  return {.font = &font_,
          .parts = {{glyph, Transform::scale(font_.size())}},
          .advance = hb_font_get_glyph_h_advance(font_.handle(), glyph) * scale_,
          .ascent = extents.y_bearing * scale_,
          .descent = -(extents.y_bearing * scale_ + extents.height * scale_),
          .italic_correction = hb_ot_math_get_glyph_italics_correction(font_.handle(), glyph) * scale_};
}

StretchedGlyph MathTable::variant(std::uint32_t glyph, bool is_vertical, double size) const {
  std::array<hb_ot_math_glyph_variant_t, kMostVariants> variants = {};
  unsigned count = kMostVariants;
  hb_ot_math_get_glyph_variants(font_.handle(), glyph, stretch_direction(is_vertical), 0, &count,
                                variants.data());
  StretchedGlyph best = plain(glyph);
  for (const hb_ot_math_glyph_variant_t& larger : std::span(variants).first(count)) {
    if ((is_vertical ? best.ascent + best.descent : best.advance) >= size) break;
    best = plain(larger.glyph);
  }
  return best;
}

StretchedGlyph MathTable::stretched(std::uint32_t glyph, bool is_vertical, double size,
                                    bool must_reach) const {
  StretchedGlyph best = variant(glyph, is_vertical, size);
  const double reach = is_vertical ? best.ascent + best.descent : best.advance;
  if (reach >= size || reach <= 0) return best;
  if (std::optional<StretchedGlyph> joined = assembly(glyph, is_vertical, size)) return std::move(*joined);
  if (exists_ && !must_reach) return best;
  const Transform scale = is_vertical ? Transform::scale(1, size / reach) : Transform::scale(size / reach, 1);
  best.parts.front().transform = scale * best.parts.front().transform;
  best.advance *= scale.a;
  best.ascent *= scale.d;
  best.descent *= scale.d;
  return best;
}

double MathTable::widest_advance(std::uint32_t glyph) const {
  const StretchedGlyph largest = variant(glyph, true, HUGE_VAL);
  const auto joined = assembly(glyph, true, 2 * (largest.ascent + largest.descent));
  return std::max({plain(glyph).advance, largest.advance, joined ? joined->advance : 0});
}

/// https://www.w3.org/TR/mathml-core/#the-glyphassembly-table
std::optional<StretchedGlyph> MathTable::assembly(std::uint32_t glyph, bool is_vertical, double size) const {
  const hb_direction_t direction = stretch_direction(is_vertical);
  std::array<hb_ot_math_glyph_part_t, kMostPartKinds> storage = {};
  unsigned kind_count = kMostPartKinds;
  hb_position_t correction = 0;
  hb_ot_math_get_glyph_assembly(font_.handle(), glyph, direction, 0, &kind_count, storage.data(),
                                &correction);
  const auto kinds = std::span(storage).first(kind_count);
  const double least_overlap = hb_ot_math_get_min_connector_overlap(font_.handle(), direction) * scale_;
  double fixed_length = least_overlap;
  double repeat_length = 0;
  for (const hb_ot_math_glyph_part_t& kind : kinds)
    (is_extender(kind) ? repeat_length : fixed_length) += kind.full_advance * scale_ - least_overlap;
  if (!(repeat_length > 0)) return std::nullopt;

  const double repeats =
      std::fmin(std::fmax(std::ceil((size - fixed_length) / repeat_length), 0), kMostRepeats);
  std::vector<hb_ot_math_glyph_part_t> parts;
  for (const hb_ot_math_glyph_part_t& kind : kinds)
    parts.insert(parts.end(), is_extender(kind) ? static_cast<std::size_t>(repeats) : 1, kind);
  if (parts.size() < 2) return std::nullopt;
  // The joints share what is too long, as far as their connectors reach.
  double overlap =
      least_overlap + (fixed_length + repeats * repeat_length - size) / static_cast<double>(parts.size() - 1);
  for (std::size_t joint = 1; joint < parts.size(); ++joint) {
    overlap = std::min({overlap, parts[joint - 1].end_connector_length * scale_,
                        parts[joint].start_connector_length * scale_});
  }
  overlap = std::max(overlap, least_overlap);

  StretchedGlyph whole = {.font = &font_, .italic_correction = correction * scale_};
  double along = 0;
  for (const hb_ot_math_glyph_part_t& part : parts) {
    const StretchedGlyph one = plain(part.glyph);
    const Transform place =
        is_vertical ? Transform::translate(0, -along - one.descent) : Transform::translate(along, 0);
    const bool is_first = whole.parts.empty();
    whole.parts.push_back({part.glyph, place * one.parts.front().transform});
    along += part.full_advance * scale_;
    whole.advance = is_vertical ? std::max(whole.advance, one.advance) : along;
    whole.ascent = is_vertical ? along : is_first ? one.ascent : std::max(whole.ascent, one.ascent);
    if (!is_vertical) whole.descent = is_first ? one.descent : std::max(whole.descent, one.descent);
    along -= overlap;
  }
  return whole;
}

}  // namespace druse::text
