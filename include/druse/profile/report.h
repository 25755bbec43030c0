#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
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

/// Where something stands in the user's code or document.
struct SourceLines {
  std::string file = {};                ///< A path, a URL or a shader's name.
  std::uint32_t line = 0;               ///< Counted from 1, or 0 if unknown.
  std::uint32_t first_line = 0;         ///< That of `lines[0]`.
  std::vector<std::string> lines = {};  ///< A few lines around it, each cut to a readable length.
};

struct PassCost {
  std::string label;
  Summary summary;  ///< Of its timer's readings, or of its ablation's differences.
  bool below_resolution = false;
  std::optional<Estimate> ablation = {};
  Estimate median = {};     ///< Of its timer, over loops spread through the run. Empty under ablation.
  std::uint32_t index = 0;  ///< Its place in the frame, from 0.
  SourceLines source = {};
};

/// The cost of an element of a document, with all that is inside it. In a page or a program it is all the
/// draws of one shader in a pass, and its tag is "shader".
struct ElementCost {
  std::string tag;
  std::string id;
  std::string selector;
  std::uint32_t line = 0;
  Estimate cost;
  SourceLines source = {};
};

/// The cost of something that many parts of the frame use, measured by taking it from all of them.
struct SharedCost {
  /// "filter", "mask", "clip", "pattern", "marker", "class", "dashing" or "text"; or "switch" for the user's
  /// own.
  std::string kind;
  std::string name;  ///< Such as "#blur" or ".card".
  std::uint32_t users = 0;
  Estimate cost;
  SourceLines source = {};
};

/// The real load of a page at one device pixel ratio.
struct PixelRatioLoad {
  double ratio = 1;
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
  RealLoad load;
};

/// What drawing only one cell of a grid over the frame costs, above drawing none.
struct CostGrid {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::vector<double> costs_ms = {};  ///< Row by row from the top.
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
  /// The passes were found and named by a probe, so a change to the subject changes their list.
  bool probed = false;
  bool ranked_by_ablation = false;
  std::vector<PassCost> passes;  ///< Costliest first.
  std::string hottest;           ///< Empty if no pass has a measurable cost.
  Diagnosis diagnosis;
  std::optional<Diagnosis> hottest_diagnosis;
  std::vector<ElementCost> elements;  ///< Costliest first.
  std::vector<SharedCost> shared;     ///< Costliest first.
  bool spread_evenly = false;         ///< The elements are many, and none stands out from the others.
  std::vector<PixelRatioLoad> pixel_ratios;
  CostGrid cost_grid;  ///< Empty unless weigh() was asked for it.
  Counters counters;   ///< The most of each in a steady frame.
  std::vector<FrameRecord> worst_frames;
  std::vector<FrameRecord> recent_frames;
  std::vector<std::string> warnings;  ///< Wasted work that was seen.
  std::vector<std::string> notes;     ///< What limits these results.
};

struct ProfileOptions {
  /// Experiments shorten their loops to fit. Very slow frames overrun it, since each needs a few rounds.
  double budget_ms = 10'000;
  bool diagnose = true;
  /// The real load may overrun its share of the budget up to this long, so that its loops keep their length.
  double most_real_load_ms = 0;
  /// Called after each batch of the real load's loops, with that batch's share of them. What it measures has
  /// the same busy spells as the real load.
  std::function<Status(double share)> beside_real_load = {};
};

/// Warms up, and runs every experiment that the subject allows. Passes are ranked by their timers, or by
/// ablation when those are untrusted or missing, or when the cost is in draw calls that they do not see.
[[nodiscard]] Result<Report> run_profile(Meter& meter, Setup setup, const ProfileOptions& options = {});

/// Ranked bar charts, for a terminal.
std::string to_text(const Report& report);
std::string to_json(const Report& report);
/// Of several points of one subject, told apart by their workloads: the costliest, with all under "points".
std::string points_to_json(std::span<const Report> points);
/// The worst and latest frames in Chrome's trace event format, for Perfetto or about:tracing.
std::string to_chrome_trace(const Report& report);
/// Writes a report in any form under a temporary name and renames, so a failure leaves an older one whole.
[[nodiscard]] Status save_report(std::string_view contents, const std::filesystem::path& file);

/// One figure in a baseline and now.
struct Change {
  enum class Kind : std::uint8_t { kRealLoad, kPass, kCounter };

  Kind kind = Kind::kRealLoad;
  std::string label;
  std::optional<double> before;  ///< In milliseconds, or a count. Nothing for a pass that is new.
  std::optional<double> after;   ///< Nothing for a pass that is gone.
  bool regression = false;
};

/// The outcome of a check for continuous integration.
struct Comparison {
  std::vector<std::string> regressions;
  std::vector<std::string> notes;    ///< What passed, and what was not compared and why.
  std::vector<Change> changes = {};  ///< The times that could be compared, and the counters that differ.
};

/// Compares with an earlier to_json(). Any counter that rose is a regression, on any machine. Times are
/// compared, the real load and each pass, for the same adapter and size, unless the renderer's passes are
/// others. Fails if nothing at all can be compared.
[[nodiscard]] Result<Comparison> compare_with_baseline(const Report& report, std::string_view baseline_json);
/// A regression only if the median real load is over the budget by more than its noise.
Comparison compare_with_budget(const Report& report, double budget_ms);

}  // namespace druse::profile
