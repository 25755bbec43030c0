// The graph of the latest frames, and the timeline of the worst.
#include <algorithm>
#include <cmath>

#include "measure/html/panels.h"
#include "measure/phrases.h"

namespace druse::profile::html {
namespace {

/// From 0 to a round figure, in a few round steps.
struct Axis {
  double step_ms = 1;
  int steps = 1;

  static Axis up_to(double most_ms) {
    constexpr double kMostSteps = 5;
    if (!std::isnormal(most_ms) || most_ms < 0) return {};
    const double power = std::pow(10, std::floor(std::log10(most_ms / kMostSteps)));
    const double least = most_ms / kMostSteps / power;
    const double step_ms = power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
    return {.step_ms = step_ms, .steps = static_cast<int>(std::ceil(most_ms / step_ms))};
  }

  double percent_of(double value_ms) const { return percent(value_ms, step_ms * steps); }

  Markup ticks() const {
    Markup labels;
    for (int step = 0; step <= steps; ++step)
      labels += markup("<span><span>{:g}{}</span></span>", step * step_ms, step == steps ? " ms" : "");
    return markup(R"(<div class="ticks">{}</div>)", labels);
  }
};

bool gpu_is_untrusted(const Report& report) { return report.timers.verdict == Verdict::kUntrusted; }

std::string describe_frame(const FrameRecord& frame, bool untrusted) {
  std::string text = "CPU " + milliseconds(frame.cpu_ms);
  if (frame.gpu_ms > 0) text += ", GPU " + milliseconds(frame.gpu_ms) + (untrusted ? " (untrusted)" : "");
  return text;
}

Markup legend_key(std::string_view style_class, std::string_view name) {
  return markup(R"(<li class="{}"><span class="swatch"></span><span>{}</span></li>)", style_class, name);
}

Markup lane(const Report& report, std::string_view name, double whole_ms,
            std::span<const FrameRecord::Span> spans, const Axis& axis, bool untrusted) {
  Markup boxes = markup(R"(<span class="whole" style="width:{:.2f}%"></span>)", axis.percent_of(whole_ms));
  for (const FrameRecord::Span& span : spans) {
    const double left = axis.percent_of(span.offset_ms);
    boxes +=
        markup(R"(<span class="span {0}" style="left:{1:.2f}%;width:{2:.2f}%" title="{3}: {4}{5}">)"
               "<span>{3}</span></span>",
               color_class(report, span.label), left, std::min(axis.percent_of(span.duration_ms), 100 - left),
               span.label, milliseconds(span.duration_ms), untrusted ? " (untrusted)" : "");
  }
  return markup("<small>{}</small><div class=\"lane{}\">{}</div>\n", name, untrusted ? " untrusted" : "",
                boxes);
}

}  // namespace

Markup frame_graph_panel(const Report& report) {
  const std::vector<FrameRecord>& frames = report.recent_frames;
  if (frames.empty()) return {};
  const bool has_gpu = std::ranges::any_of(frames, [](const FrameRecord& frame) { return frame.gpu_ms > 0; });
  const bool untrusted = has_gpu && gpu_is_untrusted(report);
  const double load_ms = report.real_load.summary.median_ms;
  double most_ms = load_ms;
  for (const FrameRecord& frame : frames) most_ms = std::max({most_ms, frame.cpu_ms, frame.gpu_ms});
  const Axis axis = Axis::up_to(most_ms);

  Markup columns;
  for (const FrameRecord& frame : frames) {
    columns += markup(R"(<span title="Frame {}: {}" style="--column:{:.1f}%;--dash:{:.1f}%"></span>)",
                      frame.number, describe_frame(frame, untrusted),
                      axis.percent_of(has_gpu ? frame.gpu_ms : frame.cpu_ms), axis.percent_of(frame.cpu_ms));
  }
  const Markup keys =
      (has_gpu ? legend_key(untrusted ? "untrusted" : "", untrusted ? "GPU (untrusted)" : "GPU") : Markup()) +
      legend_key(has_gpu ? "dash" : "", "CPU") + legend_key("rule", "real load, " + milliseconds(load_ms));
  return panel(
      "Frame times", formatted("The latest {} frames that were recorded, oldest first", frames.size()),
      markup(R"(<div class="graph" style="--steps:{}" role="img" aria-label="The time of each frame">{})"
             R"(<div class="columns{}{}{}" style="--load:{:.1f}%">{}</div></div><ul class="legend">{}</ul>)",
             axis.steps, axis.ticks(), has_gpu ? " dashed" : "", untrusted ? " untrusted" : "",
             frames.size() <= 60 ? " spaced" : "", axis.percent_of(load_ms), columns, keys));
}

Markup worst_frames_panel(const Report& report) {
  double most_ms = 0;
  for (const FrameRecord& frame : report.worst_frames)
    most_ms = std::max({most_ms, frame.cpu_ms, frame.gpu_ms});
  const Axis axis = Axis::up_to(most_ms);
  const bool untrusted = gpu_is_untrusted(report);

  Markup rows;
  bool has_gpu = false;
  bool has_spans = false;
  for (const FrameRecord& frame : report.worst_frames) {
    rows += markup("<p><span>Frame {}</span><small>{}</small></p>\n", frame.number,
                   describe_frame(frame, untrusted));
    rows += lane(report, "CPU", frame.cpu_ms, frame.cpu_spans, axis, false);
    has_spans |= !frame.cpu_spans.empty() || !frame.passes.empty();
    if (frame.gpu_ms <= 0 && frame.passes.empty()) continue;
    has_gpu = true;
    rows += lane(report, "GPU", frame.gpu_ms, frame.passes, axis, untrusted);
  }
  if (rows.empty()) return {};

  Markup keys;
  for (const PassCost& pass : report.passes) {
    const std::string_view color = color_class(report, pass.label);
    if (has_spans && color != "plain") keys += legend_key(color, pass.label);
  }
  return panel("Worst frames",
               !has_gpu    ? "On the CPU's clock"
               : untrusted ? "The hatched spans are readings of untrusted timers"
                           : "Each lane starts at its own beginning, since the two clocks are not related",
               markup(R"(<div class="timeline" style="--steps:{}">{}{}</div><ul class="legend">{}</ul>)",
                      axis.steps, rows, axis.ticks(), keys));
}

}  // namespace druse::profile::html
