#include "svg/syntax/basic_shape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "svg/syntax/path_data.h"

namespace druse::svg {
namespace {

using css::Length;
using css::Reader;
using css::Units;
/// Top, right, bottom and left; or corners clockwise from the top left.
using Sides = std::array<Length, 4>;

struct Coordinate {
  Length offset;
  bool horizontal = false;
  bool vertical = false;
  bool is_length = false;
};

std::optional<Coordinate> read_coordinate(Reader& reader, const Units& units) {
  if (const auto side = reader.take_one_of("left right top bottom")) {
    return Coordinate{Length::percent(*side % 2 == 0 ? 0 : 100), *side < 2, *side >= 2};
  }
  if (reader.take_keyword("center")) return Coordinate{Length::percent(50)};
  return read_length(reader, units).transform([](const Length& length) {
    return Coordinate{length, false, false, true};
  });
}

std::optional<Sides> read_sides(Reader& reader, const Units& units) {
  Sides sides;
  for (std::size_t index = 0; index < sides.size(); ++index) {
    const std::optional<Length> length = read_length(reader, units);
    if (!length && index == 0) return std::nullopt;
    sides[index] = length.value_or(sides[index < 2 ? 0 : index - 2]);
  }
  return sides;
}

Path rounded_box(const Rect& rect, std::array<Point, 4> radii) {
  if (rect.empty()) return {};
  const double scale =
      std::min({1.0, rect.width / (radii[0].x + radii[1].x), rect.width / (radii[2].x + radii[3].x),
                rect.height / (radii[1].y + radii[2].y), rect.height / (radii[3].y + radii[0].y)});
  if (std::ranges::all_of(radii, [](Point radius) { return radius.x <= 0 || radius.y <= 0; }))
    return Path::rect(rect);
  const std::array<Point, 4> corners = {
      {{rect.x, rect.y}, {rect.right(), rect.y}, {rect.right(), rect.bottom()}, {rect.x, rect.bottom()}}};
  constexpr std::array<Point, 4> kLeaving = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  Path path;
  for (std::size_t index = 0; index < 4; ++index) {
    const auto along = [&](Point direction) {
      return corners[index] + Point{direction.x * radii[index].x, direction.y * radii[index].y} * scale;
    };
    const Point start = along(kLeaving[(index + 1) % 4]);
    (index == 0 ? path.move_to(start) : path.line_to(start))
        .conic_to(corners[index], along(kLeaving[index]), std::numbers::sqrt2 / 2);
  }
  return path.close();
}

/// Reads what may follow the edges of inset(), rect() and xywh().
std::optional<BasicShape> read_rounding(Reader& reader, const Units& units, std::function<Rect(Size)> place) {
  std::optional<Sides> across = reader.take_keyword("round") ? read_sides(reader, units) : Sides{};
  std::optional<Sides> down = reader.take_delimiter('/') ? read_sides(reader, units) : across;
  if (!across || !down) return std::nullopt;
  return BasicShape{[place = std::move(place), across = *across, down = *down](const Rect& box) {
    const Rect rect = place({box.width, box.height});
    std::array<Point, 4> radii;
    for (std::size_t index = 0; index < 4; ++index) {
      radii[index] = {std::max(0.0, across[index].resolve(box.width)),
                      std::max(0.0, down[index].resolve(box.height))};
    }
    return rounded_box({box.x + rect.x, box.y + rect.y, rect.width, rect.height}, radii);
  }};
}

std::optional<BasicShape> read_inset(Reader& reader, const Units& units) {
  const std::optional<Sides> insets = read_sides(reader, units);
  if (!insets) return std::nullopt;
  return read_rounding(reader, units, [v = *insets](Size box) {
    return Rect::from_edges(v[3].resolve(box.width), v[0].resolve(box.height),
                            box.width - v[1].resolve(box.width), box.height - v[2].resolve(box.height));
  });
}

std::optional<BasicShape> read_rect(Reader& reader, const Units& units, bool by_edges) {
  Sides v = {Length{}, Length::percent(100), Length::percent(100), Length{}};
  for (Length& value : v) {
    if (by_edges && reader.take_keyword("auto")) continue;
    const std::optional<Length> length = read_length(reader, units);
    if (!length) return std::nullopt;
    value = *length;
  }
  return read_rounding(reader, units, [v, by_edges](Size box) {
    const auto [width, height] = box;
    if (!by_edges)
      return Rect{v[0].resolve(width), v[1].resolve(height), v[2].resolve(width), v[3].resolve(height)};
    return Rect::from_edges(v[3].resolve(width), v[0].resolve(height), v[1].resolve(width),
                            v[2].resolve(height));
  });
}

struct Radius {
  enum class Kind : std::uint8_t { kClosestSide, kFarthestSide, kLength, kAbsent };
  Kind kind = Kind::kAbsent;
  Length length = {};

