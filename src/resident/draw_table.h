#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "display/draw.h"
#include "encoding/encoding.h"
#include "geometry/dash.h"
#include "resident/arena.h"
#include "resident/paints.h"

namespace druse::resident {

/// A scene's draws, each a fill, a stroke or a clip path. Draws of one encoding share its one copy,
/// and so do encodings in a row that differ only in their origin, as the markers of a plot do.
class DrawTable {
 public:
  DrawTable(Arenas& arenas, ImageHeap& images) : arenas_(arenas), paints_(arenas.records, images) {}

  /// Makes room for about this many more draws, whose encodings take these bytes.
  void reserve(std::size_t draws, std::size_t encoded_bytes);
  /// It needs an outline and then a brush.
  std::uint32_t create();
  void destroy(std::uint32_t draw);

  void set_outline(std::uint32_t draw, const encoding::Encoding& encoding, const display::Outline& outline);
  /// `node` is the address of the record that places the draw.
  void set_brush(std::uint32_t draw, std::uint32_t node, const display::Brush& brush);
  void set_filter_result(std::uint32_t draw, std::uint32_t node);

  const ResidentPaint& paint(std::uint32_t draw) const { return draws_[draw].paint; }
  /// That of its encoding.
  Point origin(std::uint32_t draw) const { return draws_[draw].origin; }
  const encoding::Complexity& complexity(std::uint32_t draw) const { return draws_[draw].complexity; }
  /// Starts to fetch what set_brush() touches into the CPU's cache.
  void prefetch(std::uint32_t draw) const {
    __builtin_prefetch(&draws_[draw].paint);
    __builtin_prefetch(&draws_[draw].empty);
    arenas_.draws.prefetch(draw);
  }
  bool has_strokes() const { return stroke_count_ != 0; }
  bool has_curves() const { return curved_count_ != 0; }
  bool has_seamless() const { return seamless_count_ != 0; }
  bool has_paints() const { return paints_.record_count() != 0; }
  /// How far its stroke reaches from its path, in its node's space. 0 if it is non-scaling.
  double reach(std::uint32_t draw) const { return draws_[draw].reach; }
  /// In its node's space, with its stroke unless that is non-scaling.
  Rect bounds(std::uint32_t draw) const;

 private:
  struct Draw {
    std::uint64_t encoding = 0;  ///< Its serial.
    Point origin;
    double reach = 0;
    std::uint32_t first_job = 0;
    std::uint32_t job_count = 0;
    ResidentPaint paint;
    bool empty = true;
    encoding::Complexity complexity;
  };

  struct SharedEncoding {
    std::uint32_t address = 0;
    std::uint32_t words = 0;
    std::uint32_t users = 0;
    std::uint32_t chunks = 0;  ///< The address of all that follows the header.
    std::uint64_t lender = 0;  ///< The serial of the encoding that holds those words, if another does.
  };

  const SharedEncoding& acquire_encoding(const encoding::Encoding& encoding);
  void release_serial(std::uint64_t serial);
  void release_encoding(Draw& draw);
  std::uint32_t add_dashes(const StrokeStyle& style);
  void release_dashes(std::uint32_t address);
  void apply(std::uint32_t draw, std::uint32_t node, const PaintSummary& summary, float opacity);

  Arenas& arenas_;
  PaintWriter paints_;
  std::vector<Draw> draws_;
  std::size_t stroke_count_ = 0;
  std::size_t curved_count_ = 0;
  std::size_t seamless_count_ = 0;
  std::unordered_map<std::uint64_t, SharedEncoding> encodings_;
  std::uint64_t last_written_ = 0;  ///< A serial.
  /// The last that was released, so that replacing a path allocates nothing.
  decltype(encodings_)::node_type spare_entry_;
  geometry::DashPattern dash_pattern_;  ///< Kept for its memory.
};

}  // namespace druse::resident
