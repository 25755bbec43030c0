#include "svg/cache.h"

namespace druse::svg {

void Cache::invalidate(Scene& scene, const Element& element) {
  gradients.by_element.erase(&element);
  patterns.invalidate(scene, element);
  outlines.by_element.erase(&element);
  images.by_element.erase(&element);
}

void Cache::invalidate_style_sheets() { font_lists.by_file.clear(); }

void Cache::collect_garbage(Scene& scene) {
  // Patterns go first, since their content may be the last user of an image.
  patterns.collect_garbage(scene);
  images.collect_garbage();
}

}  // namespace druse::svg
