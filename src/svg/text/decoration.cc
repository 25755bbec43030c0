#include "svg/text/decoration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "geometry/stroke.h"
#include "svg/style/grouped_property.h"

namespace druse::svg {
namespace {

using Line = DecorationStyle::Line;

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

/// A thicker underline grows downwards, and an overline upwards.
double top_of_line(const Passage& passage, const Span& decorator, std::size_t line, double thickness) {
  const text::FontMetrics& metrics = passage.fonts(decorator).primary().metrics();
  const Style& style = decorator.style;
  const bool is_vertical = passage.root().style.writing_mode == WritingMode::kVertical;
  const double middle = -line_height(metrics, line, is_vertical);
  if (line == kLineThroughIndex) return middle - thickness / 2;
  if (line == kOverlineIndex) return middle + metrics.line_thickness / 2 - thickness;
  if (!style.underline_offset) return middle - metrics.line_thickness / 2;
  return (is_vertical ? middle : 0) + style.underline_offset->resolve(style.units.font_size);
}

/// Whole dashes or dots that end at both ends of `band`.
Path broken_line(const Rect& band, bool is_dotted) {
  const double dash = std::min(band.height * (is_dotted ? 1 : 2), band.width);
  const double gaps = std::round((band.width - dash) / (dash + band.height));
  Path path;
  for (int index = 0; index <= gaps; ++index) {
    const Rect rect = {band.x + (band.width - dash) * index / std::max(gaps, 1.0), band.y, dash, band.height};
    path.append(is_dotted ? Path::rounded_rect(rect, dash / 2, band.height / 2) : Path::rect(rect));
  }
  return path;
}

Path wavy_line(const Rect& band) {
  const double half_waves = std::max(1.0, std::round(band.width / (2.5 * band.height)));
  const double step = band.width / half_waves;
  const double middle = band.y + band.height / 2;
  Path wave;
  wave.move_to({band.x, middle});
  for (int index = 0; index < half_waves; ++index) {
    const double crest = (index % 2 == 0 ? 1.6 : -1.6) * band.height;
    wave.quad_to({band.x + (index + 0.5) * step, middle + crest}, {band.x + (index + 1) * step, middle});
  }
  return geometry::stroke(wave, {.width = band.height}, band.height / 100);
}

/// `band` is where the solid line would be.
Path styled_line(const Rect& band, Line style, std::size_t line) {
  // A second line, or a wave, keeps clear of the text.
  const double shift = (band.height + std::min(band.height, 1.0)) * (line == kOverlineIndex ? -1 : 1);
  const Rect shifted = {band.x, band.y + shift, band.width, band.height};
  switch (style) {
    case Line::kDouble: return Path::rect(band).append(Path::rect(shifted));
    case Line::kDotted: return broken_line(band, true);
    case Line::kDashed: return broken_line(band, false);
    case Line::kWavy: return wavy_line(line == kLineThroughIndex ? band : shifted);
    case Line::kSolid: break;
  }
  return Path::rect(band);
}

}  // namespace

Path decoration_outline(const Passage& passage, const Span& decorator,
                        std::span<const PlacedCluster> clusters, std::size_t line) {
  const DecorationStyle& style = group_or_initial(decorator.style.decoration_style_in_effect);
  // No line vanishes: browsers draw at least a pixel.
  const double natural = passage.fonts(decorator).primary().metrics().line_thickness;
  const double thickness = std::max(style.thickness.value_or(natural), std::min(natural, 1.0));
  const double top = top_of_line(passage, decorator, line, thickness);

  std::vector<Rule> rules;
  for (const PlacedCluster& placed : clusters) {
    if (rules.empty() || !rules.back().extend(placed, thickness * 1e-6))
      rules.push_back({placed.transform, 0, placed.advance});
  }
  Path path;
  for (const Rule& rule : rules) {
    const Rect band = {rule.left, top, rule.right - rule.left, thickness};
    if (band.empty()) continue;
    constexpr double kSegmentsPerThickness = 8;
    const double segments = style.line > Line::kDouble ? kSegmentsPerThickness * band.width / thickness : 0;
    if (!passage.report().spend(Limit::kSegments, decorator.element,
                                static_cast<std::uint64_t>(std::fmin(segments, 1e9)))) {
      break;
    }
    path.append(styled_line(band, style.line, line), rule.transform);
  }
  return path;
}

}  // namespace druse::svg
