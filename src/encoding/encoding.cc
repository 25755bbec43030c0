#include "encoding/encoding.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "encoding/segments.h"
#include "geometry/curve.h"

namespace druse::encoding {
namespace {

constexpr std::uint32_t kChunkPoints = 32;
/// Out here a point is placed only to a five-hundredth of a unit.
constexpr double kFar = 0x1p30;
/// A line with a far end gets points of its own at these coordinates. Those keep the stretch near the origin
/// precise, and keep its direction when the ends are clamped.
constexpr std::array kWaypoints = {-kFarthest, -0x1p20, 0x1p20, kFarthest};
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr std::array<float, 4> kNoBounds = {kInfinity, kInfinity, -kInfinity, -kInfinity};

void include(std::array<float, 4>& bounds, float x, float y) {
  bounds = {std::min(bounds[0], x), std::min(bounds[1], y), std::max(bounds[2], x), std::max(bounds[3], y)};
}

double taxicab(Point vector) { return std::abs(vector.x) + std::abs(vector.y); }

std::pair<float, std::int16_t> split_coordinate(double value) {
  const auto high = static_cast<float>(value);
  if (std::abs(high) < 1e-30F) return {0.0F, 0};
  const double low = (value - high) / std::abs(high) * (0x1p24 * 32767);
  return {high, static_cast<std::int16_t>(low + std::copysign(0.5, low))};
}

EncodedPoint encoded(Point point, std::uint32_t tag = 0) {
  const auto [x, low_x] = split_coordinate(point.x);
  const auto [y, low_y] = split_coordinate(point.y);
  return {x, y, {low_x, low_y}, tag};
}

std::uint32_t short_handles(const Segment& segment) {
  if (segment.verb != Verb::kCubic) return 0;
  const auto& p = segment.points;
  const auto squared = [](Point vector) { return geometry::dot(vector, vector); };
  const double limit = 1e-5 * squared(p[2] - p[1]);
  return (squared(p[1] - p[0]) < limit ? EncodedPoint::kShortStart : 0) |
         (squared(p[3] - p[2]) < limit ? EncodedPoint::kShortEnd : 0);
}

std::uint32_t tag_after(const Segment& previous) {
  return EncodedPoint::kHasPrevious | (previous.verb == Verb::kLine ? EncodedPoint::kPreviousIsLine : 0);
}

std::uint32_t tag_before(Verb next) {
  return EncodedPoint::kHasNext | (next == Verb::kLine ? EncodedPoint::kNextIsLine : 0);
}

/// Builds an Encoding. A segment is written once the next is known, since its tag describes both neighbours.
class Encoder {
 public:
  Encoder(Encoding& out, std::vector<PlainSegment>& scratch, bool fillable,
          std::optional<Transform> metric = std::nullopt)
      : out_(out), parts_(scratch), fillable_(fillable), metric_(metric) {}

  void run(const Path& path) {
    out_.points.clear();
    out_.chunks.clear();
    out_.complexity = {};
    place_origin(path);
    out_.points.reserve(path.size() + 3);

    for (const Segment& segment : path) {
      // As with an error in SVG path data, what came before is still drawn.
      if (!add(segment)) break;
    }
    finish_subpath(false);

    out_.bounds = kNoBounds;
    for (const EncodedChunk& chunk : out_.chunks) {
      include(out_.bounds, chunk.bounds[0], chunk.bounds[1]);
      include(out_.bounds, chunk.bounds[2], chunk.bounds[3]);
    }
    if (out_.chunks.empty()) out_.bounds = {};
    if (metric_) out_.spans.resize(out_.points.size());
    out_.serial = next_encoding_serial();
  }

 private:
  void place_origin(const Path& path) {
    Point least = {kFarthest, kFarthest};
    Point most = least * -1;
    for (const Segment& segment : path) {
      const Point end = segment.end();
      if (std::isnan(end.x) || std::isnan(end.y)) break;
      least = {std::min(least.x, end.x), std::min(least.y, end.y)};
      most = {std::max(most.x, end.x), std::max(most.y, end.y)};
    }
    if (least.x > most.x) least = most = {};
    out_.origin = {std::min(std::max(0.0, least.x), most.x), std::min(std::max(0.0, least.y), most.y)};
    most_drift_ = {std::min(1e-12 * (most.x - least.x), 1e-9), std::min(1e-12 * (most.y - least.y), 1e-9)};
  }

  /// Shorter steps than this from `from` would not survive encoding, or are the rounding of relative
  /// coordinates. Each axis is encoded by itself, so being far out on one says little about the other.
  Point epsilon_at(Point from) const {
    const Point own = {1e-11 * std::abs(from.x) + 1e-14 * std::abs(out_.origin.x),
                       1e-11 * std::abs(from.y) + 1e-14 * std::abs(out_.origin.y)};
    return {own.x + std::min(own.y, most_drift_.x) + 1e-18, own.y + std::min(own.x, most_drift_.y) + 1e-18};
  }

