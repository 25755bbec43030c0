#include "svg/animation/value.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/format.h"
#include "css/ascii.h"
#include "svg/animation/functions.h"
#include "svg/syntax/number_list.h"

namespace druse::svg::animation {
namespace {

using Kind = Syntax::Kind;

bool lists(std::string_view names, std::string_view name) {
  while (!names.empty()) {
    if (css::take_word(names) == name) return true;
  }
  return false;
}

std::optional<Number> read_number(css::Reader& reader, const Syntax& syntax) {
  if (const std::optional<css::Length> length = css::read_length(reader, syntax.units)) {
    const Number number = {length->resolve(0), length->resolve(100) - length->resolve(0)};
    const bool is_fraction =
        syntax.kind == Kind::kFraction || syntax.kind == Kind::kFilters || syntax.kind == Kind::kScale;
    return is_fraction ? Number{length->resolve(1)} : number;
  }
  return css::read_angle(reader).transform([](double degrees) { return Number{degrees}; });
}

void read_tokens(css::Reader reader, const Syntax& syntax, int depth, Part& part) {
  const bool has_colors = syntax.kind == Kind::kColor || syntax.kind == Kind::kFilters;
  while (!reader.at_end()) {
    if (const std::optional<Number> number = read_number(reader, syntax)) {
      part.pattern += Part::kNumber;
      part.numbers.push_back(*number);
    } else if (const auto color = has_colors ? css::read_color(reader, syntax.colors) : std::nullopt) {
      const double scale = syntax.is_css ? color->alpha : 1;
      part.pattern += Part::kColor;
      part.numbers.insert(
          part.numbers.end(),
          {{color->red * scale}, {color->green * scale}, {color->blue * scale}, {color->alpha}});
    } else if (const css::Token token = reader.next();
               token.kind == css::TokenKind::kFunction && depth < css::kMaxNesting) {
      part.pattern += css::to_lower(token.text) + "(";
      read_tokens(css::Reader(token.contents), syntax, depth + 1, part);
      part.pattern += ")";
    } else {
      part.pattern += token.source;
    }
    part.pattern += ' ';
  }
}

/// Commands become absolute, so that paths blend whichever way each is written.
std::optional<Part> read_path(std::string_view text) {
  // What follows each command: coordinates, other numbers, and flags.
  constexpr std::string_view kCommands = "mlthvcsqaz";
  constexpr std::array<std::string_view, 10> kArguments = {"xy",     "xy",   "xy",   "x",       "y",
                                                           "xyxyxy", "xyxy", "xyxy", "nnnffxy", ""};
  Part part;
  Point pen;
  Point start;
  char command = 'z';
  for (NumberScanner scanner(text); !scanner.at_end();) {
    const bool is_repeat = scanner.rest().front() < 'A';
    if (is_repeat && css::to_lower(command) == 'z') return std::nullopt;
    if (is_repeat && css::to_lower(command) == 'm') command = command == 'm' ? 'l' : 'L';
    if (!is_repeat) command = scanner.rest().front();
    if (!is_repeat) scanner.skip_character();
    const char kind = css::to_lower(command);
    if (!kCommands.contains(kind)) return std::nullopt;
    part.pattern += static_cast<char>(kind - 'a' + 'A');
    const Point origin = kind == command ? pen : Point{};
    for (const char argument : kArguments[kCommands.find(kind)]) {
      std::optional<double> number =
          argument == 'f' ? std::optional<double>(scanner.flag()) : scanner.number();
      if (!number) return std::nullopt;
      if (argument == 'x') pen.x = *number += origin.x;
      if (argument == 'y') pen.y = *number += origin.y;
      part.pattern += {argument == 'f' ? Part::kFlag : Part::kNumber, ' '};
      part.numbers.push_back({*number});
    }
    if (kind == 'm') start = pen;
    if (kind == 'z') pen = start;
  }
  return part;
}

/// The attribute's syntax, or the property's `path()`.
Part path_part(std::string_view text) {
  std::optional<css::Reader> arguments = css::Reader(text).take_function("path");
  return read_path(arguments ? arguments->next().value() : text).value_or(Part{std::string(text)});
}

bool is_number_list(const Part& part) {
  return !part.numbers.empty() && part.pattern.find_first_not_of("\1 ,") == std::string::npos;
}

Part number_list(std::vector<Number> numbers) {
  Part part = {"", std::move(numbers)};
  for (std::size_t index = 0; index < part.numbers.size(); ++index) part.pattern += {Part::kNumber, ' '};
  return part;
}

/// Dashes repeat until two lists are as long as each other, and one number stands for a pair of them.
void match_lengths(Part& one, Part& other, const Syntax& syntax) {
  constexpr std::size_t kMaxNumbers = 1024;
  if (!is_number_list(one) || !is_number_list(other)) return;
  const std::size_t size = std::lcm(one.numbers.size(), other.numbers.size());
  if (size > (syntax.kind == Kind::kDashes ? kMaxNumbers : 2)) return;
  for (Part* part : {&one, &other}) {
    std::vector<Number> numbers(size);
    for (std::size_t index = 0; index < size; ++index)
      numbers[index] = part->numbers[index % part->numbers.size()];
    *part = number_list(std::move(numbers));
  }
}

std::string number_text(Number number, const Syntax& syntax) {
  if (number.percent != 0 && number.plain != 0)
    return formatted("calc({}px + {}%)", number.plain, number.percent);
  const double value = number.plain + number.percent;
  return formatted("{}{}", syntax.is_non_negative ? std::max(value, 0.0) : value,
                   number.percent != 0 ? "%" : "");
}

std::string color_text(const Number* channels, const Syntax& syntax) {
  const double alpha = std::clamp(channels[3].plain, 0.0, 1.0);
  const double scale = syntax.is_css && alpha > 0 ? 255 / channels[3].plain : 255;
  return formatted("rgb({} {} {} / {})", channels[0].plain * scale, channels[1].plain * scale,
                   channels[2].plain * scale, alpha);
}

}  // namespace

Syntax Syntax::of(std::string_view name, const css::Units& units, css::ColorContext colors, bool is_css) {
  Syntax syntax = {Kind::kAny, units, colors, is_css};
  if (lists("href xlink:href class result in in2 font-family", name)) syntax.kind = Kind::kWord;
  if (name.ends_with("opacity") || name == "offset") syntax.kind = Kind::kFraction;
  if (name.ends_with("color") || lists("fill stroke", name)) syntax.kind = Kind::kColor;
  if (name == "stroke-dasharray") syntax.kind = Kind::kDashes;
  if (name == "d") syntax.kind = Kind::kPath;
  if (name == "transform" && is_css) syntax.kind = Kind::kTransforms;
  if (name == "filter") syntax.kind = Kind::kFilters;
  if (name == "scale" && is_css) syntax.kind = Kind::kScale;
  syntax.is_non_negative =
      lists("r rx ry width height stroke-width stroke-dasharray font-size stdDeviation", name);
  return syntax;
}

Value Value::parse(std::string_view text, const Syntax& syntax) {
  text = css::trimmed(text);
  Value value = {std::string(text)};
  // A mark in the text itself would be taken for a number.
  if (syntax.kind == Kind::kWord || text.find_first_of("\1\2\3") != std::string_view::npos) return value;
  if (syntax.kind == Kind::kPath) {
    value.parts = {path_part(text)};
  } else if (syntax.kind == Kind::kTransforms || syntax.kind == Kind::kFilters) {
    css::Reader reader(text);
    reader.take_keyword("none");
    while (const css::Token function = reader.next()) {
      read_tokens(css::Reader(function.source), syntax, 0, value.parts.emplace_back());
      if (syntax.kind == Kind::kTransforms) generalize_transform(value.parts.back());
    }
  } else {
    Part& part = value.parts.emplace_back();
    read_tokens(css::Reader(text), syntax, 0, part);
    if (is_number_list(part)) part = number_list(std::move(part.numbers));
  }
  return value;
}

Value Value::of_numbers(const std::vector<double>& numbers) {
  std::vector<Number> list;
  list.reserve(numbers.size());
  for (const double number : numbers) list.push_back({number});
  return {.parts = {number_list(std::move(list))}};
}

bool Value::has_numbers() const {
  return std::ranges::any_of(parts, [](const Part& part) { return !part.numbers.empty(); });
}

std::string Value::to_text(const Syntax& syntax) const {
  if (!text.empty()) return text;
  std::string result;
  for (const Part& part : parts) {
    const Number* number = part.numbers.data();
    for (const char mark : part.pattern) {
      switch (mark) {
        case Part::kNumber: result += number_text(*number++, syntax); break;
        case Part::kFlag: result += number++->plain >= 0.5 ? '1' : '0'; break;
        case Part::kColor: result += color_text(std::exchange(number, number + 4), syntax); break;
        default: result += mark;
      }
    }
  }
  if (result.ends_with(' ')) result.pop_back();
  return syntax.kind == Kind::kPath && syntax.is_css ? "path('" + result + "')" : result;
}

std::optional<Value> weighted_sum(const Value& one, double weight, const Value& other, double other_weight,
                                  const Syntax& syntax) {
  const bool is_list = syntax.kind == Kind::kTransforms || syntax.kind == Kind::kFilters;
  if (is_list ? !one.has_numbers() && !other.has_numbers() : !one.has_numbers() || !other.has_numbers())
    return std::nullopt;
  Value sum;
  for (std::size_t index = 0; index < std::max(one.parts.size(), other.parts.size()); ++index) {
    Part first = index < one.parts.size() ? one.parts[index] : identity_like(other.parts[index]);
    Part second = index < other.parts.size() ? other.parts[index] : identity_like(first);
    if (first.pattern != second.pattern) match_lengths(first, second, syntax);
    if (syntax.kind == Kind::kTransforms &&
        (first.pattern != second.pattern || first.pattern.starts_with("matrix"))) {
      const auto rest = [&](const Value& value) {
        return Value{.parts = {value.parts.begin() + std::min(index, value.parts.size()), value.parts.end()}}
            .to_text(syntax);
      };
      std::optional<Part> matrix = blend_as_matrices(rest(one), rest(other), other_weight);
      if (!matrix) return std::nullopt;
      sum.parts.push_back(std::move(*matrix));
      break;
    }
    if (first.pattern != second.pattern) return std::nullopt;
    for (std::size_t place = 0; place < first.numbers.size(); ++place) {
      Number& number = first.numbers[place];
      number = {number.plain * weight + second.numbers[place].plain * other_weight,
                number.percent * weight + second.numbers[place].percent * other_weight};
    }
    sum.parts.push_back(std::move(first));
  }
  return sum;
}

Value blend(const Value& from, const Value& to, double progress, const Syntax& syntax) {
  // Equal ends must not flicker by rounding, or every frame would be redrawn.
  if (!from.text.empty() && from.text == to.text) return from;
  std::optional<Value> sum = weighted_sum(from, 1 - progress, to, progress, syntax);
  if (sum) return std::move(*sum);
  return progress < 0.5 ? from : to;
}

double distance(const Value& from, const Value& to, const Syntax& syntax) {
  double squares = 0;
  const Value difference = weighted_sum(from, -1, to, 1, syntax).value_or(Value{});
  for (const Part& part : difference.parts) {
    for (const Number& number : part.numbers)
      squares += number.plain * number.plain + number.percent * number.percent;
  }
  return std::sqrt(squares);
}

}  // namespace druse::svg::animation
