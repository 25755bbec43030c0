#include "svg/text/font_face.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "css/ascii.h"
#include "svg/links/url.h"
#include "text/font_database.h"

namespace druse::svg {
namespace {

/// Trying one asks the file system, or looks through the installed fonts.
constexpr std::uint64_t kItemsPerSource = 16 * kItemsPerElement;

/// A descriptor's value, read as the property of the same name.
std::optional<Style> as_property(std::string_view name, std::string_view value) {
  const Style initial;
  Style style;
  const bool valid = find_property(name)->apply(value, {initial, initial, initial}, style);
  return valid ? std::optional(std::move(style)) : std::nullopt;
}

std::optional<text::Range> range(std::string_view name, std::string_view value, double Style::* member) {
  const std::optional<Style> first = as_property(name, css::take_word(value));
  if (!first) return std::nullopt;
  const double one = (*first).*member;
  const double other = as_property(name, value).value_or(*first).*member;
  return text::Range{static_cast<float>(std::min(one, other)), static_cast<float>(std::max(one, other))};
}

/// Hexadecimal digits, with `wildcard` in place of each question mark.
char32_t code_point(std::string_view text, char wildcard) {
  std::string digits(text);
  std::ranges::replace(digits, '?', wildcard);
  std::uint32_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
  return value;
}

std::vector<std::pair<char32_t, char32_t>> unicode_ranges(std::string_view list) {
  std::vector<std::pair<char32_t, char32_t>> ranges;
  while (!list.empty()) {
    std::string_view item = css::trimmed(css::take_until(list, ','));
    if (!css::starts_with_ignoring_case(item, "u+")) return {};
    item.remove_prefix(2);
    const std::string_view first = css::take_until(item, '-');
    ranges.emplace_back(code_point(first, '0'), code_point(item.empty() ? first : item, 'f'));
  }
  return ranges;
}

/// The `src` of one rule.
class Source {
 public:
  Source(Converter& converter, text::FontDatabase& database, std::string_view list, LinkBase base,
         std::string family, SourceLocation location)
      : converter_(converter),
        database_(database),
        list_(list),
        base_(std::move(base)),
        family_(std::move(family)),
        location_(std::move(location)) {}

  std::optional<text::Face> face() {
    std::optional<std::string> problem;
    for (css::Reader reader(std::exchange(list_, {})); !face_ && !reader.at_end();) {
      if (!converter_.report().allowance(Limit::kParsedItems).spend(kItemsPerSource)) {
        converter_.report().refuse(Limit::kParsedItems, location_);
        return std::nullopt;
      }
      Result<text::Face> face = load(css::Reader(reader.take_until(',')));
      if (face) face_ = std::move(*face);
      if (!face && (!problem || face.error().code == ErrorCode::kParse)) problem = face.error().message;
      // The later sources are mostly the same font in older formats.
      if (!face && face.error().code == kNotArrived) break;
    }
    if (!face_ && problem) {
      converter_.report().warn_of_missing(
          {formatted("font {} not used: {}", excerpt(family_), *problem), location_});
    }
    return face_;
  }

 private:
  Result<text::Face> load(css::Reader reader) {
    if (const std::optional<css::Reader> arguments = reader.take_function("local")) {
      const std::optional<Style> style = as_property("font-family", arguments->rest());
      const std::string name = style ? style->font_family->front() : "";
      if (const std::optional<text::Match> match = database_.match_unique(name)) return match->face;
      return fail(ErrorCode::kIo, formatted("{} is not installed", excerpt(name)));
    }
    const std::string url = reader.take_url().value_or("");
    Allowance& bytes = converter_.report().allowance(Limit::kBytes);
    Result<text::Face> face =
        converter_.links()
            .load(url, base_)
            .and_then([&](const Resource& resource) { return text::FontFile::copy(resource.bytes, bytes); })
            .and_then([](const text::FontFile& file) { return text::Face::load(file, 0); });
    if (bytes.exhausted()) converter_.report().refuse(Limit::kBytes, location_);
    if (!face && url_scheme(url) != "data")
      face.error().message = formatted("{}: {}", excerpt(url), face.error().message);
    return face;
  }

  Converter& converter_;
  text::FontDatabase& database_;
  std::string_view list_;  ///< Empty once it has been tried.
  LinkBase base_;
  std::string family_;
  SourceLocation location_;
  std::optional<text::Face> face_;
};

}  // namespace

std::vector<text::DeclaredFace> declared_faces(Converter& converter, const SourceFile& file,
                                               text::FontDatabase& database) {
  std::vector<text::DeclaredFace> faces;
  for (const css::FontFaceRule& rule : file.sheet.font_faces()) {
    const auto descriptor = [&](std::string_view name) {
      std::string_view value;
      for (const css::Declaration& declaration : rule.descriptors) {
        if (css::equals_ignoring_case(declaration.name, name)) value = declaration.value;
      }
      return value;
    };
    const std::optional<Style> named = as_property("font-family", descriptor("font-family"));
    if (!named || descriptor("src").empty()) {
      converter.report().warn({"@font-face is ignored: it needs a font-family and a src", rule.location});
      continue;
    }
    const std::string& family = named->font_family->front();
    const std::string& folder = rule.source->folder;
    const auto source =
        std::make_shared<Source>(converter, database, descriptor("src"),
                                 folder.empty() ? file.base : LinkBase{folder}, family, rule.location);
    std::string_view style = descriptor("font-style");
    faces.push_back({family, range("font-weight", descriptor("font-weight"), &Style::font_weight),
                     range("font-stretch", descriptor("font-stretch"), &Style::font_stretch),
                     as_property("font-style", css::take_word(style)).value_or(Style{}).font_style.slant,
                     unicode_ranges(descriptor("unicode-range")), [source] { return source->face(); }});
  }
  return faces;
}

}  // namespace druse::svg
