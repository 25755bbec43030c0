#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "druse/filter.h"
#include "filter/job.h"

namespace druse::filter {

/// The operations that primitives are lowered to, all measured in pixels.
namespace op {

// These need one pixel of each input, so any tree of them fuses into one program.

struct Transparent {};
struct Source {
  std::uint32_t slot = 0;  ///< Among the job's sources.
  PixelRect held = {};     ///< The pixels that the slot holds.
};
struct Flood {
  Color color;  ///< In the term's colour space.
};
struct Shift {
  std::int32_t dx = 0;
  std::int32_t dy = 0;
};
/// To the term's bounds.
struct Clip {};
struct AlphaOnly {};
struct ToLinear {};
struct ToSrgb {};
/// Interpolates a Blur's samples, or the pixels of a coarser grid, back to every pixel. Its input is stored.
struct Enlarge {
  std::int32_t step_x = 1;
  std::int32_t step_y = 1;
};
using Matrix = const fe::ColorMatrix*;
using Transfer = const fe::ComponentTransfer*;
using Blend = fe::Blend;
using Composite = fe::Composite;
/// The greater or the lesser of two, in each channel.
struct Extreme {
  bool greater = false;
};

// These have a shader each, and both their inputs and their results are stored.

/// A Gaussian along one axis, evaluated only at every `step`th pixel. The step grows with the
/// deviation, which keeps the work for each input pixel constant.
struct Blur {
  bool vertical = false;
  fe::EdgeMode edge_mode = fe::EdgeMode::kNone;
  std::int32_t step = 1;
  std::int32_t reach = 0;
  float deviation = 0;
  PixelRect edges = {};
  /// Unless 0: what spreads this far before the first of `edges`, or after the one past their last, is lost.
  std::array<float, 2> drains = {};
};
/// The extreme along one axis of the pixels at first + (0, stride, 2 stride, ... span).
struct Morphology {
  bool vertical = false;
  bool dilate = false;
  std::int32_t first = 0;
  std::int32_t stride = 1;
  std::int32_t span = 0;
};
struct Convolve {
  const fe::ConvolveMatrix* matrix = nullptr;
  PixelRect edges = {};
};
struct Displace {
  fe::DisplacementMap map;
};
struct Lighting {
  const fe::Lighting* lighting = nullptr;
  Color color;  ///< The light's, in the term's colour space.
  PixelRect edges = {};
};
struct Tile {
  PixelRect cell = {};
};
struct Turbulence {
  const fe::Turbulence* turbulence = nullptr;
  Rect subregion = {};  ///< In user space.
};

}  // namespace op

using TermId = std::uint32_t;

/// One picture in an Expression.
struct Term {
  /// The term that stands first in every expression, and for every input that is absent.
  static constexpr TermId kTransparent = 0;

  std::variant<op::Transparent, op::Source, op::Flood, op::Shift, op::Clip, op::AlphaOnly, op::ToLinear,
               op::ToSrgb, op::Enlarge, op::Matrix, op::Transfer, op::Blend, op::Composite, op::Extreme,
               op::Blur, op::Morphology, op::Convolve, op::Displace, op::Lighting, op::Tile, op::Turbulence>
      operation = {};
  std::array<TermId, 2> inputs = {kTransparent, kTransparent};  ///< Always earlier terms.
  PixelRect bounds = {};                                        ///< It is transparent outside.
  PixelRect needed = {};   ///< The part of `bounds` that the output depends on; empty for a dead term.
  std::uint32_t grid = 0;  ///< Among the expression's.

  template <typename Operation>
  bool is() const {
    return std::holds_alternative<Operation>(operation);
  }
};

/// A filter at one scale, as terms over premultiplied pixels. Subregions and colour spaces have become
/// terms of their own, and what is known to be transparent is folded away. It points into the Filter.
struct Expression {
  std::vector<Term> terms;
  TermId output = Term::kTransparent;  ///< In sRGB.
  std::vector<FilterSpace> grids;      ///< The first is the job's own.

  /// Sets each term's `needed`, working back from the part of the output that is wanted.
  void demand(const PixelRect& output_area);
};

constexpr bool reads_only_alpha_of_back(const fe::Composite& composite) {
  return composite.mode == fe::Composite::Operator::kIn || composite.mode == fe::Composite::Operator::kOut;
}

/// Every pixel that a filter can address.
inline constexpr PixelRect kAllPixels = {-FilterSpace::kFarthest, -FilterSpace::kFarthest,
                                         FilterSpace::kFarthest, FilterSpace::kFarthest};

/// A rectangle's extent along one axis.
struct Interval {
  std::int32_t begin = 0;
  std::int32_t end = 0;
};

constexpr Interval along(const PixelRect& rect, bool vertical) {
  return vertical ? Interval{rect.top, rect.bottom} : Interval{rect.left, rect.right};
}

constexpr PixelRect with_interval(const PixelRect& rect, bool vertical, Interval interval) {
  return vertical ? PixelRect{rect.left, interval.begin, rect.right, interval.end}
                  : PixelRect{interval.begin, rect.top, interval.end, rect.bottom};
}

constexpr std::int32_t floor_divide(std::int32_t value, std::int32_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Rounds down to a pixel coordinate, whatever the value: NaN gives 0.
std::int32_t floor_pixel(double value);

}  // namespace druse::filter
