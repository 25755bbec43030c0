#include "druse/inspect.h"
#include "druse/profile/html.h"
#include "objects.h"
#include "values.h"

using namespace druse;
using namespace druse::c;

namespace {

StringList names_of(const std::vector<profile::Bound>& causes) {
  std::vector<std::string> names;
  names.reserve(causes.size());
  for (const profile::Bound cause : causes) names.emplace_back(to_string(cause));
  return StringList(std::move(names));
}

struct HeldReport : Inspection {
  std::string verdict = std::string(to_string(report.timers.verdict));
  std::string bound = std::string(to_string(report.diagnosis.bound));
  StringList timer_reasons = StringList(report.timers.reasons);
  StringList warnings = StringList(report.warnings);
  StringList notes = StringList(report.notes);
  StringList undivided_causes = names_of(report.diagnosis.undivided_causes);
};

struct HeldComparison {
  profile::Comparison comparison;
  StringList regressions = StringList(comparison.regressions);
  StringList notes = StringList(comparison.notes);
};

constexpr Handles<druse_report, HeldReport> kReports("report");
constexpr Handles<druse_comparison, HeldComparison> kComparisons("comparison");

std::string html_of(const Inspection& inspection, const druse_html_options& options) {
  std::optional<profile::Comparison> baseline;
  if (const auto held = kComparisons.optional(options.baseline)) baseline = held->comparison;
  if (!inspection.picture.pixels.empty()) return take(to_html(inspection, baseline));
  profile::HtmlSection section = {.report = inspection.report, .baseline = std::move(baseline)};
  if (options.picture_size != 0) {
    const auto* png = static_cast<const std::uint8_t*>(required(options.picture_png, "picture_png"));
    section.picture_png.assign(png, png + options.picture_size);
  }
  return profile::to_html({&section, 1});
}

WorkloadKind to_workload(druse_workload workload) {
  switch (workload) {
    case DRUSE_WORKLOAD_REDRAW: return WorkloadKind::kRedraw;
    case DRUSE_WORKLOAD_PAN: return WorkloadKind::kPan;
    case DRUSE_WORKLOAD_ZOOM: return WorkloadKind::kZoom;
    case DRUSE_WORKLOAD_DRAG: return WorkloadKind::kDrag;
    case DRUSE_WORKLOAD_ANIMATE: return WorkloadKind::kAnimate;
  }
  throw Misuse{"there is no workload " + std::to_string(workload)};
}

std::string formatted_as(const Inspection& inspection, druse_report_format format) {
  switch (format) {
    case DRUSE_REPORT_TEXT: return profile::to_text(inspection.report);
    case DRUSE_REPORT_JSON: return profile::to_json(inspection.report);
    case DRUSE_REPORT_HTML: return html_of(inspection, {});
    case DRUSE_REPORT_TRACE: return profile::to_chrome_trace(inspection.report);
  }
  throw Misuse{"there is no format " + std::to_string(format)};
}

}  // namespace

druse_report c::add_report(Inspection inspection) { return kReports.add({std::move(inspection)}); }

druse_pass_time c::to_pass_time(const std::string& label, const profile::Summary& summary,
                                bool below_resolution) {
  return {.label = label.c_str(),
          .samples = summary.count,
          .median_ms = summary.median_ms,
          .mean_ms = summary.mean_ms,
          .p90_ms = summary.p90_ms,
          .p99_ms = summary.p99_ms,
          .max_ms = summary.max_ms,
          .below_resolution = below_resolution};
}

druse_status druse_profile_document(druse_device device, druse_document document, uint32_t width_px,
                                    uint32_t height_px, const druse_profile_options* options,
                                    druse_report* report) {
  return guarded(__func__, [&] {
    druse_report& result = output(report, "report");
    const druse_profile_options given = read(options, "options");
    const auto open = kDocuments.get(document);
    InspectOptions chosen = {.name = to_text(given.name),
                             .view = {fit(open->document.size(), width_px, height_px)},
                             .width_px = width_px,
                             .height_px = height_px,
                             .workload = to_workload(given.workload),
                             .find_elements = given.no_elements == 0,
                             .deadline = to_deadline(given.deadline)};
    assign(chosen.budget_ms, given.budget_ms, "budget_ms");
    const auto gpu = kDevices.optional(device);
    result = add_report(take(gpu ? inspect_document(*gpu, open->document, chosen)
                                 : inspect_document(open->document, chosen)));
  });
}

void druse_report_release(druse_report report) { kReports.release(report); }

