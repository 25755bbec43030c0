// The flags of `druse render`, and its messages.

#include <unistd.h>

#include <algorithm>

#include "command.h"
#include "console.h"
#include "druse/document.h"
#include "druse/renderer.h"
#include "input.h"
#include "json.h"
#include "output.h"
#include "render/batch.h"
#include "render/job.h"

namespace druse::cli {
namespace {

constexpr double kBytesPerMib = 1 << 20;

std::unexpected<Error> refuse(std::string reason) {
  return fail(ErrorCode::kInvalidArgument, std::move(reason));
}

ExitStatus list_fonts(Fonts& fonts, bool json) {
  Json listed = Json::array();
  for (const FontInfo& font : fonts.list()) {
    listed.push_back(
        Json::object({{"file", font.file.string()}, {"family", font.family}, {"style", font.style}}));
    if (!json) print(font.file.string() + ": " + font.family + ", " + font.style + "\n");
  }
  if (json) print_json(Json(), {{"fonts", std::move(listed)}});
  return ExitStatus::kDone;
}

class RenderCommand : public Command {
 public:
  explicit RenderCommand(bool is_drop_in) : is_drop_in_(is_drop_in) {}

  std::vector<Flag> flags() override;
  ExitStatus run(const CommonOptions& common) override;

 private:
  Status prepare();
  Status assign_operands();
  Status check_destination();
  void report(const Outcome& outcome);
  bool is_query() const { return query_all_ || query_bbox_; }
  void query_files();

  bool is_drop_in_;
  std::vector<std::string> files_;
  RenderSettings settings_;
  PictureFlags picture_;
  std::string background_text_;
  bool to_standard_output_ = false;
  bool perf_ = false;
  bool unlimited_ = false;
  bool query_all_ = false;
  bool query_bbox_ = false;
  bool list_fonts_ = false;
  bool json_ = false;

