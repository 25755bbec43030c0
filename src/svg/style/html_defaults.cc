#include "svg/style/html_defaults.h"

#include <algorithm>
#include <array>
#include <utility>

#include "css/ascii.h"
#include "css/reader.h"

namespace druse::svg {
namespace {

/// Element names, and their declarations.
constexpr auto kDefaults = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"span font a br wbr label abbr", ""},
    {"div html section article header footer main li", "display:block;"},
    {"table thead tbody tfoot", "display:block;"},
    {"tr", "display:flex;"},
    {"td", "display:block;padding:1px;"},
    {"th", "display:block;padding:1px;font-weight:bold;"},
    {"body", "display:block;margin:8px;"},
    {"head style script link meta title", "display:none;"},
    {"p", "display:block;margin:1em 0;"},
    {"center", "display:block;text-align:center;"},
    {"blockquote", "display:block;margin:1em 40px;"},
    {"pre", "display:block;margin:1em 0;font-family:monospace;white-space:pre;"},
    {"hr", "display:block;margin:0.5em 0;border:1px solid gray;"},
    {"ul", "display:block;margin:1em 0;padding-left:40px;list-style-type:disc;"},
    {"ol", "display:block;margin:1em 0;padding-left:40px;list-style-type:decimal;"},
    {"h1", "display:block;font-weight:bold;font-size:2em;margin:0.67em 0;"},
    {"h2", "display:block;font-weight:bold;font-size:1.5em;margin:0.83em 0;"},
    {"h3", "display:block;font-weight:bold;font-size:1.17em;margin:1em 0;"},
    {"h4", "display:block;font-weight:bold;margin:1.33em 0;"},
    {"h5", "display:block;font-weight:bold;font-size:0.83em;margin:1.67em 0;"},
    {"h6", "display:block;font-weight:bold;font-size:0.67em;margin:2.33em 0;"},
    {"b strong", "font-weight:bolder;"},
    {"i em cite var", "font-style:italic;"},
    {"u ins", "text-decoration:underline;"},
    {"s strike del", "text-decoration:line-through;"},
    {"code tt kbd samp", "font-family:monospace;"},
    {"small", "font-size:smaller;"},
    {"big", "font-size:larger;"},
    {"sub", "font-size:smaller;vertical-align:sub;"},
    {"sup", "font-size:smaller;vertical-align:super;"},
    {"mark", "background-color:yellow;color:black;"},
});

bool lists(std::string_view names, std::string_view name) {
  while (!names.empty()) {
    if (css::take_word(names) == name) return true;
  }
  return false;
}

/// The `size` of a `font` element: from 1 to 7, or relative to 3.
std::string_view legacy_size(std::string_view text) {
  constexpr std::array<std::string_view, 7> kSizes = {"10px", "13px", "16px", "18px", "24px", "32px", "48px"};
  const bool relative = text.starts_with('+') || text.starts_with('-');
  const std::optional<double> size = css::take_number(text);
  return size ? kSizes[static_cast<std::size_t>(std::clamp(*size + (relative ? 3 : 0), 1.0, 7.0)) - 1] : "";
}

}  // namespace

std::optional<std::string> html_defaults(const Element& element) {
  const std::string_view name = element.local_name();
  const auto* entry =
      std::ranges::find_if(kDefaults, [&](const auto& rule) { return lists(rule.first, name); });
  if (element.namespace_uri() != kHtmlNamespace || entry == kDefaults.end()) return std::nullopt;

  std::string declarations(entry->second);
  const auto add = [&](std::string_view property, std::string_view value) {
    // An attribute holds one value, and must not bring declarations of its own.
    value = css::Reader(value).take_until(';');
    if (!value.empty()) declarations.append(property).append(":").append(value).append(";");
  };
  if (const std::optional<std::string_view> direction = element.attribute(AttributeId::kDir)) {
    add("unicode-bidi", direction == "auto" ? "plaintext" : "isolate");
    if (direction != "auto") add("direction", *direction);
  }
  add("text-align", element.attribute(AttributeId::kAlign).value_or(""));
  if (name == "a" && element.href()) declarations += "color:#00e;text-decoration:underline;";
  if (name == "hr" && element.attribute(AttributeId::kSize) == "1") declarations += "border-width:0.5px;";
  if (name == "font") {
    add("font-size", legacy_size(css::trimmed(element.attribute(AttributeId::kSize).value_or(""))));
    add("color", element.attribute(AttributeId::kColor).value_or(""));
    add("font-family", element.attribute(AttributeId::kFace).value_or(""));
  }
  return declarations;
}

}  // namespace druse::svg
