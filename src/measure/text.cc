// The report for a terminal.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/character_bounds.h"
#include "base/file.h"
#include "base/format.h"
#include "druse/profile/report.h"
#include "measure/phrases.h"

namespace druse::profile {
namespace {

constexpr int kBarCells = 24;
constexpr std::size_t kLabelColumns = 44;

std::size_t characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

/// A line in which text from a user's file cannot send the terminal commands.
std::string line(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool c1_control =
        byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xA0;
    if (byte < 0x20 || byte == 0x7F || c1_control) text.replace(i, c1_control ? 2 : 1, "?");
  }
  return text.erase(text.find_last_not_of(' ') + 1) + "\n";
}

/// Keeps the end, which in a selector is the telling part.
std::string fitted(std::string_view label, std::size_t columns) {
  std::size_t length = characters(label);
  if (length <= columns) return std::string(label) + std::string(columns - length, ' ');
  while (length >= columns || continues_character(label.front())) {
    if (!continues_character(label.front())) --length;
    label.remove_prefix(1);
  }
  return "…" + std::string(label);
}

std::string bar_of(double share, bool faint) {
  constexpr std::array<std::string_view, 8> kEighths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = static_cast<std::size_t>(std::lround(std::clamp(share, 0.0, 1.0) * kBarCells * 8));
  std::string bar;
  for (std::size_t i = 0; i < eighths / 8; ++i) bar += faint ? "░" : "█";
  if (!faint) bar += kEighths[eighths % 8];
  return fitted(bar, kBarCells);
}

std::string chart(std::string_view title, const std::vector<Bar>& bars) {
  if (bars.empty()) return {};
  std::size_t columns = 0;
  double longest_ms = 0;
  for (const Bar& bar : bars) {
    columns = std::max(columns, std::min(characters(bar.label), kLabelColumns));
    longest_ms = std::max(longest_ms, bar.value_ms);
  }
  std::string text = "\n" + line(std::string(title));
  for (const Bar& bar : bars) {
    text += line(formatted("  {}  {} {:>11}  {}", fitted(bar.label, columns),
                           bar_of(longest_ms > 0 ? bar.value_ms / longest_ms : 0, bar.faint), bar.value,
                           bar.detail));
  }
  return text;
}

std::string counters_line(const Counters& counters) {
  std::string text;
  for (const CounterField& field : kCounterFields) {
    const std::uint64_t count = counters.*field.member;
    if (count != 0) text += formatted("{}{} {}", text.empty() ? "" : ", ", field.name, count);
  }
  return text.empty() ? "" : line("Counters   " + text);
}

}  // namespace

std::string to_text(const Report& report) {
  std::string text = line(report.setup.name + ": " + describe_setup(report.setup)) + "\n";
  text += line(formatted("Real load  {} a frame ({})", milliseconds(report.real_load.summary.median_ms),
                         describe_real_load(report)));
  for (const PixelRatioLoad& load : report.pixel_ratios) {
    if (load.ratio != 1) text += line("           " + describe_pixel_ratio(load));
  }
  const std::string readings = describe_timers(report.timers);
  text += line(formatted("Timers     {}{}{}", to_string(report.timers.verdict), readings.empty() ? "" : ": ",
                         readings));
  for (const std::string& reason : report.timers.reasons) text += line("           " + reason);
  text += counters_line(report.counters);

  text +=
      chart(report.ranked_by_ablation ? "Passes, by ablation" : "Passes, by their timers", pass_bars(report));
  text += chart("Shared causes, by ablation", shared_bars(report));
  text += chart("Elements, by ablation", element_bars(report));
  text += chart("Causes", cause_bars(report.diagnosis));

  text += "\n";
  if (const std::string hottest = describe_hottest(report); !hottest.empty()) text += line(hottest);
  if (const Bound bound = report.diagnosis.bound; bound != Bound::kUnclear) {
    text += line("The frame is " + describe_bound(bound) + ".");
  }
  if (!report.diagnosis.advice.empty()) text += line(report.diagnosis.advice);
  for (const std::string& warning : report.warnings) text += line("Warning: " + warning);
  for (const std::string& note : report.notes) text += line("Note: " + note);
  return text;
}

Status save_report(std::string_view contents, const std::filesystem::path& file) {
  return write_file(file, contents);
}

}  // namespace druse::profile
