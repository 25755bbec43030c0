#include "inspect/source_text.h"

#include <algorithm>

#include "base/character_bounds.h"
#include "css/ascii.h"
#include "svg/dom/encoding.h"
#include "svg/dom/gzip.h"
#include "svg/edit/editor.h"

namespace druse::inspect {
namespace {

constexpr std::uint32_t kLinesBefore = 2;
constexpr std::uint32_t kLinesAfter = 3;
constexpr std::size_t kMostLineBytes = 400;
/// Of a line that is cut, this much is kept ahead of the element.
constexpr std::size_t kLeadingBytes = 20;

/// How many of the file's elements with the same name start on the element's line, ahead of it.
std::size_t namesakes_before(const svg::Element& element, std::uint64_t last_serial) {
  std::size_t count = 0;
  for (const svg::Element* other = &element.dom().root(); other != nullptr && other != &element;
       other = other->following()) {
    if (other->line() == element.line() && &other->name() == &element.name() &&
        other->serial() <= last_serial)
      ++count;
  }
  return count;
}

/// Where the start tag of this name that follows `skipped` others begins, or 0 if the line has none.
std::size_t find_start_tag(std::string_view line, const svg::Name& name, std::size_t skipped) {
  const std::string opening = "<" + name.prefix + (name.prefix.empty() ? "" : ":") + name.local;
  for (std::size_t at = line.find('<'); at != std::string_view::npos; at = line.find('<', at)) {
    const std::string_view rest = line.substr(at);
    const bool is_named = rest.starts_with(opening) &&
                          rest.substr(opening.size(), 1).find_first_not_of(" \t/>") == std::string_view::npos;
    if (is_named && skipped-- == 0) return at;
    at = rest.starts_with("<!--") ? line.find("-->", at) : at + 1;
  }
  return 0;
}

}  // namespace

SourceText::SourceText(const Document& document) : editor_(document.editor()) {
  const std::string& bytes = editor_.loaded_file().bytes;
  // Loading has decompressed the same bytes within the same limit.
  text_ = svg::is_gzip(bytes)
              ? svg::decode_xml(svg::gunzip(bytes, editor_.converter().options().limits.bytes).value_or(""))
              : svg::decode_xml(bytes);
}

profile::SourceLines SourceText::around(const svg::Element& element) const {
  profile::SourceLines source = {.file = element.dom().file_name(), .line = element.line()};
  if (&element.dom() != &editor_.converter().document().dom) return source;
  const std::uint64_t last_serial = editor_.loaded_file().last_serial;
  if (element.serial() > last_serial) return {};

  source.first_line = std::max(source.line, kLinesBefore + 1) - kLinesBefore;
  std::string_view rest = text_;
  for (std::uint32_t number = 1; number <= source.line + kLinesAfter && !rest.empty(); ++number) {
    std::string_view line = css::take_until(rest, '\n');
    if (number < source.first_line) continue;
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::size_t column =
        number == source.line && line.size() > kMostLineBytes
            ? find_start_tag(line, element.name(), namesakes_before(element, last_serial))
            : 0;
    source.lines.push_back(shortened(line, kMostLineBytes, std::max(column, kLeadingBytes) - kLeadingBytes));
  }
  return source;
}

std::string shortened(std::string_view text, std::size_t most_bytes, std::size_t start) {
  const std::size_t begin = character_start(text, start);
  const std::size_t end = character_start(text, begin + most_bytes);
  return (begin > 0 ? "…" : "") + std::string(text.substr(begin, end - begin)) +
         (end < text.size() ? "…" : "");
}

}  // namespace druse::inspect
