#include "druse/inspect.h"
#include "objects.h"
#include "values.h"

using namespace druse;
using namespace druse::c;

namespace {

struct HeldReport : Inspection {
  std::string verdict = std::string(to_string(report.timers.verdict));
  std::string bound = std::string(to_string(report.diagnosis.bound));
};

constexpr Handles<druse_report, HeldReport> kReports("report");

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
    case DRUSE_REPORT_HTML: return take(to_html(inspection));
    case DRUSE_REPORT_TRACE: return profile::to_chrome_trace(inspection.report);
  }
  throw Misuse{"there is no format " + std::to_string(format)};
}

}  // namespace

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
    result = kReports.add({take(gpu ? inspect_document(*gpu, open->document, chosen)
                                    : inspect_document(open->document, chosen))});
  });
}

void druse_report_release(druse_report report) { kReports.release(report); }

druse_status druse_report_get_info(druse_report report, druse_report_info* info) {
  return guarded(__func__, [&] {
    const auto held = kReports.get(report);
    write({.real_load_ms = held->report.real_load.summary.median_ms,
           .timers = held->verdict.c_str(),
           .bound = held->bound.c_str(),
           .passes = held->report.passes.size(),
           .elements = held->report.elements.size()},
          info, "info");
  });
}

druse_status druse_report_get_pass(druse_report report, size_t index, druse_pass_time* pass) {
  return guarded(__func__, [&] {
    const auto held = kReports.get(report);
    check_index(index, held->report.passes.size());
    const profile::PassCost& cost = held->report.passes[index];
    write(to_pass_time(cost.label, cost.summary, cost.below_resolution), pass, "pass");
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

druse_status druse_report_to_text(druse_report report, druse_report_format format, druse_buffer* text) {
  return guarded(__func__, [&] {
    druse_buffer& result = output(text, "text");
    result = to_buffer(formatted_as(*kReports.get(report), format));
  });
}