  /// False if a coordinate is not a number.
  bool add(const Segment& segment) {
    const std::size_t degree = segment.degree();
    for (const Point point : std::span(segment.points).subspan(degree == 0 ? 0 : 1, std::max(degree, 1UZ))) {
      if (std::isnan(point.x) || std::isnan(point.y)) return false;
    }
    if (degree == 0) {
      finish_subpath(false);
      start_ = clamped(segment.points[0] - out_.origin, kFarthest);
      return true;
    }
    drawn_ = true;
    if (degree > 1) {
      add_curve(segment);
      return true;
    }
    const Point from = segment.points[0] - out_.origin;
    const Point to = segment.points[1] - out_.origin;
    if (taxicab(from) + taxicab(to) < kFar) {
      add_line(from, to);
    } else {
      add_far_line(from, to);
    }
    if (segment.verb == Verb::kClose) finish_subpath(true);
    return true;
  }

  void add_line(Point from, Point to) {
    if (is_near(from, to, epsilon_at(from))) return;
    make_way_for(Verb::kLine);
    last_.segment.verb = Verb::kLine;
    last_.segment.points[0] = from;
    last_.segment.points[1] = to;
    last_.ends_in_cusp = false;
  }

  void add_far_line(Point from, Point to) {
    constexpr double kStillHasASquare = 1e150;
    from = clamped(from, kStillHasASquare);
    to = clamped(to, kStillHasASquare);
    const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
    const auto lying = [steep](Point point) { return steep ? Point{point.y, point.x} : point; };
    const Point a = lying(from);
    const Point b = lying(to);
    // Going from either end would lose a line through the origin to rounding.
    const double slope = (b.y - a.y) / (b.x - a.x);
    const double intercept = slope == 0 ? a.y : (a.y * b.x - b.y * a.x) / (b.x - a.x);
    Point pen = clamped(from, kFarthest);
    for (const double waypoint : kWaypoints) {
      const double x = a.x < b.x ? waypoint : -waypoint;
      if (x <= std::min(a.x, b.x) || x >= std::max(a.x, b.x)) continue;
      const Point next = clamped(lying({x, intercept + slope * x}), kFarthest);
      add_line(std::exchange(pen, next), next);
    }
    add_line(pen, clamped(to, kFarthest));
  }

  void add_curve(Segment curve) {
    for (Point& point : std::span(curve.points).first(curve.degree() + 1))
      point = clamped(point - out_.origin, kFarthest);
    parts_.clear();
    append_plain(curve, epsilon_at(curve.points[0]), parts_);
    const std::size_t plain_count = parts_.size();
    for (std::size_t i = 0; metric_ && i < plain_count; ++i)
      append_evenly_paced(PlainSegment(parts_[i]), *metric_, parts_);
    for (const PlainSegment& part : std::span(parts_).subspan(metric_ ? plain_count : 0)) {
      make_way_for(part.segment.verb);
      last_ = part;
    }
  }

  void make_way_for(Verb next) {
    if (std::exchange(has_last_, true)) write_last(tag_before(next));
  }

  void write_last(std::uint32_t tag) {
    const Segment& segment = last_.segment;
    const auto& p = segment.points;
    const std::size_t index = out_.points.size();
    if (index == subpath_start_) first_ = segment;
    const std::size_t degree = segment.degree();
    tag |= static_cast<std::uint32_t>(degree) | short_handles(segment) |
           std::exchange(tag_after_last_, tag_after(segment));
    if (last_.ends_in_cusp) tag |= EncodedPoint::kEndsInCusp;
    out_.points.push_back(encoded(index == subpath_start_ ? start_ : p[0], tag));
    if (degree == 2)
      out_.points.push_back(encoded(p[1], static_cast<std::uint32_t>(std::llround(segment.weight * 0x1p31))));
    if (degree == 3) {
      out_.points.push_back(encoded(p[1]));
      out_.points.push_back(encoded(p[2]));
    }
    count(segment, degree);
    if (metric_) {
      const double length = geometry::length(transformed(segment, *metric_));
      out_.spans.resize(index);
      out_.spans.push_back({static_cast<float>(distance_), static_cast<float>(length)});
      distance_ += length;
    }
  }

  void count(const Segment& segment, std::size_t degree) {
    const auto& p = segment.points;
    Complexity& total = out_.complexity;
    ++total.segments;
    total.length += static_cast<float>(taxicab(p[degree] - p[0]));
    if (degree == 1) return;
    ++total.curves;
    const double bend = taxicab(p[0] - p[1] * 2 + p[2]) + (degree == 3 ? taxicab(p[1] - p[2] * 2 + p[3]) : 0);
    total.root_bend += std::sqrt(static_cast<float>(bend));
  }

