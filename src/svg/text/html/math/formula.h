#pragma once

#include <vector>

#include "svg/text/html/box.h"
#include "svg/text/html/math/operator_dictionary.h"
#include "text/math_table.h"

/// MathML Core: https://www.w3.org/TR/mathml-core/
namespace druse::svg::html {

class Layout;

/// One whose children are not those that it needs is a row.
enum class MathRole : std::uint8_t {
  kRow,
  kToken,
  kOperator,
  kSpace,
  kPadded,
  kFraction,
  kSquareRoot,
  kRoot,
  kSubscript,
  kSuperscript,
  kSubSuperscript,
  kMultiscripts,
  kUnder,
  kOver,
  kUnderOver,
};

/// An `mo`, with its attributes and its dictionary entry.
struct MathOperator {
  const Span* span = nullptr;
  char32_t character = 0;  ///< Zero unless it has exactly one.
  OperatorEntry entry = {};
  double space_before = 0;
  double space_after = 0;

  bool stretches(bool vertically) const {
    return entry.is_stretchy && character != 0 && stretches_horizontally(character) != vertically;
  }
};

/// What a box of kind kMath has besides.
struct Formula {
  MathRole role = MathRole::kRow;
  /// Of an embellished operator, such as a sum with its limits.
  std::shared_ptr<MathOperator> core = nullptr;
  bool is_space_like = false;
  double left_share = 0;  ///< Of the room beside it in its content box.
  Stretch stretch = {};   ///< Its parent sets it before measuring it.

  // What it draws itself, from the corner of its content.
  std::optional<text::StretchedGlyph> glyph =
      std::nullopt;  ///< In place of an operator's text, or a radical sign.
  Point glyph_origin = {};
  std::optional<Rect> rule = std::nullopt;
};

/// If the open span is an `mi` of one letter, adds that in italics and gives true.
bool append_math_identifier(Passage& passage, const Span& span);
/// Gives the box of a MathML element its role, and the operators in it their forms.
void complete_formula(const Passage& passage, Box& box);

/// A child of a formula, laid out.
struct MathPart {
  MathPart(Layout& layout, Box& child, const Stretch& stretch = {});

  /// Puts the left end of its baseline there.
  void put(double x, double baseline) const;

  Box* box;
  double width = 0;
  Extent extent;
  double italic_correction = 0;
};

/// The children that are in the flow.
std::vector<Box*> math_children(Box& box);
/// A length that an attribute gives, where percentages are of `base`.
std::optional<double> math_length(const Passage& passage, const Span& span, std::string_view name,
                                  double base);
bool math_flag(const Element& element, std::string_view name, bool otherwise);
inline Content math_content(double width, Extent extent, double italic_correction = 0) {
  return {.height = extent.height(),
          .first_baseline = extent.above,
          .last_baseline = extent.above,
          .width = width,
          .italic_correction = italic_correction};
}

/// `msub`, `msup`, `msubsup`, `mmultiscripts`, `munder`, `mover` and `munderover`.
Content arrange_scripts(Layout& layout, Box& box, const Stretch& stretch);

}  // namespace druse::svg::html
