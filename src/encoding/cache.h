#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "encoding/encoding.h"
#include "scene/store.h"

namespace druse::encoding {

/// The encodings of one scene's paths. They are components of its geometries, so all renderers share them and
/// they go when those do. An encoding is dropped when its path changes.
///
/// This is a handle, which must not be used once the scene is gone.
class Cache {
 public:
  explicit Cache(scene::Store& store);

  /// The centre line, for fills and solid strokes.
  const Encoding& centerline(Geometry geometry);
  /// Makes the centre line of each of these that has never had one, on several threads if they are large.
  /// Returns the bytes that those take.
  std::size_t encode_centerlines(std::span<const Geometry> geometries);
  /// The centre line for a stroke of this style: the one above unless it is dashed. Those of the last few
  /// dash patterns are kept. `metric` matters to non-scaling dashes alone: it is the map to the screen, less
  /// its rotation and uniform scale. The reference lasts until the next call.
  const Encoding& stroke_centerline(Geometry geometry, const StrokeStyle& style, const Transform& metric);
  /// The bands of the fill, or of a stroke whose widths and lengths are those under `metric`. The fill's and
  /// the last few strokes' are kept. The reference lasts until the next call.
  const Encoding& bands(Geometry geometry, const StrokeStyle* style = nullptr, const Transform& metric = {});

  /// Takes over the centre lines of a geometry of another scene, whose path `geometry` now has.
  void adopt_centerlines(Geometry geometry, Cache& from, Geometry original);
  /// How many encodings have been made for the scene so far.
  std::uint64_t encode_count() const;

 private:
  struct State;

  scene::Store* store_;
  State* state_;
};

}  // namespace druse::encoding
