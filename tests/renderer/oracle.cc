#include "renderer/oracle.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "geometry/flatten.h"

namespace druse::test {
namespace {

constexpr int kLinesPerPixel = 64;

/// Where the edges cross each scan line, and what they add to the winding number there.
std::vector<std::vector<std::pair<double, int>>> crossings_of(const Path& path) {
  std::vector<std::vector<std::pair<double, int>>> lines(kOracleSize * kLinesPerPixel);
  for (const auto [from, to] : edges_of(path, true)) {
    const auto [top, bottom] = from.y < to.y ? std::pair(from, to) : std::pair(to, from);
    const auto line_at = [](double y) {
      return static_cast<int>(std::ceil(std::clamp<double>(y, 0, kOracleSize) * kLinesPerPixel - 0.5));
    };
    for (int line = line_at(top.y); line < line_at(bottom.y); ++line) {
      const double x =
          top.x + ((line + 0.5) / kLinesPerPixel - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
      lines[line].emplace_back(std::clamp<double>(x, 0, kOracleSize), from.y < to.y ? 1 : -1);
    }
  }
  return lines;
}

}  // namespace

std::vector<Edge> edges_of(const Path& path, bool close_all) {
  std::vector<Edge> edges;
  for (const geometry::Polyline& line : geometry::flatten(path, 0.01)) {
    for (std::size_t i = 1; i < line.points.size(); ++i)
      edges.push_back({line.points[i - 1], line.points[i]});
    if (close_all || line.closed) edges.push_back({line.points.back(), line.points.front()});
  }
  return edges;
}

double distance_to(const std::vector<Edge>& edges, Point point) {
  double least = INFINITY;
  for (const Edge& edge : edges) {
    const double dx = edge.to.x - edge.from.x;
    const double dy = edge.to.y - edge.from.y;
    const double x = point.x - edge.from.x;
    const double y = point.y - edge.from.y;
    double t = (x * dx + y * dy) / (dx * dx + dy * dy + 1e-300);
    t = t < 0 ? 0 : t > 1 ? 1 : t;
    const double squared = (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy);
    if (squared < least) least = squared;
  }
  return std::sqrt(least);
}

std::vector<TruePixel> true_pixels(const Path& path, FillRule rule) {
  std::vector<TruePixel> pixels(kOracleSize * kOracleSize, {0, INT_MAX, INT_MIN});
  int line = 0;
  for (auto& crossings : crossings_of(path)) {
    crossings.emplace_back(kOracleSize, 0);
    std::ranges::sort(crossings);
    TruePixel* row = &pixels[line++ / kLinesPerPixel * kOracleSize];
    double x = 0;
    int winding = 0;
    for (const auto& [end, change] : crossings) {
      const bool is_inside = rule == FillRule::kNonZero ? winding != 0 : winding % 2 != 0;
      while (x < end) {
        TruePixel& pixel = row[static_cast<int>(x)];
        const double next = std::min(std::floor(x) + 1, end);
        pixel.coverage += is_inside ? (next - x) / kLinesPerPixel : 0;
        pixel.least_winding = std::min(pixel.least_winding, winding);
        pixel.most_winding = std::max(pixel.most_winding, winding);
        x = next;
      }
      winding += change;
    }
  }
  return pixels;
}

}  // namespace druse::test
