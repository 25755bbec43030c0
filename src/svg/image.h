#pragma once

#include <optional>
#include <string_view>

#include "svg/context.h"

namespace druse::svg {

/// Shows the raster or SVG image at `url` under `context.parent`, fitted by the element's
/// `preserveAspectRatio` into the box at `origin`. A missing side follows from the image's own size.
/// Warns and gives an empty Node if it cannot. Each image is decoded once, however often it is shown.
Node add_image(const Context& context, std::string_view url, Point origin, std::optional<double> width,
               std::optional<double> height);
Node convert_image(const Context& context);

}  // namespace druse::svg
