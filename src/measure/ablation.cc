// The cost of parts of a frame, by switching them off.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/try.h"
#include "druse/profile/meter.h"
#include "measure/experiment.h"

namespace druse::profile {
namespace {

/// So few switches are all confirmed, with no screening.
constexpr std::size_t kFewSwitches = 3;
constexpr double kScreeningShare = 0.4;
/// The whole frame is measured again after this many switches.
constexpr std::size_t kSwitchesBetweenReferences = 4;

/// Noise only ever adds time, so the fastest of a few loops is the best quick guess.
Result<std::vector<Ablation>> screen(Meter& meter, std::span<const Switch> parts, double budget_ms) {
  const std::uint32_t frames = meter.frames_for(budget_ms, static_cast<std::uint32_t>(5 * parts.size()));
  std::vector<std::vector<double>> on_ms(parts.size());
  std::vector<std::vector<double>> off_ms(parts.size());
  const auto round = [&](std::uint32_t /*index*/) -> Result<bool> {
    Result<Loop> whole;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (index % kSwitchesBetweenReferences == 0) whole = meter.loop(frames);
      DRUSE_TRY(whole);
      // A switch with `restore` is not on in the whole frame.
      const Result<Loop> on = parts[index].restore ? loop_with(meter, parts[index], true, frames) : whole;
      DRUSE_TRY(on);
      const Result<Loop> off = loop_with(meter, parts[index], false, frames);
      DRUSE_TRY(off);
      on_ms[index].push_back(on->load_ms);
      off_ms[index].push_back(off->load_ms);
    }
    return false;
  };
  DRUSE_TRY(meter.repeat("screening", {.least = 2, .most = 5, .budget_ms = budget_ms}, round));

  std::vector<Ablation> ablations;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    std::vector<double> differences_ms(on_ms[index].size());
    std::ranges::transform(on_ms[index], off_ms[index], differences_ms.begin(), std::minus());
    Ablation ablation = {.cost = estimate_difference(differences_ms),
                         .differences = summarize(differences_ms)};
    ablation.cost.value_ms = std::ranges::min(on_ms[index]) - std::ranges::min(off_ms[index]);
    ablation.differences.median_ms = ablation.cost.value_ms;
    ablations.push_back(ablation);
  }
  return ablations;
}

/// Two spare pairs beyond the fewest that can be significant, so that a burst of noise does not decide.
std::uint32_t pairs_to_confirm(std::size_t comparisons) {
  return least_samples(static_cast<std::uint32_t>(comparisons)) + 2;
}

}  // namespace

Result<Ablation> ablate(Meter& meter, const Switch& part, double budget_ms, std::uint32_t least_pairs,
                        std::uint32_t most_pairs, std::uint32_t comparisons) {
  if (!part.set) return fail(ErrorCode::kInvalidArgument, "switch \"" + part.label + "\" has no `set`");
  // Many short pairs withstand bursts of noise better than a few long ones.
  const std::uint32_t frames = meter.frames_for(budget_ms, 2 * std::min(2 * least_pairs, most_pairs));
  std::vector<double> differences_ms;
  Estimate cost;
  const Rounds rounds = {.least = least_pairs, .most = most_pairs, .budget_ms = budget_ms};
  const auto pair = [&](std::uint32_t index) -> Result<bool> {
    double difference_ms = 0;
    for (const bool on : {index % 2 == 0, index % 2 != 0}) {
      auto loop = loop_with(meter, part, on, frames);
      DRUSE_TRY(loop);
      difference_ms += on ? loop->load_ms : -loop->load_ms;
    }
    differences_ms.push_back(difference_ms);
    cost = estimate_difference(differences_ms, comparisons);
    // Stopping at the first significant result would find one in pure noise; stopping on width does not.
    return cost.high_ms - cost.low_ms <=
           std::max(0.15 * std::abs(cost.value_ms), 0.005 * meter.typical_frame_ms());
  };
  DRUSE_TRY(meter.repeat("ablation of " + part.label, rounds, pair));
  return Ablation{.cost = cost, .differences = summarize(differences_ms)};
}

Result<std::vector<Ablation>> ablate_all(Meter& meter, std::span<const Switch> parts, double budget_ms,
                                         std::uint32_t most_confirmed) {
  const auto unset = std::ranges::find_if(parts, [](const Switch& part) { return !part.set; });
  if (unset != parts.end()) return std::unexpected(ablate(meter, *unset, 0).error());

  const double deadline_ms = meter.now_ms() + budget_ms;
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);  // NOLINT(modernize-use-ranges): libc++ has no ranges::iota.
  Result<std::vector<Ablation>> ablations = std::vector<Ablation>(parts.size());
  if (parts.size() > std::min<std::size_t>(kFewSwitches, most_confirmed)) {
    ablations = screen(meter, parts, kScreeningShare * budget_ms);
    DRUSE_TRY(ablations);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t index) { return (*ablations)[index].cost.value_ms; });
    // The shortest pair is four frames.
    const auto fits = [&](std::size_t count) {
      return 4.0 * static_cast<double>(count * pairs_to_confirm(count)) * meter.typical_frame_ms() <=
             deadline_ms - meter.now_ms();
    };
    order.resize(std::min<std::size_t>(order.size(), most_confirmed));
    while (order.size() > 2 && !fits(order.size())) order.pop_back();
  }

  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    // The first few matter most, and get most of the time.
    const double each_ms =
        (deadline_ms - meter.now_ms()) / static_cast<double>(std::min<std::size_t>(order.size() - rank, 4));
    const auto ablation = ablate(meter, parts[order[rank]], each_ms, pairs_to_confirm(order.size()), 40,
                                 static_cast<std::uint32_t>(order.size()));
    DRUSE_TRY(ablation);
    (*ablations)[order[rank]] = *ablation;
  }
  return ablations;
}

}  // namespace druse::profile
