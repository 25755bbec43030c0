#include "inspect/screening.h"

#include <algorithm>
#include <limits>

#include "base/try.h"

namespace druse::inspect {
namespace {

constexpr std::size_t kFanOut = 4;
/// With eight pairs, one that a burst of noise has spoilt no longer decides the interval.
constexpr std::uint32_t kLeastRepeatedPairs = 8;

std::vector<Suspects> divide(const Population& population, const Indices& members) {
  std::vector<Suspects> sets;
  double work_left = population.work_of(members);
  for (std::size_t next = 0; next < members.size();) {
    const std::size_t sets_left = kFanOut - sets.size();
    const double work_after = work_left - work_left / static_cast<double>(sets_left);
    Indices& set = sets.emplace_back().members;
    do {
      work_left -= population.work(members[next]);
      set.push_back(members[next++]);
    } while (members.size() - next >= sets_left && (sets_left == 1 || work_left > work_after));
  }
  return sets;
}

}  // namespace

double Population::work_of(const Indices& members) const {
  double total = 0;
  for (const std::uint32_t member : members) total += work(member);
  return total;
}

void Population::set_all(const Indices& members, bool on) const {
  for (const std::uint32_t member : members) set(member, on);
}

Result<std::vector<Suspects>> screen(profile::Meter& meter, const Population& population,
                                     const Indices& members, double budget_ms) {
  std::vector<Suspects> sets = divide(population, members);
  sets.emplace_back();  // Nothing switched off.
  const std::uint32_t frames = meter.frames_for(budget_ms, static_cast<std::uint32_t>(4 * sets.size()));
  // Noise only ever adds time, so the fastest of a few loops is the best quick guess.
  std::vector<double> fastest_ms(sets.size(), std::numeric_limits<double>::infinity());
  const auto round = [&](std::uint32_t /*index*/) -> Result<bool> {
    for (std::size_t set = 0; set < sets.size(); ++set) {
      population.set_all(sets[set].members, false);
      const Result<profile::Loop> loop = meter.loop(frames);
      population.set_all(sets[set].members, true);
      DRUSE_TRY(loop);
      fastest_ms[set] = std::min(fastest_ms[set], loop->load_ms);
    }
    return false;
  };
  DRUSE_TRY(
      meter.repeat("search for what is costly", {.least = 2, .most = 5, .budget_ms = budget_ms}, round));
  sets.pop_back();
  for (std::size_t set = 0; set < sets.size(); ++set) sets[set].cost_ms = fastest_ms.back() - fastest_ms[set];
  return sets;
}

Result<profile::Estimate> settle(profile::Meter& meter, const profile::Switch& part, profile::Estimate cost,
                                 double least_ms, double budget_ms) {
  const double promising_ms = std::max(2 * least_ms, kNotableShare * meter.typical_frame_ms());
  for (int passes = 0, failures = 0;;) {
    cost.significant = cost.significant && cost.low_ms > least_ms;
    if (cost.significant) {
      // It would pass with an interval twice as wide, which chance all but never does.
      const bool is_clear = cost.low_ms - least_ms >= cost.value_ms - cost.low_ms;
      if (is_clear || ++passes == 2) return cost;
    } else if (cost.value_ms < promising_ms || ++failures == 2) {
      return cost;
    }
    const Result<profile::Ablation> again = profile::ablate(meter, part, budget_ms, kLeastRepeatedPairs);
    DRUSE_TRY(again);
    cost = again->cost;
  }
}

}  // namespace druse::inspect