  double resolve(double base, std::initializer_list<double> side_distances) const {
    if (kind == Kind::kLength) return length.resolve(base);
    return kind == Kind::kFarthestSide ? std::max(side_distances) : std::min(side_distances);
  }
};

Radius read_radius(Reader& reader, const Units& units) {
  if (const auto side = reader.take_one_of("closest-side farthest-side"))
    return {static_cast<Radius::Kind>(*side)};
  const std::optional<Length> length = read_length(reader, units);
  return length ? Radius{Radius::Kind::kLength, *length} : Radius{};
}

std::optional<BasicShape> read_ellipse(Reader& reader, const Units& units, bool circle) {
  const Radius across = read_radius(reader, units);
  const Radius down = circle ? across : read_radius(reader, units);
  const bool one_radius = across.kind != Radius::Kind::kAbsent && down.kind == Radius::Kind::kAbsent;
  if (one_radius || across.length.is_negative() || down.length.is_negative()) return std::nullopt;
  const std::optional<Position> position =
      reader.take_keyword("at") ? read_position(reader, units) : Position::center();
  if (!position) return std::nullopt;
  return BasicShape{[across, down, position = *position, circle](const Rect& box) {
    const Point center = position.resolve(box);
    const double left = std::abs(center.x - box.x);
    const double right = std::abs(center.x - box.right());
    const double top = std::abs(center.y - box.y);
    const double bottom = std::abs(center.y - box.bottom());
    const double diagonal = std::hypot(box.width, box.height) / std::numbers::sqrt2;
    if (circle) return Path::circle(center, across.resolve(diagonal, {left, right, top, bottom}));
    return Path::ellipse(center, across.resolve(box.width, {left, right}),
                         down.resolve(box.height, {top, bottom}));
  }};
}

FillRule read_leading_rule(Reader& reader) {
  const std::optional<std::size_t> rule = reader.take_one_of("nonzero evenodd");
  if (rule) reader.take_delimiter(',');
  return static_cast<FillRule>(rule.value_or(0));
}

std::optional<BasicShape> read_polygon(Reader& reader, const Units& units) {
  const FillRule rule = read_leading_rule(reader);
  std::vector<Position> vertices;
  do {
    const std::optional<Length> x = read_length(reader, units);
    const std::optional<Length> y = read_length(reader, units);
    if (!x || !y) return std::nullopt;
    vertices.push_back({*x, *y});
  } while (reader.take_delimiter(','));
  const auto outline = [vertices = std::move(vertices)](const Rect& box) {
    std::vector<Point> points;
    points.reserve(vertices.size());
    for (const Position& vertex : vertices) points.push_back(vertex.resolve(box));
    return Path::polygon(points);
  };
  return BasicShape{outline, rule};
}

std::optional<BasicShape> read_path(Reader& reader) {
  const FillRule rule = read_leading_rule(reader);
  const std::optional<css::Token> string = reader.take(css::TokenKind::kString);
  if (!string) return std::nullopt;
  const std::string data = string->value();
  ParsedPath parsed = parse_path_data(data);
  if (!parsed.error.empty()) return std::nullopt;
  const auto outline = [path = std::move(parsed.path)](const Rect& box) {
    return path.transformed(Transform::translate(box.x, box.y));
  };
  return BasicShape{outline, rule};
}

}  // namespace

Point Position::resolve(const Rect& box) const {
  const Point offset = {x.resolve(box.width), y.resolve(box.height)};
  return {from_right ? box.right() - offset.x : box.x + offset.x,
          from_bottom ? box.bottom() - offset.y : box.y + offset.y};
}

std::optional<Position> read_short_position(Reader& reader, const Units& units) {
  Reader ahead = reader;
  const std::optional<Coordinate> first = read_coordinate(ahead, units);
  if (!first) return std::nullopt;
  Coordinate x = *first;
  Coordinate y = read_coordinate(ahead, units).value_or(Coordinate{Length::percent(50)});
  // Only keywords may come in the other order.
  if ((x.vertical || y.horizontal) && !x.is_length && !y.is_length) std::swap(x, y);
  if (x.vertical || y.horizontal) return std::nullopt;
  reader = ahead;
  return Position{x.offset, y.offset};
}

std::optional<Position> read_position(Reader& reader, const Units& units) {
  Reader ahead = reader;
  Position position = Position::center();
  std::array<bool, 2> seen = {};
  bool has_offset = false;
  for (int count = 0; count < 2; ++count) {
    if (ahead.take_keyword("center")) continue;
    const std::optional<std::size_t> side = ahead.take_one_of("left right top bottom");
    if (!side || std::exchange(seen[*side / 2], true)) return read_short_position(reader, units);
    const std::optional<Length> offset = read_length(ahead, units);
    has_offset = has_offset || offset;
    (*side < 2 ? position.x : position.y) = offset.value_or(Length{});
    (*side < 2 ? position.from_right : position.from_bottom) = *side % 2 == 1;
  }
  if (!has_offset) return read_short_position(reader, units);
  reader = ahead;
  return position;
}

std::optional<BasicShape> read_basic_shape(Reader& reader, const Units& units) {
  Reader ahead = reader;
  const css::Token function = ahead.next();
  Reader arguments(function.contents);
  std::optional<BasicShape> shape;
  if (function.is_function("inset")) shape = read_inset(arguments, units);
  if (function.is_function("rect")) shape = read_rect(arguments, units, true);
  if (function.is_function("xywh")) shape = read_rect(arguments, units, false);
  if (function.is_function("circle")) shape = read_ellipse(arguments, units, true);
  if (function.is_function("ellipse")) shape = read_ellipse(arguments, units, false);
  if (function.is_function("polygon")) shape = read_polygon(arguments, units);
  if (function.is_function("path")) shape = read_path(arguments);
  if (!shape || !arguments.at_end()) return std::nullopt;
  reader = ahead;
  return shape;
}

}  // namespace druse::svg
