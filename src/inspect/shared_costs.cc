#include "inspect/shared_costs.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "base/try.h"
#include "inspect/cause_switches.h"
#include "inspect/screening.h"

namespace druse::inspect {
namespace {

/// Up to this many causes of a round are each ablated. More are searched first, but for the kinds that have
/// few.
constexpr std::size_t kMostAblated = 12;
constexpr std::size_t kFewOfAKind = 2;
/// The search keeps at most this many, has this share of the round's time, and plans for this many steps in
/// it.
constexpr std::size_t kMostSingledOut = 6;
constexpr double kNarrowingShare = 0.4;
constexpr int kNarrowingSteps = 4;
/// It neither looks into nor singles out what costs less than this share of the frame.
constexpr double kLeastSingledOutShare = 0.05;
/// What costs less than this share of the frame is no finding, however sure it is.
constexpr double kLeastCauseShare = 0.01;
/// About the fewest frames that it takes to confirm one cause, and the most causes to confirm in a round.
constexpr double kFramesToConfirm = 50;
constexpr double kMostConfirmed = 8;

class CauseSearch {
 public:
  CauseSearch(profile::Meter& meter, Scene& scene, const SourceText& source)
      : meter_(meter), source_(source), switches_(scene) {}

  Result<std::vector<profile::SharedCost>> run(std::vector<Cause> causes, double budget_ms) {
    const double deadline_ms = meter_.now_ms() + budget_ms;
    auto& [effects, text, classes] = rounds_;
    for (Cause& cause : causes) {
      const bool is_text = cause.kind == Cause::Kind::kText;
      (cause.kind == Cause::Kind::kClass ? classes : is_text ? text : effects).push_back(std::move(cause));
    }
    for (std::size_t index = 0; index < rounds_.size(); ++index) {
      std::vector<Cause>& round = rounds_[index];
      if (is_text_off_) std::erase_if(round, [](const Cause& cause) { return cause.is_all_text; });
      if (round.empty()) continue;
      const double round_ms = (deadline_ms - meter_.now_ms()) * share_of_time_left(index);
      const double start_ms = meter_.now_ms();
      if (round.size() > kMostAblated) DRUSE_TRY(narrow(round, kNarrowingShare * round_ms));
      DRUSE_TRY(measure(round, start_ms + round_ms));
    }
    std::ranges::stable_sort(costs_, std::greater(),
                             [](const profile::SharedCost& shared) { return shared.cost.value_ms; });
    return std::move(costs_);
  }

 private:
  double share_of_time_left(std::size_t round) const {
    const auto weight = [&](std::size_t index) {
      return static_cast<double>(std::min<std::size_t>(rounds_[index].size(), 4));
    };
    double left = 0;
    for (std::size_t index = round; index < rounds_.size(); ++index) left += weight(index);
    return weight(round) / left;
  }

  /// The few of `members` that cost most, found by descending into the costliest set of them.
  Result<std::set<std::uint32_t>> single_out(const std::vector<Cause>& causes, Indices members,
                                             double budget_ms) {
    const double deadline_ms = meter_.now_ms() + budget_ms;
    const double frame_ms = meter_.typical_frame_ms();
    const Population population = {
        .work = [&](std::uint32_t index) { return causes[index].work; },
        .set = [&](std::uint32_t index, bool on) { switches_.set(causes[index], on); }};
    std::vector<Suspects> open = {{std::move(members), frame_ms}};
    std::vector<Suspects> singles;
    for (int step = 0; !open.empty(); ++step) {
      const auto costliest = std::ranges::max_element(open, {}, &Suspects::cost_ms);
      const bool is_worth_more_time =
          step < kNarrowingSteps && costliest->cost_ms >= kNotableShare * frame_ms;
      if (costliest->cost_ms < kLeastSingledOutShare * frame_ms ||
          (meter_.now_ms() >= deadline_ms && !is_worth_more_time)) {
        break;
      }
      auto sets = screen(meter_, population, costliest->members, budget_ms / kNarrowingSteps);
      DRUSE_TRY(sets);
      open.erase(costliest);
      for (Suspects& set : *sets) (set.members.size() == 1 ? singles : open).push_back(std::move(set));
    }
    // Where the search stopped short, each gets its share of its set's cost untried.
    for (const Suspects& set : open) {
      const double ms_per_work = set.cost_ms / population.work_of(set.members);
      for (const std::uint32_t index : set.members)
        singles.push_back({{index}, ms_per_work * causes[index].work});
    }
    std::ranges::stable_sort(singles, std::greater(), &Suspects::cost_ms);
    std::set<std::uint32_t> chosen;
    for (const Suspects& single : singles) {
      if (chosen.size() < kMostSingledOut && single.cost_ms >= kLeastSingledOutShare * frame_ms)
        chosen.insert(single.members.front());
    }
    return chosen;
  }

