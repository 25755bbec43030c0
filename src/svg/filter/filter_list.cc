#include "svg/filter/filter_list.h"

#include <array>
#include <string_view>
#include <utility>

namespace druse::svg {
namespace {

using css::Reader;

struct AmountFunction {
  std::string_view name;
  fe::ColorMatrix (*matrix)(float);
};

constexpr auto kAmountFunctions = std::to_array<AmountFunction>({
    {"brightness", fe::ColorMatrix::brightness},
    {"contrast", fe::ColorMatrix::contrast},
    {"grayscale", fe::ColorMatrix::grayscale},
    {"invert", fe::ColorMatrix::invert},
    {"opacity", fe::ColorMatrix::opacity},
    {"saturate", fe::ColorMatrix::saturate},
    {"sepia", fe::ColorMatrix::sepia},
});

std::optional<fe::Operation> read_drop_shadow(Reader& arguments, const css::Units& units,
                                              const css::ColorContext& colors) {
  std::optional<Color> color = css::read_color(arguments, colors);
  const std::optional<double> dx = css::read_pixels(arguments, units);
  const std::optional<double> dy = css::read_pixels(arguments, units);
  const double deviation = css::read_pixels(arguments, units).value_or(0);
  if (!color) color = css::read_color(arguments, colors);
  if (!dx || !dy || deviation < 0) return std::nullopt;
  return fe::DropShadow{{*dx, *dy}, {deviation, deviation}, color.value_or(colors.current)};
}

std::optional<fe::Operation> read_arguments(Reader& arguments, const css::Token& function,
                                            const css::Units& units, const css::ColorContext& colors) {
  if (function.named("drop-shadow")) return read_drop_shadow(arguments, units, colors);
  if (function.named("blur")) {
    const double deviation = css::read_pixels(arguments, units).value_or(0);
    if (deviation < 0) return std::nullopt;
    return fe::GaussianBlur{{deviation, deviation}};
  }
  if (function.named("hue-rotate")) {
    // Unlike in a transform, only zero may go without a unit.
    const css::Token angle = arguments.peek();
    if (angle.kind == css::TokenKind::kNumber && angle.number != 0) return std::nullopt;
    return fe::ColorMatrix::hue_rotate(static_cast<float>(css::read_angle(arguments).value_or(0)));
  }
  for (const AmountFunction& known : kAmountFunctions) {
    if (!function.named(known.name)) continue;
    const double amount = css::read_number_or_percentage(arguments).value_or(1);
    if (amount >= 0) return known.matrix(static_cast<float>(amount));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<FilterListItem>> read_filter_list(Reader& reader, const css::Units& units,
                                                            const css::ColorContext& colors) {
  std::vector<FilterListItem> items;
  Reader ahead = reader;
  while (!ahead.at_end()) {
    if (std::optional<std::string> url = ahead.take_url()) {
      items.emplace_back(std::move(*url));
      continue;
    }
    const std::optional<css::Token> function = ahead.take(css::TokenKind::kFunction);
    if (!function) return std::nullopt;
    std::optional<fe::Operation> operation =
        css::parse_whole(function->contents, read_arguments, *function, units, colors);
    if (!operation) return std::nullopt;
    items.emplace_back(std::move(*operation));
  }
  if (items.empty()) return std::nullopt;
  reader = ahead;
  return items;
}

}  // namespace druse::svg
