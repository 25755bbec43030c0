#include <sstream>

#include "command.h"
#include "console.h"
#include "druse/image.h"
#include "druse/input_files.h"
#include "druse/profile/html.h"
#include "druse/profile/probe.h"
#include "interposer/channel.h"
#include "json.h"
#include "report_outputs.h"
#include "weigh/child.h"
#include "weigh/injection.h"

namespace druse::cli {
namespace {

constexpr std::string_view kWeighUsage = "druse weigh [OPTIONS] -- PROGRAM [ARG...]";
constexpr auto kCannotRun = static_cast<ExitStatus>(127);  // As a shell's.

Result<std::string> ask_program(interposer::Channel& channel, std::string_view request) {
  if (Child::take_interrupt()) return fail(ErrorCode::kCancelled, "a signal interrupted the measuring");
  std::optional<std::string> reply;
  if (channel.write_line(request)) reply = channel.read_line();
  if (!reply) return fail(ErrorCode::kIo, "it ended while its frame was being replayed");
  return std::move(*reply);
}

/// Empty if the frame has none.
std::vector<std::uint8_t> ask_for_picture(interposer::Channel& channel) {
  Image image;
  std::istringstream(ask_program(channel, interposer::kPictureRequest).value_or("")) >> image.width >>
      image.height;
  const std::string pixels = channel.read(std::size_t{4} * image.width * image.height).value_or("");
  if (pixels.empty()) return {};
  image.pixels.assign(pixels.begin(), pixels.end());
  return encode_png(image).value_or(std::vector<std::uint8_t>());
}

class WeighCommand : public Command {
 public:
  std::vector<Flag> flags() override;
  std::vector<std::string>* trailing_arguments() override { return &program_; }
  ExitStatus run(const CommonOptions& common) override;

 private:
  Status prepare(const CommonOptions& common);
  void serve(Child& child, int listener);
  Result<profile::HtmlSection> measure(interposer::Channel& channel) const;
  ExitStatus report(bool as_json);
  bool shows_progress() const { return !quiet_ && isatty(STDERR_FILENO) != 0; }

  std::vector<std::string> program_;
  std::vector<std::string> misplaced_;
  std::string output_file_;
  double seconds_ = 0;
  bool stop_ = false;
  bool quiet_ = false;
  ReportOutputs outputs_;

