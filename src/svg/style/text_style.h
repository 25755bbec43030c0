#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "css/numeric.h"

/// The computed values of font and text properties. `font-size` is in Style::units.
/// Enumerators stand in the order of the keywords in text_properties.cc.
namespace druse::svg {

struct FontFamily {
  std::string name;
  bool quoted = false;  ///< A quoted name is never a generic family.
};

enum class FontStyle : std::uint8_t { kNormal, kItalic, kOblique };
enum class FontVariant : std::uint8_t { kNormal, kSmallCaps };
enum class TextAnchor : std::uint8_t { kStart, kMiddle, kEnd };
enum class Direction : std::uint8_t { kLtr, kRtl };
enum class WritingMode : std::uint8_t { kHorizontal, kVerticalRl, kVerticalLr };
enum class UnicodeBidi : std::uint8_t { kNormal, kEmbed, kIsolate, kOverride, kIsolateOverride, kPlaintext };

struct LineHeight {
  double value = 0;
  bool is_factor = false;  ///< Of the font size, as opposed to pixels.
};

struct InheritedTextStyle {
  std::shared_ptr<const std::vector<FontFamily>> font_family;  ///< Null: the default family.
  FontStyle font_style = FontStyle::kNormal;
  FontVariant font_variant = FontVariant::kNormal;
  double font_weight = 400;
  double font_stretch = 100;              ///< In percent.
  std::optional<LineHeight> line_height;  ///< Nothing: `normal`.
  css::Length letter_spacing;
  css::Length word_spacing;
  TextAnchor text_anchor = TextAnchor::kStart;
  Direction direction = Direction::kLtr;
  WritingMode writing_mode = WritingMode::kHorizontal;
};

struct ResetTextStyle {
  UnicodeBidi unicode_bidi = UnicodeBidi::kNormal;
};

}  // namespace druse::svg
