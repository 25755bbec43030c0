#pragma once

#include <functional>
#include <string_view>

#include "css/declaration.h"
#include "css/numeric.h"

namespace druse::css {

/// The screen that media queries ask about. It has colour, and no pointer or script.
struct Media {
  Units units;  ///< Its size is that of the viewport.
  bool dark = false;
};

using SupportTest = std::function<bool(const Declaration&)>;

/// Evaluates a list of Media Queries 4. An empty list matches.
bool media_matches(std::string_view queries, const Media& media);
/// Evaluates the condition of `@supports`.
bool is_supported(std::string_view condition, const SupportTest& supports);

}  // namespace druse::css
