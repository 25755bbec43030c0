// The top of a section: what was found, in a few words.
#include <algorithm>
#include <iterator>

#include "measure/html/panels.h"
#include "measure/phrases.h"

namespace druse::profile::html {
namespace {

Markup card(std::string_view title, std::string_view finding, std::string_view detail,
            std::string_view tone = {}) {
  return markup("<div class=\"card {}\"><dt>{}</dt><dd><strong>{}</strong><small>{}</small></dd></div>\n",
                tone, title, finding, detail);
}

Markup hottest_card(const Report& report) {
  const auto pass = std::ranges::find(report.passes, report.hottest, &PassCost::label);
  if (report.hottest.empty() || pass == report.passes.end()) return {};
  const Bound bound = report.hottest_diagnosis ? report.hottest_diagnosis->bound : Bound::kUnclear;
  const Bar bar = pass_bars(report)[static_cast<std::size_t>(pass - report.passes.begin())];
  return card("Hottest pass", pass->label,
              bar.value + (bound == Bound::kUnclear ? "" : ", " + describe_bound(bound)));
}

/// The shared cause or element that certainly costs most. Among equal elements none is named.
Markup costliest_card(const Report& report) {
  std::vector<Bar> bars = shared_bars(report);
  if (!report.spread_evenly) std::ranges::move(element_bars(report), std::back_inserter(bars));
  std::erase_if(bars, [](const Bar& bar) { return bar.faint || bar.value_ms <= 0; });
  if (bars.empty())
    return report.spread_evenly ? card("Costliest part", "None", "the cost is spread evenly") : Markup();
  const Bar& costliest = *std::ranges::max_element(bars, {}, &Bar::value_ms);
  // A probe's list leaves out a shader that has a pass to itself, and such a pass may cost far more.
  if (report.probed && !report.passes.empty() &&
      2 * costliest.value_ms < report.passes.front().summary.median_ms)
    return {};
  // The two were measured at different times, so on a busy machine the part can exceed the whole.
  const double share = percent(costliest.value_ms, report.real_load.summary.median_ms);
  return card("Costliest part", costliest.label,
              costliest.value + (share < 100 ? formatted(", {:.0f}% of the frame", share) : ""));
}

Markup timers_card(const TimerCheck& timers) {
  const std::string_view tone = timers.verdict == Verdict::kTrusted     ? "good"
                                : timers.verdict == Verdict::kUntrusted ? "bad"
                                                                        : "doubtful";
  const std::string readings = describe_timers(timers);
  return card("Timers", to_string(timers.verdict),
              readings.empty() ? "only the wall clock was used" : readings, tone);
}

Markup baseline_card(const Comparison& comparison) {
  const std::size_t count = comparison.regressions.size();
  const auto load = std::ranges::find(comparison.changes, Change::Kind::kRealLoad, &Change::kind);
  return card(
      "Baseline", count == 0 ? "No regression" : formatted("{} regression{}", count, count == 1 ? "" : "s"),
      load == comparison.changes.end() ? "the real load was not compared"
                                       : "the real load was " + milliseconds(load->before.value_or(0)),
      count == 0 ? "good" : "bad");
}

Markup alerts(std::string_view title, std::string_view tone, std::span<const std::string> texts) {
  if (texts.empty()) return {};
  return markup("<div class=\"alert {}\"><strong>{}</strong>{}</div>\n", tone, title, text_list("", texts));
}

}  // namespace

Markup verdict(const HtmlSection& section) {
  const Report& report = section.report;
  const Bound bound = report.diagnosis.bound;
  Markup cards = costliest_card(report) + hottest_card(report) + timers_card(report.timers);
  Markup notices = alerts("Timers", report.timers.verdict == Verdict::kUntrusted ? "bad" : "doubtful",
                          report.timers.reasons) +
                   alerts("Wasted work", "doubtful", report.warnings);
  if (section.baseline) {
    cards += baseline_card(*section.baseline);
    notices = alerts("Regressions", "bad", section.baseline->regressions) + notices;
  }
  return markup(R"(<section class="verdict">
<p class="headline"><strong>{}</strong> a frame{}</p>
<p class="caption">Real load: {}</p>
<p class="advice">{}</p>
<dl class="cards">
{}</dl>
{}</section>
)",
                milliseconds(report.real_load.summary.median_ms),
                bound == Bound::kUnclear ? Markup() : markup(", <em>{}</em>", describe_bound(bound)),
                describe_real_load(report), report.diagnosis.advice, cards, notices);
}

}  // namespace druse::profile::html
