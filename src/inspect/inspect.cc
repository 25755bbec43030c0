#include "druse/inspect.h"

#include <algorithm>
#include <utility>

#include "base/try.h"
#include "inspect/element_costs.h"
#include "inspect/heat_map.h"
#include "inspect/player.h"

namespace druse {
namespace inspect {
namespace {

constexpr double kBudgetFrames = 600;
constexpr double kLeastBudgetMs = 4'000;
constexpr double kMostBudgetMs = 60'000;
/// The rest of the time goes to the frame as a whole.
constexpr double kElementsShare = 0.5;

/// The remedies that the author of an SVG has.
const char* advice_for(profile::Bound bound) {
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
             "groups "
             "and not their children, and nest fewer filters and patterns.";
    case profile::Bound::kUnclear: return "No single cause leads. Start with the costliest element.";
  }
  std::unreachable();
}

std::vector<Part> parts_in_sight(const Scene& scene, const InspectOptions& options) {
  return visible_parts(scene, options.view.transform,
                       {0, 0, static_cast<double>(options.width_px), static_cast<double>(options.height_px)});
}

/// With no device it draws on the CPU.
Renderer create_renderer(const Device* device, const RendererOptions& options) {
  return device != nullptr ? Renderer(*device, options) : Renderer(options);
}

Result<profile::Report> measure(const Device* device, Document& document, std::span<const Part> parts,
                                double layers_per_pixel, const InspectOptions& options) {
  Player player(create_renderer(device, options.renderer), document.scene(), options);
  const Result<double> frame_ms = player.start();
  DRUSE_TRY(frame_ms);
  const double budget_ms = options.budget_ms > 0
                               ? options.budget_ms
                               : std::clamp(kBudgetFrames * *frame_ms, kLeastBudgetMs, kMostBudgetMs);
  const double start_ms = profile::steady_clock_ms();
  const auto spent_ms = [&] { return profile::steady_clock_ms() - start_ms; };

  profile::Subject subject = player.subject();
  subject.layers_per_pixel = layers_per_pixel;
  profile::Meter meter(std::move(subject), {.progress = [&](std::string_view activity) {
                         if (options.progress)
                           options.progress(activity, std::min(spent_ms() / budget_ms, 1.0));
                       }});
  const double elements_ms = options.find_elements ? kElementsShare * budget_ms : 0;
  const bool draws = options.workload != WorkloadKind::kIdle;
  Result<profile::Report> report =
      profile::run_profile(meter,
                           {.name = options.name,
                            .adapter = player.renderer().adapter_name(),
                            .workload = std::string(to_string(options.workload)),
                            .width_px = options.width_px,
                            .height_px = options.height_px},
                           {.budget_ms = budget_ms - elements_ms, .diagnose = draws});
  DRUSE_TRY(report);
  if (!draws) {
    report->diagnosis.advice = "An idle frame draws nothing.";
    return report;
  }
  report->diagnosis.advice = advice_for(report->diagnosis.bound);
  if (player.had_incomplete_frames()) {
    report->notes.emplace_back(
        "some frames outgrew their working memory, and were timed without being drawn");
  }

  if (!options.find_elements) return report;
  auto elements = find_costly_elements(meter, document, parts, elements_ms);
  DRUSE_TRY(elements);
  report->elements = std::move(*elements);
  return report;
}

/// The slug back end cannot count what is in each tile.
Renderer surveyor(const Device* device, RendererOptions options) {
  if (options.backend == Backend::kSlug) options.backend = Backend::kTile;
  return create_renderer(device, options);
}

Result<HeatMap> count_tiles(const Device* device, Scene& scene, const InspectOptions& options) {
  Renderer renderer = surveyor(device, options.renderer);
  return TileWork::count(renderer, scene, parts_in_sight(scene, options), options)
      .transform(
          [](const TileWork& work) { return work.heat_map({.real_load = {.summary = {.median_ms = 1}}}); });
}

Result<Inspection> inspect_frames(const Device* device, Document& document, const InspectOptions& options) {
  if (options.progress) options.progress("first frames", 0);
  Scene& scene = document.scene();
  const std::vector<Part> parts = parts_in_sight(scene, options);

  // The frames are measured on another renderer, whose pools and caches these two pictures have not shaped.
  Renderer renderer = surveyor(device, options.renderer);
  const Result<TileWork> work = TileWork::count(renderer, scene, parts, options);
  DRUSE_TRY(work);
  Result<Image> picture = create_renderer(device, options.renderer)
                              .snapshot(scene, options.view, options.width_px, options.height_px);
  DRUSE_TRY(picture);

  Result<profile::Report> report = measure(device, document, parts, work->effective_layers(), options);
  DRUSE_TRY(report);
  HeatMap heat_map = work->heat_map(*report);
  return Inspection{std::move(*report), std::move(*picture), std::move(heat_map)};
}

}  // namespace
}  // namespace inspect

Result<HeatMap> count_heat_map(const Device& device, Scene& scene, const InspectOptions& options) {
  return inspect::count_tiles(&device, scene, options);
}

Result<HeatMap> count_heat_map(Scene& scene, const InspectOptions& options) {
  return inspect::count_tiles(nullptr, scene, options);
}

Result<Inspection> inspect_document(const Device& device, Document& document, const InspectOptions& options) {
  return inspect::inspect_frames(&device, document, options);
}

Result<Inspection> inspect_document(Document& document, const InspectOptions& options) {
  return inspect::inspect_frames(nullptr, document, options);
}

}  // namespace druse
