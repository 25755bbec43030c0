#include "back_end.h"
#include "command.h"
#include "console.h"
#include "druse/inspect.h"
#include "input.h"
#include "report_outputs.h"
#include "workload_run.h"

namespace druse::cli {
namespace {

class ProfileCommand : public Command {
 public:
  std::vector<Flag> flags() override;
  ExitStatus run(const CommonOptions& common) override;

 private:
  Result<Inspection> inspect(const CommonOptions& common);
  ReportOutputs::CheckOutput input_guard() const {
    return [this](const std::string& output) { return input_.check_output(output); };
  }

  std::string file_;
  std::uint32_t size_px_ = 1600;
  std::string workload_ = "redraw";
  double seconds_ = 0;
  ReportOutputs outputs_;
  SvgInput input_;
  Backend backend_ = Backend::kCpu;
};

std::vector<Flag> ProfileCommand::flags() {
  return input_.flags_after(outputs_.flags_after({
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
       "How long to measure; by default 600 to 850 frames, within 4 to 60 s",
       {{0.001, 1e6}}},
  }));
}

Result<Inspection> ProfileCommand::inspect(const CommonOptions& common) {
  input_.options().most_source_bytes = SIZE_MAX;
  Result<Document> document = input_.load(file_);
  if (!document) return std::unexpected(document.error());
  if (const Status allowed = outputs_.check_outputs(input_guard()); !allowed)
    return std::unexpected(allowed.error());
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

ExitStatus ProfileCommand::run(const CommonOptions& common) {
  input_.protect(file_);
  for (const Status& usable : {input_.prepare(), outputs_.prepare(input_guard(), workload_)}) {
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
  return outputs_.finish(inspection->report,
                         [&](const auto& baseline) { return to_html(*inspection, baseline); });
}

}  // namespace

std::unique_ptr<Command> profile_command() { return std::make_unique<ProfileCommand>(); }

}  // namespace druse::cli
