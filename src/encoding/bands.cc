#include "encoding/bands.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "encoding/segments.h"
#include "geometry/bounds.h"
#include "geometry/dash.h"
#include "geometry/quadratics.h"
#include "geometry/stroke.h"

namespace druse::encoding {
namespace {

/// How far quadratics may stray, as a share of the path's size.
constexpr double kTolerance = 1e-4;
/// A curve this near a band, in bands, is in it too. The GPU's rounding is far smaller.
constexpr double kBandOverlap = 1.0 / 1024;
constexpr std::uint32_t kHeaderSize = sizeof(BandHeader) / sizeof(std::uint32_t);

/// A BandCurve, in a form that an axis can index.
using Curve = std::array<float, 4>;
static_assert(sizeof(Curve) == sizeof(BandCurve) && offsetof(BandCurve, start) == 0);

double size_of(const Rect& box) { return std::max(box.width, box.height); }

/// Closed contours of monotonic quadratics, and the index just after each.
struct Contours {
  explicit Contours(const Path& path) {
    const double path_size = size_of(path.bounds().value_or(Rect{}));
    curves.reserve(path.size() + 1);
    for (Segment segment : path) {
      geometry::Bounds hull;
      bool numbers = true;
      for (Point& point : std::span(segment.points).first(segment.degree() + 1)) {
        numbers = numbers && !std::isnan(point.x) && !std::isnan(point.y);
        point = clamped(point, kFarthest);
        hull.add(point);
      }
      // As with an error in SVG path data, what came before is still drawn.
      if (!numbers) break;
      const double size = size_of(*hull.rect());
      if (segment.verb == Verb::kMove) close();
      // The small curves of a large path are looked at closely.
      if (size > 0) geometry::append_monotonic(segment, kTolerance * std::min(path_size, 8 * size), curves);
    }
    close();
  }

  void close() {
    const std::size_t first = ends.empty() ? 0 : ends.back();
    if (first == curves.size()) return;
    const Segment line = {Verb::kLine, {curves.back()[2], curves[first][0]}};
    if (line.points[0] != line.points[1]) geometry::append_monotonic(line, 0, curves);
    ends.push_back(curves.size());
  }

  std::vector<geometry::Quadratic> curves;
  std::vector<std::size_t> ends;
};

/// The bands that a ray along one axis can lie in.
class Bands {
 public:
  /// `indices` names the curves, and `along` is 0 for rows and 1 for columns.
  Bands(std::span<const Curve> curves, std::vector<std::uint32_t> indices, const std::array<float, 4>& bounds,
        std::size_t along)
      : curves_(curves), indices_(std::move(indices)), across_(1 - along), low_(bounds[across_]) {
    // A ray never crosses a curve that is parallel to it.
    std::erase_if(indices_, [&](std::uint32_t at) { return curves[at][across_] == curves[at + 1][across_]; });
    std::ranges::sort(indices_, {}, [&](std::uint32_t at) {
      return std::pair(-std::max(curves[at][along], curves[at + 1][along]), at);
    });
    const double size = bounds[across_ + 2] - low_;
    double crossings = 0;
    for (const std::uint32_t at : indices_)
      crossings += std::abs(curves[at][across_] - curves[at + 1][across_]) / size;
    // As many as leave a curve in three bands on average.
    count_ = static_cast<std::uint32_t>(std::clamp<double>(
        2 * static_cast<double>(indices_.size()) / std::max(crossings, 4.0), 1, kMostBands));
    scale_ = count_ / size;
    for_each_member([&](std::uint32_t band, std::uint32_t /*curve*/) { ++starts_[band + 1]; });
    std::partial_sum(starts_.begin(), starts_.begin() + count_ + 1, starts_.begin());
  }

  std::uint32_t count() const { return count_; }
  std::uint32_t members() const { return starts_[count_]; }

  /// Writes the lists from `first_list` on, and where each starts and the last ends from `table` on.
  void write(std::span<std::uint32_t> out, std::uint32_t table, std::uint32_t first_list,
             std::uint32_t first_curve) const {
    auto next = starts_;
    for (std::uint32_t band = 0; band <= count_; ++band) out[table + band] = next[band] += first_list;
    for_each_member(
        [&](std::uint32_t band, std::uint32_t curve) { out[next[band]++] = first_curve + curve; });
  }

