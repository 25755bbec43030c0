#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "filter/expression.h"
#include "filter/grid_plan.h"

namespace druse::filter {

/// Turns filters into expressions. It keeps its memory from one to the next.
class Lowering {
 public:
  /// With the sources that the job holds. The expression lasts until the next call.
  Expression& lower(const FilterJob& job);
  /// For finding what a job reads and writes. It has every source in every grid, transparent outside
  /// `content`, which is in user space.
  Expression& lower(const FilterJob& job, const std::optional<Rect>& content);

 private:
  /// What is known of a term's colour.
  struct Encoding {
    std::optional<fe::ColorSpace> space;    ///< None for black, which is the same in both.
    TermId converted = Term::kTransparent;  ///< The same picture in the other space, once it is made.
  };
  struct Operand {
    TermId term = Term::kTransparent;
    PixelRect subregion = {};
  };

  Expression& lower_job();
  /// What follows is lowered in this grid.
  void enter(std::uint32_t grid);
  /// Sets the result of a primitive in a grid.
  void lower_task(const GridPlan::Task& task);
  /// The present primitive, from what it reads in other grids.
  TermId lower_readings(std::span<const GridPlan::Reading> readings);

  /// A distance as whole pixels. `resvg_rounding` is added to its length before that is rounded down.
  std::int32_t whole_pixels(double distance_px, bool vertical, double resvg_rounding) const;
  TermId source(std::size_t index);
  TermId add(const Term& term, std::optional<fe::ColorSpace> space);
  Operand operand(const fe::Input& input);
  Operand input(std::size_t index);
  /// The input in the current primitive's colour space.
  TermId color_input(std::size_t index);

  TermId convert(TermId term, fe::ColorSpace space);
  TermId alpha_only(TermId term);
  TermId clip(TermId term, const PixelRect& rect);
  TermId flood(const Color& color);
  TermId shift(TermId term, const op::Shift& shift);
  TermId offset(TermId term, Point user_distance);
  TermId enlarge(TermId term, const op::Enlarge& enlarge);
  TermId extreme(TermId first, TermId second, bool greater);
  /// For `half`, see GridPlan::Reading.
  TermId tile(std::array<std::int8_t, 2> half);
  /// The input, over `shape` in the shadow's colour.
  TermId over_shadow(TermId shape, const Color& color);
  TermId blend(TermId front, TermId back, BlendMode mode);
  TermId composite(TermId front, TermId back, const fe::Composite& composite);
  TermId add_blur(TermId term, const op::Blur& pass);
  /// Sets `step` to the pixels between the samples that it leaves.
  TermId blur_axis(TermId term, bool vertical, double deviation_px, fe::EdgeMode edge_mode,
                   std::int32_t& step);
  TermId blur(TermId term, Point user_deviation, fe::EdgeMode edge_mode);
  TermId morph(TermId term, bool vertical, bool dilate, double radius_px);

  TermId lower(const fe::Blend& blend);
  TermId lower(const fe::ColorMatrix& matrix);
  TermId lower(const fe::ComponentTransfer& transfer);
  TermId lower(const fe::Composite& composite);
  TermId lower(const fe::ConvolveMatrix& matrix);
  TermId lower(const fe::DisplacementMap& map);
  TermId lower(const fe::DropShadow& shadow);
  TermId lower(const fe::Flood& flood);
  TermId lower(const fe::GaussianBlur& blur);
  TermId lower(const fe::Lighting& lighting);
  TermId lower(const fe::Merge& merge);
  TermId lower(const fe::Morphology& morphology);
  TermId lower(const fe::Offset& offset);
  TermId lower(const fe::Tile& tile);
  TermId lower(const fe::Turbulence& turbulence);

  const PixelRect& bounds(TermId term) const { return expression_.terms[term].bounds; }

  Expression expression_;
  std::vector<Encoding> encodings_;  ///< For each term.
  std::vector<Operand> results_;     ///< For each primitive, in each grid in turn.
  GridPlan grids_;

  const FilterJob* job_ = nullptr;
  bool has_all_sources_ = false;
  std::optional<Rect> content_;
  bool follows_resvg_ = false;

  // Of the present grid.
  std::uint32_t grid_ = 0;
  FilterSpace space_;
  PixelRect region_;
  /// By axis, x first.
  std::array<bool, 2> is_coarse_ = {};

  std::uint32_t primitive_index_ = 0;
  const fe::Primitive* primitive_ = nullptr;
  Rect user_subregion_;
  PixelRect subregion_;
};

}  // namespace druse::filter
