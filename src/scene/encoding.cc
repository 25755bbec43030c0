#include "scene/encoding.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "geometry/curve.h"
#include "scene/segments.h"

namespace druse::scene {
namespace {

constexpr std::uint32_t kChunkPoints = 32;
/// Coordinates are clamped to this, so that the GPU can square them.
constexpr double kFarthest = 1e17;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr std::array<float, 4> kNoBounds = {kInfinity, kInfinity, -kInfinity, -kInfinity};

void include(std::array<float, 4>& bounds, float x, float y) {
  bounds = {std::min(bounds[0], x), std::min(bounds[1], y), std::max(bounds[2], x), std::max(bounds[3], y)};
}

std::pair<float, std::int16_t> split_coordinate(double value) {
  const auto high = static_cast<float>(value);
  if (std::abs(high) < 1e-30F) return {0.0F, 0};
  const double low = (value - high) / std::abs(high) * (0x1p24 * 32767);
  return {high, static_cast<std::int16_t>(low + std::copysign(0.5, low))};
}

std::uint32_t short_handles(const Segment& segment) {
  if (segment.verb != Verb::kCubic) return 0;
  const auto& p = segment.points;
  const auto squared = [](Point vector) { return geometry::dot(vector, vector); };
  const double limit = 1e-5 * squared(p[2] - p[1]);
  return (squared(p[1] - p[0]) < limit ? EncodedPoint::kShortStart : 0) |
         (squared(p[3] - p[2]) < limit ? EncodedPoint::kShortEnd : 0);
}

Point origin_of(const Path& path) {
  Point least = {kFarthest, kFarthest};
  Point most = least * -1;
  for (const Segment& segment : path) {
    const Point end = segment.end();
    if (!std::isfinite(end.x + end.y)) break;
    least = {std::min(least.x, end.x), std::min(least.y, end.y)};
    most = {std::max(most.x, end.x), std::max(most.y, end.y)};
  }
  if (least.x > most.x) return {};
  return {std::min(std::max(0.0, least.x), most.x), std::min(std::max(0.0, least.y), most.y)};
}

/// Builds an Encoding one subpath at a time.
class Encoder {
 public:
  Encoder(bool fillable, std::optional<Transform> metric) : fillable_(fillable), metric_(metric) {}

  void run_in(Encoding& encoding, const Path& path, std::vector<PlainSegment>& scratch) {
    out_.points.swap(encoding.points);
    out_.chunks.swap(encoding.chunks);
    out_.points.clear();
    out_.chunks.clear();
    segments_.swap(scratch);
    encoding = run(path);
    segments_.swap(scratch);
  }

  Encoding run(const Path& path) {
    out_.serial = next_encoding_serial();
    out_.origin = origin_of(path);
    out_.points.reserve(path.size() + 3);
    segments_.reserve(std::min<std::size_t>(path.size(), 1024));

    for (Segment segment : path) {
      // As with an error in SVG path data, what came before is still drawn.
      if (!localize(segment)) break;
      if (segment.verb == Verb::kMove) {
        finish_subpath(false);
        start_ = segment.points[0];
        continue;
      }
      drawn_ = true;
      add(segment);
      if (segment.verb == Verb::kClose) finish_subpath(true);
    }
    finish_subpath(false);

    out_.bounds = kNoBounds;
    for (const EncodedChunk& chunk : out_.chunks) {
      include(out_.bounds, chunk.bounds[0], chunk.bounds[1]);
      include(out_.bounds, chunk.bounds[2], chunk.bounds[3]);
    }
    if (out_.chunks.empty()) out_.bounds = {};
    if (metric_) out_.spans.resize(out_.points.size());
    return std::move(out_);
  }

 private:
  bool localize(Segment& segment) const {
    for (Point& point : std::span(segment.points).first(segment.degree() + 1)) {
      if (std::isnan(point.x) || std::isnan(point.y)) return false;
      point = {std::clamp(point.x - out_.origin.x, -kFarthest, kFarthest),
               std::clamp(point.y - out_.origin.y, -kFarthest, kFarthest)};
    }
    return true;
  }

  void add(const Segment& segment) {
    // Shorter segments would not survive encoding, and are mostly the rounding of relative coordinates.
    const Point from = segment.points[0];
    const double epsilon = 1e-11 * (std::abs(from.x) + std::abs(from.y)) +
                           1e-14 * (std::abs(out_.origin.x) + std::abs(out_.origin.y)) + 1e-18;
    if (!metric_) {
      append_plain(segment, epsilon, segments_);
      return;
    }
    parts_.clear();
    append_plain(segment, epsilon, parts_);
    for (const PlainSegment& part : parts_) append_evenly_paced(part, *metric_, segments_);
  }

