#include "svg/gradient_image.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace druse::svg {
namespace {

/// Its position is a share of the gradient line, and may lie anywhere.
struct LineStop {
  double position = 0;
  Color color;
};

/// Gives every stop a position, in order: https://www.w3.org/TR/css-images-4/#color-stop-fixup
std::vector<double> fixed_positions(const std::vector<GradientFunction::Stop>& stops, double line_length) {
  constexpr double kFarthest = 1e9;
  const auto share = [&](const css::Length& length) {
    return std::fmin(std::fmax(length.resolve(line_length) / line_length, -kFarthest), kFarthest);
  };
  std::vector<double> positions(stops.size(), stops.front().position.transform(share).value_or(0));
  std::size_t placed = 0;
  for (std::size_t index = 1; index < stops.size(); ++index) {
    if (!stops[index].position && index + 1 < stops.size()) continue;
    const double position = std::max(positions[placed], stops[index].position.transform(share).value_or(1));
    for (std::size_t between = placed + 1; between <= index; ++between) {
      positions[between] =
          std::lerp(positions[placed], position,
                    static_cast<double>(between - placed) / static_cast<double>(index - placed));
    }
    placed = index;
  }
  return positions;
}

/// The colours between two stops. Scenes interpolate in sRGB with straight alpha, so stops are added until
/// that comes within half a level of what CSS asks for.
struct Transition {
  LineStop from;
  LineStop to;
  double hint = 0.5;  ///< The share of the way at which the colours are half mixed.
  css::InterpolationMethod method;

  void append_to(std::vector<LineStop>& stops) const {
    const Color first = color_at(0);
    if (first != stops.back().color) stops.push_back({from.position, first});
    subdivide(0, first, 1, color_at(1), stops);
  }

 private:
  Color color_at(double share) const {
    const double weight = hint <= 0 || hint >= 1 ? static_cast<double>(hint <= 0)
                                                 : std::pow(share, std::log(0.5) / std::log(hint));
    const Color color = css::mix(from.color, to.color, weight, method);
    // A transparent end takes the colour that fades into it.
    return color.alpha > 0 ? color : (from.color.alpha > 0 ? from : to).color.with_alpha(0);
  }

  void subdivide(double start, Color first, double end, Color last, std::vector<LineStop>& stops) const {
    constexpr double kLeastShare = 1.0 / 64;
    const auto strays_at = [&](double share) {
      const Color wanted = color_at(std::lerp(start, end, share));
      const auto error = [&](float Color::* channel) {
        return std::abs(std::lerp(first.*channel, last.*channel, share) - wanted.*channel);
      };
      const double color_error = std::max({error(&Color::red), error(&Color::green), error(&Color::blue)});
      return std::max(color_error * wanted.alpha, error(&Color::alpha)) > 0.5 / 255;
    };
    if (end - start <= kLeastShare || (!strays_at(0.5) && !strays_at(0.2)))
      return stops.push_back({std::lerp(from.position, to.position, end), last});
    const double middle = (start + end) / 2;
    const Color color = color_at(middle);
    subdivide(start, first, middle, color, stops);
    subdivide(middle, color, end, last, stops);
  }
};

std::vector<LineStop> line_stops(const GradientFunction& gradient, double line_length) {
  const std::vector<double> positions = fixed_positions(gradient.stops, line_length);
  std::vector<LineStop> stops;
  LineStop previous;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const std::optional<Color>& color = gradient.stops[index].color;
    if (!color) continue;
    const LineStop stop = {positions[index], *color};
    if (index > 0 && stop.position > previous.position) {
      Transition transition = {.from = previous, .to = stop, .method = gradient.method};
      if (!gradient.stops[index - 1].color)
        transition.hint = (positions[index - 1] - previous.position) / (stop.position - previous.position);
      transition.append_to(stops);
    }
    if (stops.empty() || stops.back().position != stop.position || stops.back().color != stop.color)
      stops.push_back(stop);
    previous = stop;
  }
  return stops;
}

