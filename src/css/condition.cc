#include "css/condition.h"

#include <optional>
#include <string>

#include "css/ascii.h"
#include "css/selector.h"

namespace druse::css {
namespace {

/// Nothing stands for "unknown", which `not` leaves unknown and which counts as false in the end.
using Truth = std::optional<bool>;
using LeafTest = std::function<Truth(const Token&)>;

Truth read_condition(Reader& reader, const LeafTest& leaf, int depth);

Truth read_term(Reader& reader, const LeafTest& leaf, int depth) {
  const Token token = reader.next();
  if (!token.has_contents() || depth >= kMaxNesting) return std::nullopt;
  Reader inner(token.contents);
  const Token first = inner.peek();
  const bool nested =
      first.is_keyword("not") || first.kind == TokenKind::kParentheses || first.is_function("selector");
  return token.kind == TokenKind::kParentheses && nested ? read_condition(inner, leaf, depth + 1)
                                                         : leaf(token);
}

Truth read_condition(Reader& reader, const LeafTest& leaf, int depth) {
  const bool negated = reader.take_keyword("not");
  Truth result = read_term(reader, leaf, depth);
  const bool any = reader.peek().is_keyword("or");
  while (!negated && reader.take_keyword(any ? "or" : "and")) {
    const Truth term = read_term(reader, leaf, depth);
    if (result != any && (term == any || !term)) result = term;
  }
  if (!result || !reader.at_end()) return std::nullopt;
  return *result != negated;
}

std::optional<double> range_feature(std::string_view name, const Media& media) {
  if (name.starts_with("device-")) name.remove_prefix(7);
  const Size size = media.units.viewport;
  if (name == "width") return size.width;
  if (name == "height") return size.height;
  if (name == "aspect-ratio") return size.width / size.height;
  if (name == "resolution") return 1;
  if (name == "color") return 8;
  if (name == "monochrome" || name == "color-index" || name == "grid") return 0;
  return std::nullopt;
}

std::optional<std::string_view> discrete_feature(std::string_view name, const Media& media) {
  if (name == "prefers-color-scheme") return media.dark ? "dark" : "light";
  if (name == "orientation") {
    return media.units.viewport.height >= media.units.viewport.width ? "portrait" : "landscape";
  }
  if (name == "color-gamut") return "srgb";
  if (name == "dynamic-range") return "standard";
  if (name.starts_with("prefers-")) return "no-preference";
  if (Reader(name).take_one_of(
          "hover any-hover pointer any-pointer forced-colors inverted-colors scripting update")) {
    return "none";
  }
  return std::nullopt;
}

/// A feature's name, a length, a resolution or a ratio.
std::optional<double> read_operand(Reader& reader, const Media& media) {
  if (const std::optional<Token> name = reader.take(TokenKind::kIdentifier)) {
    return range_feature(to_lower(name->value()), media);
  }
  if (const std::optional<Length> length = read_length(reader, media.units)) {
    const std::optional<double> divisor = reader.take_delimiter('/') ? read_number(reader) : 1;
    return divisor ? std::optional(length->resolve(0) / *divisor) : std::nullopt;
  }
  const Token token = reader.next();
  if (token.named("dppx") || token.named("x")) return token.number;
  if (token.named("dpi")) return token.number / 96;
  if (token.named("dpcm")) return token.number * 2.54 / 96;
  return std::nullopt;
}

/// A chain such as `100px < width <= 200px`.
Truth compare_range(Reader reader, const Media& media) {
  std::optional<double> left = read_operand(reader, media);
  if (left && reader.at_end()) return *left != 0;
  bool holds = true;
  while (left && !reader.at_end()) {
    const bool less = reader.take_delimiter('<');
    const bool greater = !less && reader.take_delimiter('>');
    const bool equal = reader.take_delimiter('=');
    const std::optional<double> right = read_operand(reader, media);
    if (!right || (!less && !greater && !equal)) return std::nullopt;
    holds = holds && ((less && *left < *right) || (greater && *left > *right) || (equal && *left == *right));
    left = right;
  }
  return left ? Truth(holds) : std::nullopt;
}

Truth test_feature(const Token& token, const Media& media) {
  if (token.kind != TokenKind::kParentheses) return std::nullopt;
  Reader reader(token.contents);
  const std::string name = to_lower(reader.next().value());
  const bool has_value = reader.take_delimiter(':');
  if (const std::optional<std::string_view> actual = discrete_feature(name, media)) {
    return has_value ? reader.take_keyword(*actual) : *actual != "none" && *actual != "no-preference";
  }
  if (!has_value) return compare_range(Reader(token.contents), media);

  const bool least = name.starts_with("min-");
  const bool most = name.starts_with("max-");
  const std::optional<double> actual =
      range_feature(std::string_view(name).substr(least || most ? 4 : 0), media);
  const std::optional<double> wanted = read_operand(reader, media);
  if (!actual || !wanted || !reader.at_end()) return std::nullopt;
  return *actual == *wanted || (least && *actual > *wanted) || (most && *actual < *wanted);
}

bool query_matches(std::string_view query, const Media& media) {
  const LeafTest leaf = [&](const Token& token) { return test_feature(token, media); };
  Reader reader(query);
  const bool negated = reader.take_one_of("not only") == 0;
  const std::optional<Token> type = reader.take(TokenKind::kIdentifier);
  if (!type) {
    reader = Reader(query);
    return read_condition(reader, leaf, 0).value_or(false);
  }
  const Truth condition = reader.take_keyword("and") ? read_condition(reader, leaf, 0) : true;
  if (!condition || !reader.at_end()) return false;
  return (*condition && (type->named("all") || type->named("screen"))) != negated;
}

}  // namespace

bool media_matches(std::string_view queries, const Media& media) {
  Reader reader(queries);
  if (reader.at_end()) return true;
  while (!reader.at_end()) {
    if (query_matches(reader.take_until(','), media)) return true;
  }
  return false;
}

bool is_supported(std::string_view condition, const SupportTest& supports) {
  const LeafTest leaf = [&](const Token& token) -> Truth {
    if (token.is_function("selector")) return parse_selectors(token.contents).has_value();
    Reader inner(token.contents);
    const std::optional<Declaration> declaration = read_declaration(inner);
    return token.kind == TokenKind::kParentheses && declaration && supports(*declaration);
  };
  Reader reader(condition);
  return read_condition(reader, leaf, 0).value_or(false);
}

}  // namespace druse::css