  std::optional<pid_t> weighed_process_;
  int weighings_ = 0;
  std::optional<profile::HtmlSection> section_;
  std::string why_unweighed_ =
      "it called no shared wgpu-native library. One that is linked statically cannot be weighed, and nor can "
      "a "
      "process that is started without LD_PRELOAD";
};

std::vector<Flag> WeighCommand::flags() {
  return outputs_.flags_after({
      {.names = "PROGRAM",
       .value = &misplaced_,
       .help = "With its arguments, and after --",
       .optional = true},
      {"-o,--output", "OUT", &output_file_, "Write the report here, and not after the program's output"},
      {"--seconds", "S", &seconds_, "How long to measure; by default from 6 s to a minute", {{0.001, 1e6}}},
      {"--stop", "", &stop_, "End the program once it is weighed, if it would go on"},
      {"--quiet", "", &quiet_, "Show no progress"},
  });
}

Status WeighCommand::prepare(const CommonOptions& common) {
  const auto refuse = [](const std::string& reason) { return fail(ErrorCode::kInvalidArgument, reason); };
  if (program_.empty() || !misplaced_.empty())
    return refuse("the program goes after --: " + std::string(kWeighUsage));
  if (!common.adapter.empty()) return refuse("--adapter does not apply: the program chooses its own");
  InputFiles inputs;
  for (const std::string& argument : program_) inputs.add(argument);
  if (output_file_ == "-") output_file_.clear();
  if (!output_file_.empty()) {
    if (outputs_.names(output_file_)) return refuse("--output names a file that another option has");
    if (const Status allowed = inputs.check_output(output_file_); !allowed)
      return refuse(to_string(allowed.error()));
  }
  return outputs_.prepare([&](const std::string& output) { return inputs.check_output(output); });
}

Result<profile::HtmlSection> WeighCommand::measure(interposer::Channel& channel) const {
  profile::WeighOptions options = {.budget_ms = 1000 * seconds_, .cost_grid = outputs_.wants_html()};
  for (const std::string& argument : program_) options.name += (options.name.empty() ? "" : " ") + argument;
  std::optional<Progress> bar;
  if (shows_progress()) {
    bar.emplace(0);
    options.progress = Ticker();
  }
  profile::RemoteProbe probe([&](std::string_view request) { return ask_program(channel, request); });
  return profile::weigh(probe, options).transform([&](profile::Report report) {
    profile::HtmlSection section = {std::move(report)};
    if (outputs_.wants_html() && probe.run({})) section.picture_png = ask_for_picture(channel);
    return section;
  });
}

/// The first process to offer a frame is the one that is weighed. Its later frames replace its earlier ones.
void WeighCommand::serve(Child& child, int listener) {
  interposer::Channel channel(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
  const std::optional<pid_t> process = channel.peer();
  if (!process || weighed_process_.value_or(*process) != *process) return;
  const std::string greeting = channel.read_line().value_or("");
  if (greeting.starts_with(interposer::kUnweighed))
    why_unweighed_ = greeting.substr(interposer::kUnweighed.size());
  if (greeting != interposer::kSteadyFrame && greeting != interposer::kLastFrame) return;

  weighed_process_ = process;
  Child::take_interrupt();
  Result<profile::HtmlSection> section = measure(channel);
  if (section) {
    if (++weighings_ > 1)
      section->report.notes.emplace_back("the program's frames changed, and this is the latest kind");
    section_ = std::move(*section);
  } else {
    why_unweighed_ = section.error().message;
    if (section_)
      section_->report.notes.push_back("a later kind of frame was not weighed: " + why_unweighed_);
  }
  if (greeting == interposer::kLastFrame) return;
  if (stop_) {
    child.stop();
  } else if (section && shows_progress()) {
    message("druse: weighed; the report follows when the program ends");
  }
}

ExitStatus WeighCommand::report(bool as_json) {
  if (!section_) {
    const ExitStatus failure =
        failed({ErrorCode::kUnsupported, program_.front() + " was not weighed: " + why_unweighed_});
    return outputs_.has_checks() ? failure : ExitStatus::kDone;
  }
  const profile::Report& report = section_->report;
  const std::string text = as_json ? Json::parse(profile::to_json(report)).line() : profile::to_text(report);
  // The program wrote to the stream itself, and may have left a line unfinished.
  if (output_file_.empty()) print("\n" + text);
  const ExitStatus status = outputs_.finish(report, [&](const std::optional<profile::Comparison>& baseline) {
    section_->baseline = baseline;
    return Result<std::string>(profile::to_html({&*section_, 1}));
  });
  const Status saved = output_file_.empty() ? Status() : profile::save_report(text, output_file_);
  return saved ? status : failed(saved.error());
}

ExitStatus WeighCommand::run(const CommonOptions& common) {
  if (const Status usable = prepare(common); !usable) return wrong_usage(usable.error().message);
  Result<std::unique_ptr<Injection>> injection = Injection::prepare();
  if (!injection) return failed(injection.error());
  Result<Child> child = Child::start(program_, (*injection)->environment());
  if (!child) {
    failed(child.error());
    return kCannotRun;
  }
  while (child->wait_for((*injection)->listener())) serve(*child, (*injection)->listener());
  injection->reset();
  const ExitStatus status = report(common.json);
  return child->succeeded() ? status : child->pass_on_status();
}

}  // namespace

std::unique_ptr<Command> weigh_command() { return std::make_unique<WeighCommand>(); }

}  // namespace druse::cli
