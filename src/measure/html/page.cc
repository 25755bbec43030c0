// The report as one page.
#include "measure/html/frames_style.css.h"
#include "measure/html/panels.h"
#include "measure/html/picture_style.css.h"
#include "measure/html/report_script.js.h"
#include "measure/html/report_style.css.h"
#include "measure/phrases.h"

namespace druse::profile {
namespace html {
namespace {

Markup counter_panel(const Counters& counters) {
  Markup rows;
  for (const CounterField& field : kCounterFields) {
    const std::uint64_t count = counters.*field.member;
    if (count != 0) rows += markup("<div><dt>{}</dt><dd>{}</dd></div>\n", field.name, count);
  }
  if (rows.empty()) return {};
  return panel("Counters", "The most of each in a steady frame. The others are 0",
               markup("<dl class=\"counters\">\n{}</dl>\n", rows));
}

Markup page_column(const Markup& panels) {
  return panels.empty() ? panels : markup("<div>\n{}</div>\n", panels);
}

Markup section_body(const HtmlSection& section, std::size_t index) {
  const Report& report = section.report;
  const Markup findings =
      (section.baseline ? baseline_panel(*section.baseline) : Markup()) + ranking_panels(report);
  const Markup frames = picture_panel(section, index) + frame_graph_panel(report) +
                        worst_frames_panel(report) + pixel_ratio_panel(report) +
                        counter_panel(report.counters);
  return markup("<p class=\"setup\">{}</p>\n{}<div class=\"panels\">\n{}{}</div>\n{}",
                describe_setup(report.setup), verdict(section), page_column(findings), page_column(frames),
                panel("Notes", "What limits these results", text_list("notes", report.notes)));
}

Markup page_body(std::span<const HtmlSection> sections) {
  if (sections.empty()) return {};
  if (sections.size() == 1) return section_body(sections.front(), 0);
  Markup body = markup("<nav>{}</nav>\n", points_panel(sections));
  for (std::size_t index = 0; index < sections.size(); ++index) {
    body += markup("<article id=\"point-{}\"><h2>{}</h2>\n{}</article>\n", index,
                   point_name(sections[index].report, index), section_body(sections[index], index));
  }
  return body;
}

}  // namespace
}  // namespace html

std::string to_html(std::span<const HtmlSection> sections) {
  using namespace html;
  const bool named = !sections.empty() && !sections.front().report.setup.name.empty();
  // The policy lets the page load nothing, and run no script but its own.
  return markup(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; )"
                R"(img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{1}'">
<title>{0}: profile</title>
<style>{2}</style>
<header><p>Druse profile</p><h1>{0}</h1></header>
<main>
{3}</main>
<script>{4}</script>
</html>
)",
                named ? sections.front().report.setup.name : "Frames", base64(js::kReportScriptSha256),
                Markup{formatted("{}{}{}", css::kReportStyle, css::kPictureStyle, css::kFramesStyle)},
                page_body(sections), Markup{std::string(js::kReportScript)})
      .source;
}

}  // namespace druse::profile