  Json results_ = Json::array();
  ExitStatus status_ = ExitStatus::kDone;
};

std::vector<Flag> RenderCommand::flags() {
  std::vector<Flag> all = settings_.input.flags_after(picture_.flags_after(settings_.size.flags_after({
      {.names = "FILE",
       .value = &files_,
       .help = is_drop_in_ ? "An SVG or SVGZ file, and then the picture to write; - is a standard stream"
                           : "SVG or SVGZ files; - is standard input",
       .optional = true},
      {"-o,--output", "OUT.png", &settings_.output,
       "A .png, .jpg or .webp file to write; - is standard output"},
      {"-c", "", &to_standard_output_, "Write the picture to standard output", {}, {}, {"--output"}},
      {"--out-dir",
       "DIR",
       &settings_.output_dir,
       "Write DIR/<stem>.png, or the --format's, for each file",
       {},
       {},
       {"--output", "-c"}},
      background_flag(background_text_, "A CSS colour; transparent by default, or white in JPEG"),
  })));
  all.insert(
      all.end(),
      {
          {"-i,--export-id", "ID", &settings_.export_id, "Draw only this element, in a picture of its size"},
          {"--export-area-page", "", &settings_.export_page, "With --export-id, keep the page's size"},
          {"--export-area-drawing",
           "",
           &settings_.export_drawing,
           "Crop the page to what is drawn",
           {},
           {},
           {"--export-area-page"}},
          {"--query-all",
           "",
           &query_all_,
           "Print each id with its bounds, and draw nothing",
           {},
           {},
           {"--output", "--out-dir", "-c"}},
          {"--query-bbox",
           "",
           &query_bbox_,
           "Print the drawing's bounds, and draw nothing",
           {},
           {},
           {"--output", "--out-dir", "-c", "--query-all"}},
          {"--list-fonts", "", &list_fonts_, "Print the fonts that text can use, and draw nothing"},
          {"--perf", "", &perf_, "Print how long each step took"},
          {"-u,--unlimited", "", &unlimited_,
           "For scripts of rsvg-convert; each limit has a flag of its own"},
          {"--strict", "", &settings_.strict, "Content that is not drawn is an error"},
          {"--max-memory", "MIB", &settings_.max_memory_mib, "The most memory to draw a file in", {{1, 1e9}}},
      });
  return all;
}

/// resvg names the picture after the input, and rsvg-convert uses a standard stream for what is not named.
Status RenderCommand::assign_operands() {
  if (files_.empty()) {
    if (isatty(STDIN_FILENO) != 0) return refuse("name an SVG file or a command (see --help)");
    files_.emplace_back(kStandardStream);
  }
  const std::string& first = files_.front();
  if (std::error_code ignored; first != kStandardStream && first.find_first_of("./") == std::string::npos &&
                               !std::filesystem::exists(first, ignored))
    return refuse("\"" + first + "\" is neither a file nor a command that comes first (see --help)");
  if (is_query() || !settings_.output.empty() || !settings_.output_dir.empty()) return {};
  if (files_.size() > 2) return refuse("name one input and one picture, or use --out-dir for several");
  if (files_.size() == 2) {
    settings_.output = files_.back();
    files_.pop_back();
    // A wildcard can give two inputs, and an SVG file need not have an extension. Another format's is refused
    // later.
    if (const auto format = image_format_of(settings_.output);
        format && !*format && settings_.output != kStandardStream && holds_no_picture(settings_.output)) {
      return refuse(settings_.output +
                    " exists and is no picture (replace it with -o, or draw both with --out-dir)");
    }
  } else if (isatty(STDOUT_FILENO) == 0 && !json_) {
    settings_.output = kStandardStream;
  }
  return {};
}

Status RenderCommand::check_destination() {
  if (files_.empty()) return refuse("render needs a FILE (see --help)");
  if (is_query()) return {};
  const std::string& output = settings_.output;
  for (const std::string& file : files_) settings_.input.protect(file);
  const Result<EncodeOptions> encoding =
      settings_.input.check_output(output).and_then([&] { return picture_.encoding_for(output); });
  if (!encoding) return refuse(to_string(encoding.error()));
  settings_.encoding = *encoding;
  if (!settings_.output_dir.empty()) return require_distinct_stems(files_);
  if (output.empty()) return refuse("say where the picture goes, with -o OUT.png or --out-dir DIR");
  if (files_.size() > 1) return refuse("-o and -c take one file; use --out-dir for several");
  if (output != kStandardStream) return {};
  if (json_) return refuse("--json and the picture cannot both use standard output");
  if (isatty(STDOUT_FILENO) != 0)
    return refuse("the picture would go to the terminal; redirect standard output");
  return {};
}

Status RenderCommand::prepare() {
  if (!background_text_.empty()) {
    const Result<Color> color = parse_background(background_text_);
    if (!color) return std::unexpected(color.error());
    settings_.background = *color;
  }
  if (settings_.export_id.starts_with('#')) settings_.export_id.erase(0, 1);
  if (to_standard_output_) settings_.output = kStandardStream;
  SvgInput& input = settings_.input;
  if (settings_.max_memory_mib)
    input.renderer_options().max_memory_bytes =
        static_cast<std::uint64_t>(*settings_.max_memory_mib * kBytesPerMib);
  input.options().only_id = settings_.export_id;
  const Status usable = input.prepare().and_then([&] { return settings_.size.prepare(input.options().dpi); });
  if (!usable || list_fonts_) return usable;
  input.set_window(settings_.size.request());
  return (is_drop_in_ ? assign_operands() : Status()).and_then([this] { return check_destination(); });
}

void RenderCommand::report(const Outcome& outcome) {
  if (!settings_.input.quiet()) std::ranges::for_each(outcome.warnings, warn);
  if (outcome.error) status_ = failed(*outcome.error);
  if (json_) {
    results_.push_back(to_json(outcome));
  } else {
    print_bounds(outcome);
  }
  if (!perf_ || outcome.error) return;
  const std::string times = (files_.size() > 1 ? outcome.file + "\n" : "") + times_text(outcome);
  if (json_ || settings_.output == kStandardStream) {
    message(times);
  } else {
    print(printable(times) + "\n");
  }
}

void RenderCommand::query_files() {
  Progress progress(files_.size());
  for (const std::string& file : files_) {
    progress.start(file);
    RenderJob job(settings_, file);
    if (query_all_) {
      job.query_elements();
    } else {
      job.query_drawing();
    }
    report(job.outcome());
  }
}

ExitStatus RenderCommand::run(const CommonOptions& common) {
  json_ = common.json;
  if (const Status usable = prepare(); !usable) return wrong_usage(usable.error().message);
  if (list_fonts_) return list_fonts(*settings_.input.options().fonts, json_);

  if (is_query()) {
    query_files();
    if (json_) print_json(Json(), {{"files", std::move(results_)}});
    return status_;
  }
  settings_.adapter = common.adapter;
  const Result<BackEnd> back_end =
      draw_files(settings_, files_, [this](const Outcome& outcome) { report(outcome); });
  if (!back_end) return failed(back_end.error());
  if (json_) print_json(*back_end, {{"files", std::move(results_)}});
  return status_;
}

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(/*is_drop_in=*/false); }

std::unique_ptr<Command> drop_in_command() { return std::make_unique<RenderCommand>(/*is_drop_in=*/true); }

}  // namespace druse::cli
