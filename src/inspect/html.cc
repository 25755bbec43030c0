// The report as one page. Every string that is not a literal here goes through escaped().
#include <algorithm>
#include <array>
#include <functional>

#include "base/format.h"
#include "base/try.h"
#include "druse/inspect.h"
#include "inspect/heat_map.h"
#include "inspect/html_assets.h"
#include "inspect/html_text.h"
#include "measure/phrases.h"

namespace druse {
namespace inspect {
namespace {

using profile::milliseconds;

/// One figure of each tile, as an overlay for the picture.
struct Overlay {
  std::string_view name;
  HeatFigure figure;
  double factor;
  std::string_view unit;
};

constexpr std::array<Overlay, 2> kOverlays = {
    {{"cost", HeatFigure::kCost, 1000, "µs"}, {"overdraw", HeatFigure::kOverdraw, 1, "layers"}}};

std::string legend(const Overlay& overlay, double most) {
  std::string stops;
  for (const auto& [red, green, blue] : kHeatRamp) stops += formatted(", rgb({} {} {})", red, green, blue);
  return formatted(
      R"html(<div class="legend {}"><span style="background: linear-gradient(90deg{})"></span>)html"
      "<small>0, on a square-root scale</small><small>{:.4g} {}</small></div>\n",
      overlay.name, stops, most * overlay.factor, overlay.unit);
}

Result<std::string> picture_section(const Inspection& inspection) {
  const HeatMap& map = inspection.heat_map;
  const Image& picture = inspection.picture;
  const Result<std::string> picture_url = data_url(picture);
  DRUSE_TRY(picture_url);
  std::string images = formatted(R"(<img alt="The document" src="{}">)", *picture_url);
  std::string legends;
  for (const Overlay& overlay : kOverlays) {
    const Result<std::string> url = data_url(map.image(overlay.figure));
    DRUSE_TRY(url);
    // The last tiles reach beyond the picture.
    images += formatted(
        R"(<img class="heat {0}" alt="The {0} of each tile" style="width: {1}%; height: {2}%" src="{3}">)",
        overlay.name, 100.0 * map.columns * TileLoad::kSidePx / picture.width,
        100.0 * map.rows * TileLoad::kSidePx / picture.height, *url);
    legends += legend(overlay, map.most(overlay.figure));
  }
  return formatted(R"html(<h2>Where the work is</h2>
<input type="radio" name="overlay" id="plain"><label for="plain">Picture</label>
<input type="radio" name="overlay" id="cost" checked><label for="cost">Cost</label>
<input type="radio" name="overlay" id="overdraw"><label for="overdraw">Overdraw</label>
<div id="picture" style="aspect-ratio: {0} / {1}; max-width: calc(85vh * {0} / {1})">{2}</div>
<div>{3}</div>
<p id="readout" class="dim">Point at a tile for its figures. Its cost is its share of each stage's time, by the
draws, edges and filters counted in it.</p>
)html",
                   picture.width, picture.height, images, legends);
}

std::string tile_script(const Inspection& inspection) {
  std::string tiles;
  for (const HeatMap::Tile& tile : inspection.heat_map.tiles) {
    tiles += formatted("[{:.3g},{},{},{},{}],", 1000 * tile.cost_ms, tile.layers, tile.load.draws,
                       tile.load.hidden_draws, tile.load.edges);
  }
  return formatted("<script>const columns = {}, size = [{}, {}], side = {}, tiles = [{}];</script>\n{}",
                   inspection.heat_map.columns, inspection.picture.width, inspection.picture.height,
                   TileLoad::kSidePx, tiles, kReadoutScript);
}

std::string table(std::string_view title, const std::string& rows) {
  return rows.empty() ? "" : formatted("<h2>{}</h2>\n<table>\n{}</table>\n", title, rows);
}

std::string chart(std::string_view title, const std::vector<profile::Bar>& bars) {
  double longest_ms = 0;
  for (const profile::Bar& bar : bars) longest_ms = std::max(longest_ms, bar.value_ms);
  std::string rows;
  for (const profile::Bar& bar : bars) {
    rows += formatted(R"(<tr{}><td>{}<td class="bar"><div style="width: {:.1f}%"></div><td class="number">{})"
                      "<td><small>{}</small>\n",
                      bar.faint ? R"( class="faint")" : "", escaped(bar.label),
                      bar.value_ms > 0 ? 100 * bar.value_ms / longest_ms : 0, escaped(bar.value),
                      escaped(bar.detail));
  }
  return table(title, rows);
}

std::string counter_table(const Counters& counters) {
  std::string rows;
  for (const CounterField& field : kCounterFields) {
    const std::uint64_t count = counters.*field.member;
    rows += formatted("<tr{}><td>{}<td class=\"number\">{}\n", count == 0 ? R"( class="dim")" : "",
                      field.name, count);
  }
  return table("Counters of a frame", rows);
}

std::string longest_span(const std::vector<profile::FrameRecord::Span>& spans) {
  const auto longest = std::ranges::max_element(spans, {}, &profile::FrameRecord::Span::duration_ms);
  return longest == spans.end() ? "" : escaped(longest->label) + " " + milliseconds(longest->duration_ms);
}

std::string worst_frame_table(const profile::Report& report) {
  std::string rows;
  for (const profile::FrameRecord& frame : report.worst_frames) {
    rows += "<tr>";
    if (!report.timers.on_cpu)
      rows +=
          formatted("<td>GPU {} <small>{}</small>", milliseconds(frame.gpu_ms), longest_span(frame.passes));
    rows += formatted("<td>CPU {} <small>{}</small>\n", milliseconds(frame.cpu_ms),
                      longest_span(frame.cpu_spans));
  }
  return table("Worst frames timed by pass", rows);
}

std::string card(std::string_view title, std::string_view figure, std::string_view detail) {
  return formatted("<div>{}<b>{}</b><small>{}</small></div>\n", title, escaped(figure), escaped(detail));
}

std::string summary(const profile::Report& report) {
  std::string html = formatted(
      "<title>{0}: profile</title>\n<h1>{0}</h1>\n<p class=\"dim\">{1}</p>\n<div "
      "class=\"cards\">\n{2}{3}{4}</div>\n"
      "<p class=\"advice\">{5}</p>\n",
      escaped(report.setup.name), escaped(profile::describe_setup(report.setup)),
      card("Real load", milliseconds(report.real_load.summary.median_ms),
           profile::describe_real_load(report)),
      card("Bottleneck", profile::describe_bound(report.diagnosis.bound), profile::describe_hottest(report)),
      card("Timers", to_string(report.timers.verdict), profile::describe_timers(report.timers)),
      escaped(report.diagnosis.advice));
  for (const std::string& reason : report.timers.reasons) html += "<p>Timers: " + escaped(reason) + "</p>\n";
  for (const std::string& note : report.notes) html += "<p>Note: " + escaped(note) + "</p>\n";
  return html;
}

}  // namespace
}  // namespace inspect

Result<std::string> to_html(const Inspection& inspection) {
  using namespace inspect;
  const profile::Report& report = inspection.report;
  const Result<std::string> picture = picture_section(inspection);
  DRUSE_TRY(picture);
  return std::string(kHead) + summary(report) + "<main>\n<section>\n" + *picture + worst_frame_table(report) +
         counter_table(report.counters) + "</section>\n<section>\n" +
         chart("Elements, by ablation, with 95% intervals", profile::element_bars(report)) +
         chart("Causes", profile::cause_bars(report.diagnosis)) +
         chart("Passes, by their timers", profile::pass_bars(report)) + "</section>\n</main>\n" +
         tile_script(inspection) + "</html>\n";
}

}  // namespace druse
