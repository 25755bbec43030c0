#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "css/declaration.h"
#include "css/stylesheet.h"
#include "svg/animation/easing.h"
#include "svg/animation/value.h"
#include "svg/context.h"

/// CSS Animations. Times are in seconds.
namespace druse::svg::animation {

/// One item of an element's `animation` list.
struct Playback {
  enum class Direction : std::uint8_t { kNormal, kReverse, kAlternate, kAlternateReverse };
  enum class Fill : std::uint8_t { kNone, kForwards, kBackwards, kBoth };

  std::string name = {};
  double duration = 0;
  double delay = 0;
  double iterations = 1;
  Easing easing = Easing::ease();
  Direction direction = Direction::kNormal;
  Fill fill = Fill::kNone;
  bool is_paused = false;

  /// The place among the keyframes, or nothing while it has no effect.
  std::optional<double> progress_at(double time) const;
  bool is_endless() const;
  /// When it ends, or if it never does, when it first comes back to its start.
  double first_round() const;
};

/// What an element's declarations, from the weakest to the strongest, ask to be played.
std::vector<Playback> read_playbacks(const Context& context,
                                     std::span<const css::Declaration* const> declarations);

/// The keyframes of one property in one animation.
class KeyframeEffect {
 public:
  /// The effects of a `@keyframes` rule on the element, by the name of their property.
  static std::map<std::string, KeyframeEffect> read(const Context& context, const css::KeyframesRule& rule,
                                                    const Playback& playback);

  bool plays_at(double time) const { return playback_.progress_at(time).has_value(); }
  void apply(double time, Value& value) const;

 private:
  struct Keyframe {
    std::optional<Value> value;  ///< Nothing: the value that lies under the animation.
    Easing easing;
  };

  Playback playback_;
  Syntax syntax_;
  bool is_visibility_ = false;
  std::map<double, Keyframe> keyframes_;
};

/// A property's value as animation needs it: `none` gives way to the number that it stands for.
Value property_value(std::string_view name, std::string_view text, const Syntax& syntax);

}  // namespace druse::svg::animation
