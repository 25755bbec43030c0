#include "css/color.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "css/ascii.h"
#include "css/calculation.h"
#include "css/color_space.h"
#include "css/named_colors.h"
#include "css/numeric.h"

namespace druse::css {
namespace {

/// A component written as `none`.
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// A colour in the space it was written in, so that mixing loses nothing.
struct Specified {
  ColorSpace space = ColorSpace::kSrgb;
  Channels channels = {};
  double alpha = 1;

  static Specified from(Color color) {
    return {ColorSpace::kSrgb, {color.red, color.green, color.blue}, color.alpha};
  }
};

double or_else(double value, double fallback) { return std::isnan(value) ? fallback : value; }

Channels channels_in(ColorSpace space, const Specified& color) {
  const Channels& own = color.channels;
  if (space == color.space) return own;
  return convert({or_else(own[0], 0), or_else(own[1], 0), or_else(own[2], 0)}, color.space, space);
}

std::optional<Specified> parse_hex(std::string_view digits) {
  const std::size_t width = digits.size() > 4 ? 2 : 1;
  if (digits.size() != 3 * width && digits.size() != 4 * width) return std::nullopt;
  std::array<float, 4> values = {0, 0, 0, 1};
  for (std::size_t index = 0; index * width < digits.size(); ++index) {
    const std::optional<unsigned> high = hex_digit(digits[index * width]);
    const std::optional<unsigned> low = hex_digit(digits[index * width + width - 1]);
    if (!high || !low) return std::nullopt;
    values[index] = static_cast<float>(*high * 16 + *low) / 255;
  }
  return Specified::from({values[0], values[1], values[2], values[3]});
}

struct ChannelSyntax {
  double full = 1;  ///< What 100% stands for. Zero marks a hue.
  double least = -kUnbounded;
  double most = kUnbounded;
};

struct ColorFunction {
  std::string_view name;
  ColorSpace space;
  std::array<ChannelSyntax, 3> channels = {};
  bool takes_commas = false;
  double divisor = 1;
};

constexpr ChannelSyntax kHue = {0};
constexpr ChannelSyntax kByte = {255, 0, 255};
constexpr ChannelSyntax kPercent = {100, 0, 100};
constexpr auto kColorFunctions = std::to_array<ColorFunction>({
    {"rgb", ColorSpace::kSrgb, {kByte, kByte, kByte}, true, 255},
    {"rgba", ColorSpace::kSrgb, {kByte, kByte, kByte}, true, 255},
    {"hsl", ColorSpace::kHsl, {kHue, kPercent, kPercent}, true},
    {"hsla", ColorSpace::kHsl, {kHue, kPercent, kPercent}, true},
    {"hwb", ColorSpace::kHwb, {kHue, {100, 0}, {100, 0}}},
    {"lab", ColorSpace::kLab, {kPercent, {125}, {125}}},
    {"lch", ColorSpace::kLch, {kPercent, {150, 0}, kHue}},
    {"oklab", ColorSpace::kOklab, {{{1, 0, 1}, {0.4}, {0.4}}}},
    {"oklch", ColorSpace::kOklch, {{{1, 0, 1}, {0.4, 0}, kHue}}},
});

/// The keywords that stand for the channels of a relative colour's origin.
std::string_view channel_letters(ColorSpace space) {
  switch (space) {
    case ColorSpace::kXyzD50:
    case ColorSpace::kXyzD65: return "xyz";
    case ColorSpace::kHsl: return "hsl";
    case ColorSpace::kHwb: return "hwb";
    case ColorSpace::kLab:
    case ColorSpace::kOklab: return "lab";
    case ColorSpace::kLch:
    case ColorSpace::kOklch: return "lch";
    default: return "rgb";
  }
}

std::array<NamedNumber, 4> channel_names(const Specified& origin, const ColorFunction& function) {
  const Channels channels = channels_in(function.space, origin);
  const auto named = [&](std::size_t index) {
    return NamedNumber{channel_letters(function.space).substr(index, 1),
                       or_else(channels[index], 0) * function.divisor};
  };
  return {named(0), named(1), named(2), {"alpha", or_else(origin.alpha, 0)}};
}

std::optional<double> read_channel(Reader& reader, const ChannelSyntax& syntax,
                                   std::span<const NamedNumber> names) {
  if (reader.take_keyword("none")) return kMissing;
  const bool is_hue = syntax.full == 0;
  const std::optional<Quantity> value =
      Evaluator(kNoUnits, is_hue ? std::nullopt : std::optional(Quantity{syntax.full, kNumber}), names)
          .evaluate(reader.next());
  if (!value || !std::isfinite(value->value)) return std::nullopt;
  if (value->dimension != kNumber && (!is_hue || value->dimension != kAngle)) return std::nullopt;
  return std::clamp(value->value, syntax.least, syntax.most);
}

/// `origin` is the colour after `from`.
std::optional<Specified> read_channels(Reader& reader, const ColorFunction& function,
                                       const std::optional<Specified>& origin) {
  const std::array<NamedNumber, 4> of_origin =
      origin ? channel_names(*origin, function) : std::array<NamedNumber, 4>{};
  const std::span names(of_origin.data(), origin ? of_origin.size() : 0);
  Specified color = {function.space, {}, origin ? origin->alpha : 1};
  bool commas = false;
  int percentages = 0;
  for (std::size_t index = 0; index < 3; ++index) {
    if (index == 1) commas = function.takes_commas && !origin && reader.take_delimiter(',');
    if (index == 2 && commas && !reader.take_delimiter(',')) return std::nullopt;
    percentages += static_cast<int>(reader.peek().kind == TokenKind::kPercentage);
    const std::optional<double> value = read_channel(reader, function.channels[index], names);
    if (!value) return std::nullopt;
    color.channels[index] = *value / function.divisor;
  }
  // With commas, rgb() takes all numbers or all percentages.
  if (commas && function.space == ColorSpace::kSrgb && percentages % 3 != 0) return std::nullopt;
  if (reader.take_delimiter(commas ? ',' : '/')) {
    const std::optional<double> alpha = read_channel(reader, {1, 0, 1}, names);
    if (!alpha) return std::nullopt;
    color.alpha = *alpha;
  }
  return color;
}

/// The turn from one hue to another, in degrees.
double hue_turn(double from, double to, HueArc arc) {
  const double upward = std::fmod(std::fmod(to - from, 360) + 360, 360);
  switch (arc) {
    case HueArc::kShorter: return upward > 180 || (upward == 180 && to < from) ? upward - 360 : upward;
    case HueArc::kLonger:
      if (upward == 0) return 360;
      return upward < 180 ? upward - 360 : upward;
    case HueArc::kIncreasing: return upward;
    case HueArc::kDecreasing: break;
  }
  return upward == 0 ? 0 : upward - 360;
}

/// Interpolates with premultiplied alpha. A component that one colour lacks is taken from the other.
Specified interpolate(const Specified& first, const Specified& second, double share, ColorSpace space,
                      HueArc arc) {
  const Channels from = channels_in(space, first);
  const Channels to = channels_in(space, second);
  const double from_alpha = or_else(first.alpha, or_else(second.alpha, 1));
  const double to_alpha = or_else(second.alpha, from_alpha);
  Specified mixed = {space, {}, std::lerp(from_alpha, to_alpha, share)};
  const double weighted_share = mixed.alpha > 0 ? share * to_alpha / mixed.alpha : share;
  for (std::size_t index = 0; index < 3; ++index) {
    const double start = or_else(from[index], to[index]);
    const double end = or_else(to[index], start);
    mixed.channels[index] = index == hue_channel(space) ? start + share * hue_turn(start, end, arc)
                                                        : start + weighted_share * (end - start);
  }
  return mixed;
}

Color clipped_to_srgb(const Specified& color) {
  const auto clipped = [](double value) {
    return static_cast<float>(std::clamp(or_else(value, 0), 0.0, 1.0));
  };
  const auto [red, green, blue] = channels_in(ColorSpace::kSrgb, color);
  return {clipped(red), clipped(green), clipped(blue), clipped(color.alpha)};
}

class ColorParser {
 public:
  explicit ColorParser(const ColorContext& context) : context_(context) {}

