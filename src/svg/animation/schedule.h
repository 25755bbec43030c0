#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <utility>
#include <vector>

/// SMIL's timing model. Times are in seconds.
namespace druse::svg::animation {

inline constexpr double kForever = std::numeric_limits<double>::infinity();
/// A time by which all that ends has ended.
inline constexpr double kSettledTime = std::numeric_limits<double>::max();

/// One item of a `begin` or `end` list.
struct Condition {
  enum class Base : std::uint8_t { kDocument, kBegin, kEnd, kNever };

  Base base = Base::kDocument;
  double offset = 0;
  std::size_t animation = 0;  ///< Whose begin or end it counts from.
  double repeats = 0;         ///< How many of that one's simple durations it waits for too.
};

struct Timing {
  enum class Restart : std::uint8_t { kAlways, kWhenNotActive, kNever };

  std::vector<Condition> begins = {};
  std::vector<Condition> ends = {};
  double simple_duration = kForever;
  double repeat_duration = kForever;  ///< Of all its repeats together.
  double least_duration = 0;
  double most_duration = kForever;
  Restart restart = Restart::kAlways;
  bool freezes = false;
};

/// How far an animation has come.
struct Phase {
  double begin = 0;  ///< Of its interval. Of two animations of one thing, the later lies on top.
  double iteration = 0;
  double progress = 0;
};

/// Whether each animation may go on changing for ever: it repeats without end, or waits for a loop of others.
std::vector<bool> find_endless(const std::vector<Timing>& timings);

/// Works out the intervals of animations that begin and end with each other, by playing their ends in order.
/// It goes on from where it was, and starts over to go back, so its state is a function of the time alone.
class Schedule {
 public:
  explicit Schedule(std::vector<Timing> timings = {});

  /// False if too many intervals lie on the way. The time is then an earlier one.
  bool seek(double time);
  /// Nothing while the animation has no effect.
  std::optional<Phase> phase(std::size_t animation) const;
  /// How long it takes for each animation to play once, and for each loop to come round.
  double first_round();

 private:
  struct Interval {
    double begin = 0;
    double end = 0;

    bool operator==(const Interval&) const = default;
  };

  struct Track {
    Timing timing;
    std::vector<std::size_t> dependents = {};
    std::vector<Interval> past = {};
    std::optional<Interval> current = {};  ///< It may still change, and may not have begun.
  };

  void rewind();
  void finish_next();
  void settle(std::vector<std::size_t> pending);
  double first_instance(const std::vector<Condition>& conditions, double time, bool inclusive) const;
  std::optional<Interval> resolve(const Track& track) const;

  std::vector<Track> tracks_;
  std::set<std::pair<double, std::size_t>> ends_;  ///< Of the current intervals.
  double longest_offset_ = 0;
  double time_ = -kForever;
  std::uint64_t work_ = 0;  ///< Conditions tested in this seek.
};

}  // namespace druse::svg::animation
