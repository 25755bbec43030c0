#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace druse::text {

/// An OpenType tag from its four letters.
constexpr std::uint32_t tag(std::string_view letters) {
  std::uint32_t value = 0;
  for (const char letter : letters) value = (value << 8U) | static_cast<std::uint8_t>(letter);
  return value;
}

/// The value of an OpenType feature or of a variable font's axis.
struct Setting {
  std::uint32_t tag = 0;
  float value = 0;

  auto operator<=>(const Setting&) const = default;
};

/// How glyphs stand on their line. Those of horizontal text are all sideways.
enum class Orientation : std::uint8_t { kMixed, kUpright, kSideways };

enum class Slant : std::uint8_t { kUpright, kItalic, kOblique };

/// The values of `font-variant-caps` that have a fallback where a font lacks their features.
enum class Capitals : std::uint8_t { kNormal, kSmall, kAllSmall, kPetite, kAllPetite, kUnicase };

struct FaceStyle {
  float weight = 400;
  float width_percent = 100;
  Slant slant = Slant::kUpright;
  float oblique_degrees = 14;

  auto operator<=>(const FaceStyle&) const = default;
};

/// CSS's font properties, computed. Where a tag is set twice, the later value wins.
struct FontRequest {
  /// In order of preference, generic names included. Empty means the default family.
  std::vector<std::string> families = {};
  double size = 16;
  FaceStyle style = {};
  std::optional<double> size_adjust = {};  ///< The x-height wanted, in ems.
  std::vector<Setting> variations = {};
  std::vector<Setting> features = {};
  std::string language = {};  ///< A BCP 47 tag.
  bool optical_sizing = true;
  bool synthetic_bold = true;
  bool synthetic_slant = true;
  bool synthetic_small_capitals = true;
  Capitals capitals = Capitals::kNormal;  ///< `features` has its features too.

  auto operator<=>(const FontRequest&) const = default;
};

}  // namespace druse::text
