#include "filter/expression.h"

#include <algorithm>
#include <cmath>

namespace druse::filter {
namespace {

/// The pixels that are read when `wanted` is asked of a picture that is extended past `edges`.
Interval through_edges(Interval wanted, Interval edges, fe::EdgeMode mode) {
  if (mode == fe::EdgeMode::kDuplicate) {
    return {std::min(wanted.begin, edges.end - 1), std::max(wanted.end, edges.begin + 1)};
  }
  const bool crosses = wanted.begin < edges.begin || wanted.end > edges.end;
  return mode == fe::EdgeMode::kWrap && crosses ? edges : wanted;
}

/// The part of its first input that an operation reads to produce `area`.
struct Footprint {
  PixelRect area;
  PixelRect input_bounds;

  PixelRect operator()(const auto& /*per_pixel*/) const { return area; }
  PixelRect operator()(const op::Shift& shift) const { return area.moved(-shift.dx, -shift.dy); }
  PixelRect operator()(const op::Lighting& /*lighting*/) const { return area.inflated(1, 1); }

  PixelRect operator()(const op::Enlarge& enlarge) const {
    const auto samples = [](Interval pixels, std::int32_t step) -> Interval {
      if (step == 1) return pixels;
      return {floor_divide(pixels.begin + step / 2, step) - 1, floor_divide(pixels.end + step / 2, step) + 2};
    };
    const Interval x = samples(along(area, false), enlarge.step_x);
    const Interval y = samples(along(area, true), enlarge.step_y);
    return {x.begin, y.begin, x.end, y.end};
  }

  PixelRect operator()(const op::Blur& blur) const {
    const auto [begin, end] = along(area, blur.vertical);
    const Interval pixels = {begin * blur.step - blur.reach, (end - 1) * blur.step + blur.reach + 1};
    return with_interval(area, blur.vertical,
                         through_edges(pixels, along(blur.edges, blur.vertical), blur.edge_mode));
  }

  PixelRect operator()(const op::Morphology& pass) const {
    const auto [begin, end] = along(area, pass.vertical);
    return with_interval(area, pass.vertical, {begin + pass.first, end + pass.first + pass.span});
  }

  PixelRect operator()(const op::Convolve& convolve) const {
    const fe::ConvolveMatrix& matrix = *convolve.matrix;
    const auto read = [&](bool vertical, std::uint32_t size, std::uint32_t target) {
      const auto [begin, end] = along(area, vertical);
      const Interval wanted = {begin - static_cast<std::int32_t>(target),
                               end + static_cast<std::int32_t>(size - 1 - target)};
      return through_edges(wanted, along(convolve.edges, vertical), matrix.edge_mode);
    };
    const Interval x = read(false, matrix.columns, matrix.target_x);
    const Interval y = read(true, matrix.rows, matrix.target_y);
    return {x.begin, y.begin, x.end, y.end};
  }

  PixelRect operator()(const op::Displace& displace) const {
    return area.inflated(floor_pixel(std::abs(displace.map.scale.x) / 2) + 1,
                         floor_pixel(std::abs(displace.map.scale.y) / 2) + 1);
  }

  PixelRect operator()(const op::Tile& tile) const {
    const auto read = [&](bool vertical) {
      const Interval cell = along(tile.cell, vertical);
      const auto [begin, end] = along(area, vertical);
      const std::int32_t period = cell.end - cell.begin;
      const std::int32_t distance = floor_divide(begin - cell.begin, period) * period;
      const Interval first = {begin - distance, std::min(end - distance, cell.end)};
      if (end - distance <= cell.end) return first;
      // It wraps round to the cell's start. Either stretch may lie where the input has nothing.
      const Interval second = {cell.begin, std::min(end - distance - period, cell.end)};
      const Interval held = along(input_bounds, vertical);
      if (held.end <= first.begin) return second;
      return held.begin >= second.end ? first : cell;
    };
    const Interval x = read(false);
    const Interval y = read(true);
    return {x.begin, y.begin, x.end, y.end};
  }
};

}  // namespace

std::int32_t floor_pixel(double value) {
  constexpr double kLimit = FilterSpace::kFarthest;
  const double clamped = std::isnan(value) ? 0 : std::clamp(value, -kLimit, kLimit);
  // Quicker than std::floor without SSE4.1, and planning a frame's filters calls this often.
  const auto truncated = static_cast<std::int32_t>(clamped);
  return truncated - (clamped < truncated ? 1 : 0);
}

PixelRect FilterSpace::pixels(const Rect& user) const {
  if (user.empty()) return {};
  const auto first = [](double edge) { return floor_pixel(edge + kSlackPx); };
  const auto past = [](double edge) { return -floor_pixel(kSlackPx - edge); };
  return {first(user.x * scale.x + offset.x), first(user.y * scale.y + offset.y),
          past(user.right() * scale.x + offset.x), past(user.bottom() * scale.y + offset.y)};
}

void Expression::demand(const PixelRect& output_area) {
  for (Term& term : terms) term.needed = {};
  const auto need = [this](TermId id, const PixelRect& area) {
    terms[id].needed = terms[id].needed.united(area.intersected(terms[id].bounds));
  };
  need(output, output_area);
  for (TermId id = output; id != Term::kTransparent; --id) {
    const Term& term = terms[id];
    if (term.needed.empty()) continue;
    need(term.inputs[0], std::visit(Footprint{term.needed, terms[term.inputs[0]].bounds}, term.operation));
    need(term.inputs[1], term.needed);
  }
}

}  // namespace druse::filter
