#pragma once

// The outline of a stroke: https://www.w3.org/TR/SVG2/painting.html#StrokeShape
// It has the shape that tile/modules/stroke.wgsl gives it. But where that closes each segment by itself, this
// joins those of a chunk into one contour, and so has half the lines. All contours are wound the same way.

#include "cpu/curve.h"
#include "cpu/draw.h"
#include "cpu/stop.h"

namespace druse::cpu {

/// The two sides of the contour that is being made, both in the direction of travel.
struct StrokeSides {
  explicit StrokeSides(Memory& memory) : left(memory), right(memory) {}

  Buffer<Point> left;
  Buffer<Point> right;
};

/// Along the direction that is stretched most, and before a crisp stroke is widened to a pixel.
double half_width_px(const Draw& draw, const Transform& to_pixels, double pixel_ratio);

class Stroker {
 public:
  Stroker(const Draw& draw, const PolylineSpace& space, StrokeSides& sides, PolylineWriter& out,
          WorkMeter& work);

  void stroke(const encoding::EncodedChunk& chunk);

 private:
  /// How a stretch of stroke ends.
  enum class End : std::uint8_t {
    kCap,
    kMeets,      ///< It meets a segment of another contour. The earlier of the two draws the join.
    kContinues,  ///< It meets the next segment of this contour.
  };
  /// A cut across the stroke.
  struct Section {
    double t = 0;
    Point center;
    Point offset;   ///< To its left end.
    Point tangent;  ///< A unit vector in the stroke's space.
  };
  /// Where two segments meet. The vectors are in the stroke's space, in the direction of travel.
  struct Corner {
    Point center;
    Point incoming;   ///< A unit vector.
    Point outgoing;   ///< A unit vector.
    double room = 0;  ///< How far along each the stroke can be trimmed.
    bool is_between_lines = false;
    bool is_cusp = false;
    bool is_cut = false;  ///< A contour ends or starts here.
  };

  void set_pen(double thinning);
  Point in_stroke_space(Point vector) const;
  Point offset_of(Point direction) const { return pen_.apply_to_vector(direction); }
  Section section_at(const Curve& curve, double t) const;

  void stroke_dashes(const EncodedPoint* segment, const Curve& curve, End start, End end);
  void stroke_part(const EncodedPoint* segment, const Curve& curve, double from, double to, End start,
                   End end);
  void open_contour(const EncodedPoint* segment, const Curve& curve, const Section& first, End start);
  void trace(const Curve& curve, const Section& first, const Section& last);
  void add_step(const Curve& curve, const Section& from, const Section& to, int halvings);
  void close_contour();

  void add_join(const Corner& corner);
  /// The points between the ends of a cap, which starts in the direction `from`.
  void add_cap(Buffer<Point>& side, Point center, Point outward, Point from);
  /// The points inside an arc of the pen's edge, between two unit vectors at most a quarter turn apart.
  void add_arc(Buffer<Point>& side, Point center, Point from, Point to, int halvings = 0);
  void add_round(Buffer<Point>& side, Point center, Point from, Point middle, Point to);

  const Draw& draw_;
  const PolylineSpace& space_;
  Buffer<Point>& left_;
  Buffer<Point>& right_;
  PolylineWriter& out_;
  WorkMeter& work_;
  Transform pen_;          ///< From a unit vector in the stroke's space to an offset in pixels.
  double radius_px_ = 0;   ///< Its largest offset.
  double half_width_ = 0;  ///< In the stroke's space: that of the draw, or pixels for a non-scaling stroke.
};

}  // namespace druse::cpu