  /// Keeps the causes that may be costly by themselves. The others of each kind are joined, since they may be
  /// costly together; but all other classes together would only be the rest of the drawing.
  Status narrow(std::vector<Cause>& causes, double budget_ms) {
    std::map<Cause::Kind, std::size_t> counts;
    for (const Cause& cause : causes) ++counts[cause.kind];
    const auto is_one_of_few = [&](const Cause& cause) { return counts[cause.kind] <= kFewOfAKind; };
    Indices searched;
    for (std::uint32_t index = 0; index < causes.size(); ++index) {
      if (!is_one_of_few(causes[index])) searched.push_back(index);
    }
    const Result<std::set<std::uint32_t>> chosen = single_out(causes, std::move(searched), budget_ms);
    DRUSE_TRY(chosen);

    std::vector<Cause> kept;
    std::map<Cause::Kind, std::vector<Cause>> others;
    for (std::uint32_t index = 0; index < causes.size(); ++index) {
      Cause& cause = causes[index];
      (chosen->contains(index) || is_one_of_few(cause) ? kept : others[cause.kind])
          .push_back(std::move(cause));
    }
    others.erase(Cause::Kind::kClass);
    for (auto& [kind, rest] : others) kept.push_back(joined(std::move(rest), "more"));
    causes = std::move(kept);
    return {};
  }

  /// Leaves the costly causes off, so that later rounds do not count them again.
  Status measure(const std::vector<Cause>& causes, double deadline_ms) {
    std::vector<profile::Switch> parts;
    parts.reserve(causes.size());
    for (const Cause& cause : causes)
      parts.push_back({cause.name, [this, &cause](bool on) { switches_.set(cause, on); }});
    const double frame_ms = meter_.typical_frame_ms();
    const double left_ms = deadline_ms - meter_.now_ms();
    const double confirmed = std::clamp(left_ms / (kFramesToConfirm * frame_ms), 2.0, kMostConfirmed);
    const auto ablations = profile::ablate_all(meter_, parts, left_ms, static_cast<std::uint32_t>(confirmed));
    DRUSE_TRY(ablations);

    std::vector<const Cause*> costly;
    for (std::size_t index = 0; index < causes.size(); ++index) {
      const Cause& cause = causes[index];
      const Result<profile::Estimate> cost = settle(meter_, parts[index], (*ablations)[index].cost,
                                                    kLeastCauseShare * frame_ms, left_ms / kMostConfirmed);
      DRUSE_TRY(cost);
      costs_.push_back({.kind = std::string(to_string(cause.kind)),
                        .name = cause.name,
                        .users = cause.users,
                        .cost = *cost,
                        .source = source_.around(*cause.element)});
      if (cost->significant || cost->value_ms >= kNotableShare * frame_ms) costly.push_back(&cause);
    }
    for (const Cause* cause : costly) {
      switches_.set(*cause, false);
      is_text_off_ = is_text_off_ || cause->kind == Cause::Kind::kText;
    }
    return {};
  }

  profile::Meter& meter_;
  const SourceText& source_;
  /// What changes how elements are drawn, then text, then classes.
  std::array<std::vector<Cause>, 3> rounds_;
  CauseSwitches switches_;  ///< It points into `rounds_`, so it is destroyed first.
  bool is_text_off_ = false;
  std::vector<profile::SharedCost> costs_;
};

}  // namespace

Result<std::vector<profile::SharedCost>> find_shared_costs(profile::Meter& meter, Scene& scene,
                                                           std::vector<Cause> causes,
                                                           const SourceText& source, double budget_ms) {
  return CauseSearch(meter, scene, source).run(std::move(causes), budget_ms);
}

}  // namespace druse::inspect
