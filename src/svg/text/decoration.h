#pragma once

#include <cstddef>
#include <span>

#include "svg/text/painter.h"

namespace druse::svg {

/// The bits of Decorations, and the indices of Span::decorators.
inline constexpr std::size_t kUnderlineIndex = 0;
inline constexpr std::size_t kOverlineIndex = 1;
inline constexpr std::size_t kLineThroughIndex = 2;

/// The outline of the line that `decorator` asks for along these clusters:
/// https://www.w3.org/TR/css-text-decor-4/#line-decoration
Path decoration_outline(const Passage& passage, const Span& decorator,
                        std::span<const PlacedCluster> clusters, std::size_t line);

}  // namespace druse::svg
