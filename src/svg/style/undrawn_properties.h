#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "svg/dom/element.h"

/// What CSS defines and Druse does not draw, so that it is never ignored in silence. A property that changes
/// no picture, such as `cursor` or an editor's own, has no row.
namespace druse::svg {

struct UndrawnProperty {
  /// The elements on which it would change the picture.
  enum class Where : std::uint8_t {
    kAnywhere,
    kHtml,        ///< In a foreignObject.
    kSvgBox,      ///< The outermost `svg`, and a foreignObject.
    kAnyBox,      ///< All those.
    kSpanOrRoot,  ///< A part of a `text` element, and the outermost `svg`.
    kViewport,    ///< An inner `svg`, and the other elements that clip their content.
  };
  /// Which values are not drawn. Keywords, functions and units are all words, and so are the numbers `zero`
  /// and `one`.
  enum class When : std::uint8_t {
    kUnlessAll,  ///< Any but those made of `words` alone.
    kUnlessAny,  ///< Any but those that hold one of `words`.
    kIfAny,      ///< Those that hold one of `words`.
  };

  std::string_view names;  ///< Separated by spaces.
  Where where = Where::kAnywhere;
  When when = When::kUnlessAll;
  std::string_view words;  ///< Separated by `|`.
};

std::span<const UndrawnProperty> undrawn_properties();
/// Whether the table has a row for this property. Case and the prefix `-webkit-` are ignored.
bool may_be_undrawn(std::string_view property);
/// Whether the table says that this value would change the element's picture, and is not drawn.
bool is_undrawn(const Element& element, std::string_view property, std::string_view value);
/// Whether a value that could not be read holds a function or a unit that browsers know.
bool holds_undrawn_syntax(std::string_view value);

}  // namespace druse::svg
