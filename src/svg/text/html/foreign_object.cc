#include "svg/text/html/foreign_object.h"

#include <algorithm>

#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/style/box_style.h"
#include "svg/text/html/block_layout.h"
#include "svg/text/painter.h"

namespace druse::svg {
namespace {

using html::Box;

Rect moved(const Rect& rect, Point offset) {
  return {rect.x + offset.x, rect.y + offset.y, rect.width, rect.height};
}

/// Most labels fit their boxes, and need no clip.
void clip_overflow(Scene& scene, Node group, const Rect& rect) {
  const std::optional<Rect> ink = scene.stroke_bounds(group);
  if (ink &&
      (ink->x < rect.x || ink->y < rect.y || ink->right() > rect.right() || ink->bottom() > rect.bottom()))
    clip_to_rect(scene, group, rect);
}

class BoxPainter {
 public:
  BoxPainter(Scene& scene, const text::ShapedText& shaped, TextPainter& text)
      : scene_(scene), shaped_(shaped), text_(text) {}

  /// `corner` is that of the box's frame.
  void paint_content(const Box& box, Point corner) {
    if (box.is_paragraph) paint_paragraph(box, corner);
    for (const Box& child : box.children) {
      const Rect frame = moved(child.frame, corner);
      if (!child.is_paragraph) paint_frame(*child.span, frame);
      paint_content(child, {frame.x, frame.y});
      if (!child.is_paragraph && child.span->style.overflow == Overflow::kHidden)
        clip_to_rect(scene_, text_.group_of(*child.span), frame);
    }
  }

  void paint_frame(const Span& span, const Rect& frame) {
    const Style& style = span.style;
    if (frame.empty() || style.visibility != Visibility::kVisible) return;
    const BoxStyle& box = box_style(style);
    const auto outline = [&](double inset) {
      const Rect rect = frame.inflated(-inset, -inset);
      const double radius_x = box.border_radius.resolve(frame.width) - inset;
      const double radius_y = box.border_radius.resolve(frame.height) - inset;
      if (rect.empty() || radius_x <= 0 || radius_y <= 0) return rect.empty() ? Path() : Path::rect(rect);
      const double fit = std::min({1.0, rect.width / 2 / radius_x, rect.height / 2 / radius_y});
      return Path::rounded_rect(rect, radius_x * fit, radius_y * fit);
    };
    const auto fill = [&](Path path, Color color) {
      if (color.alpha > 0)
        std::ignore = scene_.set_fill(scene_.add_shape(text_.group_of(span), std::move(path)),
                                      Fill{color, 1, FillRule::kEvenOdd});
    };
    fill(outline(0), style.background_color.resolve(style));
    if (const double width = html::border_width(style); width > 0)
      fill(outline(0).append(outline(width)), box.border_color.resolve(style));
  }

 private:
  void paint_paragraph(const Box& box, Point corner) {
    for (const auto& [span, rect] : box.fragments) paint_frame(*span, moved(rect, corner));

    std::vector<PlacedCluster> clusters;
    for (std::size_t index = 0; index < box.cluster_origins.size(); ++index) {
      if (!box.cluster_origins[index]) continue;
      const Point origin = corner + *box.cluster_origins[index];
      const text::Cluster& cluster = shaped_.clusters[box.first_cluster + index];
      clusters.push_back({&cluster, Transform::translate(origin.x, origin.y), cluster.advance});
    }
    text_.paint(clusters);
  }

  Scene& scene_;
  const text::ShapedText& shaped_;
  TextPainter& text_;
};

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
  Box root = html::build_boxes(passage, shaped);
  if (context.converter.report().failed()) return {};
  html::lay_out_boxes(passage, shaped, root, {port.width, port.height});

  Scene& scene = context.scene();
  const Node node = scene.add_group(context.parent);
  const Node content = scene.add_group(node);
  TextPainter text(passage, shaped, content, port);
  BoxPainter painter(scene, shaped, text);
  painter.paint_frame(passage.root(), port);
  painter.paint_content(root, {port.x, port.y});
  text.finish();
  if (style.overflow == Overflow::kHidden) clip_overflow(scene, content, port);
  return node;
}

}  // namespace druse::svg
