#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "druse/geometry.h"
#include "druse/path.h"

namespace druse::encoding {

struct PlainSegment;

/// A position relative to the encoding's origin, to 40 bits: x = high + low / 32767 * |high| * 2^-24.
/// The points of a subpath follow one another, and a segment is named by the index of its first.
struct EncodedPoint {
  /// The tag of a segment's first point. That of a conic's control point is its weight, times 2^31.
  enum Tag : std::uint16_t {
    kLine = 1,  ///< The low two bits are the number of points that follow.
    kConic = 2,
    kCubic = 3,
    kHasPrevious = 4,  ///< The point before this one gives the direction that the stroke arrives in.
    kPreviousIsLine = 8,
    kHasNext = 16,  ///< The first different point after the segment gives the direction it leaves in.
    kNextIsLine = 32,
    kEndsInCusp = 64,  ///< The join there is round, whatever the style.
    /// A cubic's handle is so short that it is most likely rounding, so it does not turn the stroke's end.
    kShortStart = 128,
    kShortEnd = 256,
  };

  float x = 0;
  float y = 0;
  std::array<std::int16_t, 2> low = {};
  std::uint32_t tag = 0;
};

/// The unit of culling: the segments that start among 32 neighbouring points.
struct EncodedChunk {
  std::array<float, 4> bounds = {};  ///< Left, top, right and bottom of the control points.
  std::uint32_t first_point = 0;
  std::uint32_t fill_mask = 0;  ///< Bit i: the fill has a segment at first_point + i.
  std::uint32_t stroke_mask = 0;
  /// Where the fill's segments lead from first_point. Left of the view, one line stands for them all.
  std::uint32_t last_point = 0;
};

/// Where a segment lies along its subpath, for strokes that are dashed on the GPU.
struct EncodedSpan {
  float start = 0;
  float length = 0;
  std::array<float, 2> padding = {};
};

/// Rough sums over a path, from which the working memory for drawing it is estimated.
struct Complexity {
  std::uint32_t subpaths = 0;
  std::uint32_t segments = 0;
  std::uint32_t curves = 0;  ///< Among the segments.
  float length = 0;          ///< Of their chords, across plus down.
  float root_bend = 0;       ///< The lines that flatten the curves are in proportion to this.
};

/// A path's centre line in the form that the GPU fills and strokes, at any zoom and any width.
struct Encoding {
  std::uint64_t serial = 0;  ///< Never repeats, so that caches can be keyed by it.
  Point origin;              ///< The point of the bounds nearest to (0, 0).
  std::array<float, 4> bounds = {};
  std::vector<EncodedPoint> points;
  std::vector<EncodedChunk> chunks;
  std::vector<EncodedSpan> spans;  ///< Empty, or one for each point.
  /// In place of those three, an outline for the slug back end: see BandHeader.
  std::vector<std::uint32_t> bands;
  Complexity complexity;
  bool has_too_many_dashes = false;  ///< For bands, which are then left empty.

  /// How far the control points reach from the origin.
  double radius() const;
};

std::uint64_t next_encoding_serial();

/// For fills and solid strokes alike.
Encoding encode(const Path& path);
/// The same in the memory of an earlier encoding, and of `scratch`.
void encode_into(Encoding& encoding, const Path& path, std::vector<PlainSegment>& scratch);
/// For strokes alone, such as those of a path already cut into dashes.
Encoding encode_stroke(const Path& path);
/// For strokes that the GPU dashes. Curves are cut until their parameter is nearly proportional to
/// their length, and lengths are those under `metric`.
Encoding encode_measured(const Path& path, const Transform& metric);

}  // namespace druse::encoding