/// No circle has a negative radius, so a radial gradient's stops must not lie before its centre.
void start_at_center(std::vector<LineStop>& stops, bool repeats) {
  const double first = stops.front().position;
  if (first >= 0) return;
  if (const double period = stops.back().position - first; repeats && period > 0) {
    for (LineStop& stop : stops) stop.position += std::ceil(-first / period) * period;
    return;
  }
  const auto after = std::ranges::find_if(stops, [](const LineStop& stop) { return stop.position > 0; });
  LineStop& before = *(after - 1);
  if (after != stops.end()) {
    before.color = css::mix(before.color, after->color, before.position / (before.position - after->position),
                            {css::ColorSpace::kSrgb});
  }
  before.position = 0;
  stops.erase(stops.begin(), after - 1);
}

/// The stretch of the gradient line from `first` to `last`, with the stops as offsets along it.
struct Ramp {
  double first = 0;
  double last = 1;
  std::vector<GradientStop> stops = {};
  Spread spread = Spread::kPad;
};

Ramp ramp_of(const GradientFunction& gradient, double line_length) {
  std::vector<LineStop> stops = line_stops(gradient, line_length);
  if (gradient.kind == GradientFunction::Kind::kRadial) start_at_center(stops, gradient.repeats);
  Ramp ramp = {std::min(stops.front().position, 0.0), std::max(stops.back().position, 1.0)};
  if (gradient.repeats) ramp = {stops.front().position, stops.back().position, {}, Spread::kRepeat};
  if (ramp.first == ramp.last) return {.stops = {{0, stops.back().color}}};
  for (const auto& [position, color] : stops)
    ramp.stops.push_back({static_cast<float>((position - ramp.first) / (ramp.last - ramp.first)), color});
  return ramp;
}

Paint linear_paint(const GradientFunction& gradient, const Rect& box) {
  // Towards a corner, the line is at right angles to the diagonal between the other two.
  const double radians = gradient.corner
                             ? std::atan2(gradient.corner->x * box.height, -gradient.corner->y * box.width)
                             : gradient.degrees * std::numbers::pi / 180;
  const Point direction = {std::sin(radians), -std::cos(radians)};
  const double length = std::abs(box.width * direction.x) + std::abs(box.height * direction.y);
  const Point center = Position::center().resolve(box);
  Ramp ramp = ramp_of(gradient, length);
  return LinearGradient{center + direction * ((ramp.first - 0.5) * length),
                        center + direction * ((ramp.last - 0.5) * length), std::move(ramp.stops),
                        ramp.spread};
}

Point radii_of(const GradientFunction& gradient, Point center, const Rect& box) {
  if (!gradient.radii.empty())
    return {gradient.radii.front().resolve(box.width), gradient.radii.back().resolve(box.height)};
  if (gradient.is_circle) return Point{1, 1} * distance_to(gradient.extent, center, box);
  return distances_to(gradient.extent, center, box) *
         (gradient.extent >= Extent::kClosestCorner ? std::numbers::sqrt2 : 1);
}

Paint radial_paint(const GradientFunction& gradient, const Rect& box) {
  const Point center = gradient.center.resolve(box);
  const Point stated = radii_of(gradient, center, box);
  // An ending shape with no area is a very small one: https://www.w3.org/TR/css-images-3/#degenerate-radials
  const double least = 1e-6 * std::max(box.width, box.height);
  const Point radii = {std::max(stated.x, least), std::max(stated.y, least)};
  Ramp ramp = ramp_of(gradient, radii.x);
  return RadialGradient{.radius = ramp.last,
                        .focal_radius = ramp.first,
                        .stops = std::move(ramp.stops),
                        .spread = ramp.spread,
                        .transform = {radii.x, 0, 0, radii.y, center.x, center.y}};
}

Paint conic_paint(const GradientFunction& gradient, const Rect& box) {
  const Point center = gradient.center.resolve(box);
  Ramp ramp = ramp_of(gradient, 1);
  return ConicGradient{
      .start_degrees = 360 * ramp.first,
      .end_degrees = 360 * ramp.last,
      .stops = std::move(ramp.stops),
      .spread = ramp.spread,
      .transform = Transform::translate(center.x, center.y) * Transform::rotate(gradient.degrees - 90)};
}

}  // namespace

Paint gradient_paint(const GradientFunction& gradient, const Rect& box) {
  switch (gradient.kind) {
    case GradientFunction::Kind::kLinear: return linear_paint(gradient, box);
    case GradientFunction::Kind::kRadial: return radial_paint(gradient, box);
    case GradientFunction::Kind::kConic: break;
  }
  return conic_paint(gradient, box);
}

}  // namespace druse::svg
