#include "text/font.h"

#include <hb-ot.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "base/format.h"

namespace druse::text {
namespace {

/// How much a made-up bold widens each stem, in ems.
constexpr float kSyntheticBoldEms = 0.03F;
constexpr float kBoldThreshold = 600;

/// HarfBuzz ignores axes that the face lacks, and clamps the others.
std::vector<hb_variation_t> variations_for(const Face& face, const FaceTraits& traits,
                                           const FontRequest& request) {
  const FaceStyle& style = request.style;
  const auto within = [](Range range, float value) {
    return std::max(range.low, std::min(value, range.high));
  };
  std::vector<hb_variation_t> variations = {{tag("wght"), within(traits.weight, style.weight)},
                                            {tag("wdth"), within(traits.width_percent, style.width_percent)}};
  if (style.slant != Slant::kUpright) {
    const bool use_italic =
        face.axis(tag("ital")) && (style.slant == Slant::kItalic || !face.axis(tag("slnt")));
    variations.push_back(use_italic ? hb_variation_t{tag("ital"), 1}
                                    : hb_variation_t{tag("slnt"), -style.oblique_degrees});
  }
  if (request.optical_sizing) variations.push_back({tag("opsz"), static_cast<float>(request.size)});
  for (const Setting& setting : request.variations) variations.push_back({setting.tag, setting.value});
  return variations;
}

/// In font units times `scale`.
FontMetrics read_metrics(hb_font_t* font, double scale) {
  const auto metric = [&](hb_ot_metrics_tag_t name) {
    hb_position_t value = 0;
    hb_ot_metrics_get_position_with_fallback(font, name, &value);
    return value * scale;
  };
  return {.ascent = metric(HB_OT_METRICS_TAG_HORIZONTAL_ASCENDER),
          .descent = -metric(HB_OT_METRICS_TAG_HORIZONTAL_DESCENDER),
          .line_gap = metric(HB_OT_METRICS_TAG_HORIZONTAL_LINE_GAP),
          .x_height = metric(HB_OT_METRICS_TAG_X_HEIGHT),
          .underline_height = metric(HB_OT_METRICS_TAG_UNDERLINE_OFFSET),
          .strikeout_height = metric(HB_OT_METRICS_TAG_STRIKEOUT_OFFSET),
          .line_thickness = metric(HB_OT_METRICS_TAG_UNDERLINE_SIZE),
          .subscript_depth = metric(HB_OT_METRICS_TAG_SUBSCRIPT_EM_Y_OFFSET),
          .superscript_height = metric(HB_OT_METRICS_TAG_SUPERSCRIPT_EM_Y_OFFSET)};
}

/// The x-height or the cap height. Old fonts record neither, so theirs is the top of `letter`.
std::optional<double> letter_height(hb_font_t* font, hb_ot_metrics_tag_t metric, char32_t letter) {
  hb_position_t height = 0;
  if (hb_ot_metrics_get_position(font, metric, &height) != 0 && height > 0) return height;
  hb_codepoint_t glyph = 0;
  hb_glyph_extents_t extents = {};
  if (hb_font_get_nominal_glyph(font, letter, &glyph) != 0) hb_font_get_glyph_extents(font, glyph, &extents);
  return extents.y_bearing > 0 ? std::optional<double>(extents.y_bearing) : std::nullopt;
}

double x_height_units(hb_font_t* font) {
  return letter_height(font, HB_OT_METRICS_TAG_X_HEIGHT, U'x')
      .value_or(hb_face_get_upem(hb_font_get_face(font)) / 2.0);
}

std::optional<double> advance_units(hb_font_t* font, char32_t character) {
  hb_codepoint_t glyph = 0;
  if (hb_font_get_nominal_glyph(font, character, &glyph) == 0) return std::nullopt;
  return hb_font_get_glyph_h_advance(font, glyph);
}

/// FNV-1a. Designs with the same one would share their glyphs, and std::hash may have only 32 bits.
std::uint64_t fingerprint(std::string_view design) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char c : design) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
  return hash;
}

}  // namespace

Font::Font(Face face, const FaceTraits& traits, const FontRequest& request)
    : face_(std::move(face)),
      font_(hb_font_create(hb_font_get_face(face_.handle())), hb_font_destroy),
      units_per_em_(hb_face_get_upem(hb_font_get_face(handle()))),
      size_(request.size) {
  std::string design = std::to_string(face_.id());
  if (hb_ot_var_has_data(hb_font_get_face(handle())) != 0) {
    const std::vector<hb_variation_t> variations = variations_for(face_, traits, request);
    hb_font_set_variations(handle(), variations.data(), static_cast<unsigned>(variations.size()));
    unsigned count = 0;
    const int* coordinates = hb_font_get_var_coords_normalized(handle(), &count);
    for (unsigned index = 0; index < count; ++index) design += formatted(" {}", coordinates[index]);
  }

  const double x_height = x_height_units(handle());
  if (request.size_adjust) adjustment_ = *request.size_adjust * units_per_em_ / x_height;
  size_ *= adjustment_;
  metrics_ = read_metrics(handle(), size_ / units_per_em_);
  metrics_.x_height = x_height * size_ / units_per_em_;
  if (!(metrics_.line_thickness > 0)) metrics_.line_thickness = size_ / 12;
  // An underline is centred on its height, and must not touch the letters.
  metrics_.underline_height = std::min(metrics_.underline_height, -metrics_.line_thickness);

  const FaceStyle& style = request.style;
  if (request.synthetic_bold && style.weight >= kBoldThreshold && traits.weight.high < kBoldThreshold &&
      !face_.has_color()) {
    hb_font_set_synthetic_bold(handle(), kSyntheticBoldEms, kSyntheticBoldEms, 1);
    design += " bold";
  }
  if (request.synthetic_slant && style.slant != Slant::kUpright && traits.slant == Slant::kUpright &&
      !face_.axis(tag("slnt")) && !face_.axis(tag("ital")) && !face_.has_color()) {
    hb_font_set_synthetic_slant(handle(), std::tan(style.oblique_degrees * std::numbers::pi_v<float> / 180));
    design += formatted(" slant {}", style.oblique_degrees);
  }
  hb_font_make_immutable(handle());
  design_id_ = fingerprint(design);
}

UnitMetrics Font::unit_metrics() const {
  const double scale = adjustment_ / units_per_em_;
  const FontMetrics units = read_metrics(handle(), 1);
  return {.x_height = scale * x_height_units(handle()),
          .cap_height =
              scale * letter_height(handle(), HB_OT_METRICS_TAG_CAP_HEIGHT, U'H').value_or(units.ascent),
          .zero_advance = scale * advance_units(handle(), U'0').value_or(units_per_em_ / 2),
          .ideograph_advance = scale * advance_units(handle(), U'\u6C34').value_or(units_per_em_),
          .line_height = scale * (units.ascent + units.descent + units.line_gap)};
}

}  // namespace druse::text
