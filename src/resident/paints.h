#pragma once

#include <cstdint>

#include "display/paint.h"
#include "resident/arena.h"
#include "resident/image_heap.h"

namespace druse::resident {

/// What one draw's paint holds in the records and the image heap.
struct ResidentPaint {
  std::uint32_t address = 0;  ///< 0 for a plain colour.
  std::uint32_t words = 0;
  const Image* image = nullptr;

  /// Where the ResultRecord of a pattern goes. It is written for each frame, and not here.
  std::uint32_t result_address() const { return address + kWordsOf<PaintHeader>; }
};

/// The part of a paint that the draw's own record carries.
struct PaintSummary {
  Color color = Color::transparent();  ///< The plain colour, or white where a record is multiplied in.
  bool opaque = false;
};

/// `to_picture` maps user space to a repeating unit square, and `origin` is that of the draw's encoding.
PaintHeader pattern_header(const Transform& to_picture, Point origin);

/// Turns paints into records.
class PaintWriter {
 public:
  PaintWriter(Arena& records, ImageHeap& images) : records_(records), images_(images) {}

  /// Replaces what `resident` held. `origin` is that of the draw's encoding.
  PaintSummary write(ResidentPaint& resident, const display::ResolvedPaint& paint, Point origin);
  /// A paint that stretches a filter's result over the unit square.
  PaintSummary write_filter_result(ResidentPaint& resident);
  void release(ResidentPaint& resident) { resize(resident, 0); }
  /// How many paints are not plain colours.
  std::size_t record_count() const { return record_count_; }

 private:
  PaintSummary write_paint(ResidentPaint& resident, Color color, Point origin);
  PaintSummary write_paint(ResidentPaint& resident, const display::Gradient& gradient, Point origin);
  PaintSummary write_paint(ResidentPaint& resident, const display::ImageFill& fill, Point origin);
  PaintSummary write_paint(ResidentPaint& resident, const display::PatternFill& fill, Point origin);
  /// Also lets go of the image.
  void resize(ResidentPaint& resident, std::size_t words);

  Arena& records_;
  ImageHeap& images_;
  std::size_t record_count_ = 0;
};

}  // namespace druse::resident