  std::uint32_t push(Point point, std::uint32_t tag = 0) {
    const auto [x, low_x] = split_coordinate(point.x);
    const auto [y, low_y] = split_coordinate(point.y);
    out_.points.push_back({x, y, {low_x, low_y}, tag});
    return static_cast<std::uint32_t>(out_.points.size() - 1);
  }

  void finish_subpath(bool closed) {
    if (!std::exchange(drawn_, false)) return;
    if (segments_.empty()) {
      // A subpath of no length still has caps.
      segments_.push_back({{Verb::kLine, {start_, start_}}});
      closed = false;
    }
    const std::size_t count = segments_.size();
    const Segment& first = segments_.front().segment;
    Segment& last = segments_.back().segment;
    if (closed) {
      last.points[last.degree()] = start_;
      push(last.points[0]);
    }

    const std::size_t subpath_start = out_.points.size();
    double distance = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Segment& segment = segments_[i].segment;
      const std::uint32_t index = push(i == 0 ? start_ : segment.points[0], tag_of(i, closed));
      if (segment.degree() == 2)
        push(segment.points[1], static_cast<std::uint32_t>(std::llround(segment.weight * 0x1p31)));
      if (segment.degree() == 3) {
        push(segment.points[1]);
        push(segment.points[2]);
      }
      if (metric_) {
        const double length = geometry::length(transformed(segment, *metric_));
        out_.spans.resize(index);
        out_.spans.push_back({static_cast<float>(distance), static_cast<float>(length)});
        distance += length;
      }
    }
    const std::uint32_t stroke_end = push(last.end());
    std::uint32_t fill_end = stroke_end;
    if (closed) {
      const int skipped = (short_handles(first) & EncodedPoint::kShortStart) != 0 ? 2 : 1;
      push(*std::find_if(first.points.begin() + skipped, first.points.begin() + first.degree(),
                         [&](Point point) { return point != first.points[0]; }));
    } else if (fillable_ && last.end() != start_) {
      out_.points.back().tag = EncodedPoint::kLine;
      fill_end = push(start_);
    }
    add_chunks(static_cast<std::uint32_t>(subpath_start), stroke_end, fill_end);
    segments_.clear();
  }

  std::uint32_t tag_of(std::size_t i, bool closed) const {
    const std::size_t count = segments_.size();
    const auto is_line = [&](std::size_t at) { return segments_[at].segment.verb == Verb::kLine; };
    auto tag =
        static_cast<std::uint32_t>(segments_[i].segment.degree()) | short_handles(segments_[i].segment);
    if (closed || i > 0) {
      tag |= EncodedPoint::kHasPrevious;
      if (is_line(i > 0 ? i - 1 : count - 1)) tag |= EncodedPoint::kPreviousIsLine;
    }
    if (closed || i + 1 < count) {
      tag |= EncodedPoint::kHasNext;
      if (is_line(i + 1 < count ? i + 1 : 0)) tag |= EncodedPoint::kNextIsLine;
    }
    if (segments_[i].ends_in_cusp) tag |= EncodedPoint::kEndsInCusp;
    return tag;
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
      const std::uint32_t end = index + (out_.points[index].tag & 3U);
      for (std::uint32_t i = index; i <= end; ++i) include(chunk.bounds, out_.points[i].x, out_.points[i].y);
      index = chunk.last_point = end;
    }
    if (chunk_is_whole_) out_.chunks.back().last_point = out_.chunks.back().first_point;
  }

  bool fillable_;
  std::optional<Transform> metric_;
  Encoding out_;
  std::vector<PlainSegment> segments_;
  std::vector<PlainSegment> parts_;
  Point start_;
  bool drawn_ = false;
  bool chunk_is_whole_ = false;
};

}  // namespace

std::uint64_t next_encoding_serial() {
  static std::atomic<std::uint64_t> last_serial = 0;
  return ++last_serial;
}

double Encoding::radius() const {
  return std::hypot(double{std::max(-bounds[0], bounds[2])}, double{std::max(-bounds[1], bounds[3])});
}

Encoding encode(const Path& path) { return Encoder(true, std::nullopt).run(path); }

void encode_into(Encoding& encoding, const Path& path, std::vector<PlainSegment>& scratch) {
  Encoder(true, std::nullopt).run_in(encoding, path, scratch);
}

Encoding encode_stroke(const Path& path) { return Encoder(false, std::nullopt).run(path); }

Encoding encode_measured(const Path& path, const Transform& metric) {
  return Encoder(false, metric).run(path);
}

}  // namespace druse::scene
