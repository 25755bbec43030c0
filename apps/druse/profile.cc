#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "back_end.h"
#include "command.h"
#include "console.h"
#include "druse/image.h"
#include "druse/inspect.h"
#include "input.h"
#include "workload_run.h"

namespace druse::cli {
namespace {

/// A bar on a terminal. Elsewhere, as in a CI log, a line every few seconds.
class Ticker {
 public:
  void operator()(std::string_view activity, double share_done) {
    if (since_shown_.elapsed_ms() < pause_ms_) return;
    since_shown_.lap_ms();
    const std::string text = fixed(100 * share_done, 0) + "% " + std::string(activity);
    const bool on_terminal = Progress::show(share_done, text);
    if (!on_terminal) message("profiling: " + text);
    pause_ms_ = on_terminal ? 100 : 3000;
  }

 private:
  Stopwatch since_shown_;
  double pause_ms_ = 0;
};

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

class ProfileCommand : public Command {
 public:
  std::vector<Flag> flags() override;
  ExitStatus run(const CommonOptions& common) override;

 private:
  Status read_baseline();
  Status check_outputs() const;
  Result<Inspection> inspect(const CommonOptions& common);
  Status save(const Inspection& inspection) const;
  ExitStatus judge(const profile::Report& report) const;

  std::string file_;
  std::uint32_t size_px_ = 1600;
  std::string workload_ = "redraw";
  double seconds_ = 0;
  std::string html_file_;
  std::string trace_file_;
  std::string baseline_file_;
  std::string baseline_;
  std::optional<double> budget_ms_;
  SvgInput input_;
  Backend backend_ = Backend::kCpu;
};

std::vector<Flag> ProfileCommand::flags() {
  return input_.flags_after({
      {"FILE", "", &file_, "An SVG or SVGZ file; - is standard input"},
      {"--size",
       "PX",
       &size_px_,
       "Fit the document inside a square of this side; 1600 by default",
       {{1, 1e9}}},
      {"--workload", "", &workload_, "What changes in each frame; redraw by default", {}, workload_names()},
      {"--seconds",
       "S",
       &seconds_,
       "How long to measure; by default 600 frames, within 4 to 60 s",
       {{0.001, 1e6}}},
      {"--html", "OUT", &html_file_, "Write the report as one page, with heat maps"},
      {"--trace", "OUT", &trace_file_, "Write the worst and latest frames as a Chrome trace"},
      {"--baseline", "OLD.json", &baseline_file_, "Exit 1 on a regression from this earlier --json output"},
      {"--budget-ms", "MS", &budget_ms_, "Exit 1 if a frame takes significantly longer", {{0, 1e9}}},
  });
}

Status ProfileCommand::read_baseline() {
  if (baseline_file_.empty()) return {};
  const std::string place = "--baseline " + baseline_file_ + ": ";
  const std::ifstream file(baseline_file_, std::ios::binary);
  if (!file) return fail(ErrorCode::kIo, place + std::strerror(errno));
  baseline_ = (std::ostringstream() << file.rdbuf()).str();
  // A baseline that cannot be compared is better refused before the measuring than after it.
  const auto trial = profile::compare_with_baseline({.setup = {.workload = workload_}}, baseline_);
  return trial ? Status() : fail(trial.error().code, place + trial.error().message);
}

Status ProfileCommand::check_outputs() const {
  const auto same = [](const std::string& one, const std::string& other) {
    std::error_code ignored;
    return !one.empty() && (one == other || std::filesystem::equivalent(one, other, ignored));
  };
  input_.protect(file_);
  input_.protect(baseline_file_);
  for (const auto& [output, own] : {std::pair(html_file_, ".html"), std::pair(trace_file_, ".json")}) {
    if (output == kStandardStream)
      return fail(ErrorCode::kInvalidArgument, "--html and --trace need a file's name");
    if (const Status allowed = input_.check_output(output); !allowed)
      return fail(ErrorCode::kInvalidArgument, to_string(allowed.error()));
    if (names_other_format(output, own))
      return fail(ErrorCode::kInvalidArgument,
                  output + ": its name says another format (name it " + own + ")");
  }
  if (same(html_file_, trace_file_))
    return fail(ErrorCode::kInvalidArgument, "--html and --trace name the same file");
  return {};
}

Result<Inspection> ProfileCommand::inspect(const CommonOptions& common) {
  Result<Document> document = input_.load(file_);
  if (!document) return std::unexpected(document.error());
  for (const std::string& output : {html_file_, trace_file_}) {
    if (const Status allowed = input_.check_output(output); !allowed) return std::unexpected(allowed.error());
  }
  const Result<Framing> framing = input_.frame_in_square(*document, size_px_);
  if (!framing) return std::unexpected(framing.error());
  const Result<BackEnd> back_end = BackEnd::open(input_, common.adapter, Work::kOpenEnded);
  if (!back_end) return std::unexpected(back_end.error());
  backend_ = back_end->options().backend;

  InspectOptions options = {.name = file_,
                            .view = {framing->transform},
                            .width_px = framing->width_px,
                            .height_px = framing->height_px,
                            .workload = workload_kind(workload_).value_or(WorkloadKind::kRedraw),
                            .budget_ms = 1000 * seconds_};
  options.renderer = back_end->options();
  if (!input_.quiet()) options.progress = Ticker();
  return back_end->inspect(*document, options);
}

Status ProfileCommand::save(const Inspection& inspection) const {
  if (!trace_file_.empty()) {
    const Status saved = profile::save_report(profile::to_chrome_trace(inspection.report), trace_file_);
    if (!saved) return saved;
  }
  if (html_file_.empty()) return {};
  return to_html(inspection).and_then([&](const std::string& html) {
    return profile::save_report(html, html_file_);
  });
}

ExitStatus ProfileCommand::judge(const profile::Report& report) const {
  bool passed = !budget_ms_ || announce(profile::compare_with_budget(report, *budget_ms_), "budget: ");
  if (!baseline_file_.empty()) {
    const Result<profile::Comparison> comparison = profile::compare_with_baseline(report, baseline_);
    if (!comparison) return wrong_usage(comparison.error().message);
    passed &= announce(*comparison, "baseline: ");
  }
  return passed ? ExitStatus::kDone : ExitStatus::kFailed;
}

ExitStatus ProfileCommand::run(const CommonOptions& common) {
  for (const Status& usable : {input_.prepare(), check_outputs(), read_baseline()}) {
    if (!usable) return wrong_usage(usable.error().message);
  }
  const Result<Inspection> inspection = inspect(common);
  if (!inspection) return failed(in_file(inspection.error(), file_));
  if (common.json) {
    Json report = Json::parse(profile::to_json(inspection->report));
    report.set("backend", name_of(backend_));
    print(report.text());
  } else {
    print(profile::to_text(inspection->report));
  }
  const ExitStatus status = judge(inspection->report);
  const Status saved = save(*inspection);
  return saved ? status : failed(saved.error());
}

}  // namespace

std::unique_ptr<Command> profile_command() { return std::make_unique<ProfileCommand>(); }

}  // namespace druse::cli
