// The properties of CSS Motion Path.

#include <array>
#include <utility>

#include "svg/motion_path.h"
#include "svg/style/grouped_property.h"
#include "svg/style/values.h"

namespace druse::svg {
namespace {

using css::Reader;

std::optional<Ray> ray(Reader& arguments, const ValueContext& context) {
  Ray read;
  std::optional<double> degrees;
  while (!arguments.at_end()) {
    if (const std::optional<Extent> extent = read_extent(arguments)) {
      read.extent = *extent;
    } else if (arguments.take_keyword("at")) {
      const std::optional<Position> start = read_position(arguments, context.style.units);
      if (!start) return std::nullopt;
      read.start = *start;
    } else if (std::exchange(degrees, css::read_angle(arguments)) || !degrees) {
      return std::nullopt;
    }
  }
  read.degrees = degrees.value_or(0);
  return degrees ? std::optional(read) : std::nullopt;
}

std::optional<MotionPath::Course> course(Reader& reader, const ValueContext& context) {
  std::optional<MotionPath::Course> read;
  if (std::optional<std::string> url = reader.take_url()) {
    read = std::move(*url);
  } else if (const std::optional<Reader> arguments = reader.take_function("ray")) {
    read = css::parse_whole(arguments->rest(), ray, context);
  } else {
    read = read_basic_shape(reader, context.style.units);
  }
  // In SVG each of these is the viewport.
  reader.take_keyword("border-box|padding-box|content-box|fill-box|stroke-box|view-box");
  return read;
}

std::optional<OffsetRotation> offset_rotation(Reader& reader, const ValueContext& /*context*/) {
  std::optional<double> degrees = css::read_angle(reader);
  const std::optional<std::size_t> heading = reader.take_one_of("auto reverse");
  if (!degrees) degrees = css::read_angle(reader);
  if (!heading && !degrees) return std::nullopt;
  return OffsetRotation{heading.has_value(), degrees.value_or(0) + (heading == 1 ? 180 : 0)};
}

std::optional<Position> offset_anchor(Reader& reader, const ValueContext& context) {
  return read_position(reader, context.style.units);
}

constexpr auto kCourse = values::shared<course>;
constexpr auto kAnchor = values::shared<offset_anchor, "auto">;

template <auto kMember, auto kRead>
constexpr Property motion_property(std::string_view name) {
  return grouped_property<&Style::offset, kMember, kRead>(name, Written::kInCssOnly);
}

constexpr std::array kMotionProperties = {
    motion_property<&MotionPath::course, kCourse>("offset-path"),
    motion_property<&MotionPath::distance, values::length>("offset-distance"),
    motion_property<&MotionPath::rotation, offset_rotation>("offset-rotate"),
    motion_property<&MotionPath::anchor, kAnchor>("offset-anchor"),
};

bool split_offset(Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  reader.take_keyword("normal");
  const std::optional<std::string_view> path = values::text_of(reader, context, kCourse);
  if (path) values::split_any_order(reader, context, parts.subspan(1), values::length, offset_rotation);
  parts[0] = path.value_or(parts[0]);
  if (!reader.take_delimiter('/')) return true;
  const std::optional<std::string_view> anchor = values::text_of(reader, context, kAnchor);
  parts[3] = anchor.value_or(parts[3]);
  return anchor.has_value();
}

constexpr std::array kMotionShorthands = {
    Shorthand{"offset", "offset-path offset-distance offset-rotate offset-anchor", split_offset},
};

}  // namespace

std::span<const Property> motion_properties() { return kMotionProperties; }

std::span<const Shorthand> motion_shorthands() { return kMotionShorthands; }

}  // namespace druse::svg
