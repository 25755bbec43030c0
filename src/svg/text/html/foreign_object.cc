#include "svg/text/html/foreign_object.h"

#include "svg/bounds.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/text/fonts.h"
#include "svg/text/html/box_builder.h"
#include "svg/text/html/box_painter.h"
#include "svg/text/html/layout.h"

namespace druse::svg {
namespace {

/// Most labels fit their boxes, and need no clip.
void clip_overflow(Scene& scene, Node group, const Rect& rect) {
  const std::optional<Rect> ink = scene.painted_bounds(group);
  if (ink &&
      (ink->x < rect.x || ink->y < rect.y || ink->right() > rect.right() || ink->bottom() > rect.bottom()))
    clip_to_rect(scene, group, rect);
}

}  // namespace

Node convert_foreign_object(const Context& context) {
  const Style& style = context.style;
  const Rect port = {context.length(AttributeId::kX, Axis::kX, style.x).value_or(0),
                     context.length(AttributeId::kY, Axis::kY, style.y).value_or(0),
                     context.size(AttributeId::kWidth, Axis::kX, style.width).value_or(0),
                     context.size(AttributeId::kHeight, Axis::kY, style.height).value_or(0)};
  if (port.empty()) return {};
  Passage passage(context);
  text::ShapedText shaped;
  html::Box root = html::build_boxes(passage, shaped);
  if (passage.report().failed()) return {};
  html::Layout layout(passage, shaped);
  html::place(layout, root, port);
  if (passage.report().failed()) return {};

  Scene& scene = context.scene();
  const Node node = scene.add_group(context.parent);
  const Node content = scene.add_group(node);
  html::paint_boxes(passage, shaped, root, content);
  set_object_bounds(context, content, port);
  report_font_problems(context.converter);
  if (style.overflow != Overflow::kVisible) clip_overflow(scene, content, port);
  return node;
}

}  // namespace druse::svg