  std::optional<Specified> read(Reader& reader) {
    const Token token = reader.next();
    if (token.kind == TokenKind::kHash) return parse_hex(token.value());
    if (token.is_keyword("currentcolor")) return Specified::from(context_.current);
    if (token.kind == TokenKind::kIdentifier) {
      return named_color(to_lower(token.value()), context_.dark).transform(Specified::from);
    }
    if (token.kind != TokenKind::kFunction || depth_ >= kMaxNesting) return std::nullopt;
    Reader arguments(token.contents);
    ++depth_;
    const std::optional<Specified> color = read_function(token, arguments);
    --depth_;
    return arguments.at_end() ? color : std::nullopt;
  }

 private:
  struct Ingredient {
    Specified color;
    std::optional<double> share;
  };

  std::optional<Specified> read_function(const Token& token, Reader& arguments) {
    if (token.named("color-mix")) return read_mix(arguments);
    if (token.named("light-dark")) {
      const std::optional<Specified> light = read(arguments);
      const std::optional<Specified> dark = arguments.take_delimiter(',') ? read(arguments) : std::nullopt;
      if (!light || !dark) return std::nullopt;
      return context_.dark ? dark : light;
    }
    const bool relative = arguments.take_keyword("from");
    const std::optional<Specified> origin = relative ? read(arguments) : std::nullopt;
    if (relative && !origin) return std::nullopt;
    for (const ColorFunction& function : kColorFunctions) {
      if (token.named(function.name)) return read_channels(arguments, function, origin);
    }
    const std::optional<std::size_t> space = arguments.take_one_of(kColorSpaceNames);
    if (!token.named("color") || !space || static_cast<ColorSpace>(*space) > ColorSpace::kXyzD65) {
      return std::nullopt;
    }
    return read_channels(arguments, {"color", static_cast<ColorSpace>(*space)}, origin);
  }