druse_status druse_report_get_info(druse_report report, druse_report_info* info) {
  return guarded(__func__, [&] {
    const auto held = kReports.get(report);
    const profile::Report& found = held->report;
    write({.real_load_ms = found.real_load.summary.median_ms,
           .timers = held->verdict.c_str(),
           .bound = held->bound.c_str(),
           .passes = found.passes.size(),
           .elements = found.elements.size(),
           .shared = found.shared.size(),
           .advice = found.diagnosis.advice.c_str(),
           .hottest = found.hottest.c_str(),
           .timer_reasons = held->timer_reasons.get(),
           .warnings = held->warnings.get(),
           .notes = held->notes.get(),
           .ranked_by_ablation = found.ranked_by_ablation,
           .spread_evenly = found.spread_evenly,
           .fill_ms = found.diagnosis.fill_ms,
           .overdraw_ms = found.diagnosis.overdraw_ms,
           .geometry_ms = found.diagnosis.geometry_ms,
           .submission_ms = found.diagnosis.submission_ms,
           .other_ms = found.diagnosis.other_ms,
           .undivided_ms = found.diagnosis.undivided_ms,
           .undivided_causes = held->undivided_causes.get()},
          info, "info");
  });
}

druse_status druse_report_get_pass(druse_report report, size_t index, druse_pass_time* pass) {
  return guarded(__func__, [&] {
    const auto held = kReports.get(report);
    check_index(index, held->report.passes.size());
    const profile::PassCost& cost = held->report.passes[index];
    const profile::Estimate interval = cost.ablation.value_or(cost.median);
    druse_pass_time time = to_pass_time(cost.label, cost.summary, cost.below_resolution);
    time.low_ms = interval.low_ms;
    time.high_ms = interval.high_ms;
    time.index = cost.index;
    time.significant = cost.ablation && cost.ablation->significant;
    write(time, pass, "pass");
  });
}

druse_status druse_report_get_element(druse_report report, size_t index, druse_element_cost* element) {
  return guarded(__func__, [&] {
    const auto held = kReports.get(report);
    check_index(index, held->report.elements.size());
    const profile::ElementCost& found = held->report.elements[index];
    write({.selector = found.selector.c_str(),
           .cost_ms = found.cost.value_ms,
           .low_ms = found.cost.low_ms,
           .high_ms = found.cost.high_ms,
           .line = found.line,
           .significant = found.cost.significant},
          element, "element");
  });
}

druse_status druse_report_get_shared(druse_report report, size_t index, druse_shared_cost* shared) {
  return guarded(__func__, [&] {
    const auto held = kReports.get(report);
    check_index(index, held->report.shared.size());
    const profile::SharedCost& cause = held->report.shared[index];
    write({.kind = cause.kind.c_str(),
           .name = cause.name.c_str(),
           .cost_ms = cause.cost.value_ms,
           .low_ms = cause.cost.low_ms,
           .high_ms = cause.cost.high_ms,
           .users = cause.users,
           .line = cause.source.line,
           .significant = cause.cost.significant},
          shared, "shared");
  });
}

druse_status druse_report_compare_with_baseline(druse_report report, const char* baseline_json,
                                                druse_comparison* comparison) {
  return guarded(__func__, [&] {
    druse_comparison& result = output(comparison, "comparison");
    result = kComparisons.add({take(
        compare_with_baseline(kReports.get(report)->report, required(baseline_json, "baseline_json")))});
  });
}

druse_status druse_report_compare_with_budget(druse_report report, double budget_ms,
                                              druse_comparison* comparison) {
  return guarded(__func__, [&] {
    druse_comparison& result = output(comparison, "comparison");
    double checked_ms = 0;
    assign(checked_ms, budget_ms, "budget_ms");
    result = kComparisons.add({compare_with_budget(kReports.get(report)->report, checked_ms)});
  });
}

void druse_comparison_release(druse_comparison comparison) { kComparisons.release(comparison); }

druse_status druse_comparison_get_info(druse_comparison comparison, druse_comparison_info* info) {
  return guarded(__func__, [&] {
    const auto held = kComparisons.get(comparison);
    write({.regressions = held->regressions.get(), .notes = held->notes.get()}, info, "info");
  });
}

druse_status druse_report_to_text(druse_report report, druse_report_format format, druse_buffer* text) {
  return guarded(__func__, [&] {
    druse_buffer& result = output(text, "text");
    result = to_buffer(formatted_as(*kReports.get(report), format));
  });
}

druse_status druse_report_to_html(druse_report report, const druse_html_options* options,
                                  druse_buffer* html) {
  return guarded(__func__, [&] {
    druse_buffer& result = output(html, "html");
    result = to_buffer(html_of(*kReports.get(report), read(options, "options")));
  });
}
