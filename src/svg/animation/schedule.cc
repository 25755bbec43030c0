#include "svg/animation/schedule.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace druse::svg::animation {
namespace {

constexpr std::uint64_t kMaxWork = 20'000'000;
/// Animations that wait for each other can push each other's ends back without end.
constexpr int kMaxRevisions = 8;
constexpr std::size_t kKeptIntervals = 64;

/// To a nanosecond, so that sums such as 0.1 + 0.2 meet the times that they are meant to.
double rounded(double time) { return std::abs(time) < 1e6 ? std::round(time * 1e9) / 1e9 : time; }

}  // namespace

std::vector<bool> find_endless(const std::vector<Timing>& timings) {
  // Kahn's algorithm, which never reaches a cycle or what follows one.
  std::vector<std::vector<std::size_t>> dependents(timings.size());
  std::vector<std::size_t> waits(timings.size());
  std::vector<std::size_t> ready;
  for (std::size_t index = 0; index < timings.size(); ++index) {
    for (const Condition& begin : timings[index].begins) {
      if (begin.base != Condition::Base::kBegin && begin.base != Condition::Base::kEnd) continue;
      dependents[begin.animation].push_back(index);
      ++waits[index];
    }
    if (waits[index] == 0) ready.push_back(index);
  }
  std::vector<bool> endless(timings.size(), true);
  for (std::size_t next = 0; next < ready.size(); ++next) {
    const Timing& timing = timings[ready[next]];
    const bool stops = std::ranges::any_of(
        timing.ends, [](const Condition& end) { return end.base != Condition::Base::kNever; });
    endless[ready[next]] = !stops && timing.simple_duration < kForever &&
                           std::min(timing.repeat_duration, timing.most_duration) == kForever;
    for (const std::size_t dependent : dependents[ready[next]]) {
      if (--waits[dependent] == 0) ready.push_back(dependent);
    }
  }
  return endless;
}

Schedule::Schedule(std::vector<Timing> timings) {
  for (Timing& timing : timings) tracks_.push_back({std::move(timing)});
  for (std::size_t index = 0; index < tracks_.size(); ++index) {
    for (const auto* conditions : {&tracks_[index].timing.begins, &tracks_[index].timing.ends}) {
      for (const Condition& condition : *conditions) {
        if (condition.base != Condition::Base::kBegin && condition.base != Condition::Base::kEnd) continue;
        if (condition.animation != index) tracks_[condition.animation].dependents.push_back(index);
        longest_offset_ = std::max(longest_offset_, condition.offset);
      }
    }
  }
}

void Schedule::rewind() {
  time_ = -kForever;
  ends_.clear();
  std::vector<std::size_t> all;
  for (Track& track : tracks_) {
    track.past.clear();
    track.current.reset();
    all.push_back(all.size());
  }
  settle(std::move(all));
}

bool Schedule::seek(double time) {
  time = rounded(time);
  work_ = 0;
  if (time < time_ || time_ == -kForever) rewind();
  while (!ends_.empty() && ends_.begin()->first <= time) {
    if (work_ > kMaxWork) return false;
    finish_next();
  }
  time_ = time;
  return true;
}

void Schedule::finish_next() {
  const auto [end, index] = ends_.extract(ends_.begin()).value();
  time_ = std::max(time_, end);
  Track& track = tracks_[index];
  if (track.past.size() % kKeptIntervals == kKeptIntervals - 1)
    std::erase_if(track.past, [this](const Interval& old) { return old.end + longest_offset_ < time_; });
  track.past.push_back(*std::exchange(track.current, std::nullopt));
  settle({index});
}

void Schedule::settle(std::vector<std::size_t> pending) {
  std::map<std::size_t, int> revisions;
  for (std::size_t next = 0; next < pending.size() && work_ <= kMaxWork; ++next) {
    const std::size_t index = pending[next];
    Track& track = tracks_[index];
    work_ += 8 + track.timing.begins.size() + track.timing.ends.size();
    const std::optional<Interval> interval = resolve(track);
    if (interval == track.current || ++revisions[index] > kMaxRevisions) continue;
    if (track.current) ends_.erase({track.current->end, index});
    track.current = interval;
    if (interval) ends_.emplace(interval->end, index);
    pending.insert(pending.end(), track.dependents.begin(), track.dependents.end());
  }
}