  void finish_subpath(bool closed) {
    if (!std::exchange(drawn_, false)) return;
    if (!std::exchange(has_last_, false)) {
      // A subpath of no length still has caps.
      last_ = {{Verb::kLine, {start_, start_}}};
      closed = false;
    }
    Segment& last = last_.segment;
    if (closed) last.points[last.degree()] = start_;
    write_last(closed ? tag_before(out_.points.size() == subpath_start_ ? last.verb : first_.verb) : 0);
    if (closed) {
      const auto at = static_cast<std::ptrdiff_t>(subpath_start_);
      out_.points[subpath_start_++].tag |= tag_after(last);
      out_.points.insert(out_.points.begin() + at, encoded(last.points[0]));
      if (metric_) out_.spans.insert(out_.spans.begin() + at, EncodedSpan{});
    }

    const auto stroke_end = static_cast<std::uint32_t>(out_.points.size());
    const bool fill_closes = !closed && fillable_ && last.end() != start_;
    out_.points.push_back(encoded(last.end(), fill_closes ? EncodedPoint::kLine : 0));
    if (closed) {
      const int skipped = (short_handles(first_) & EncodedPoint::kShortStart) != 0 ? 2 : 1;
      out_.points.push_back(
          encoded(*std::find_if(first_.points.begin() + skipped, first_.points.begin() + first_.degree(),
                                [&](Point point) { return point != first_.points[0]; })));
    } else if (fill_closes) {
      out_.points.push_back(encoded(start_));
    }
    add_chunks(static_cast<std::uint32_t>(subpath_start_), stroke_end, stroke_end + (fill_closes ? 1 : 0));
    ++out_.complexity.subpaths;
    subpath_start_ = out_.points.size();
    tag_after_last_ = 0;
    distance_ = 0;
  }

  /// A chunk is part of one subpath, or several whole ones, whose windings cancel.
  void add_chunks(std::uint32_t start, std::uint32_t stroke_end, std::uint32_t fill_end) {
    const bool shares = chunk_is_whole_ && fill_end - out_.chunks.back().first_point <= kChunkPoints;
    if (!shares) out_.chunks.push_back({kNoBounds, start});
    chunk_is_whole_ = true;
    for (std::uint32_t index = start; index < fill_end;) {
      if (index - out_.chunks.back().first_point >= kChunkPoints) {
        out_.chunks.push_back({kNoBounds, index});
        chunk_is_whole_ = false;
      }
      EncodedChunk& chunk = out_.chunks.back();
      const std::uint32_t bit = 1U << (index - chunk.first_point);
      if (fillable_) chunk.fill_mask |= bit;
      if (index < stroke_end) chunk.stroke_mask |= bit;
      const std::uint32_t end = index + (out_.points[index].tag & EncodedPoint::kDegreeMask);
      for (std::uint32_t i = index; i <= end; ++i) include(chunk.bounds, out_.points[i].x, out_.points[i].y);
      index = chunk.last_point = end;
    }
    if (chunk_is_whole_) out_.chunks.back().last_point = out_.chunks.back().first_point;
  }

  Encoding& out_;
  std::vector<PlainSegment>& parts_;
  bool fillable_;
  std::optional<Transform> metric_;
  Point most_drift_;  ///< The most that adding up relative coordinates is taken to be off by.
  bool chunk_is_whole_ = false;

  // Of the present subpath.
  Point start_;
  std::size_t subpath_start_ = 0;  ///< Among the points.
  bool drawn_ = false;
  bool has_last_ = false;
  Segment first_;
  PlainSegment last_;
  std::uint32_t tag_after_last_ = 0;
  double distance_ = 0;
};

Encoding encode_anew(const Path& path, bool fillable, std::optional<Transform> metric) {
  Encoding encoding;
  std::vector<PlainSegment> scratch;
  Encoder(encoding, scratch, fillable, metric).run(path);
  return encoding;
}

}  // namespace

std::uint64_t next_encoding_serial() {
  static std::atomic<std::uint64_t> last_serial = 0;
  return ++last_serial;
}

double Encoding::radius() const {
  const double x = std::max(-bounds[0], bounds[2]);
  const double y = std::max(-bounds[1], bounds[3]);
  return std::sqrt(x * x + y * y);
}

Encoding encode(const Path& path) { return encode_anew(path, true, std::nullopt); }

void encode_into(Encoding& encoding, const Path& path, std::vector<PlainSegment>& scratch) {
  Encoder(encoding, scratch, true).run(path);
}

Encoding encode_stroke(const Path& path) { return encode_anew(path, false, std::nullopt); }

Encoding encode_measured(const Path& path, const Transform& metric) {
  return encode_anew(path, false, metric);
}

}  // namespace druse::encoding
