#include "inspect/advice.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/format.h"

namespace druse::inspect {
namespace {

/// A leading cause has at least this share of the frame, and nothing else costs this many times as much.
constexpr double kLeadingShare = 0.2;
constexpr double kClearLead = 1.5;

std::string_view remedy_for(profile::Bound bound) {
  switch (bound) {
    case profile::Bound::kFill:
      return "Each pixel is costly to shade. Draw it smaller, tighten filter regions, use fewer filter "
             "primitives, or replace a filter that never changes with an image.";
    case profile::Bound::kOverdraw:
      return "The same pixels are shaded many times. Drop or merge translucent shapes that overlap. An "
             "opaque "
             "shape hides what is under it at no cost, unless it is in a translucent, masked or filtered "
             "group.";
    case profile::Bound::kGeometry:
      return "The time goes into outlines. Simplify paths, drop shapes too small to see at this size, and "
             "use "
             "fewer dashes and strokes.";
    case profile::Bound::kSubmission:
      return "The time goes into issuing the frame, not drawing it. Draw only when something changes, move "
             "groups and not their children, and nest fewer filters and patterns.";
    case profile::Bound::kUnclear: return "Draw fewer of the elements, or simplify what they all have.";
  }
  std::unreachable();
}

/// A class is only a name for its elements, so their remedy is that of the frame.
std::string_view remedy_for(const profile::SharedCost& cause, profile::Bound bound) {
  const std::map<std::string_view, std::string_view> remedies = {
      {"filter",
       "Use fewer or cheaper primitives, tighten the region, filter one group in place of many elements, or "
       "replace a result that never changes with an image."},
      {"mask",
       "Mask one group in place of many elements, simplify the mask, or clip where the edge is hard."},
      {"clip", "Clip one group in place of many elements, simplify the clip, or drop one that cuts nothing."},
      {"pattern", "Simplify the pattern's content, or use an image or a plain colour."},
      {"dashing", "Use longer dashes, or solid strokes where the dashes are too small to see."},
      {"marker", "Put markers on fewer vertices, or simplify their content."},
      {"text", "Leave out text that is too small to read, and give less of it a stroke."}};
  const auto found = remedies.find(cause.kind);
  return found != remedies.end() ? found->second : remedy_for(bound);
}

/// Classes that divide a drawing among them each have a large share, and none is a place to start.
bool leads_its_kind(const profile::SharedCost& cause, const profile::Report& report) {
  return cause.kind != "class" || std::ranges::none_of(report.shared, [&](const profile::SharedCost& other) {
           return &other != &cause && other.kind == cause.kind &&
                  kClearLead * other.cost.value_ms > cause.cost.value_ms;
         });
}

bool outweighs(const profile::ElementCost& element, const profile::SharedCost& cause) {
  if (!element.cost.significant) return false;
  if (cause.kind == "class") return kClearLead * element.cost.value_ms > cause.cost.value_ms;
  // A group costs more than the causes inside it, and is less to the point.
  return element.tag != "g" && element.tag != "svg" &&
         element.cost.value_ms > kClearLead * cause.cost.value_ms;
}

/// The shared cause to start with, or null if none explains the frame better than the elements do.
const profile::SharedCost* leading_cause(const profile::Report& report) {
  const auto found = std::ranges::find_if(report.shared, [&](const profile::SharedCost& cause) {
    return cause.cost.significant && leads_its_kind(cause, report);
  });
  if (found == report.shared.end() ||
      found->cost.value_ms < kLeadingShare * report.real_load.summary.median_ms)
    return nullptr;
  const bool is_outweighed = std::ranges::any_of(
      report.elements, [&](const profile::ElementCost& element) { return outweighs(element, *found); });
  return is_outweighed ? nullptr : &*found;
}

std::string advice_for(const profile::Report& report, const profile::SharedCost* cause) {
  const profile::Bound bound = report.diagnosis.bound;
  if (cause != nullptr) {
    const double share = std::min(cause->cost.value_ms / report.real_load.summary.median_ms, 1.0);
    if (report.spread_evenly) {
      return formatted(
          "The cost is spread evenly over the {} elements of the class {}, which are {:.0f}% of the frame. "
          "{}",
          cause->users, cause->name, 100 * share, remedy_for(bound));
    }
    return formatted("Start with the {}{}: on {} element{}, it is {:.0f}% of the frame. {}", cause->kind,
                     cause->name == cause->kind ? "" : " " + cause->name, cause->users,
                     cause->users == 1 ? "" : "s", 100 * share, remedy_for(*cause, bound));
  }
  if (report.spread_evenly)
    return formatted("The cost is spread evenly: no element stands out from the others. {}",
                     remedy_for(bound));
  if (bound != profile::Bound::kUnclear) return std::string(remedy_for(bound));
  const bool has_finding = std::ranges::any_of(
      report.elements, [](const profile::ElementCost& element) { return element.cost.significant; });
  return has_finding ? "No single cause leads. Start with the costliest element." : "No single cause leads.";
}

/// A filter's margins grow with the length of its region's sides, as outlines do, and the experiments cannot
/// tell the two apart. But what the filter pass takes is not outlines.
void withhold_geometry(profile::Diagnosis& diagnosis, double filter_ms, double whole_ms) {
  if (diagnosis.bound != profile::Bound::kGeometry || filter_ms <= whole_ms / 2) return;
  const double outlines_ms = std::clamp(whole_ms - filter_ms, 0.0, diagnosis.geometry_ms);
  if (2 * outlines_ms >= diagnosis.geometry_ms) return;
  diagnosis.undivided_ms += std::exchange(diagnosis.geometry_ms, outlines_ms) - outlines_ms;
  diagnosis.undivided_causes = {profile::Bound::kFill, profile::Bound::kGeometry};
  diagnosis.bound = profile::Bound::kUnclear;
}

}  // namespace

void advise(profile::Report& report) {
  if (report.hottest == "filter") {
    const double filter_ms = report.passes.front().summary.median_ms;
    withhold_geometry(report.diagnosis, filter_ms, report.real_load.summary.median_ms);
    if (report.hottest_diagnosis) withhold_geometry(*report.hottest_diagnosis, filter_ms, filter_ms);
  }
  const profile::SharedCost* cause = leading_cause(report);
  if (cause != nullptr && cause->kind != "class") report.spread_evenly = false;
  report.diagnosis.advice = advice_for(report, cause);
}

}  // namespace druse::inspect
