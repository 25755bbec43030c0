#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "css/reader.h"
#include "svg/dom/attribute_id.h"
#include "svg/style/style.h"

/// The table of CSS properties. A property is a member of Style and one line in a `*_properties.cc` file.
/// One that may be written as a presentation attribute also has an AttributeId.
namespace druse::svg {

/// How `animateMotion` reaches Style::motion.
inline constexpr std::string_view kMotionProperty = "-druse-motion";

/// What a specified value is computed against.
struct ValueContext {
  const Style& style;  ///< The element's own. Its early properties are final by the time others are read.
  const Style& parent;
  const Style& initial;  ///< Holds the user's font size and colour scheme.
  bool in_attribute = false;
};

/// Properties are computed in this order, because later ones may refer to earlier ones.
enum class Phase : std::uint8_t { kFontSizeAndScheme, kFont, kLineHeight, kColor, kRest };
enum class Written : std::uint8_t { kAnywhere, kInCssOnly, kInCssOfHtml };

struct Property {
  std::string_view name;
  /// Leaves `style` alone if the value is invalid.
  bool (*apply)(std::string_view value, const ValueContext& context, Style& style) = nullptr;
  void (*copy)(const Style& from, Style& to) = nullptr;
  bool inherited = false;
  Written written = Written::kAnywhere;
  Phase phase = Phase::kRest;
};

/// The property stored in `kMember`. `kRead` takes a css::Reader and a ValueContext, and gives an optional.
/// It is inherited if the member belongs to InheritedStyle.
template <auto kMember, auto kRead>
constexpr Property property(std::string_view name, Written written = Written::kAnywhere,
                            Phase phase = Phase::kRest) {
  const auto apply = [](std::string_view text, const ValueContext& context, Style& style) {
    auto value = css::parse_whole(text, kRead, context);
    if (value) style.*kMember = std::move(*value);
    return value.has_value();
  };
  const auto copy = [](const Style& from, Style& to) { to.*kMember = from.*kMember; };
  return {name, apply, copy, std::is_invocable_v<decltype(kMember), InheritedStyle&>, written, phase};
}

/// Sets several properties at once. It is never a presentation attribute.
struct Shorthand {
  std::string_view name;
  std::string_view longhands;  ///< Separated by spaces.
  /// Hands each longhand its part of the text. Those that it leaves alone are reset.
  bool (*split)(css::Reader& reader, const ValueContext& context,
                std::span<std::string_view> values) = nullptr;
};

std::span<const Property> painting_properties();
std::span<const Property> layer_properties();
std::span<const Property> geometry_properties();
std::span<const Property> motion_properties();
std::span<const Property> font_properties();
std::span<const Property> text_properties();
std::span<const Property> box_properties();
std::span<const Shorthand> painting_shorthands();
std::span<const Shorthand> motion_shorthands();
std::span<const Shorthand> font_shorthands();
std::span<const Shorthand> box_shorthands();
std::vector<const Property*> all_properties();
std::vector<const Shorthand*> all_shorthands();

/// These two ignore ASCII case.
const Property* find_property(std::string_view name);
const Shorthand* find_shorthand(std::string_view name);
/// The property that an attribute sets, or null:
/// https://www.w3.org/TR/SVG2/styling.html#PresentationAttributes
const Property* presentation_property(AttributeId attribute);

}  // namespace druse::svg
