#pragma once

#include <cstdint>
#include <memory>

#include "text/face.h"
#include "text/font_request.h"

namespace druse::text {

/// In user units. Heights are above the alphabetic baseline, and depths below it.
struct FontMetrics {
  double ascent = 0;
  double descent = 0;  ///< A depth.
  double line_gap = 0;
  double x_height = 0;
  double underline_height = 0;
  double strikeout_height = 0;
  double line_thickness = 0;
  double subscript_depth = 0;
  double superscript_height = 0;

  /// The height of the central baseline, on which vertical text stands.
  double central() const { return (ascent - descent) / 2; }
};

/// What CSS's font-relative units measure, in ems: https://www.w3.org/TR/css-values-4/#font-relative-lengths
struct UnitMetrics {
  double x_height = 0;           ///< `ex`
  double cap_height = 0;         ///< `cap`
  double zero_advance = 0;       ///< `ch`
  double ideograph_advance = 0;  ///< `ic`
  double line_height = 0;        ///< `lh`, where `line-height` is `normal`
};

/// A face at one size, with its variable axes set and a missing bold or slant made up.
class Font {
 public:
  /// `traits` are what the face was chosen for, which `@font-face` can declare differently from the file.
  Font(Face face, const FaceTraits& traits, const FontRequest& request);

  const Face& face() const { return face_; }
  /// The em in user units, after `font-size-adjust`.
  double size() const { return size_; }
  const FontMetrics& metrics() const { return metrics_; }
  /// In ems of the size that was asked for, so `font-size-adjust` scales them.
  UnitMetrics unit_metrics() const;
  /// Equal for fonts whose glyphs have the same shapes, whatever their sizes.
  std::uint64_t design_id() const { return design_id_; }
  /// Measures in font units.
  hb_font_t* handle() const { return font_.get(); }
  double units_per_em() const { return units_per_em_; }

 private:
  Face face_;
  std::shared_ptr<hb_font_t> font_;
  double units_per_em_;
  double adjustment_ = 1;  ///< The factor by which `font-size-adjust` has changed the size.
  double size_;
  FontMetrics metrics_;
  std::uint64_t design_id_ = 0;
};

}  // namespace druse::text
