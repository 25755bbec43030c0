#include "svg/filter/primitives.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <string_view>
#include <vector>

#include "base/format.h"
#include "svg/converter.h"
#include "svg/syntax/number_list.h"

namespace druse::svg {
namespace {

/// Every pixel reads every cell, so a file must not be able to ask for millions.
constexpr double kMostKernelCells = 1024;

/// An element that is a primitive, or a part of one.
struct Attributes {
  const Context& context;
  const Rect& unit_box;

  float real(AttributeId name, double fallback) const {
    return static_cast<float>(context.number(name).value_or(fallback));
  }

  template <typename Enum>
  Enum keyword(AttributeId name, std::string_view values, Enum fallback) const {
    return static_cast<Enum>(context.keyword(name, values).value_or(static_cast<std::size_t>(fallback)));
  }

  /// Empty if it is absent or invalid.
  std::vector<float> list(AttributeId name) const {
    const std::string_view text = context.element.attribute(name).value_or("");
    Report& report = context.converter.report();
    if (!report.admit_value(context.element, text) || !report.spend_items(context.element, text.size() / 4))
      return {};
    const auto numbers = parse_numbers(text);
    if (!numbers) context.warn_invalid(name);
    return numbers ? std::vector<float>(numbers->begin(), numbers->end()) : std::vector<float>();
  }

  /// One number for both axes, or one for each.
  Point pair(AttributeId name, double fallback) const {
    const std::vector<float> numbers = list(name);
    if (numbers.size() > 2) context.warn_invalid(name);
    return numbers.empty() || numbers.size() > 2 ? Point{fallback, fallback}
                                                 : Point{numbers.front(), numbers.back()};
  }

  /// A pair in which a negative number turns the effect off.
  Point extent(AttributeId name, double fallback) const {
    const Point value = pair(name, fallback);
    if (value.x >= 0 && value.y >= 0) return value;
    context.warn_invalid(name);
    return {};
  }

  Point scaled(Point vector) const { return {vector.x * unit_box.width, vector.y * unit_box.height}; }
  Point offset(double fallback) const {
    return scaled({real(AttributeId::kDx, fallback), real(AttributeId::kDy, fallback)});
  }

  fe::Point3 position(AttributeId x, AttributeId y, AttributeId z) const {
    const Point point = box_transform(unit_box).apply({real(x, 0), real(y, 0)});
    return {point.x, point.y, real(z, 0) * std::hypot(unit_box.width, unit_box.height) / std::numbers::sqrt2};
  }

  fe::EdgeMode edge_mode(fe::EdgeMode fallback) const {
    return keyword(AttributeId::kEdgeMode, "none duplicate wrap", fallback);
  }

