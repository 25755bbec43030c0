// profile::Timeline, for the PassProfiler of a page.
#include "druse/profile/timeline.h"

#include <cstdint>
#include <string>
#include <vector>

#include "binding.h"

namespace druse::weigh_module {
namespace {

using profile::PassStatistics;
using profile::Timeline;

/// Ticks are nanoseconds.
Timeline create(double smoothing, double max_sample_ms, double hottest_margin, std::uint32_t max_passes) {
  return Timeline(1, {.smoothing = smoothing,
                      .max_sample_ms = max_sample_ms,
                      .hottest_margin = hottest_margin,
                      .max_passes = max_passes});
}

/// `stamps` has two BigInts for each label.
void add(Timeline& timeline, const val& labels, const val& stamps) {
  const auto names = emscripten::vecFromJSArray<std::string>(labels);
  std::vector<profile::PassStamps> passes;
  passes.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    passes.push_back({.label = names[i],
                      .begin_ticks = stamps[2 * i].as<std::uint64_t>(),
                      .end_ticks = stamps[2 * i + 1].as<std::uint64_t>()});
  }
  timeline.add({.passes = passes});
}

val to_js(const PassStatistics& pass) {
  val object = val::object();
  object.set("label", pass.label);
  object.set("lastMs", pass.last_ms);
  object.set("averageMs", pass.average_ms);
  object.set("medianMs", pass.summary.median_ms);
  object.set("p90Ms", pass.summary.p90_ms);
  object.set("p99Ms", pass.summary.p99_ms);
  object.set("maxMs", pass.summary.max_ms);
  object.set("count", static_cast<double>(pass.summary.count));
  object.set("belowResolution", pass.below_resolution);
  return object;
}

val report(const Timeline& timeline) {
  val passes = val::array();
  for (const PassStatistics& pass : timeline.report()) passes.call<void>("push", to_js(pass));
  return passes;
}

val total(const Timeline& timeline) { return to_js(timeline.total()); }
std::string hottest(const Timeline& timeline) { return std::string(timeline.hottest()); }
double rejected_samples(const Timeline& timeline) { return static_cast<double>(timeline.rejected_samples()); }

EMSCRIPTEN_BINDINGS(timeline) {
  emscripten::class_<Timeline>("Timeline")
      .function("add", &add)
      .function("clear", &Timeline::clear)
      .function("report", &report)
      .function("total", &total)
      .function("hottest", &hottest)
      .function("rejectedSamples", &rejected_samples)
      .function("resolutionMs", &Timeline::resolution_ms);
  emscripten::function("createTimeline", &create, emscripten::return_value_policy::take_ownership());
}

}  // namespace
}  // namespace druse::weigh_module
