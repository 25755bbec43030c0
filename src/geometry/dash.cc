#include "geometry/dash.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "geometry/curve.h"
#include "geometry/measure.h"

namespace druse::geometry {
namespace {

/// The length of the line that stands for a dot, in stroke widths: too short to see, but long enough to
/// keep its direction in single precision.
constexpr double kDotLength = 1.0 / 512;

double sum(std::span<const double> lengths) { return std::accumulate(lengths.begin(), lengths.end(), 0.0); }

/// A place in the repeating list of dashes and gaps. `index` is never wrapped, so its parity tells dash
/// from gap even when the list is odd.
struct Phase {
  std::span<const double> lengths;
  std::size_t index = 0;
  double remaining = 0;

  bool in_dash() const { return index % 2 == 0; }
  void advance() { remaining = lengths[++index % lengths.size()]; }
};

Phase first_phase(const StrokeStyle& style) {
  const double period = 2 * sum(style.dashes);
  double offset = std::isfinite(style.dash_offset) ? std::fmod(style.dash_offset, period) : 0;
  if (offset < 0) offset += period;
  Phase phase = {style.dashes, 0, style.dashes.front()};
  while (offset > 0 && offset >= phase.remaining) {
    offset -= phase.remaining;
    phase.advance();
  }
  phase.remaining -= offset;
  return phase;
}

class Dasher {
 public:
  explicit Dasher(const StrokeStyle& style) : style_(style), first_phase_(first_phase(style)) {}

  Path run(const Path& path) {
    for (const Segment& segment : path) {
      if (segment.verb == Verb::kMove) {
        finish_subpath();
        phase_ = first_phase_;
        continue;
      }
      last_ = segment;
      const SegmentMeasure measure(segment);
      if (measure.length() > 0 && std::isfinite(measure.length())) walk(measure);
    }
    finish_subpath();
    return std::move(output_);
  }

 private:
  void walk(const SegmentMeasure& measure) {
    // Rounding must not start a dash at the very end of a path that the pattern divides evenly.
    const double end = measure.length() * (1 - 1e-12);
    double distance = 0;
    double t = 0;
    while (distance < end) {
      const double step = std::min(phase_.remaining, measure.length() - distance);
      distance += step;
      const double next_t = distance < end ? measure.parameter_at(distance) : 1;
      if (step > 0) {
        if (phase_.in_dash()) draw(subsegment(measure.segment(), t, next_t));
        open_ = phase_.in_dash();
        moved_ = true;
      } else if (phase_.in_dash()) {
        draw_dot(measure.segment(), t);
        open_ = false;
      }
      t = next_t;
      phase_.remaining -= step;
      if (phase_.remaining <= 0) phase_.advance();
      continues_ = step > 0 && open_ && phase_.in_dash();
    }
  }

  void draw(const Segment& piece) {
    if (!moved_) in_head_ = true;
    if (moved_ && !continues_) {
      in_head_ = false;
      output_.move_to(piece.points[0]);
    }
    if (in_head_) {
      head_.push_back(piece);
    } else {
      append(output_, piece);
    }
  }

  void draw_dot(const Segment& segment, double t) {
    if (style_.cap == LineCap::kButt) return;
    const Point center = point_at(segment, t);
    const Point half = tangent_at(segment, t) * (style_.width * kDotLength / 2);
    output_.move_to(center - half).line_to(center + half);
  }

  void finish_subpath() {
    const bool wraps = open_ && last_.verb == Verb::kClose;
    if (!head_.empty()) {
      if (!wraps || in_head_) output_.move_to(head_.front().points[0]);
      for (const Segment& piece : head_) append(output_, piece);
      if (wraps && in_head_) output_.close();
    }
    if (!moved_ && last_.verb != Verb::kMove && first_phase_.in_dash()) draw_dot(last_, 0);
    head_.clear();
    last_ = {};
    moved_ = open_ = continues_ = in_head_ = false;
  }

  const StrokeStyle& style_;
  const Phase first_phase_;
  Phase phase_;
  Path output_;

  // The rest describes the present subpath.

  /// The dash that begins at its start, held back in case the last one must join it.
  std::vector<Segment> head_;
  Segment last_;
  bool moved_ = false;      ///< Some length has been walked.
  bool open_ = false;       ///< The last length walked was drawn.
  bool continues_ = false;  ///< And its dash is not finished.
  bool in_head_ = false;    ///< The latest dash is the head.
};

}  // namespace

bool is_dashed(const StrokeStyle& style) {
  const double period = 2 * sum(style.dashes);
  return period > 0 && std::isfinite(period) &&
         std::ranges::none_of(style.dashes, [](double dash_length) { return dash_length < 0; });
}

void DashPattern::assign(const StrokeStyle& style) {
  dashes.clear();
  const std::size_t size = style.dashes.size();
  period = 0;
  double drawn = 0;
  for (std::size_t index = 0; index < (size % 2 == 0 ? size : 2 * size); index += 2) {
    const double dash = style.dashes[index % size];
    dashes.push_back({period, period + dash});
    drawn += dash;
    period += dash + style.dashes[(index + 1) % size];
  }
  offset = style.dash_offset - std::floor(style.dash_offset / period) * period;
  if (!std::isfinite(offset)) offset = 0;
  // Caps fill in gaps that are too fine to see.
  drawn_share = style.cap == LineCap::kButt ? drawn / period : 1;
}

double dash_count(const Path& path, const StrokeStyle& style) {
  if (!is_dashed(style)) return 0;
  double hull_length = 0;
  double subpaths = 0;
  for (const Segment& segment : path) {
    if (segment.verb == Verb::kMove) ++subpaths;
    for (std::size_t index = 0; index < segment.degree(); ++index) {
      hull_length += length(segment.points[index + 1] - segment.points[index]);
    }
  }
  return (hull_length / sum(style.dashes) + subpaths) * static_cast<double>(style.dashes.size()) / 2 +
         subpaths;
}

Path dash(const Path& path, const StrokeStyle& style) {
  return is_dashed(style) ? Dasher(style).run(path) : path;
}

}  // namespace druse::geometry
