#pragma once

#include <span>
#include <string_view>

#include "druse/profile/html.h"
#include "measure/html/markup.h"

// The parts of the page. Each is empty if the report has nothing for it.
namespace druse::profile::html {

/// The real load, the cause, the advice, and all that a reader must not miss.
Markup verdict(const HtmlSection& section);

/// Shared causes, passes, elements and causes.
Markup ranking_panels(const Report& report);
Markup pixel_ratio_panel(const Report& report);
/// Links to the sections, whose ids are "point-0" and so on.
Markup points_panel(std::span<const HtmlSection> sections);
Markup baseline_panel(const Comparison& comparison);

Markup picture_panel(const HtmlSection& section, std::size_t section_index);
Markup frame_graph_panel(const Report& report);
Markup worst_frames_panel(const Report& report);

/// The class that gives a pass one colour throughout its section. Only the costliest have their own.
std::string_view color_class(const Report& report, std::string_view pass_label);
/// What a point is called, even if it has no workload.
std::string point_name(const Report& report, std::size_t index);

}  // namespace druse::profile::html
