#include "svg/animation/easing.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "css/numeric.h"

namespace druse::svg::animation {
namespace {

/// One coordinate of a cubic from 0 to 1.
double bezier(double first, double second, double t) {
  return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t;
}

}  // namespace

Easing Easing::cubic(Point first, Point second) {
  Easing easing;
  easing.controls_ = {first, second};
  return easing;
}

Easing Easing::steps(double count, bool jumps_at_start, bool jumps_at_end) {
  Easing easing;
  easing.step_count_ = count;
  easing.jumps_at_start_ = jumps_at_start;
  easing.jumps_at_end_ = jumps_at_end;
  return easing;
}

std::optional<Easing> Easing::read(css::Reader& reader) {
  if (reader.take_keyword("linear")) return Easing();
  if (reader.take_keyword("ease")) return ease();
  if (reader.take_keyword("ease-in")) return cubic({0.42, 0}, {1, 1});
  if (reader.take_keyword("ease-out")) return cubic({0, 0}, {0.58, 1});
  if (reader.take_keyword("ease-in-out")) return cubic({0.42, 0}, {0.58, 1});
  if (const auto side = reader.take_one_of("step-start step-end")) return steps(1, side == 0, side == 1);
  css::Reader ahead = reader;
  const css::Token function = ahead.next();
  std::optional<Easing> easing;
  if (function.is_function("cubic-bezier")) easing = read_cubic(css::Reader(function.contents));
  if (function.is_function("steps")) easing = read_steps(css::Reader(function.contents));
  if (function.is_function("linear")) easing = read_stops(css::Reader(function.contents));
  if (easing) reader = ahead;
  return easing;
}

std::optional<Easing> Easing::read_cubic(css::Reader arguments) {
  std::array<double, 4> v = {};
  for (double& coordinate : v) {
    const std::optional<double> number = css::parse_whole(arguments.take_until(','), css::read_number);
    if (!number) return std::nullopt;
    coordinate = *number;
  }
  if (!arguments.at_end() || std::min(v[0], v[2]) < 0 || std::max(v[0], v[2]) > 1) return std::nullopt;
  return cubic({v[0], v[1]}, {v[2], v[3]});
}

std::optional<Easing> Easing::read_steps(css::Reader arguments) {
  const double count = std::floor(css::read_number(arguments).value_or(0));
  // The first bit of the position is a jump at the start, and the second one at the end.
  const std::optional<std::size_t> jumps =
      arguments.take_delimiter(',')
          ? arguments.take_one_of("jump-none jump-start|start jump-end|end jump-both")
          : 2;
  if (!jumps || !arguments.at_end() || count < (jumps == 0 ? 2 : 1)) return std::nullopt;
  return steps(count, *jumps % 2 == 1, *jumps >= 2);
}

std::optional<Easing> Easing::read_stops(css::Reader arguments) {
  std::vector<Point> stops;
  std::size_t last_placed = 0;
  // Stops with no position are spread evenly between those around them.
  const auto place = [&](double x, double y) {
    const double start = stops.empty() ? x : stops[last_placed].x;
    stops.push_back({std::max(x, start), y});
    const auto gaps = static_cast<double>(stops.size() - 1 - last_placed);
    for (std::size_t index = last_placed + 1; index < stops.size(); ++index)
      stops[index].x = std::lerp(start, std::max(x, start), static_cast<double>(index - last_placed) / gaps);
    last_placed = stops.size() - 1;
  };
  do {
    const std::optional<double> y = css::read_number(arguments);
    if (!y) return std::nullopt;
    const std::size_t count = stops.size();
    while (const std::optional<double> x = css::read_percentage(arguments)) place(*x, *y);
    if (stops.size() > count) continue;
    if (stops.empty() || arguments.at_end()) {
      place(stops.empty() ? 0 : 1, *y);
    } else {
      stops.push_back({0, *y});
    }
  } while (arguments.take_delimiter(','));
  if (!arguments.at_end() || stops.size() < 2) return std::nullopt;
  Easing easing;
  easing.stops_ = std::make_shared<const std::vector<Point>>(std::move(stops));
  return easing;
}

double Easing::operator()(double progress, bool is_before) const {
  if (step_count_ > 0) {
    const double exact = progress * step_count_;
    const double jumps = step_count_ - 1 + (jumps_at_start_ ? 1 : 0) + (jumps_at_end_ ? 1 : 0);
    const double step =
        std::floor(exact) + (jumps_at_start_ ? 1 : 0) - (is_before && exact == std::floor(exact) ? 1 : 0);
    return std::clamp(step, 0.0, jumps) / jumps;
  }
  if (stops_) {
    const auto next =
        std::ranges::upper_bound(stops_->begin() + 1, stops_->end() - 1, progress, {}, &Point::x);
    const Point previous = *(next - 1);
    return next->x == previous.x
               ? next->y
               : std::lerp(previous.y, next->y, (progress - previous.x) / (next->x - previous.x));
  }
  if (controls_.empty() || progress <= 0 || progress >= 1) return progress;
  double t = 0.5;
  for (int halving = 2; halving <= 32; ++halving)
    t += std::ldexp(bezier(controls_[0].x, controls_[1].x, t) < progress ? 1 : -1, -halving);
  return bezier(controls_[0].y, controls_[1].y, t);
}

}  // namespace druse::svg::animation
