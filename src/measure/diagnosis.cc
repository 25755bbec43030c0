#include "druse/profile/diagnosis.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "base/format.h"
#include "base/try.h"
#include "measure/experiment.h"
#include "measure/phrases.h"

namespace druse::profile {
namespace {

/// To be named, a cause needs this share of the cost, and this lead over the next.
constexpr double kLeastShare = 0.35;
constexpr double kLeastLead = 1.25;

constexpr Rounds kRounds = {.least = 3, .most = 15};
/// Rounds that disagree are taken up to this many, whatever the budget.
constexpr std::uint32_t kRoundsUnderNoise = 8;

constexpr std::array kMembers = {
    &Variations::normal_ms,     &Variations::small_ms, &Variations::sparse_ms, &Variations::small_sparse_ms,
    &Variations::more_draws_ms, &Variations::cpu_ms,   &Variations::middle_ms, &Variations::density};

const char* advice_for(Bound bound) {
  switch (bound) {
    case Bound::kFill:
      return "Each pixel is costly to shade. Draw at a lower resolution, simplify the shader, or keep the "
             "result in a texture.";
    case Bound::kOverdraw:
      return "The same pixels are shaded many times. Drop or merge items that overlap, and trim their "
             "transparent margins.";
    case Bound::kGeometry:
      return "There is too much geometry, at any size. Simplify it, cull what is out of sight, or add levels "
             "of detail.";
    case Bound::kSubmission:
      return "The time goes into issuing commands. Batch or instance the draw calls, and use fewer passes.";
    case Bound::kUnclear: return "No single cause leads. Start with the costliest pass or element.";
  }
  std::unreachable();
}

/// The part of a cost that follows the scale, and not its square: the parabola through three scales.
double linear_in_scale_ms(const Variations& costs) {
  if (costs.middle_ms == 0) return 0;
  const double to_small = (costs.normal_ms - costs.small_ms) / (1 - Variations::kScale);
  const double to_middle = (costs.normal_ms - costs.middle_ms) / (1 - Variations::kMiddleScale);
  const double square_ms = (to_middle - to_small) / (Variations::kMiddleScale - Variations::kScale);
  return to_small - square_ms * (1 + Variations::kScale);
}

/// Solves cost = other + fill * area + (geometry + outlines * scale + overdraw * area) * density, for the
/// points that were measured. Outlines are counted as geometry.
Diagnosis divide(const Variations& costs, double layers_per_pixel) {
  constexpr double kAreaRemoved = 1 - Variations::kScale * Variations::kScale;
  constexpr double kLengthRemoved = 1 - Variations::kScale;
  const double items_removed = 1 - costs.density;
  const auto within = [](double value_ms, double most_ms) {
    return std::max(std::min(value_ms, most_ms), 0.0);
  };

  // What the items save when they are drawn small.
  const double shrinking_ms =
      (costs.normal_ms - costs.small_ms - costs.sparse_ms + costs.small_sparse_ms) / items_removed;
  const double shorter_ms = within(linear_in_scale_ms(costs) * kLengthRemoved, shrinking_ms);
  const double by_area_ms =
      within((costs.normal_ms - costs.small_ms - shorter_ms) / kAreaRemoved, costs.normal_ms);
  const double by_items_ms = within((costs.normal_ms - costs.sparse_ms) / items_removed, costs.normal_ms);
  const double by_both_ms =
      within((shrinking_ms - shorter_ms) / kAreaRemoved, std::min(by_area_ms, by_items_ms));
  const double by_draws_ms =
      within((costs.more_draws_ms - costs.normal_ms) / (Variations::kDrawFactor - 1), costs.normal_ms);

  Diagnosis parts;
  // Shading the first layer of items is not overdraw.
  parts.overdraw_ms =
      layers_per_pixel > 0 ? by_both_ms * (1 - 1 / std::max(layers_per_pixel, 1.0)) : by_both_ms;
  parts.fill_ms = by_area_ms - parts.overdraw_ms;
  const double rest_ms = std::max(costs.normal_ms - by_area_ms - by_draws_ms, 0.0);
  const double cpu_ms = within(costs.cpu_ms, rest_ms);
  parts.submission_ms = by_draws_ms + cpu_ms;
  // Fewer items are fewer draws too, so that saving is not counted twice.
  parts.geometry_ms = within(by_items_ms - by_both_ms - by_draws_ms, rest_ms - cpu_ms);
  parts.other_ms = rest_ms - cpu_ms - parts.geometry_ms;
  return parts;
}

/// Moves what the experiments could not tell apart out of the causes that divide() gave it to.
Diagnosis withhold_guesses(Diagnosis parts, double layers_per_pixel, const Varied& varied) {
  const auto withhold = [&](double& cost_ms, std::vector<Bound> causes) {
    if (cost_ms > parts.undivided_ms) parts.undivided_causes = std::move(causes);
    parts.undivided_ms += std::exchange(cost_ms, 0);
  };
  const bool items_may_overlap = layers_per_pixel <= 0 || layers_per_pixel > 1;
  if (!varied.density && items_may_overlap) withhold(parts.fill_ms, {Bound::kFill, Bound::kOverdraw});
  if (!varied.overlap && layers_per_pixel <= 0) withhold(parts.overdraw_ms, {Bound::kFill, Bound::kOverdraw});
  std::vector<Bound> of_items = {Bound::kGeometry};
  if (!varied.scale) of_items.insert(of_items.begin(), items_may_overlap ? Bound::kOverdraw : Bound::kFill);
  if (!varied.draw_calls) of_items.push_back(Bound::kSubmission);
  if (of_items.size() > 1) withhold(parts.geometry_ms, std::move(of_items));
  return parts;
}

/// The causes with their costs, largest first. What is undivided stands as kUnclear.
std::array<std::pair<double, Bound>, 5> ranked(const Diagnosis& parts) {
  std::array causes = {std::pair(parts.fill_ms, Bound::kFill), std::pair(parts.overdraw_ms, Bound::kOverdraw),
                       std::pair(parts.geometry_ms, Bound::kGeometry),
                       std::pair(parts.submission_ms, Bound::kSubmission),
                       std::pair(parts.undivided_ms, Bound::kUnclear)};
  std::ranges::sort(causes, std::greater());
  return causes;
}

/// Noise only adds time. So where there are rounds to spare, each is paired with one that is far from it in
/// time, and the faster loops of the two stand for both.
std::vector<Variations> quieted(std::span<const Variations> rounds) {
  if (rounds.size() < std::size_t{2} * kRounds.least) return {rounds.begin(), rounds.end()};
  const std::size_t half = rounds.size() / 2;
  std::vector<Variations> pairs(rounds.begin(), rounds.begin() + static_cast<std::ptrdiff_t>(half));
  for (std::size_t index = half; index < rounds.size(); ++index) {
    Variations& pair = pairs[index % half];
    for (const auto member : kMembers) pair.*member = std::min(pair.*member, rounds[index].*member);
  }
  return pairs;
}

std::size_t rounds_led_by(Bound cause, std::span<const Variations> rounds, double layers_per_pixel,
                          const Varied& varied) {
  return static_cast<std::size_t>(std::ranges::count(rounds, cause, [&](const Variations& round) {
    return ranked(withhold_guesses(divide(round, layers_per_pixel), layers_per_pixel, varied))[0].second;
  }));
}

std::string advice_for_undivided(const Diagnosis& parts, const Varied& varied) {
  if (varied.scale && varied.density && varied.draw_calls) {
    return "The cause is fill or overdraw. The items' layers could not be counted to tell which.";
  }
  const char* missing = !varied.scale     ? "the scale (set_scale)"
                        : !varied.density ? "the number of items (set_density)"
                                          : "the number of draw calls (set_draw_factor)";
  return formatted("The cause is {}. To tell which, give the profiler a way to vary {}.",
                   describe_alternatives(parts.undivided_causes), missing);
}

/// Whether about as many draw calls are made with fewer items, as when they are instances.
Result<bool> draw_calls_stay(Meter& meter) {
  constexpr std::uint64_t kFewDrawCalls = 16;
  const Subject& subject = meter.subject();
  if (!subject.counters || !subject.set_density) return false;
  std::array<std::uint64_t, 2> calls = {};
  for (const bool sparse : {false, true}) {
    if (sparse) subject.set_density(subject.sparse_density);
    const Counters before = subject.counters();
    const Result<Loop> loop = meter.loop(1);
    const Counters work = subject.counters() - before;
    if (sparse) subject.set_density(1);
    DRUSE_TRY(loop);
    // The loop drew two frames.
    calls[sparse ? 1 : 0] = (work.draw_calls + work.dispatches) / 2;
  }
  return calls[0] != 0 && calls[0] < calls[1] + kFewDrawCalls;
}

/// Measures a cost in loops of the given length.
using Measure = std::function<Result<Loop>(std::uint32_t frames)>;

Result<Variations> vary(const Subject& subject, const Measure& measure, std::uint32_t frames,
                        bool cpu_bound) {
  const auto at = [&](double scale, double density, std::uint32_t draw_factor) {
    if (scale != 1) subject.set_scale(scale);
    if (density != 1) subject.set_density(density);
    if (draw_factor != 1) subject.set_draw_factor(draw_factor);
    Result<Loop> loop = measure(frames);
    if (scale != 1) subject.set_scale(1);
    if (density != 1) subject.set_density(1);
    if (draw_factor != 1) subject.set_draw_factor(1);
    return loop;
  };
  auto normal = at(1, 1, 1);
  DRUSE_TRY(normal);
  auto small = subject.set_scale ? at(Variations::kScale, 1, 1) : normal;
  DRUSE_TRY(small);
  auto sparse = subject.set_density ? at(1, subject.sparse_density, 1) : normal;
  DRUSE_TRY(sparse);
  auto both = subject.set_scale ? small : sparse;
  if (subject.set_scale && subject.set_density) both = at(Variations::kScale, subject.sparse_density, 1);
  DRUSE_TRY(both);
  auto more_draws = subject.set_draw_factor ? at(1, 1, Variations::kDrawFactor) : normal;
  DRUSE_TRY(more_draws);
  const bool third_scale = subject.set_scale && subject.outlines_cost_by_length;
  auto middle = third_scale ? at(Variations::kMiddleScale, 1, 1) : Loop();
  DRUSE_TRY(middle);
  return Variations{.normal_ms = normal->load_ms,
                    .small_ms = small->load_ms,
                    .sparse_ms = sparse->load_ms,
                    .small_sparse_ms = both->load_ms,
                    .more_draws_ms = more_draws->load_ms,
                    .cpu_ms = cpu_bound ? normal->cpu_ms : both->cpu_ms,
                    .middle_ms = middle->load_ms,
                    .density = subject.sparse_density};
}

Result<Diagnosis> diagnose(Meter& meter, const Measure& measure, std::uint32_t loops_each, double budget_ms,
                           bool cpu_bound = false) {
  const Subject& subject = meter.subject();
  if (!subject.set_scale && !subject.set_density && !subject.set_draw_factor) {
    return Diagnosis{
        .advice = "Give the profiler a way to vary scale, density or draw calls, and it can name the cause."};
  }
  // The reduced variations are cheap, so a round costs about four normal loops.
  const std::uint32_t frames = meter.frames_for(budget_ms, 8 * 4 * loops_each);
  Result<bool> draw_calls_known = subject.set_draw_factor || subject.draw_calls_are_fixed;
  if (!*draw_calls_known) draw_calls_known = draw_calls_stay(meter);
  DRUSE_TRY(draw_calls_known);
  const Varied varied = {.scale = subject.set_scale != nullptr,
                         .density = subject.set_density != nullptr,
                         .draw_calls = *draw_calls_known};

  std::vector<Variations> rounds;
  const auto add_round = [&](std::uint32_t /*index*/) {
    return vary(subject, measure, frames, cpu_bound).transform([&](const Variations& round) {
      rounds.push_back(round);
      return false;
    });
  };
  DRUSE_TRY(meter.repeat("diagnosis", {.least = kRounds.least, .most = kRounds.most, .budget_ms = budget_ms},
                         add_round));
  const auto unanimous = [&](Bound cause) {
    return rounds_led_by(cause, rounds, subject.layers_per_pixel, varied) == rounds.size();
  };
  constexpr std::array kLeaders = {Bound::kFill, Bound::kOverdraw, Bound::kGeometry, Bound::kSubmission,
                                   Bound::kUnclear};
  if (rounds.size() < kRoundsUnderNoise && std::ranges::none_of(kLeaders, unanimous)) {
    const auto more = static_cast<std::uint32_t>(kRoundsUnderNoise - rounds.size());
    DRUSE_TRY(meter.repeat("diagnosis", {.least = more}, add_round));
  }
  return classify(rounds, subject.layers_per_pixel, varied);
}

}  // namespace

std::string_view to_string(Bound bound) {
  switch (bound) {
    case Bound::kFill: return "fill";
    case Bound::kOverdraw: return "overdraw";
    case Bound::kGeometry: return "geometry";
    case Bound::kSubmission: return "submission";
    case Bound::kUnclear: return "unclear";
  }
  std::unreachable();
}

Diagnosis classify(std::span<const Variations> measured, double layers_per_pixel, const Varied& varied) {
  const std::vector<Variations> rounds = quieted(measured);
  Variations typical;
  for (const auto member : kMembers) typical.*member = median_of(rounds, member);
  Diagnosis diagnosis = withhold_guesses(divide(typical, layers_per_pixel), layers_per_pixel, varied);
  diagnosis.rounds.assign(measured.begin(), measured.end());
  const auto causes = ranked(diagnosis);
  const auto [leading_ms, leader] = causes[0];
  if (leading_ms > kLeastShare * typical.normal_ms && leading_ms > kLeastLead * causes[1].first &&
      3 * rounds_led_by(leader, rounds, layers_per_pixel, varied) >= 2 * rounds.size()) {
    diagnosis.bound = leader;
  }
  const bool undivided_leads = leader == Bound::kUnclear && leading_ms > kLeastShare * typical.normal_ms;
  diagnosis.advice = undivided_leads ? advice_for_undivided(diagnosis, varied) : advice_for(diagnosis.bound);
  return diagnosis;
}

Result<Diagnosis> diagnose_frame(Meter& meter, double budget_ms, bool cpu_bound) {
  return diagnose(meter, [&](std::uint32_t frames) { return meter.loop(frames); }, 1, budget_ms, cpu_bound);
}

Result<Diagnosis> diagnose_pass(Meter& meter, std::string_view label, bool use_timer, double budget_ms) {
  if (use_timer && (has_gpu_timers(meter.subject()) || is_timed_on_cpu(meter.subject()))) {
    const auto by_timer = [&](std::uint32_t frames) {
      return meter.loop(frames, TimingMode::kPerPass).transform([&](const Loop& /*whole*/) {
        const std::vector<PassStatistics> passes = meter.timeline()->report();
        const auto pass = std::ranges::find(passes, label, &PassStatistics::label);
        return Loop{.load_ms = pass != passes.end() ? pass->summary.mean_ms : 0};
      });
    };
    return diagnose(meter, by_timer, 1, budget_ms);
  }

  const Switch* part = stage_switch(meter.subject(), label);
  if (part == nullptr) {
    return fail(ErrorCode::kInvalidArgument,
                "pass \"" + std::string(label) + "\" has no timer or switch to measure it by");
  }
  const auto by_switch = [&](std::uint32_t frames) -> Result<Loop> {
    auto on = loop_with(meter, *part, true, frames);
    DRUSE_TRY(on);
    auto off = loop_with(meter, *part, false, frames);
    DRUSE_TRY(off);
    return Loop{.load_ms = on->load_ms - off->load_ms, .cpu_ms = on->cpu_ms - off->cpu_ms};
  };
  return diagnose(meter, by_switch, 2, budget_ms);
}

}  // namespace druse::profile
