#pragma once

#include <string_view>

#include "druse/result.h"
#include "svg/dom/dom.h"
#include "svg/report.h"

namespace druse::svg {

/// Fills an empty Dom from SVG, or gzip-compressed SVG, in any encoding. Nothing outside `bytes` is read.
/// As in a web page, `xmlns` and `xmlns:xlink` may be left out. Without `xmlns`, the case of SVG's
/// names does not matter either.
[[nodiscard]] Status parse_xml(std::string_view bytes, Dom& dom, Report& report);
/// Parses UTF-8 markup of one element into an empty Dom, with the namespaces that it would have in `parent`.
[[nodiscard]] Result<const Element*> parse_fragment(std::string_view markup, const Element& parent, Dom& dom,
                                                    const LoadLimits& limits);

/// With or without a prefix.
bool is_xml_name(std::string_view name);
/// Whether an XML file can hold this text.
bool is_xml_text(std::string_view text);

}  // namespace druse::svg