double Schedule::first_instance(const std::vector<Condition>& conditions, double time, bool inclusive) const {
  const auto is_too_early = [&](double instance) { return inclusive ? instance < time : instance <= time; };
  double first = kForever;
  for (const Condition& condition : conditions) {
    if (condition.base == Condition::Base::kNever) continue;
    double instance = rounded(condition.offset);
    if (condition.base != Condition::Base::kDocument) {
      const Track& base = tracks_[condition.animation];
      const double wait = condition.repeats > 0 ? condition.repeats * base.timing.simple_duration : 0;
      const auto instance_of = [&](const Interval& interval) {
        return rounded((condition.base == Condition::Base::kEnd ? interval.end : interval.begin + wait) +
                       condition.offset);
      };
      const auto found = std::ranges::partition_point(base.past, is_too_early, instance_of);
      const std::optional<Interval> interval = found != base.past.end() ? *found : base.current;
      if (!interval || (wait > 0 && interval->begin + wait >= interval->end)) continue;
      instance = instance_of(*interval);
    }
    if (!is_too_early(instance)) first = std::min(first, instance);
  }
  return first;
}

std::optional<Schedule::Interval> Schedule::resolve(const Track& track) const {
  const Timing& timing = track.timing;
  if (!track.past.empty() && timing.restart == Timing::Restart::kNever) return std::nullopt;
  const Interval previous = track.past.empty() ? Interval{-kForever, -kForever} : track.past.back();
  const bool has_begun = track.current && track.current->begin <= time_;
  const double begin = has_begun ? track.current->begin
                                 : first_instance(timing.begins, previous.end, previous.begin < previous.end);
  if (begin == kForever) return std::nullopt;

  // An end that closed the interval before does not close this one too.
  const double stop = first_instance(timing.ends, begin, begin > previous.end);
  const auto is_fixed = [](const Condition& condition) {
    return condition.base == Condition::Base::kDocument;
  };
  if (stop == kForever && !timing.ends.empty() && std::ranges::all_of(timing.ends, is_fixed))
    return std::nullopt;
  const double duration =
      std::clamp(std::min(timing.repeat_duration, stop - begin), timing.least_duration, timing.most_duration);
  const double restart =
      timing.restart == Timing::Restart::kAlways ? first_instance(timing.begins, begin, false) : kForever;
  return Interval{begin, std::max(begin, std::min(rounded(begin + duration), restart))};
}

std::optional<Phase> Schedule::phase(std::size_t animation) const {
  const Track& track = tracks_[animation];
  const Timing& timing = track.timing;
  const bool is_active = track.current && track.current->begin <= time_;
  if (!is_active && track.past.empty()) return std::nullopt;
  const Interval& interval = is_active ? *track.current : track.past.back();
  const double played = std::min(std::min(time_, interval.end) - interval.begin, timing.repeat_duration);
  const bool is_over = !is_active || played == timing.repeat_duration;
  if (is_over && !timing.freezes) return std::nullopt;

  const double cycles = rounded(played / timing.simple_duration);
  // An animation that stops just as a repeat ends holds its last value, and not its first.
  const double iteration = is_over && cycles > 0 ? std::ceil(cycles) - 1 : std::floor(cycles);
  return Phase{interval.begin, iteration, cycles - iteration};
}

double Schedule::first_round() {
  std::vector<std::optional<double>> first_begins(tracks_.size());
  double round = 0;
  work_ = 0;
  for (rewind(); !ends_.empty() && work_ <= kMaxWork;) {
    const auto [end, index] = *ends_.begin();
    const Track& track = tracks_[index];
    const double begin = track.current->begin;
    const double cycle = track.timing.simple_duration < kForever ? track.timing.simple_duration : 0;
    const std::optional<double> first_begin = std::exchange(first_begins[index], begin);
    if (first_begin) round = std::max(round, begin - *first_begin);
    if (!first_begin) round = std::max(round, end < kForever ? end : std::max(begin, 0.0) + cycle);
    // Each plays only until it begins again.
    if (first_begin || end == kForever) {
      ends_.erase(ends_.begin());
    } else {
      finish_next();
    }
  }
  time_ = -kForever;
  return round;
}

}  // namespace druse::svg::animation