  Color flood_color() const {
    const Color color = context.style.flood_color.resolve(context.style);
    return color.with_alpha(color.alpha * context.style.flood_opacity);
  }
};

fe::Operation transparent() { return fe::Flood{Color::transparent()}; }

fe::Operation blend(const Attributes& attributes) {
  return fe::Blend{
      attributes.keyword(AttributeId::kMode,
                         "normal multiply screen overlay darken lighten color-dodge color-burn "
                         "hard-light soft-light difference exclusion hue saturation color luminosity",
                         BlendMode::kNormal)};
}

fe::Operation color_matrix(const Attributes& attributes) {
  enum class Type : std::uint8_t { kMatrix, kSaturate, kHueRotate, kLuminanceToAlpha };
  const Type type =
      attributes.keyword(AttributeId::kType, "matrix saturate hueRotate luminanceToAlpha", Type::kMatrix);
  if (type == Type::kLuminanceToAlpha) return fe::ColorMatrix::luminance_to_alpha();
  const std::vector<float> values = attributes.list(AttributeId::kValues);
  fe::ColorMatrix matrix;
  if (values.size() != (type == Type::kMatrix ? matrix.values.size() : 1)) {
    if (!values.empty()) attributes.context.warn_invalid(AttributeId::kValues);
    return matrix;
  }
  if (type == Type::kSaturate) return fe::ColorMatrix::saturate(std::max(values.front(), 0.0F));
  if (type == Type::kHueRotate) return fe::ColorMatrix::hue_rotate(values.front());
  std::ranges::copy(values, matrix.values.begin());
  return matrix;
}

fe::TransferFunction transfer_function(const Attributes& attributes) {
  using Type = fe::TransferFunction::Type;
  constexpr auto kLinear = static_cast<Type>(4);
  const Type type =
      attributes.keyword(AttributeId::kType, "identity table discrete gamma linear", Type::kIdentity);
  if (type == kLinear) {
    return {.type = Type::kGamma,
            .amplitude = attributes.real(AttributeId::kSlope, 1),
            .offset = attributes.real(AttributeId::kIntercept, 0)};
  }
  if (type != Type::kGamma) return {.type = type, .table = attributes.list(AttributeId::kTableValues)};
  return {.type = type,
          .amplitude = attributes.real(AttributeId::kAmplitude, 1),
          .exponent = attributes.real(AttributeId::kExponent, 1),
          .offset = attributes.real(AttributeId::kOffset, 0)};
}

fe::Operation component_transfer(const Attributes& attributes) {
  constexpr std::array<std::string_view, 4> kNames = {"feFuncR", "feFuncG", "feFuncB", "feFuncA"};
  fe::ComponentTransfer transfer;
  for (const Element* child = attributes.context.element.first_child(); child != nullptr;
       child = child->next_sibling()) {
    const auto channel =
        static_cast<std::size_t>(std::ranges::find(kNames, child->local_name()) - kNames.begin());
    if (child->tag() != Tag::kFilterPart || channel == kNames.size()) continue;
    transfer.functions[channel] =
        transfer_function({attributes.context.resource(*child), attributes.unit_box});
  }
  return transfer;
}

fe::Operation composite(const Attributes& attributes) {
  return fe::Composite{attributes.keyword(AttributeId::kOperator, "over in out atop xor lighter arithmetic",
                                          fe::Composite::Operator::kOver),
                       {attributes.real(AttributeId::kK1, 0), attributes.real(AttributeId::kK2, 0),
                        attributes.real(AttributeId::kK3, 0), attributes.real(AttributeId::kK4, 0)}};
}

fe::Operation convolve_matrix(const Attributes& attributes) {
  const auto refuse = [&](std::string_view reason) {
    attributes.context.not_drawn("<feConvolveMatrix>", reason);
    return transparent();
  };
  const Point order = attributes.pair(AttributeId::kOrder, 3);
  const double columns = std::trunc(order.x);
  const double rows = std::trunc(order.y);
  const std::vector<float> kernel = attributes.list(AttributeId::kKernelMatrix);
  if (columns < 1 || rows < 1) return refuse("its order is not positive");
  if (columns * rows != static_cast<double>(kernel.size()))
    return refuse("kernelMatrix does not match its order");
  if (columns * rows > kMostKernelCells)
    return refuse(formatted("its kernel has over {} cells", kMostKernelCells));

  const double target_x = std::trunc(attributes.real(AttributeId::kTargetX, columns / 2));
  const double target_y = std::trunc(attributes.real(AttributeId::kTargetY, rows / 2));
  if (target_x < 0 || target_x >= columns || target_y < 0 || target_y >= rows) {
    return refuse("its target is outside its kernel");
  }
  // Decimal weights that should cancel leave a rounding error, which must not become the divisor.
  const double sum = std::accumulate(kernel.begin(), kernel.end(), 0.0);
  float divisor = attributes.real(AttributeId::kDivisor, 0);
  if (divisor == 0) divisor = std::abs(sum) < 1e-6 ? 1 : static_cast<float>(sum);
  return fe::ConvolveMatrix{
      .columns = static_cast<std::uint32_t>(columns),
      .rows = static_cast<std::uint32_t>(rows),
      .kernel = kernel,
      .target_x = static_cast<std::uint32_t>(target_x),
      .target_y = static_cast<std::uint32_t>(target_y),
      .divisor = divisor,
      .bias = attributes.real(AttributeId::kBias, 0),
      .edge_mode = attributes.edge_mode(fe::EdgeMode::kDuplicate),
      .preserve_alpha = attributes.keyword(AttributeId::kPreserveAlpha, "false true", false)};
}

fe::Operation displacement_map(const Attributes& attributes) {
  const double scale = attributes.real(AttributeId::kScale, 0);
  return fe::DisplacementMap{
      attributes.scaled({scale, scale}),
      attributes.keyword(AttributeId::kXChannelSelector, "R G B A", fe::Channel::kAlpha),
      attributes.keyword(AttributeId::kYChannelSelector, "R G B A", fe::Channel::kAlpha)};
}

fe::Operation drop_shadow(const Attributes& attributes) {
  return fe::DropShadow{attributes.offset(2),
                        attributes.scaled(attributes.extent(AttributeId::kStdDeviation, 2)),
                        attributes.flood_color()};
}

fe::Operation flood(const Attributes& attributes) { return fe::Flood{attributes.flood_color()}; }

fe::Operation gaussian_blur(const Attributes& attributes) {
  return fe::GaussianBlur{attributes.scaled(attributes.extent(AttributeId::kStdDeviation, 0)),
                          attributes.edge_mode(fe::EdgeMode::kNone)};
}

std::optional<fe::Light> light(const Attributes& attributes) {
  const std::string_view name = attributes.context.element.local_name();
  if (name == "feDistantLight") {
    return fe::Light{.azimuth_degrees = attributes.real(AttributeId::kAzimuth, 0),
                     .elevation_degrees = attributes.real(AttributeId::kElevation, 0)};
  }
  if (name == "fePointLight") {
    return fe::Light{.type = fe::Light::Type::kPoint,
                     .position = attributes.position(AttributeId::kX, AttributeId::kY, AttributeId::kZ)};
  }
  if (name != "feSpotLight") return std::nullopt;
  const float focus = attributes.real(AttributeId::kSpecularExponent, 1);
  return fe::Light{.type = fe::Light::Type::kSpot,
                   .position = attributes.position(AttributeId::kX, AttributeId::kY, AttributeId::kZ),
                   .points_at = attributes.position(AttributeId::kPointsAtX, AttributeId::kPointsAtY,
                                                    AttributeId::kPointsAtZ),
                   .focus = focus > 0 ? focus : 1,
                   .cone_degrees = attributes.real(AttributeId::kLimitingConeAngle, 90)};
}

fe::Operation lighting(const Attributes& attributes) {
  const Context& context = attributes.context;
  std::optional<fe::Light> source;
  for (const Element* child = context.element.first_child(); child != nullptr && !source;
       child = child->next_sibling()) {
    if (child->tag() == Tag::kFilterPart) source = light({context.resource(*child), attributes.unit_box});
  }
  if (!source) {
    context.not_drawn(formatted("<{}>", context.element.local_name()), "it has no light source");
    return transparent();
  }
  source->color = context.style.lighting_color.resolve(context.style);
  const bool specular = context.element.local_name() == "feSpecularLighting";
  const float exponent = specular ? attributes.real(AttributeId::kSpecularExponent, 1) : 1;
  if (exponent < 1 || exponent > 128) {
    context.not_drawn("<feSpecularLighting>", "its specularExponent is not from 1 to 128");
    return transparent();
  }
  return fe::Lighting{
      .light = *source,
      .specular = specular,
      .surface_scale = attributes.real(AttributeId::kSurfaceScale, 1),
      .constant = std::max(
          attributes.real(specular ? AttributeId::kSpecularConstant : AttributeId::kDiffuseConstant, 1),
          0.0F),
      .specular_exponent = exponent};
}

fe::Operation morphology(const Attributes& attributes) {
  return fe::Morphology{attributes.scaled(attributes.extent(AttributeId::kRadius, 0)),
                        attributes.keyword(AttributeId::kOperator, "erode dilate", false)};
}

fe::Operation offset(const Attributes& attributes) { return fe::Offset{attributes.offset(0)}; }

fe::Operation turbulence(const Attributes& attributes) {
  const auto whole = [&](AttributeId name, double fallback, double least) {
    constexpr double kGreatest = std::numeric_limits<std::int32_t>::max();
    return static_cast<std::int32_t>(
        std::clamp(attributes.context.number(name).value_or(fallback), least, kGreatest));
  };
  return fe::Turbulence{
      .base_frequency = attributes.extent(AttributeId::kBaseFrequency, 0),
      .octaves = static_cast<std::uint32_t>(whole(AttributeId::kNumOctaves, 1, 0)),
      .seed = whole(AttributeId::kSeed, 0, std::numeric_limits<std::int32_t>::min()),
      .fractal_noise = attributes.keyword(AttributeId::kType, "turbulence fractalNoise", false),
      .stitch_tiles = attributes.keyword(AttributeId::kStitchTiles, "noStitch stitch", false)};
}

template <typename Operation>
fe::Operation plain(const Attributes& /*attributes*/) {
  return Operation{};
}

struct Kind {
  std::string_view name;
  std::size_t input_count;
  fe::Operation (*read)(const Attributes&);
};

constexpr auto kKinds = std::to_array<Kind>({
    {"feBlend", 2, blend},
    {"feColorMatrix", 1, color_matrix},
    {"feComponentTransfer", 1, component_transfer},
    {"feComposite", 2, composite},
    {"feConvolveMatrix", 1, convolve_matrix},
    {"feDiffuseLighting", 1, lighting},
    {"feDisplacementMap", 2, displacement_map},
    {"feDropShadow", 1, drop_shadow},
    {"feFlood", 0, flood},
    {"feGaussianBlur", 1, gaussian_blur},
    {"feImage", 0, plain<fe::Offset>},
    {"feMerge", 0, plain<fe::Merge>},
    {"feMorphology", 1, morphology},
    {"feOffset", 1, offset},
    {"feSpecularLighting", 1, lighting},
    {"feTile", 1, plain<fe::Tile>},
    {"feTurbulence", 0, turbulence},
});

}  // namespace

std::optional<PrimitiveElement> read_primitive(const Context& context, const Rect& unit_box) {
  const auto kind = std::ranges::find(kKinds, context.element.local_name(), &Kind::name);
  if (kind == kKinds.end()) return std::nullopt;
  return PrimitiveElement{kind->read({context, unit_box}), kind->input_count};
}

}  // namespace druse::svg
