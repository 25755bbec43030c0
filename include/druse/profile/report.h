#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "druse/counters.h"
#include "druse/profile/diagnosis.h"
#include "druse/profile/meter.h"
#include "druse/profile/timeline.h"
#include "druse/profile/trust.h"
#include "druse/result.h"

namespace druse::profile {

struct PassCost {
  std::string label;
  Summary summary;  ///< Of its timer's readings, or of its ablation's differences.
  bool below_resolution = false;
  std::optional<Estimate> ablation = {};
};

/// The cost of an element of a document, with all that is inside it.
struct ElementCost {
  std::string tag;
  std::string id;
  std::string selector;
  std::uint32_t line = 0;
  Estimate cost;
};

/// What was measured, and where. Times are only comparable between equal setups.
struct Setup {
  std::string name = {};
  std::string adapter = {};
  std::string workload = {};
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
};

struct Report {
  Setup setup;
  RealLoad real_load;
  TimerCheck timers;
  bool ranked_by_ablation = false;
  std::vector<PassCost> passes;  ///< Costliest first.
  std::string hottest;           ///< Empty if no pass has a measurable cost.
  Diagnosis diagnosis;
  std::optional<Diagnosis> hottest_diagnosis;
  std::vector<ElementCost> elements;  ///< Costliest first.
  Counters counters;                  ///< The most of each in a steady frame.
  std::vector<FrameRecord> worst_frames;
  std::vector<FrameRecord> recent_frames;
  std::vector<std::string> notes;  ///< What limits these results.
};

struct ProfileOptions {
  /// Experiments shorten their loops to fit. Very slow frames overrun it, since each needs a few rounds.
  double budget_ms = 10'000;
  bool diagnose = true;
};

/// Warms up, and runs every experiment that the subject allows. Passes are ranked by their timers, or by
/// ablation when those are untrusted or missing, or when the cost is in draw calls that they do not see.
[[nodiscard]] Result<Report> run_profile(Meter& meter, Setup setup, const ProfileOptions& options = {});

/// Ranked bar charts, for a terminal.
std::string to_text(const Report& report);
std::string to_json(const Report& report);
/// The worst and latest frames in Chrome's trace event format, for Perfetto or about:tracing.
std::string to_chrome_trace(const Report& report);
/// Writes a report in any form under a temporary name and renames, so a failure leaves an older one whole.
[[nodiscard]] Status save_report(std::string_view contents, const std::filesystem::path& file);

/// The outcome of a check for continuous integration.
struct Comparison {
  std::vector<std::string> regressions;
  std::vector<std::string> notes;  ///< What passed, and what was not compared and why.
};

/// Compares with an earlier to_json(). Any counter that rose is a regression, on any machine. Times are
/// compared only for the same adapter, size and passes. Fails if nothing at all can be compared.
[[nodiscard]] Result<Comparison> compare_with_baseline(const Report& report, std::string_view baseline_json);
/// A regression only if the median real load is over the budget by more than its noise.
Comparison compare_with_budget(const Report& report, double budget_ms);

}  // namespace druse::profile
