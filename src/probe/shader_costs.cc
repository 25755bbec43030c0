#include "probe/shader_costs.h"

#include <algorithm>
#include <functional>

#include "base/try.h"
#include "measure/experiment.h"

namespace druse::profile {
namespace {

constexpr double kLeastPassShare = 0.1;
/// Of more than this many, those with the most draws are tried.
constexpr std::size_t kMostSuspects = 32;
/// This many go on from their timers to ablation.
constexpr std::size_t kMostTimed = 3;
constexpr double kTimingShare = 0.4;

using Suspects = std::vector<std::uint32_t>;

Suspects suspects_in(const Survey& survey, const Report& report) {
  Suspects suspects;
  for (const PassCost& pass : report.passes) {
    if (pass.summary.median_ms < kLeastPassShare * report.real_load.summary.median_ms) continue;
    if (std::ranges::count(survey.elements, pass.index, &Survey::Element::pass) < 2) continue;
    for (std::uint32_t index = 0; index < survey.elements.size(); ++index) {
      if (survey.elements[index].pass == pass.index) suspects.push_back(index);
    }
  }
  std::ranges::stable_sort(suspects, std::greater(),
                           [&](std::uint32_t index) { return survey.elements[index].draws; });
  suspects.resize(std::min(suspects.size(), kMostSuspects));
  return suspects;
}

double ticks_of(const TrialResult::Frame& frame) {
  double ticks = 0;
  for (const TrialResult::Stamps& stamps : frame.stamps) ticks += stamps.end_ticks - stamps.begin_ticks;
  return ticks;
}

/// Queries of elapsed time cannot nest, so frames rotate between timing the passes, one element and the
/// whole. An element is read as a share of the frames on either side of it, which cancels drift.
Status keep_costliest_by_timers(Meter& meter, ProbedSubject& subject, Suspects& suspects, double budget_ms) {
  std::vector<Timing> rotation;
  for (const std::uint32_t element : suspects) {
    rotation.insert(rotation.end(),
                    {{Timing::Kind::kPasses}, {Timing::Kind::kElement, element}, {Timing::Kind::kWhole}});
  }
  std::vector<std::vector<double>> shares(subject.survey().elements.size());
  const auto round = [&](std::uint32_t /*index*/) {
    return subject.run(rotation).transform([&](const TrialResult& result) {
      for (std::size_t i = 0; i < suspects.size(); ++i) {
        const auto frames = std::span(result.frames).subspan(3 * i, 3);
        const double around = std::max(ticks_of(frames[0]), ticks_of(frames[2]));
        if (around > 0 && !frames[1].stamps.empty())
          shares[suspects[i]].push_back(ticks_of(frames[1]) / around);
      }
      return false;
    });
  };
  DRUSE_TRY(meter.repeat("shader timers", {.least = 2, .most = 15, .budget_ms = budget_ms}, round));
  // Without a reading of each, ablation has to screen them all.
  if (std::ranges::any_of(suspects, [&](std::uint32_t index) { return shares[index].empty(); })) return {};
  std::ranges::stable_sort(suspects, std::greater(),
                           [&](std::uint32_t index) { return median_of(shares[index], std::identity()); });
  suspects.resize(kMostTimed);
  return {};
}

}  // namespace

Result<std::vector<ShaderCost>> find_costly_shaders(Meter& meter, ProbedSubject& subject,
                                                    const Report& report, double budget_ms) {
  const double deadline_ms = meter.now_ms() + budget_ms;
  const Survey& survey = subject.survey();
  Suspects suspects = suspects_in(survey, report);
  if (survey.times_elements && report.timers.verdict == Verdict::kTrusted && !report.ranked_by_ablation &&
      suspects.size() > kMostTimed) {
    DRUSE_TRY(keep_costliest_by_timers(meter, subject, suspects, kTimingShare * budget_ms));
  }

  std::vector<Switch> switches;
  for (const std::uint32_t index : suspects) switches.push_back(subject.element_switch(index));
  const auto ablations = ablate_all(meter, switches, deadline_ms - meter.now_ms());
  DRUSE_TRY(ablations);
  std::vector<ShaderCost> costs;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    const Survey::Element& element = survey.elements[suspects[i]];
    const std::string& pass = subject.pass_labels()[element.pass];
    costs.push_back({suspects[i],
                     {.tag = "shader",
                      .selector = survey.passes.size() > 1 ? pass + " > " + element.label : element.label,
                      .cost = (*ablations)[i].cost,
                      .source = element.source}});
  }
  std::ranges::stable_sort(costs, std::greater(),
                           [](const ShaderCost& shader) { return shader.element.cost.value_ms; });
  return costs;
}

}  // namespace druse::profile
