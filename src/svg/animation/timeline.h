#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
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

/// All the animations of one file. It reads the file as it is written, and is stale after any edit.
class Timeline {
 public:
  /// Takes the text that a target now has in place of its own, or nothing when it has its own again.
  using Setter = std::function<void(const Target& target, const std::optional<std::string>& text)>;

  Timeline(Converter& converter, const SourceFile& file);

  /// In seconds. See Document::animation_duration().
  double duration() const { return duration_; }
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
  double duration_ = 0;
  std::string file_name_;
};

/// The timeline points at elements, so it is read again after any edit.
struct TimelineCache {
  std::optional<Timeline> timeline;
  std::uint64_t revision = 0;     ///< Editor::revision() when the timeline was read.
  std::optional<double> seconds;  ///< Of the last seek.
};

}  // namespace druse::svg::animation
