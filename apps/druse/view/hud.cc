#include "view/hud.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "console.h"

namespace druse::cli {
namespace {

constexpr double kBudgetMs = 1000.0 / 60;
constexpr std::size_t kMostRows = 29;
constexpr std::size_t kMostPasses = 5;
constexpr std::size_t kRowBytes = 44;
constexpr std::size_t kMostWrappedRows = 6;
constexpr int kRowHeight = 17;
constexpr int kBarHeight = 6;
constexpr double kRowWidth = 284;
constexpr double kTextGap = 10;
constexpr Color kDim = Color::rgb(0xa6a6b8);

std::string markup() {
  std::string text = R"(<svg xmlns="http://www.w3.org/2000/svg" width="320" height="552" font-size="12">
    <rect id="panel" x="8" y="8" width="304" rx="6" fill="#16141f" fill-opacity="0.92"/>)";
  for (std::size_t row = 0; row < kMostRows; ++row) {
    text += R"(<g><text/><text x="284" text-anchor="end"/>
      <g><rect y="5" width="284" height="4" fill="#3a374a"/><rect y="5" width="284" height="4"/></g>
    </g>)";
  }
  return text + "</svg>";
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// Cuts the text until it fits, and returns its width. One that cannot be text in XML is left out.
double fit_text(Element& element, std::string_view text, double room) {
  for (std::size_t length = text.size();;) {
    const std::string shown = std::string(text.substr(0, length)) + (length < text.size() ? "…" : "");
    if (!element.set_text(shown)) std::ignore = element.set_text("");
    const double width = element.bounds().value_or(std::nullopt).value_or(Rect()).width;
    if (width <= room || length == 0) return width;
    length = std::min(length - 1, static_cast<std::size_t>(static_cast<double>(length) * room / width));
    while (length > 0 && continues_character(text[length])) --length;
  }
}

/// The label may take all that the value leaves, which is at least a third of the row.
void set_texts(Element& label, Element& value, const HudRow& row) {
  const double value_width = fit_text(value, row.value, kRowWidth * 2 / 3);
  fit_text(label, row.label,
           row.value.empty() ? kRowWidth + kTextGap / 2 : kRowWidth - value_width - kTextGap);
}

/// The first of 1, 2, 5, 10 and so on, at any power of ten, that is above the time.
double full_bar_ms(double longest_ms) {
  const double power = std::pow(10, std::floor(std::log10(std::max(longest_ms, 0.001))));
  const double leading = longest_ms / power;
  return power * (leading < 2 ? 2 : leading < 5 ? 5 : 10);
}

std::vector<HudRow> time_rows(const profile::Timeline& timeline, bool on_cpu) {
  const std::vector<profile::PassStatistics> passes = timeline.report();
  if (passes.empty()) return {};
  const double total_ms = timeline.total().average_ms;
  // Timers that lie can make a pass longer than its frame.
  const double full_ms = full_bar_ms(std::max(total_ms, passes.front().average_ms));
  std::vector<HudRow> rows = {{.label = on_cpu ? "CPU time" : "GPU time",
                               .value = "a full bar is " +
                                        fixed(full_ms, full_ms < 0.1 ? 3
                                                       : full_ms < 1 ? 1
                                                                     : 0) +
                                        " ms",
                               .color = kDim}};
  const auto add = [&](std::string label, double time_ms) {
    rows.push_back({std::move(label), fixed(time_ms, time_ms < 1 ? 3 : 1) + " ms",
                    HudBar{.share = time_ms / full_ms, .too_slow = time_ms > kBudgetMs}});
  };
  add("all", total_ms);
  for (std::size_t rank = 0; rank < std::min(passes.size(), kMostPasses); ++rank) {
    add(passes[rank].label, passes[rank].average_ms);
    if (passes[rank].below_resolution) rows.back().value = "too short";
  }
  return rows;
}

}  // namespace

std::vector<HudRow> describe_frames(const profile::Timeline& timeline, const Frame& frame,
                                    const profile::Report* report, Backend backend) {
  using std::to_string;
  const bool on_cpu = backend == Backend::kCpu;
  std::vector<HudRow> rows = time_rows(timeline, on_cpu);
  const std::string unknown = "D to measure";
  const std::string hottest = timeline.hottest().empty() ? "" : std::string(timeline.hottest()) + ", ";
  rows.push_back({"Bottleneck",
                  hottest + (report != nullptr ? std::string(to_string(report->diagnosis.bound)) : unknown)});
  const Counters& counters = frame.counters;
  if (on_cpu) {
    rows.push_back({"Redrawn", fixed(frame.damage.width, 0) + " x " + fixed(frame.damage.height, 0) + " px"});
    rows.push_back({"Paths encoded", to_string(counters.path_encodes)});
  } else {
    rows.push_back({"Timers", report != nullptr ? std::string(to_string(report->timers.verdict)) : unknown});
    rows.push_back(
        {"Uploaded", to_string(counters.buffer_write_bytes + counters.texture_write_bytes) + " bytes"});
    rows.push_back({"Draws and dispatches", to_string(counters.draw_calls + counters.dispatches)});
    rows.push_back({"Objects made, paths encoded",
                    to_string(counters.creates()) + ", " + to_string(counters.path_encodes)});
  }
  rows.push_back({"Resident", to_string(frame.memory.resident_bytes / 1024) + " KiB"});
  return rows;
}

std::vector<HudRow> wrapped(std::string_view text, Color color) {
  std::vector<HudRow> rows;
  while (!text.empty() && rows.size() < kMostWrappedRows) {
    std::size_t length = std::min(text.size(), kRowBytes);
    if (length < text.size()) {
      if (const std::size_t space = text.rfind(' ', length); space != std::string_view::npos)
        length = space + 1;
      while (length > 1 && length < text.size() && continues_character(text[length])) --length;
    }
    rows.push_back({.label = std::string(text.substr(0, length)), .color = color});
    text.remove_prefix(length);
  }
  return rows;
}

Result<Hud> Hud::create() {
  // The built-in font makes the panel the same everywhere, and needs no scan.
  return Document::parse(markup(), {.fonts = std::make_shared<Fonts>(FontOptions{.system_fonts = false})})
      .transform([](Document document) { return Hud(std::move(document)); });
}

void Hud::show(std::span<const HudRow> rows) {
  Element panel = document_.find_id("panel");
  shown_.resize(kMostRows);
  const HudRow empty;
  int height = 0;
  std::size_t index = 0;
  for (Element group = panel.next_sibling(); group; group = group.next_sibling(), ++index) {
    const HudRow& row = index < rows.size() ? rows[index] : empty;
    Element label = group.first_child();
    Element value = label.next_sibling();
    Element track = value.next_sibling();
    Element bar = track.first_child().next_sibling();
    std::ignore = group.set_transform(Transform::translate(18, 28 + height));
    if (row.label != shown_[index].label || row.value != shown_[index].value) set_texts(label, value, row);
    shown_[index] = row;
    for (Element text : {label, value}) std::ignore = text.set_fill(row.color);

    const HudBar shape = row.bar.value_or(HudBar());
    std::ignore = track.set_opacity(row.bar ? 1 : 0);
    std::ignore = bar.set_transform(Transform::scale(std::max(shape.share, 1 / kRowWidth), 1));
    std::ignore = bar.set_fill(Color::rgb(shape.too_slow ? 0xf0626e : 0x6fd29a));
    if (index < rows.size()) height += kRowHeight + (row.bar ? kBarHeight : 0);
  }
  std::ignore = panel.set_attribute("height", std::to_string(14 + height));
}

}  // namespace druse::cli
