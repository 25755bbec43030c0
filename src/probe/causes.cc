#include "probe/causes.h"

#include <algorithm>

#include "probe/probed_subject.h"

namespace druse::profile {
namespace {

/// An element that was not ablated has an even share of what those that were leave of its pass.
double cost_ms(std::uint32_t index, const PassCost& pass, const Survey& survey,
               std::span<const ShaderCost> shaders) {
  double rest_ms = pass.summary.median_ms;
  auto others = std::ranges::count(survey.elements, pass.index, &Survey::Element::pass);
  for (const ShaderCost& shader : shaders) {
    if (shader.index == index) return std::max(shader.element.cost.value_ms, 0.0);
    if (survey.elements[shader.index].pass != pass.index) continue;
    rest_ms -= shader.element.cost.value_ms;
    --others;
  }
  return std::max(rest_ms, 0.0) / static_cast<double>(others);
}

/// The first layer of each element is fill, so this is the harmonic mean of their layers, weighted by cost.
/// It is 0 if none was counted.
double layers_in(std::span<const PassCost> passes, const Survey& survey,
                 std::span<const ShaderCost> shaders) {
  double all_layers_ms = 0;
  double first_layers_ms = 0;
  for (const PassCost& pass : passes) {
    for (std::uint32_t index = 0; index < survey.elements.size(); ++index) {
      const Survey::Element& element = survey.elements[index];
      if (element.pass != pass.index || element.layers_per_pixel <= 0) continue;
      const double element_ms = cost_ms(index, pass, survey, shaders);
      all_layers_ms += element_ms;
      first_layers_ms += element_ms / std::max(element.layers_per_pixel, 1.0);
    }
  }
  return first_layers_ms > 0 ? all_layers_ms / first_layers_ms : 0;
}

Diagnosis of_compute(const RealLoad& load) {
  const double load_ms = load.summary.median_ms;
  // As one round in which nothing that was varied made a difference.
  const Variations costs = {load_ms, load_ms, load_ms, load_ms, load_ms, load.cpu_ms};
  Diagnosis diagnosis = classify({&costs, 1});
  if (load.cpu_ms < load_ms / 2) {
    diagnosis.bound = Bound::kUnclear;
    diagnosis.advice =
        "The frame is all compute work, whose size cannot be varied from outside. Start with the costliest "
        "pass.";
  }
  return diagnosis;
}

}  // namespace

void settle_causes(const Survey& survey, std::span<const ShaderCost> shaders, Report& report) {
  if (report.counters.draw_calls == 0) {
    report.diagnosis = of_compute(report.real_load);
    report.hottest_diagnosis.reset();
  } else {
    const auto settle = [&](Diagnosis& diagnosis, std::span<const PassCost> passes) {
      diagnosis = classify(diagnosis.rounds, layers_in(passes, survey, shaders), {.overlap = false});
    };
    settle(report.diagnosis, report.passes);
    if (report.hottest_diagnosis) settle(*report.hottest_diagnosis, std::span(report.passes).first(1));
  }
  if (report.diagnosis.bound == Bound::kSubmission &&
      report.counters.draw_calls + report.counters.dispatches < kFewDrawCalls) {
    report.diagnosis.advice =
        "The time goes into the frame's work on the CPU, and there are too few draw calls to batch. Look at "
        "its own code and its uploads with a CPU profiler.";
  }
}

}  // namespace druse::profile
