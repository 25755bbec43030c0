#include "measure/phrases.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/format.h"

namespace druse::profile {
namespace {

std::string number(double value) {
  const double size = std::abs(value);
  return formatted("{:.{}f}", value, size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : size >= 0.01 ? 3 : 4);
}

std::string with_line(const std::string& name, std::uint32_t line) {
  return line != 0 ? formatted("{}, line {}", name, line) : name;
}

Bar ablation_bar(std::string label, const Estimate& cost) {
  return {.label = std::move(label),
          .value_ms = cost.value_ms,
          .value = milliseconds(cost.value_ms),
          .detail = formatted("{} to {}{}", number(cost.low_ms), number(cost.high_ms),
                              cost.significant ? "" : ", not significant"),
          .faint = !cost.significant};
}

}  // namespace

std::string milliseconds(double value_ms) { return number(value_ms) + " ms"; }

std::string describe_setup(const Setup& setup) {
  std::string text = setup.workload;
  if (setup.width_px != 0)
    text += formatted("{}{} x {} px", text.empty() ? "" : " at ", setup.width_px, setup.height_px);
  if (!setup.adapter.empty()) text += formatted("{}on {}", text.empty() ? "" : " ", setup.adapter);
  return text;
}

std::string describe_real_load(const Report& report) {
  const RealLoad& load = report.real_load;
  return formatted("p90 {}, over {} loops of {} frame{}{}", milliseconds(load.summary.p90_ms),
                   load.summary.count, load.frames_per_loop, load.frames_per_loop == 1 ? "" : "s",
                   report.timers.on_cpu ? "" : "; recording takes " + milliseconds(load.cpu_ms));
}

std::string describe_pixel_ratio(const PixelRatioLoad& load) {
  return formatted("at pixel ratio {}, {} for {} x {} px", load.ratio,
                   milliseconds(load.load.summary.median_ms), load.width_px, load.height_px);
}

std::string describe_timers(const TimerCheck& timers) {
  if (timers.verdict == Verdict::kUnsupported) return {};
  if (timers.on_cpu) return "the stages run on the CPU, and are timed by the wall clock";
  return formatted("the GPU reads {} a frame, {:+.0f}% when timed by pass{}", milliseconds(timers.gpu_ms),
                   100 * timers.split_inflation, timers.cpu_bound ? "; it waits for the CPU" : "");
}

std::string describe_bound(Bound bound) {
  return std::string(to_string(bound)) + (bound == Bound::kUnclear ? "" : "-bound");
}

std::string describe_alternatives(const std::vector<Bound>& causes) {
  std::string text;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    if (i != 0) text += i + 1 == causes.size() ? " or " : ", ";
    text += to_string(causes[i]);
  }
  return text;
}

std::string describe_hottest(const Report& report) {
  if (report.hottest.empty()) return {};
  const Bound bound = report.hottest_diagnosis.value_or(Diagnosis()).bound;
  return formatted("The hottest pass is \"{}\"{}.", report.hottest,
                   bound == Bound::kUnclear ? "" : ", which is " + describe_bound(bound));
}

std::vector<Bar> pass_bars(const Report& report) {
  std::vector<Bar> bars;
  for (const PassCost& pass : report.passes) {
    const Summary& summary = pass.summary;
    if (pass.ablation) {
      bars.push_back(ablation_bar(pass.label, *pass.ablation));
    } else if (pass.below_resolution) {
      bars.push_back({.label = pass.label,
                      .value_ms = summary.median_ms,
                      .value = "< " + milliseconds(report.timers.resolution_ms),
                      .detail = "under the timer's resolution",
                      .faint = true});
    } else {
      bars.push_back({.label = pass.label,
                      .value_ms = summary.median_ms,
                      .value = milliseconds(summary.median_ms),
                      .detail = formatted("p90 {}, max {}", number(summary.p90_ms), number(summary.max_ms))});
    }
  }
  return bars;
}

std::vector<Bar> element_bars(const Report& report) {
  std::vector<Bar> bars;
  bars.reserve(report.elements.size());
  for (const ElementCost& element : report.elements) {
    const std::string name = element.id.empty() ? element.selector : element.tag + "#" + element.id;
    bars.push_back(ablation_bar(with_line(name, element.line), element.cost));
  }
  return bars;
}

std::vector<Bar> shared_bars(const Report& report) {
  std::vector<Bar> bars;
  bars.reserve(report.shared.size());
  for (const SharedCost& cause : report.shared) {
    std::string label =
        cause.name.empty() || cause.name == cause.kind ? cause.kind : cause.kind + " " + cause.name;
    if (cause.users != 0) label += formatted(", {} user{}", cause.users, cause.users == 1 ? "" : "s");
    bars.push_back(ablation_bar(with_line(label, cause.source.line), cause.cost));
  }
  return bars;
}

std::vector<Bar> cause_bars(const Diagnosis& diagnosis) {
  std::vector<Bar> bars = {
      {.label = "fill", .value_ms = diagnosis.fill_ms},
      {.label = "overdraw", .value_ms = diagnosis.overdraw_ms},
      {.label = "geometry", .value_ms = diagnosis.geometry_ms},
      {.label = "submission", .value_ms = diagnosis.submission_ms},
      {.label = describe_alternatives(diagnosis.undivided_causes), .value_ms = diagnosis.undivided_ms},
      {.label = "other", .value_ms = diagnosis.other_ms, .faint = true}};
  for (Bar& bar : bars) bar.value = milliseconds(bar.value_ms);
  std::erase_if(bars, [](const Bar& bar) { return bar.value_ms <= 0; });
  std::ranges::stable_sort(bars, std::greater(), &Bar::value_ms);
  return bars;
}

}  // namespace druse::profile
