#pragma once

#include <string_view>

#include "druse/result.h"
#include "svg/dom/dom.h"
#include "svg/report.h"

namespace druse::svg {

/// Fills an empty Dom from SVG, or gzip-compressed SVG, in any encoding. Nothing outside `bytes` is read.
/// As in a web page, `xmlns` and `xmlns:xlink` may be left out. Without `xmlns`, the case of SVG's
/// names does not matter either.
Status parse_xml(std::string_view bytes, Dom& dom, Report& report);

}  // namespace druse::svg
