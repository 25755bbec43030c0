#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/measure.h"
#include "svg/animation/easing.h"
#include "svg/animation/schedule.h"
#include "svg/animation/value.h"
#include "svg/context.h"

namespace druse::svg::animation {

/// What an `animate`, `set`, `animateTransform` or `animateMotion` element does, apart from when.
class SmilEffect {
 public:
  /// Warns and gives nothing if the element is in error. `syntax` is that of what it animates.
  static std::optional<SmilEffect> read(const Context& context, const Syntax& syntax);

  /// Replaces `value` or adds to it. Transforms and motion are the text of a transform list.
  void apply(const Phase& phase, Value& value) const;

 private:
  enum class Mode : std::uint8_t { kDiscrete, kLinear, kPaced, kSpline };
  enum class Facing : std::uint8_t { kForward, kBackward, kFixed };

  Value parse(std::string_view text) const;
  void read_values(const Context& context);
  void read_motion(const Context& context);
  bool read_keys(const Context& context);
  void pace();
  Value value_at(double progress, const Value& underlying) const;
  std::string motion_text(double share, double iteration) const;

  Syntax syntax_;
  std::string function_;  ///< The `type` of an `animateTransform`.
  /// For motion, shares of the path's length.
  std::vector<Value> values_;
  std::vector<double> key_times_;
  std::vector<Easing> splines_;
  Mode mode_ = Mode::kLinear;
  bool starts_from_underlying_ = false;
  bool is_additive_ = false;
  bool accumulates_ = false;

  std::optional<geometry::PathMeasure> path_;
  Facing facing_ = Facing::kFixed;
  double degrees_ = 0;
};

}  // namespace druse::svg::animation
