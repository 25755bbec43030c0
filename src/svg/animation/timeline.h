#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "svg/animation/keyframes.h"
#include "svg/animation/schedule.h"
#include "svg/animation/smil.h"
#include "svg/converter.h"

namespace druse::svg::animation {

/// An attribute or property of one element.
struct Target {
  const Element* element = nullptr;
  std::string name;
  bool is_property = false;

  auto operator<=>(const Target&) const = default;
};

/// A SMIL animation that still has an effect once all that ends has ended.
struct HeldAnimation {
  const Element* element = nullptr;
  Phase phase;
};
/// By the element that they animate.
using HeldAnimations = std::unordered_map<const Element*, std::vector<HeldAnimation>>;

/// Warns of those that never end.
HeldAnimations find_held_animations(Converter& converter, const SourceFile& file);

/// All the animations of one file. It reads the file as it is written, and is stale after any edit.
class Timeline {
 public:
  /// Takes the text that a target now has in place of its own, or nothing when it has its own again.
  using Setter = std::function<void(const Target& target, const std::optional<std::string>& text)>;

  Timeline(Converter& converter, const SourceFile& file);
  /// Of one element alone, and for kSettledTime alone. It leaves out animations that never end, with a
  /// warning.
  Timeline(Converter& converter, const Element& element, std::span<const HeldAnimation> held);

  /// In seconds. See Document::animation_duration().
  double duration() const { return duration_; }
  bool is_endless() const { return is_endless_; }
  /// Calls `set` for each target whose text differs from the last time.
  [[nodiscard]] Status seek(double seconds, const Deadline& deadline, const Setter& set);

 private:
  /// The animations of one target. SMIL's lie under CSS's.
  struct Channel {
    Syntax syntax;  ///< SMIL's.
    Value base;
    std::vector<std::pair<std::size_t, SmilEffect>> smil = {};  ///< With their places in the schedule.
    Syntax css_syntax = {};
    std::vector<KeyframeEffect> css = {};
    std::optional<std::string> shown = {};
  };

  class Reader;

  std::optional<std::string> text_at(double seconds, const Target& target, const Channel& channel) const;

  std::map<Target, Channel> channels_;
  Schedule schedule_;
  std::vector<Phase> held_phases_;  ///< In place of the schedule, for one element.
  double duration_ = 0;
  bool is_endless_ = false;
  std::string file_name_;
};

/// The timeline points at elements, so it is read again after any edit.
struct TimelineCache {
  std::optional<Timeline> timeline;
  std::uint64_t revision = 0;     ///< Editor::revision() when the timeline was read.
  std::optional<double> seconds;  ///< Of the last seek. Until the first, the document is settled.
  HeldAnimations held;            ///< Of a settled document.
};

}  // namespace druse::svg::animation
