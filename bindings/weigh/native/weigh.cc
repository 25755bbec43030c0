// weigh(), and what is made of its reports.
#include <string>
#include <vector>

#include "binding.h"
#include "druse/profile/html.h"
#include "druse/profile/probe.h"

namespace druse::weigh_module {
namespace {

using profile::Comparison;
using profile::Report;

val weigh(const val& host) {
  profile::RemoteProbe probe([&](std::string_view request) -> Result<std::string> {
    return host.call<std::string>("ask", std::string(request));
  });
  return outcome(profile::weigh(probe, {.name = host["name"].as<std::string>(),
                                        .workload = host["workload"].as<std::string>(),
                                        .budget_ms = host["budgetMs"].as<double>(),
                                        .cost_grid = host["costGrid"].as<bool>(),
                                        .progress = [&](std::string_view activity, double share_done) {
                                          host.call<void>("progress", std::string(activity), share_done);
                                        }}));
}

Report empty_report(const std::string& workload) { return {.setup = {.workload = workload}}; }

std::string text_of(const Report& report) { return profile::to_text(report); }
std::string json_of(const Report& report) { return profile::to_json(report); }

std::string json_of_points(const val& reports) {
  return profile::points_to_json(emscripten::vecFromJSArray<Report>(reports));
}

std::string html_of_points(const val& points, const std::string& baseline) {
  std::vector<profile::HtmlSection> sections;
  for (const val& point : emscripten::vecFromJSArray<val>(points)) {
    profile::HtmlSection& section = sections.emplace_back(point["report"].as<Report>());
    section.picture_png = emscripten::convertJSArrayToNumberVector<std::uint8_t>(point["picturePng"]);
    if (baseline.empty()) continue;
    if (Result<Comparison> comparison = profile::compare_with_baseline(section.report, baseline))
      section.baseline = std::move(*comparison);
  }
  return profile::to_html(sections);
}

val to_js(const Comparison& comparison) {
  val object = val::object();
  object.set("regressions", val::array(comparison.regressions));
  object.set("notes", val::array(comparison.notes));
  return object;
}

val compare_with_baseline(const Report& report, const std::string& baseline) {
  return outcome(profile::compare_with_baseline(report, baseline).transform(to_js));
}

val compare_with_budget(const Report& report, double budget_ms) {
  return to_js(profile::compare_with_budget(report, budget_ms));
}

EMSCRIPTEN_BINDINGS(weigh) {
  emscripten::class_<Report>("Report")
      .function("text", &text_of)
      .function("json", &json_of)
      .function("trace", &profile::to_chrome_trace)
      .function("compareWithBaseline", &compare_with_baseline)
      .function("compareWithBudget", &compare_with_budget);
  emscripten::function("weigh", &weigh);
  emscripten::function("emptyReport", &empty_report);
  emscripten::function("jsonOfPoints", &json_of_points);
  emscripten::function("htmlOfPoints", &html_of_points);
}

}  // namespace
}  // namespace druse::weigh_module
