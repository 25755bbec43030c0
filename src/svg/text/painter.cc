#include "svg/text/painter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "svg/bounds.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/text/fonts.h"
#include "svg/text/glyphs.h"

namespace druse::svg {
namespace {

constexpr std::size_t kUnderlineIndex = 0;
constexpr std::size_t kOverlineIndex = 1;
constexpr std::size_t kLineThroughIndex = 2;

bool needs_group(const Span& span) {
  const Style& style = span.style;
  return span.element.id() || style.opacity < 1 || style.clip_path || style.mask_image || style.filter ||
         style.overflow == Overflow::kHidden || style.mix_blend_mode != BlendMode::kNormal;
}

/// The height of the middle of a decoration line above the baseline.
double line_height(const text::FontMetrics& metrics, std::size_t line, bool is_vertical) {
  const std::array horizontal = {metrics.underline_height, metrics.ascent, metrics.strikeout_height};
  const std::array vertical = {-metrics.descent, metrics.ascent, metrics.central()};
  return (is_vertical ? vertical : horizontal)[line];
}

/// A stretch of one straight baseline.
struct Rule {
  Transform transform;
  double left = 0;
  double right = 0;

  /// Takes in a cluster that continues it at either end.
  bool extend(const PlacedCluster& next, double tolerance) {
    const Transform relative = transform.inverse().value_or(Transform{}) * next.transform;
    const bool adjoins =
        std::abs(relative.e - right) <= tolerance || std::abs(relative.e + next.advance - left) <= tolerance;
    if (!adjoins || std::abs(relative.f) > tolerance || std::abs(relative.b) > 1e-9) return false;
    left = std::min(left, relative.e);
    right = std::max(right, relative.e + next.advance);
    return true;
  }
};

/// From the em square of a glyph to the user's space.
Transform glyph_transform(const PlacedCluster& placed, const text::ShapedGlyph& glyph) {
  const text::Cluster& cluster = *placed.cluster;
  Transform transform = placed.transform * Transform::scale(placed.stretch, 1);
  if (cluster.is_upright)
    transform =
        transform * Transform::translate(0, -cluster.font->metrics().central()) * Transform::rotate(-90);
  return transform * Transform::translate(glyph.offset.x, glyph.offset.y) * Transform::scale(cluster.size);
}

}  // namespace

TextPainter::TextPainter(const Passage& passage, const text::ShapedText& shaped, Node node,
                         const std::optional<Rect>& bounds)
    : passage_(passage), shaped_(shaped), bounds_(bounds), groups_(passage.spans().size()) {
  groups_.front() = node;
}

Node TextPainter::group_of(const Span& span) {
  Node& group = groups_[span.index];
  if (group) return group;
  group = group_of(*span.parent);
  if (needs_group(span)) group = passage_.context_of(span).scene().add_group(group);
  return group;
}

const ShapePainter& TextPainter::painter_of(const Span& span) {
  return painters_.try_emplace(span.index, passage_.context_of(span), bounds_).first->second;
}

void TextPainter::paint(std::span<const PlacedCluster> clusters) {
  const auto span_of = [this](const PlacedCluster& placed) {
    return &passage_.span_at(placed.cluster->character);
  };
  for (auto start = clusters.begin(), end = start; start != clusters.end(); start = end) {
    const Span* span = span_of(*start);
    end = std::find_if(start, clusters.end(),
                       [&](const PlacedCluster& placed) { return span_of(placed) != span; });
    if (span->style.visibility == Visibility::kVisible) paint_piece(*span, {start, end});
  }
}

void TextPainter::paint_piece(const Span& span, std::span<const PlacedCluster> clusters) {
  decorate(span, clusters, kUnderlineIndex);
  decorate(span, clusters, kOverlineIndex);
  // Each layer is whole before the next begins, or a halo would cover the glyph before it.
  for (const PaintLayer layer : span.style.paint_order) {
    if (painter_of(span).paints(layer)) paint_glyphs(span, clusters, layer);
  }
  decorate(span, clusters, kLineThroughIndex);
}

void TextPainter::paint_glyphs(const Span& span, std::span<const PlacedCluster> clusters, PaintLayer layer) {
  const Context context = passage_.context_of(span).under(group_of(span));
  const ShapePainter& painter = painter_of(span);
  for (const PlacedCluster& placed : clusters) {
    for (const text::ShapedGlyph& glyph : shaped_.glyphs_of(*placed.cluster)) {
      if (context.converter.report().failed()) return;
      add_glyph(context, *placed.cluster->font, glyph.id, glyph_transform(placed, glyph), painter, layer);
    }
  }
}

void TextPainter::decorate(const Span& span, std::span<const PlacedCluster> clusters, std::size_t line) {
  const Span* decorator = span.decorators[line];
  if (decorator == nullptr) return;
  const text::FontMetrics& metrics = passage_.fonts(*decorator).primary().metrics();
  const double thickness = metrics.line_thickness;
  const bool is_vertical = passage_.root().style.writing_mode == WritingMode::kVertical;
  const double top = -line_height(metrics, line, is_vertical) - thickness / 2;

  std::vector<Rule> rules;
  for (const PlacedCluster& placed : clusters) {
    if (rules.empty() || !rules.back().extend(placed, thickness * 1e-6))
      rules.push_back({placed.transform, 0, placed.advance});
  }
  Path path;
  for (const Rule& rule : rules) {
    const Rect rect = {rule.left, top, rule.right - rule.left, thickness};
    if (!rect.empty()) path.append(Path::rect(rect), rule.transform);
  }
  if (!path.empty())
    painter_of(*decorator)
        .paint(passage_.context_of(span).scene().add_shape(group_of(span), std::move(path)));
}

void TextPainter::finish() {
  for (const Span& span : std::views::reverse(passage_.spans())) {
    const Context context = passage_.context_of(span);
    const Node group = groups_[span.index];
    if (span.parent == nullptr) {
      set_object_bounds(context, group, bounds_);
      report_font_problems(context.converter);
    } else if (group && needs_group(span)) {
      set_object_bounds(context, group, bounds_);
      apply_effects(context, group);
      context.converter.record(group, context);
    }
  }
}

}  // namespace druse::svg
