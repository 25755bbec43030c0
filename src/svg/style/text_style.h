#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "css/numeric.h"
#include "text/font_request.h"

/// The computed values of font and text properties. `font-size` is in Style::units.
/// Enumerators stand in the order of the keywords in text_properties.cc.
namespace druse::svg {

enum class TextAnchor : std::uint8_t { kStart, kMiddle, kEnd };
enum class Direction : std::uint8_t { kLtr, kRtl };
enum class WritingMode : std::uint8_t { kHorizontal, kVertical };
enum class UnicodeBidi : std::uint8_t { kNormal, kEmbed, kIsolate, kOverride, kIsolateOverride, kPlaintext };
enum class TextRendering : std::uint8_t { kSmooth, kCrisp };
enum class TextTransform : std::uint8_t { kNone, kUppercase, kLowercase, kCapitalize };
enum class WhiteSpace : std::uint8_t { kNormal, kNowrap, kPreLine, kPre, kPreWrap, kBreakSpaces };
enum class Baseline : std::uint8_t {
  kAuto,
  kAlphabetic,
  kMiddle,
  kCentral,
  kMathematical,
  kHanging,
  kTextTop,
  kTextBottom
};

struct FontSlant {
  text::Slant slant = text::Slant::kUpright;
  float oblique_degrees = text::FaceStyle{}.oblique_degrees;
};

/// The font properties that few documents set.
struct FontDetails {
  std::optional<double> size_adjust;
  std::vector<text::Setting> variations;
  std::vector<text::Setting> features;
  std::uint64_t variants = 0;  ///< The keywords of `font-variant`: see variant_features().
  bool kerning = true;
  bool optical_sizing = true;
  std::uint8_t synthesis = kBold | kSlant | kSmallCapitals;

  static constexpr std::uint8_t kBold = 1;
  static constexpr std::uint8_t kSlant = 2;
  static constexpr std::uint8_t kSmallCapitals = 4;
};

std::vector<text::Setting> variant_features(std::uint64_t variants);

struct LineHeight {
  double value = 0;
  bool is_factor = false;  ///< Of the font size, as opposed to pixels.
};

struct BaselineShift {
  enum class Kind : std::uint8_t { kSub, kSuper, kLength };

  Kind kind = Kind::kLength;
  double pixels = 0;  ///< Upwards.
};

/// The lines of `text-decoration`. From the lowest bit: underline, overline, line-through.
using Decorations = std::uint8_t;

struct DecorationStyle;
struct TextShadow;

struct InheritedTextStyle {
  std::shared_ptr<const std::vector<std::string>> font_family;  ///< Null: the default family.
  std::shared_ptr<const FontDetails> font_details;              ///< Null: all initial.
  FontSlant font_style;
  double font_weight = 400;
  double font_stretch = 100;              ///< In percent.
  std::optional<LineHeight> line_height;  ///< Nothing: `normal`.
  css::Length letter_spacing;
  css::Length word_spacing;
  TextAnchor text_anchor = TextAnchor::kStart;
  Direction direction = Direction::kLtr;
  WritingMode writing_mode = WritingMode::kHorizontal;
  text::Orientation text_orientation = text::Orientation::kMixed;
  Baseline dominant_baseline = Baseline::kAuto;
  TextRendering text_rendering = TextRendering::kSmooth;
  TextTransform text_transform = TextTransform::kNone;
  WhiteSpace white_space = WhiteSpace::kNormal;
  Decorations decorations_in_effect = 0;  ///< The element's own and all its ancestors'.
  /// That of the nearest element, from this one up, that asks for a line. Null: all initial.
  std::shared_ptr<const DecorationStyle> decoration_style_in_effect;
  std::optional<css::Length> underline_offset;                  ///< Nothing: the font's.
  std::shared_ptr<const std::vector<TextShadow>> text_shadows;  ///< From the top one down.
};

struct ResetTextStyle {
  UnicodeBidi unicode_bidi = UnicodeBidi::kNormal;
  Baseline alignment_baseline = Baseline::kAuto;
  Decorations decorations = 0;
  std::shared_ptr<const DecorationStyle> decoration_style;  ///< Null: all initial.
  BaselineShift baseline_shift;
};

}  // namespace druse::svg
