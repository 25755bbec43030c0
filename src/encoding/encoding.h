#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "druse/geometry.h"
#include "druse/path.h"
#include "shaders/encoding.layout.h"

namespace druse::encoding {

struct PlainSegment;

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