 private:
  template <typename Visit>
  void for_each_member(Visit visit) const {
    const auto band_at = [&](double position, double overlap) {
      return static_cast<std::uint32_t>(std::clamp((position - low_) * scale_ + overlap, 0.0, count_ - 1.0));
    };
    for (const std::uint32_t at : indices_) {
      const auto [low, high] = std::minmax(curves_[at][across_], curves_[at + 1][across_]);
      const std::uint32_t last = band_at(high, kBandOverlap);
      for (std::uint32_t band = band_at(low, -kBandOverlap); band <= last; ++band) visit(band, at);
    }
  }

  std::span<const Curve> curves_;
  std::vector<std::uint32_t> indices_;
  std::size_t across_;
  double low_;
  double scale_ = 0;
  std::uint32_t count_ = 0;
  std::array<std::uint32_t, kMostBands + 1> starts_ = {};
};

std::array<std::uint16_t, 4> corner_cuts(std::span<const geometry::Quadratic> curves, const Rect& box) {
  std::array<double, 4> cuts = {1, 1, 1, 1};
  for (const geometry::Quadratic& curve : curves) {
    for (const Point point : curve) {
      const double x = (point.x - box.x) / box.width;
      const double y = (point.y - box.y) / box.height;
      cuts = {std::min(cuts[0], x + y), std::min(cuts[1], 1 - x + y), std::min(cuts[2], 2 - x - y),
              std::min(cuts[3], 1 + x - y)};
    }
  }
  std::array<std::uint16_t, 4> packed = {};
  std::ranges::transform(cuts, packed.begin(),
                         [](double cut) { return static_cast<std::uint16_t>(std::max(cut, 0.0) * 65535); });
  return packed;
}

}  // namespace

Encoding encode_bands(const Path& path) {
  Encoding out = {.serial = next_encoding_serial()};
  const Contours contours(path);
  geometry::Bounds bounds;
  for (const geometry::Quadratic& curve : contours.curves) bounds.add(curve[0]);
  const Rect box = bounds.rect().value_or(Rect{});
  if (box.empty()) return out;
  out.origin = {std::clamp(0.0, box.x, box.right()), std::clamp(0.0, box.y, box.bottom())};
  const auto local = [&](Point first, Point second) {
    return Curve{static_cast<float>(first.x - out.origin.x), static_cast<float>(first.y - out.origin.y),
                 static_cast<float>(second.x - out.origin.x), static_cast<float>(second.y - out.origin.y)};
  };
  out.bounds = local({box.x, box.y}, {box.right(), box.bottom()});
  if (out.bounds[0] == out.bounds[2] || out.bounds[1] == out.bounds[3]) return out;

  std::vector<Curve> curves;
  std::vector<std::uint32_t> indices;
  curves.reserve(contours.curves.size() + contours.ends.size());
  indices.reserve(contours.curves.size());
  for (const std::size_t end : contours.ends) {
    const Point start = contours.curves[indices.size()][0];
    while (indices.size() < end) {
      const geometry::Quadratic& curve = contours.curves[indices.size()];
      indices.push_back(static_cast<std::uint32_t>(curves.size()));
      curves.push_back(local(curve[0], curve[1]));
    }
    curves.push_back(local(start, start));
  }

  const Bands rows(curves, indices, out.bounds, 0);
  const Bands columns(curves, std::move(indices), out.bounds, 1);
  const BandHeader header = {rows.count(), columns.count(), corner_cuts(contours.curves, box)};
  const std::uint32_t first_list = kHeaderSize + rows.count() + columns.count() + 1;
  const std::uint32_t first_curve = (first_list + rows.members() + columns.members() + 3) / 4;
  out.bands.resize((first_curve + curves.size()) * 4);
  std::memcpy(out.bands.data(), &header, sizeof header);
  rows.write(out.bands, kHeaderSize, first_list, first_curve);
  columns.write(out.bands, kHeaderSize + rows.count(), first_list + rows.members(), first_curve);
  std::memcpy(&out.bands[std::size_t{first_curve} * 4], curves.data(), std::span(curves).size_bytes());
  return out;
}

Encoding encode_bands(const Path& path, const StrokeStyle& style, const Transform& metric) {
  const Path center = path.transformed(metric);
  if (!(geometry::dash_count(center, style) <= kMostOutlinedDashes)) {
    return {.serial = next_encoding_serial(), .has_too_many_dashes = true};
  }
  // A thin stroke is held to a hundredth of its width, within reason.
  const double coarsest = kTolerance * (size_of(center.bounds().value_or(Rect{})) + style.width);
  const double tolerance = std::clamp(style.width / 100, coarsest / 100, coarsest);
  return encode_bands(
      geometry::stroke(center, style, tolerance).transformed(metric.inverse().value_or(Transform{})));
}

}  // namespace druse::encoding
