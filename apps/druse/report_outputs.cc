#include "report_outputs.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "druse/image.h"
#include "druse/input_files.h"
#include "input.h"

namespace druse::cli {
namespace {

/// Returns whether it passed.
bool announce(const profile::Comparison& comparison, const std::string& prefix) {
  const std::string failure = prefix + "regression: ";
  for (const std::string& note : comparison.notes) message(prefix + note);
  for (const std::string& regression : comparison.regressions) message(failure + regression);
  return comparison.regressions.empty();
}

bool names_other_format(const std::filesystem::path& file, std::string_view own_extension) {
  const std::string extension = file.extension().string();
  if (extension == own_extension || (extension == ".htm" && own_extension == ".html")) return false;
  const Result<std::optional<ImageFormat>> named = image_format_of(file);
  return !named || named->has_value();
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  return !one.empty() && (one == other || std::filesystem::equivalent(one, other, ignored));
}

}  // namespace

void Ticker::operator()(std::string_view activity, double share_done) {
  if (since_shown_.elapsed_ms() < pause_ms_) return;
  since_shown_.lap_ms();
  const std::string text = fixed(100 * share_done, 0) + "% " + std::string(activity);
  const bool on_terminal = Progress::show(share_done, text);
  if (!on_terminal) message("profiling: " + text);
  pause_ms_ = on_terminal ? 100 : 3000;
}

std::vector<Flag> ReportOutputs::flags_after(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {{"--html", "OUT", &html_file_, "Write the report as one page, with heat maps"},
       {"--trace", "OUT", &trace_file_, "Write the worst and latest frames as a Chrome trace"},
       {"--baseline", "OLD.json", &baseline_file_, "Exit 1 on a regression from this earlier --json output"},
       {"--budget-ms", "MS", &budget_ms_, "Exit 1 if a frame takes significantly longer", {{0, 1e9}}}});
  return own;
}

Status ReportOutputs::prepare(const CheckOutput& check, const std::string& workload) {
  if (html_file_ == kStandardStream || trace_file_ == kStandardStream)
    return fail(ErrorCode::kInvalidArgument, "--html and --trace need a file's name");
  InputFiles baseline;
  if (!baseline_file_.empty()) baseline.add(baseline_file_);
  const Status allowed = check_outputs([&](const std::string& output) {
    return check(output).and_then([&] { return baseline.check_output(output); });
  });
  if (!allowed) return fail(ErrorCode::kInvalidArgument, to_string(allowed.error()));
  return check_names().and_then([&] { return read_baseline(workload); });
}

Status ReportOutputs::check_outputs(const CheckOutput& check) const {
  for (const std::string& output : {html_file_, trace_file_}) {
    if (output.empty()) continue;
    if (const Status allowed = check(output); !allowed) return allowed;
  }
  return {};
}

bool ReportOutputs::names(const std::string& file) const {
  return is_same_file(file, html_file_) || is_same_file(file, trace_file_) ||
         is_same_file(file, baseline_file_);
}

Status ReportOutputs::check_names() const {
  for (const auto& [output, own] : {std::pair(html_file_, ".html"), std::pair(trace_file_, ".json")}) {
    if (names_other_format(output, own))
      return fail(ErrorCode::kInvalidArgument,
                  output + ": its name says another format (name it " + own + ")");
  }
  if (is_same_file(html_file_, trace_file_))
    return fail(ErrorCode::kInvalidArgument, "--html and --trace name the same file");
  return {};
}

Status ReportOutputs::read_baseline(const std::string& workload) {
  if (baseline_file_.empty()) return {};
  const std::string place = "--baseline " + baseline_file_ + ": ";
  const std::ifstream file(baseline_file_, std::ios::binary);
  if (!file) return fail(ErrorCode::kIo, place + std::strerror(errno));
  baseline_ = (std::ostringstream() << file.rdbuf()).str();
  // A baseline that cannot be compared is better refused before the measuring than after it.
  const auto trial = profile::compare_with_baseline({.setup = {.workload = workload}}, baseline_);
  return trial ? Status() : fail(trial.error().code, place + trial.error().message);
}

ExitStatus ReportOutputs::finish(const profile::Report& report, const MakeHtml& make_html) const {
  bool passed = !budget_ms_ || announce(profile::compare_with_budget(report, *budget_ms_), "budget: ");
  std::optional<profile::Comparison> baseline;
  std::optional<ExitStatus> refusal;
  if (!baseline_file_.empty()) {
    if (Result<profile::Comparison> comparison = profile::compare_with_baseline(report, baseline_)) {
      passed &= announce(*comparison, "baseline: ");
      baseline = std::move(*comparison);
    } else {
      refusal = wrong_usage(comparison.error().message);
    }
  }
  if (const Status saved = save(report, make_html, baseline); !saved) return failed(saved.error());
  return refusal.value_or(passed ? ExitStatus::kDone : ExitStatus::kFailed);
}

Status ReportOutputs::save(const profile::Report& report, const MakeHtml& make_html,
                           const std::optional<profile::Comparison>& baseline) const {
  if (!trace_file_.empty()) {
    const Status saved = profile::save_report(profile::to_chrome_trace(report), trace_file_);
    if (!saved) return saved;
  }
  if (!wants_html()) return {};
  return make_html(baseline).and_then(
      [&](const std::string& html) { return profile::save_report(html, html_file_); });
}

}  // namespace druse::cli
