#include "cpu/polyline.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>

namespace druse::cpu {
namespace {

constexpr float kBreak = std::numeric_limits<float>::quiet_NaN();

Point transposed(Point point) { return {point.y, point.x}; }

/// Where the line is at `x`. It works from the nearer end, and gives a line and its reverse the same result.
Point point_at_x(Point a, Point b, double x) {
  if (b.x < a.x) std::swap(a, b);
  const Point near = x - a.x < b.x - x ? a : b;
  return {x, near.y + (x - near.x) * ((b.y - a.y) / (b.x - a.x))};
}

/// Calls `add` with each point where the line crosses the two limits of x, in order, and then with its end.
template <typename Add>
void cut_at_x(Point from, Point to, double low, double high, const Add& add) {
  for (const double x : from.x < to.x ? std::array{low, high} : std::array{high, low}) {
    if (std::min(from.x, to.x) < x && x < std::max(from.x, to.x)) add(point_at_x(from, to, x));
  }
  add(to);
}

}  // namespace

void PolylineWriter::begin(const std::optional<Box>& clip) {
  points_.clear();
  merged_points_ = 0;
  clip_ = clip;
}

void PolylineWriter::move_to(Point point) {
  if (!points_.empty()) points_.push_back({kBreak, kBreak});
  pen_ = point;
  clip_ ? add_clamped(point) : line_to(point);
}

void PolylineWriter::add_clamped(Point point) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): its callers have checked.
  const auto [left, top, right, bottom] = *clip_;
  const FloatPoint clamped = {static_cast<float>(point.x > left ? std::min(point.x, right) : left),
                              static_cast<float>(point.y > top ? std::min(point.y, bottom) : top)};
  if (points_.empty() || points_.back() != clamped) return points_.push_back(clamped);
  ++merged_points_;
}

void PolylineWriter::clip_line_to(Point point) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): its caller has checked.
  const auto [left, top, right, bottom] = *clip_;
  const Point start = std::exchange(pen_, point);
  Point from = start;
  cut_at_x(transposed(start), transposed(point), top, bottom, [&](Point lying) {
    const Point to = transposed(lying);
    cut_at_x(std::exchange(from, to), to, left, right, [this](Point cut) { add_clamped(cut); });
  });
}

const Run* PolylineWriter::finish(Arena& arena, std::size_t thread) {
  const std::size_t lines = std::max(points_.size(), 1UZ) - 1;
  const std::size_t runs = std::max((lines + Run::kMostLines - 1) / Run::kMostLines, 1UZ);
  auto* memory = arena.allocate<std::byte>(thread, runs * sizeof(Run) + (lines + runs) * sizeof(FloatPoint));
  const Run* first_run = reinterpret_cast<const Run*>(memory);
  for (std::size_t index = 0; index < runs; ++index) {
    const std::size_t first = index * Run::kMostLines;
    const auto count = static_cast<std::uint32_t>(std::min(points_.size() - first, Run::kMostLines + 1UZ));
    auto* xs = reinterpret_cast<float*>(memory + sizeof(Run));
    constexpr float kFar = std::numeric_limits<float>::infinity();
    std::array<float, 4> bounds = {kFar, kFar, -kFar, -kFar};
    for (std::uint32_t at = 0; at < count; ++at) {
      const auto [x, y] = points_[first + at];
      xs[at] = x;
      xs[count + at] = y;
      // In this order they pass over a break.
      bounds = {std::min(bounds[0], x), std::min(bounds[1], y), std::max(bounds[2], x),
                std::max(bounds[3], y)};
    }
    memory += (new (memory) Run{bounds, count, index + 1 == runs})->bytes();
  }
  return first_run;
}

}  // namespace druse::cpu
