#include "svg/cache.h"

namespace druse::svg {

void Cache::invalidate(Scene& scene, const Element& element) {
  gradients.by_element.erase(&element);
  patterns.invalidate(scene, element);
  outlines.by_element.erase(&element);
  images.by_element.erase(&element);
  measured_paths.by_element.erase(&element);
}

void Cache::invalidate_style_sheets() { font_lists.clear(); }

void Cache::collect_garbage(Scene& scene) {
  // Patterns go first, since their content may be the last user of an image or a glyph.
  patterns.collect_garbage(scene);
  images.collect_garbage();
  glyphs.collect_garbage(scene);
  font_lists.collect_garbage();
}

}  // namespace druse::svg
