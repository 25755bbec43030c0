#pragma once

#include "svg/animation/timeline.h"
#include "svg/bounds.h"
#include "svg/gradient.h"
#include "svg/image.h"
#include "svg/measured_path.h"
#include "svg/pattern.h"
#include "svg/shapes.h"
#include "svg/text/fonts.h"
#include "svg/text/glyphs.h"

namespace druse::svg {

/// All that features keep from one element to the next, for as long as their Converter lives.
/// Each member is declared beside the feature that fills it.
struct Cache {
  GradientCache gradients;
  PatternCache patterns;
  OutlineCache outlines;
  ImageCache images;
  ObjectBoundsCache object_bounds;
  FontListCache font_lists;
  GlyphGeometryCache glyphs;
  MeasuredPathCache measured_paths;
  animation::TimelineCache animation;
  bool has_non_scaling_markers = false;  ///< Whether any has ever been placed.

  /// The element, something inside it, or something that it inherits or refers to has changed.
  void invalidate(Scene& scene, const Element& element);
  /// The document's style sheets are about to be replaced.
  void invalidate_style_sheets();
  /// An edit is complete: drops what the scene no longer uses.
  void collect_garbage(Scene& scene);
};

}  // namespace druse::svg
