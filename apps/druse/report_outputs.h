#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.h"
#include "console.h"
#include "druse/profile/report.h"
#include "druse/result.h"

namespace druse::cli {

/// Shows a measurement's progress: a bar on a terminal, and elsewhere, as in a CI log, a line every few
/// seconds.
class Ticker {
 public:
  void operator()(std::string_view activity, double share_done);

 private:
  Stopwatch since_shown_;
  double pause_ms_ = 0;
};

/// --html, --trace, --baseline and --budget-ms, for every command that makes a report.
class ReportOutputs {
 public:
  /// Fails if writing that file would replace one of the command's inputs.
  using CheckOutput = std::function<Status(const std::string& output)>;
  using MakeHtml = std::function<Result<std::string>(const std::optional<profile::Comparison>& baseline)>;

  /// The command's own flags, followed by those that fill this object.
  std::vector<Flag> flags_after(std::vector<Flag> own);
  /// Call once, before measuring. It checks the outputs' names and reads the baseline, which no output may
  /// replace and which must be of `workload`. An error is wrong usage.
  Status prepare(const CheckOutput& check, const std::string& workload = {});
  /// For inputs that only become known after prepare().
  Status check_outputs(const CheckOutput& check) const;

  /// Whether one of the options names that file.
  bool names(const std::string& file) const;
  bool has_checks() const { return budget_ms_ || !baseline_file_.empty(); }
  bool wants_html() const { return !html_file_.empty(); }
  /// Prints how the report stands to the budget and the baseline, and writes the files.
  ExitStatus finish(const profile::Report& report, const MakeHtml& make_html) const;

 private:
  Status check_names() const;
  Status read_baseline(const std::string& workload);
  Status save(const profile::Report& report, const MakeHtml& make_html,
              const std::optional<profile::Comparison>& baseline) const;

  std::string html_file_;
  std::string trace_file_;
  std::string baseline_file_;
  std::string baseline_;
  std::optional<double> budget_ms_;
};

}  // namespace druse::cli
