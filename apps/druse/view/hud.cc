#include "view/hud.h"

#include <algorithm>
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
constexpr Color kDim = Color::rgb(0xa6a6b8);

std::string markup() {
  std::string text = R"(<svg xmlns="http://www.w3.org/2000/svg" width="320" height="512" font-size="12">
    <rect id="panel" x="8" y="8" width="304" rx="6" fill="#16141f" fill-opacity="0.92"/>)";
  for (std::size_t row = 0; row < kMostRows; ++row) {
    text += R"(<g transform="translate(18 )" + std::to_string(28 + row * kRowHeight) + R"svg()">
      <text/><text x="284" text-anchor="end"/>
      <g transform="translate(76 -9)"><rect width="130" height="9" fill="#3a374a"/><rect width="130" height="9"/></g>
    </g>)svg";
  }
  return text + "</svg>";
}

/// A label that cannot be text in XML leaves its row empty.
void set_text(Element element, const std::string& text, Color color) {
  if (element.text() != text && !element.set_text(text)) std::ignore = element.set_text("");
  std::ignore = element.set_fill(color);
}

HudRow time_row(std::string label, double time_ms) {
  return {std::move(label), fixed(time_ms, time_ms < 1 ? 3 : 1) + " ms", time_ms};
}

}  // namespace

std::vector<HudRow> describe_frames(const profile::Timeline& timeline, const Frame& frame,
                                    const profile::Report* report, Backend backend) {
  using std::to_string;
  const bool on_cpu = backend == Backend::kCpu;
  std::vector<HudRow> rows;
  const std::vector<profile::PassStatistics> passes = timeline.report();
  if (!passes.empty()) {
    rows.push_back(
        {.label = std::string(on_cpu ? "CPU" : "GPU") + " time, of a 16.7 ms frame", .color = kDim});
    rows.push_back(time_row("all", timeline.total().average_ms));
  }
  for (std::size_t rank = 0; rank < std::min(passes.size(), kMostPasses); ++rank) {
    rows.push_back(time_row(passes[rank].label, passes[rank].average_ms));
    if (passes[rank].below_resolution) rows.back().value = "too short";
  }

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
      while (length > 1 && length < text.size() &&
             (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U)
        --length;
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
  std::ignore =
      panel.set_attribute("height", std::to_string(14 + std::min(rows.size(), kMostRows) * kRowHeight));
  const HudRow empty;
  std::size_t index = 0;
  for (Element group = panel.next_sibling(); group; group = group.next_sibling(), ++index) {
    const HudRow& row = index < rows.size() ? rows[index] : empty;
    const Element label = group.first_child();
    const Element value = label.next_sibling();
    Element track = value.next_sibling();
    Element bar = track.first_child().next_sibling();
    set_text(label, row.label, row.color);
    set_text(value, row.value, row.color);
    const double share = row.time_ms.value_or(0) / kBudgetMs;
    std::ignore = track.set_opacity(row.time_ms ? 1 : 0);
    std::ignore = bar.set_transform(Transform::scale(std::clamp(share, 0.01, 1.0), 1));
    std::ignore = bar.set_fill(Color::rgb(share > 1 ? 0xf0626e : 0x6fd29a));
  }
}

}  // namespace druse::cli
