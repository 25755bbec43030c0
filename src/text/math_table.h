#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "druse/geometry.h"
#include "text/font.h"

namespace druse::text {

/// In the order of the table in math_table.cc.
enum class MathConstant : std::uint8_t {
  kDisplayOperatorMinHeight,
  kAxisHeight,
  kAccentBaseHeight,
  kSubscriptShiftDown,
  kSubscriptTopMax,
  kSubscriptBaselineDropMin,
  kSuperscriptShiftUp,
  kSuperscriptShiftUpCramped,
  kSuperscriptBottomMin,
  kSuperscriptBaselineDropMax,
  kSubSuperscriptGapMin,
  kSuperscriptBottomMaxWithSubscript,
  kSpaceAfterScript,
  kUpperLimitGapMin,
  kUpperLimitBaselineRiseMin,
  kLowerLimitGapMin,
  kLowerLimitBaselineDropMin,
  kStackTopShiftUp,
  kStackTopDisplayStyleShiftUp,
  kStackBottomShiftDown,
  kStackBottomDisplayStyleShiftDown,
  kStackGapMin,
  kStackDisplayStyleGapMin,
  kStretchStackTopShiftUp,
  kStretchStackBottomShiftDown,
  kStretchStackGapAboveMin,
  kStretchStackGapBelowMin,
  kFractionNumeratorShiftUp,
  kFractionNumeratorDisplayStyleShiftUp,
  kFractionDenominatorShiftDown,
  kFractionDenominatorDisplayStyleShiftDown,
  kFractionNumeratorGapMin,
  kFractionNumDisplayStyleGapMin,
  kFractionRuleThickness,
  kFractionDenominatorGapMin,
  kFractionDenomDisplayStyleGapMin,
  kOverbarVerticalGap,
  kOverbarExtraAscender,
  kUnderbarVerticalGap,
  kUnderbarExtraDescender,
  kRadicalVerticalGap,
  kRadicalDisplayStyleVerticalGap,
  kRadicalRuleThickness,
  kRadicalExtraAscender,
  kRadicalKernBeforeDegree,
  kRadicalKernAfterDegree,
};

/// One glyph of a fitting size, or several that join up.
struct StretchedGlyph {
  struct Part {
    std::uint32_t id = 0;
    Transform transform;  ///< From its em square to the whole, whose origin is on the baseline.
  };

  const Font* font = nullptr;
  std::vector<Part> parts = {};
  double advance = 0;
  double ascent = 0;  ///< Of the ink.
  double descent = 0;
  double italic_correction = 0;
};

/// A font's OpenType MATH table, in user units, with MathML Core's stand-ins for a font that has none:
/// https://www.w3.org/TR/mathml-core/#opentype-math-table
class MathTable {
 public:
  /// `font` outlives it.
  explicit MathTable(const Font& font);

  double operator[](MathConstant constant) const;
  /// How far up a radical sign the bottom of its index stands, from 0 to 1.
  double radical_degree_raise() const;
  /// The factor on the font size between two values of `math-depth`.
  double script_scale(double from_depth, double to_depth) const;

  std::optional<std::uint32_t> glyph_of(char32_t character) const;
  /// A glyph as it is.
  StretchedGlyph plain(std::uint32_t glyph) const;
  /// The first of a glyph's larger variants that reaches `size`, or else the largest.
  StretchedGlyph variant(std::uint32_t glyph, bool is_vertical, double size) const;
  /// The same, or an assembly of parts if that is too small. Failing that, the glyph is scaled if it
  /// `must_reach` the size, or if the font has no table to say that it does not stretch.
  StretchedGlyph stretched(std::uint32_t glyph, bool is_vertical, double size, bool must_reach = false) const;
  /// The most that the glyph's advance comes to as it stretches vertically.
  double widest_advance(std::uint32_t glyph) const;

 private:
  std::optional<StretchedGlyph> assembly(std::uint32_t glyph, bool is_vertical, double size) const;

  const Font& font_;
  double scale_;  ///< From font units.
  bool exists_;
};

}  // namespace druse::text
