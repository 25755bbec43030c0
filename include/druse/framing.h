#pragma once

#include <cstdint>
#include <optional>

#include "druse/geometry.h"
#include "druse/result.h"

namespace druse {

/// The part of a scene that a picture shows.
struct Area {
  Size size_px;          ///< The picture's size when none is asked for.
  Transform from_scene;  ///< Maps that part to the rectangle from (0, 0) to `size_px`.

  /// A document's page. As in resvg, its size is rounded to whole pixels before any scaling. It is stretched
  /// to that.
  static Area page(Size size);
  /// Exactly this rectangle of the scene.
  static Area around(const Rect& rect);
  /// A rectangle of the root's user space: see Document::user_transform(). It can be a millionth of a unit
  /// wide, so only its shape is its own, and it is sized to fit the page. Nothing if it is too small or too
  /// far away.
  static std::optional<Area> view_box(const Rect& box, Size page, const Transform& user_transform);
};

/// The size asked for. One side alone keeps the aspect ratio, both are a box to fit inside, and either
/// overrides the zoom.
struct SizeRequest {
  std::optional<std::uint32_t> width_px = {};
  std::optional<std::uint32_t> height_px = {};
  double zoom = 1;
};

/// A picture's size, and the map from the scene to its pixels.
struct Framing {
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
  Transform transform;

  /// Cut down to the pixels that a rectangle of the scene touches. Nothing if there are none.
  std::optional<Framing> cropped(const Rect& rect) const;
};

/// Sizes are rounded as resvg does: a side that follows from the aspect ratio goes up, and a zoomed one to
/// the nearest pixel. A page fills a Renderer::snapshot() of that size. Fails when a side overflows.
[[nodiscard]] Result<Framing> framing_for(const Area& area, const SizeRequest& request);

}  // namespace druse
