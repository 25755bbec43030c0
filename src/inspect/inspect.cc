#include "druse/inspect.h"

#include <algorithm>
#include <utility>

#include "base/try.h"
#include "inspect/advice.h"
#include "inspect/element_costs.h"
#include "inspect/heat_map.h"
#include "inspect/player.h"
#include "inspect/shared_costs.h"

namespace druse {
namespace inspect {
namespace {

/// The default budget is the time of these frames, within the two bounds. Any budget is divided as they are.
constexpr double kWholeFrames = 300;
constexpr double kElementFrames = 300;
constexpr double kCauseFrames = 250;
constexpr double kLeastBudgetMs = 4'000;
constexpr double kMostBudgetMs = 60'000;

std::vector<Part> parts_in_sight(const Scene& scene, const InspectOptions& options) {
  return visible_parts(scene, options.view.transform,
                       {0, 0, static_cast<double>(options.width_px), static_cast<double>(options.height_px)});
}

/// With no device it draws on the CPU.
Renderer create_renderer(const Device* device, const RendererOptions& options) {
  return device != nullptr ? Renderer(*device, options) : Renderer(options);
}

/// The elements get what time the causes leave.
Status find_costs(profile::Meter& meter, Document& document, std::span<const Part> parts,
                  std::vector<Cause> causes, double budget_ms, profile::Report& report) {
  const SourceText source(document);
  const double start_ms = meter.now_ms();
  const double causes_ms = causes.empty() ? 0 : budget_ms * kCauseFrames / (kCauseFrames + kElementFrames);
  auto shared = find_shared_costs(meter, document.scene(), std::move(causes), source, causes_ms);
  DRUSE_TRY(shared);
  report.shared = std::move(*shared);
  const double elements_ms = budget_ms - std::min(meter.now_ms() - start_ms, causes_ms);
  Result<ElementCosts> costs = find_costly_elements(meter, document, parts, source, elements_ms);
  DRUSE_TRY(costs);
  report.elements = std::move(costs->elements);
  report.spread_evenly = costs->spread_evenly;
  return {};
}

Result<profile::Report> measure(const Device* device, Document& document, std::span<const Part> parts,
                                double layers_per_pixel, const InspectOptions& options) {
  Player player(create_renderer(device, options.renderer), document.scene(), options);
  const Result<double> frame_ms = player.start();
  DRUSE_TRY(frame_ms);
  const bool draws = options.workload != WorkloadKind::kIdle;
  std::vector<Cause> causes =
      options.find_elements && draws ? list_causes(document, parts) : std::vector<Cause>();
  const double frames = kWholeFrames + kElementFrames + (causes.empty() ? 0 : kCauseFrames);
  const double budget_ms = options.budget_ms > 0
                               ? options.budget_ms
                               : std::clamp(frames * *frame_ms, kLeastBudgetMs, kMostBudgetMs);
  const double start_ms = profile::steady_clock_ms();
  const auto spent_ms = [&] { return profile::steady_clock_ms() - start_ms; };

  profile::Subject subject = player.subject();
  subject.layers_per_pixel = layers_per_pixel;
  profile::Meter meter(std::move(subject), {.progress = [&](std::string_view activity) {
                         if (options.progress)
                           options.progress(activity, std::min(spent_ms() / budget_ms, 1.0));
                       }});
  const double whole_ms = options.find_elements ? budget_ms * kWholeFrames / frames : budget_ms;
  Result<profile::Report> report = profile::run_profile(meter,
                                                        {.name = options.name,
                                                         .adapter = player.renderer().adapter_name(),
                                                         .workload = std::string(to_string(options.workload)),
                                                         .width_px = options.width_px,
                                                         .height_px = options.height_px},
                                                        {.budget_ms = whole_ms, .diagnose = draws});
  DRUSE_TRY(report);
  if (!draws) {
    report->diagnosis.advice = "An idle frame draws nothing.";
    return report;
  }
  if (options.find_elements)
    DRUSE_TRY(find_costs(meter, document, parts, std::move(causes), budget_ms - whole_ms, *report));
  advise(*report);
  if (player.had_incomplete_frames()) {
    report->notes.emplace_back(
        "some frames outgrew their working memory, and were timed without being drawn");
  }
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
