#include "svg/measured_path.h"

#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/shapes.h"

namespace druse::svg {

MeasuredPath measure_path(const Context& context, const Path& path) {
  Converter& converter = context.converter;
  if (path.empty() ||
      !converter.report().spend_items(context.element, kItemsPerMeasuredSegment * path.size()))
    return {};
  converter.cache().measured_paths.measured_segments += path.size();
  MeasuredPath measured = {std::make_shared<const geometry::PathMeasure>(path)};
  for (const Segment& segment : path) measured.is_closed = segment.verb == Verb::kClose;
  return measured;
}

MeasuredPath measure_shape(const Context& context, const Element& shape, bool is_transformed) {
  auto& entries = context.converter.cache().measured_paths.by_element[&shape];
  for (const MeasuredPathCache::Entry& entry : entries) {
    if (entry.viewport == context.viewport && entry.is_transformed == is_transformed) return entry.path;
  }
  const Context own = context.resource(shape);
  const Rect viewport = {0, 0, context.viewport.width, context.viewport.height};
  const Transform transform = is_transformed ? style_transform(own.style, viewport) : Transform{};
  MeasuredPath path = measure_path(context, shape_outline(own).path.transformed(transform));
  path.stated_length = own.number(AttributeId::kPathLength).value_or(0);
  if (context.converter.report().failed()) return path;
  if (entries.size() == MeasuredPathCache::kMaxVariants) entries.pop_back();
  entries.push_back({context.viewport, is_transformed, path});
  return path;
}

}  // namespace druse::svg
