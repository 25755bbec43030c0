// The bar charts. A row has its label and figure on one line and its bar on another, so neither hides the
// other.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <tuple>

#include "measure/html/panels.h"
#include "measure/phrases.h"

namespace druse::profile::html {
namespace {

/// What a page shows of a row beyond its Bar.
struct RowExtras {
  std::string_view color = {};
  const Estimate* interval = nullptr;
  const SourceLines* source = nullptr;
  std::string link = {};  ///< An id on this page.
};

Markup source_listing(const SourceLines& source, bool open) {
  if (source.file.empty() && source.lines.empty()) return {};
  const std::string place = source.line == 0      ? source.file
                            : source.file.empty() ? formatted("line {}", source.line)
                                                  : formatted("{}:{}", source.file, source.line);
  if (source.lines.empty()) return markup(R"(<p class="source">{}</p>)", place);
  Markup lines;
  for (std::uint32_t number = source.first_line; const std::string& line : source.lines) {
    lines +=
        markup(R"(<{0} data-line="{1}">{2}</{0}>)", number == source.line ? "mark" : "span", number, line);
    ++number;
  }
  return markup(R"(<details class="source"{}><summary>{}</summary><pre>{}</pre></details>)",
                open ? " open" : "", place.empty() ? "source" : place, lines);
}

Markup chart_row(const Bar& bar, const RowExtras& extras, double longest_ms, bool shows_source) {
  Markup whisker;
  if (extras.interval != nullptr) {
    whisker = markup(R"(<span class="interval" style="left:{:.2f}%;right:{:.2f}%"></span>)",
                     percent(extras.interval->low_ms, longest_ms),
                     100 - percent(extras.interval->high_ms, longest_ms));
  }
  return markup(
      R"(<li class="{}{}"><span class="label">{}</span><small>{}</small><span class="figure">{}</span>)"
      R"(<div class="track"><span class="bar" style="width:{:.2f}%"></span>{}</div>{}</li>)"
      "\n",
      extras.color, bar.faint ? " faint" : "",
      extras.link.empty() ? markup("{}", bar.label)
                          : markup(R"(<a href="#{}">{}</a>)", extras.link, bar.label),
      bar.detail, bar.value, percent(bar.value_ms, longest_ms), whisker,
      extras.source != nullptr ? source_listing(*extras.source, shows_source) : Markup());
}

Markup bar_chart(const std::vector<Bar>& bars, std::vector<RowExtras> extras = {}) {
  extras.resize(bars.size());
  double longest_ms = 0;
  for (std::size_t i = 0; i < bars.size(); ++i) {
    longest_ms = std::max(longest_ms, bars[i].value_ms);
    // A wide interval around nothing must not shrink the bars that mean something.
    if (extras[i].interval != nullptr && (i == 0 || !bars[i].faint))
      longest_ms = std::max(longest_ms, extras[i].interval->high_ms);
  }
  std::vector<Markup> rows;
  rows.reserve(bars.size());
  for (std::size_t i = 0; i < bars.size(); ++i)
    rows.push_back(chart_row(bars[i], extras[i], longest_ms, i == 0 && !bars[i].faint));
  return folded_list(rows);
}

template <typename Cost>
Markup ablation_chart(const std::vector<Bar>& bars, const std::vector<Cost>& costs) {
  std::vector<RowExtras> extras;
  extras.reserve(costs.size());
  for (const Cost& part : costs) extras.push_back({.interval = &part.cost, .source = &part.source});
  return bar_chart(bars, std::move(extras));
}

Markup pass_panel(const Report& report) {
  const bool untrusted = !report.ranked_by_ablation && report.timers.verdict == Verdict::kUntrusted;
  std::vector<RowExtras> extras;
  extras.reserve(report.passes.size());
  for (const PassCost& pass : report.passes) {
    extras.push_back({.color = color_class(report, pass.label),
                      .interval = pass.ablation ? &*pass.ablation : nullptr,
                      .source = &pass.source});
  }
  const Markup chart = bar_chart(pass_bars(report), std::move(extras));
  if (untrusted && !chart.empty())
    return panel("Passes", "Untrusted readings of their timers",
                 markup(R"(<div class="untrusted">{}</div>)", chart));
  return panel(
      "Passes",
      report.ranked_by_ablation ? "What switching each off saves, with a 95% interval" : "By their timers",
      chart);
}

/// One bar, divided. A cause has the same colour in every such bar.
Markup cause_chart(const Diagnosis& diagnosis) {
  const std::vector<Bar> causes = cause_bars(diagnosis);
  double total_ms = 0;
  for (const Bar& cause : causes) total_ms += cause.value_ms;
  Markup shares, keys;
  for (const Bar& cause : causes) {
    shares += markup(R"(<span data-cause="{}" style="width:{:.2f}%"></span>)", cause.label,
                     percent(cause.value_ms, total_ms));
    keys += markup(R"(<li data-cause="{0}"><span class="swatch"></span>{0} <strong>{1}</strong></li>)",
                   cause.label, cause.value);
  }
  return causes.empty()
             ? Markup()
             : markup(R"(<div class="shares">{}</div><ul class="legend causes">{}</ul>)", shares, keys);
}

Markup cause_panel(const Report& report) {
  Markup charts = cause_chart(report.diagnosis);
  if (const Markup hottest = cause_chart(report.hottest_diagnosis.value_or(Diagnosis())); !hottest.empty())
    charts += markup(R"(<p class="caption">In the hottest pass, {}</p>{})", report.hottest, hottest);
  return panel("Causes", "The real load, divided by what it follows", charts);
}

std::string relative_change(const Change& change) {
  if (!change.before) return "new";
  if (!change.after) return "gone";
  if (change.kind == Change::Kind::kCounter) return formatted("{:+.0f}", *change.after - *change.before);
  if (*change.before <= 0)
    return (*change.after >= *change.before ? "+" : "") + milliseconds(*change.after - *change.before);
  const double ratio = *change.after / *change.before;
  return ratio >= 3 ? formatted("{:.1f}×", ratio) : formatted("{:+.0f}%", 100 * (ratio - 1));
}

Markup change_row(const Change& change, double longest_ms) {
  const bool counted = change.kind == Change::Kind::kCounter;
  const auto shown = [&](std::optional<double> value) {
    return !value ? "none" : counted ? formatted("{:.0f}", *value) : milliseconds(*value);
  };
  const double before = change.before.value_or(0);
  const double after = change.after.value_or(0);
  const double whole = counted ? std::max(before, after) : longest_ms;
  return markup(
      R"(<li class="change{}"><span class="label">{}{}</span><small>{} → {}</small>)"
      R"(<span class="figure">{}</span><div class="track"><span class="bar before" style="width:{:.2f}%">)"
      R"(</span><span class="bar" style="width:{:.2f}%"></span></div></li>)"
      "\n",
      change.regression ? " bad" : "", change.label,
      change.regression ? markup(R"( <span class="badge">regression</span>)") : Markup(),
      shown(change.before), shown(change.after), relative_change(change), percent(before, whole),
      percent(after, whole));
}

}  // namespace

std::string_view color_class(const Report& report, std::string_view pass_label) {
  constexpr std::array<std::string_view, 6> kClasses = {"first",  "second", "third",
                                                        "fourth", "fifth",  "sixth"};
  const auto pass = std::ranges::find(report.passes, pass_label, &PassCost::label);
  const auto rank = static_cast<std::size_t>(pass - report.passes.begin());
  return pass != report.passes.end() && rank < kClasses.size() ? kClasses[rank] : "plain";
}

std::string point_name(const Report& report, std::size_t index) {
  return report.setup.workload.empty() ? formatted("point {}", index + 1) : report.setup.workload;
}

Markup ranking_panels(const Report& report) {
  const Markup shared =
      panel("Shared causes", "What taking each from all its users saves, with a 95% interval",
            ablation_chart(shared_bars(report), report.shared));
  const Markup elements = panel(report.probed ? "Shaders" : "Elements",
                                report.spread_evenly ? "The cost is spread evenly, and none stands out"
                                                     : "What leaving each out saves, with a 95% interval",
                                ablation_chart(element_bars(report), report.elements));
  // A document's passes are the renderer's, so its author can do more about its elements.
  const Markup parts = report.probed ? pass_panel(report) + elements : elements + pass_panel(report);
  const bool shared_leads = !report.shared.empty() && report.shared.front().cost.significant;
  return (shared_leads ? shared + parts : parts + shared) + cause_panel(report);
}

Markup pixel_ratio_panel(const Report& report) {
  std::vector<Bar> bars;
  bars.reserve(report.pixel_ratios.size());
  for (const PixelRatioLoad& at : report.pixel_ratios) {
    bars.push_back({.label = formatted("{}×", at.ratio),
                    .value_ms = at.load.summary.median_ms,
                    .value = milliseconds(at.load.summary.median_ms),
                    .detail = formatted("{} x {} px", at.width_px, at.height_px)});
  }
  return panel("Device pixel ratios", "The real load at each", bar_chart(bars));
}

Markup points_panel(std::span<const HtmlSection> sections) {
  std::vector<Bar> bars;
  std::vector<RowExtras> extras;
  for (const HtmlSection& section : sections) {
    const Report& report = section.report;
    const bool regressed = section.baseline && !section.baseline->regressions.empty();
    extras.push_back({.color = regressed ? "bad" : "", .link = formatted("point-{}", bars.size())});
    bars.push_back(
        {.label = point_name(report, bars.size()),
         .value_ms = report.real_load.summary.median_ms,
         .value = milliseconds(report.real_load.summary.median_ms),
         .detail = describe_bound(report.diagnosis.bound) + (regressed ? ", with a regression" : "")});
  }
  return panel("Points", "The real load at each", bar_chart(bars, std::move(extras)));
}

Markup baseline_panel(const Comparison& comparison) {
  const auto weight = [](const Change& change) {
    const bool counted = change.kind == Change::Kind::kCounter;
    return std::tuple(change.kind == Change::Kind::kRealLoad, change.regression, !counted,
                      std::abs(change.after.value_or(0) - change.before.value_or(0)));
  };
  std::vector<Change> changes = comparison.changes;
  std::ranges::stable_sort(changes, std::greater(), weight);
  double longest_ms = 0;
  for (const Change& change : changes) {
    if (change.kind != Change::Kind::kCounter)
      longest_ms = std::max({longest_ms, change.before.value_or(0), change.after.value_or(0)});
  }
  std::vector<Markup> rows;
  rows.reserve(changes.size());
  for (const Change& change : changes) rows.push_back(change_row(change, longest_ms));
  return panel("Difference from the baseline", rows.empty() ? "" : "The baseline is the upper, grey bar",
               folded_list(rows) + text_list("notes", comparison.notes));
}

}  // namespace druse::profile::html