  std::optional<Ingredient> read_ingredient(Reader& reader) {
    std::optional<double> share = read_percentage(reader);
    const std::optional<Specified> color = read(reader);
    if (!share) share = read_percentage(reader);
    if (!color || (share && (*share < 0 || *share > 1))) return std::nullopt;
    return Ingredient{*color, share};
  }

  std::optional<Specified> read_mix(Reader& reader) {
    const std::optional<InterpolationMethod> method = read_interpolation_method(reader);
    if (method && !reader.take_delimiter(',')) return std::nullopt;
    const auto [space, arc] = method.value_or(InterpolationMethod{});
    const std::optional<Ingredient> first = read_ingredient(reader);
    const std::optional<Ingredient> second =
        reader.take_delimiter(',') ? read_ingredient(reader) : std::nullopt;
    if (!first || !second) return std::nullopt;

    const double first_share = first->share.value_or(1 - second->share.value_or(0.5));
    const double total = first_share + second->share.value_or(1 - first_share);
    if (total == 0) return std::nullopt;
    Specified mixed = interpolate(first->color, second->color, 1 - first_share / total, space, arc);
    mixed.alpha *= std::min(total, 1.0);
    return mixed;
  }

  ColorContext context_;
  int depth_ = 0;
};

}  // namespace

std::optional<Color> read_color(Reader& reader, const ColorContext& context) {
  Reader ahead = reader;
  const std::optional<Specified> color = ColorParser(context).read(ahead);
  if (!color) return std::nullopt;
  reader = ahead;
  return clipped_to_srgb(*color);
}

std::optional<InterpolationMethod> read_interpolation_method(Reader& reader) {
  Reader ahead = reader;
  const auto space = ahead.take_keyword("in") ? ahead.take_one_of(kColorSpaceNames) : std::nullopt;
  if (!space) return std::nullopt;
  InterpolationMethod method = {static_cast<ColorSpace>(*space)};
  if (const auto arc = ahead.take_one_of("shorter longer increasing decreasing")) {
    if (!hue_channel(method.space) || !ahead.take_keyword("hue")) return std::nullopt;
    method.arc = static_cast<HueArc>(*arc);
  }
  reader = ahead;
  return method;
}

Color mix(Color from, Color to, double share, InterpolationMethod method) {
  return clipped_to_srgb(
      interpolate(Specified::from(from), Specified::from(to), share, method.space, method.arc));
}

}  // namespace druse::css
