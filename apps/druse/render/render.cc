// The flags of `druse render`, and its messages.

#include <unistd.h>

#include <algorithm>

#include "command.h"
#include "console.h"
#include "druse/document.h"
#include "druse/renderer.h"
#include "input.h"
#include "interrupt.h"
#include "json.h"
#include "output.h"
#include "render/batch.h"

namespace druse::cli {
namespace {

constexpr double kBytesPerMib = 1 << 20;

ExitStatus list_fonts(Fonts& fonts, bool json) {
  Json listed = Json::array();
  for (const FontInfo& font : fonts.list()) {
    listed.push_back(
        Json::object({{"file", font.file.string()}, {"family", font.family}, {"style", font.style}}));
    if (!json) print(font.file.string() + ": " + font.family + ", " + font.style + "\n");
  }
  if (json) print_json({}, {{"fonts", std::move(listed)}});
  return ExitStatus::kDone;
}

class RenderCommand : public Command {
 public:
  std::vector<Flag> flags() override;
  ExitStatus run(const CommonOptions& common) override;

 private:
  Status prepare();
  Status check_destination();
  void report(const Outcome& outcome);
  void query_files();
  /// Gives the name of the adapter that drew them.
  Result<std::string> draw_files(const std::string& adapter);

  std::vector<std::string> files_;
  RenderSettings settings_;
  PictureFlags picture_;
  std::string background_text_;
  bool query_all_ = false;
  bool list_fonts_ = false;
  bool json_ = false;

  Json results_ = Json::array();
  ExitStatus status_ = ExitStatus::kDone;
};

std::vector<Flag> RenderCommand::flags() {
  constexpr Flag::Range kLength = {1, 1e9};
  std::vector<Flag> all = settings_.input.flags_after(picture_.flags_after({
      {.names = "FILE", .value = &files_, .help = "SVG or SVGZ files; - is standard input", .optional = true},
      {"-o,--output", "OUT.png", &settings_.output,
       "A .png, .jpg or .webp file to write; - is standard output"},
      {"--out-dir",
       "DIR",
       &settings_.output_dir,
       "Write DIR/<stem>.png, or the --format's, for each file",
       {},
       {},
       {"--output"}},
      {"-w,--width", "PX", &settings_.size.width_px,
       "The picture's width; with --height, a box to fit inside", kLength},
      {"-h,--height", "PX", &settings_.size.height_px, "The picture's height", kLength},
      {"-z,--zoom", "FACTOR", &settings_.size.zoom, "Scale the document's own size", {{1e-6, 1e9}}},
      {"--background", "COLOR", &background_text_, "A CSS colour; transparent by default, or white in JPEG"},
  }));
  all.insert(
      all.end(),
      {
          {"--export-id", "ID", &settings_.export_id, "Draw only this element, in a picture of its size"},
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
           {"--output", "--out-dir"}},
          {"--list-fonts", "", &list_fonts_, "Print the fonts that text can use, and draw nothing"},
          {"--strict", "", &settings_.strict, "Content that is not drawn is an error"},
          {"--max-memory", "MIB", &settings_.max_memory_mib, "The most memory to draw a file in", {{1, 1e9}}},
      });
  return all;
}

Status RenderCommand::check_destination() {
  const auto refuse = [](std::string reason) { return fail(ErrorCode::kInvalidArgument, std::move(reason)); };
  if (files_.empty()) return refuse("render needs a FILE (see --help)");
  if (query_all_) return {};
  const std::string& output = settings_.output;
  for (const std::string& file : files_) settings_.input.protect(file);
  const Result<EncodeOptions> encoding =
      settings_.input.check_output(output).and_then([&] { return picture_.encoding_for(output); });
  if (!encoding) return refuse(to_string(encoding.error()));
  settings_.encoding = *encoding;
  if (!settings_.output_dir.empty()) return require_distinct_stems(files_);
  if (output.empty()) return refuse("say where the picture goes, with -o OUT.png or --out-dir DIR");
  if (files_.size() > 1) return refuse("-o takes one file; use --out-dir for several");
  if (output != kStandardStream) return {};
  if (json_) return refuse("--json and -o - cannot both use standard output");
  if (isatty(STDOUT_FILENO) != 0) return refuse("-o - would write a picture to the terminal; redirect it");
  return {};
}

Status RenderCommand::prepare() {
  if (!background_text_.empty()) {
    const std::optional<Color> color = parse_color(background_text_);
    if (!color)
      return fail(ErrorCode::kInvalidArgument,
                  "--background: \"" + background_text_ + "\" is not a CSS colour");
    settings_.background = *color;
  }
  settings_.input.options().only_id = settings_.export_id;
  settings_.input.set_window(settings_.size);
  return settings_.input.prepare().and_then([this] { return list_fonts_ ? Status() : check_destination(); });
}

void RenderCommand::report(const Outcome& outcome) {
  if (!settings_.input.quiet()) std::ranges::for_each(outcome.warnings, warn);
  if (outcome.error) status_ = failed(*outcome.error);
  if (json_) {
    results_.push_back(to_json(outcome));
  } else {
    print_elements(outcome);
  }
}

void RenderCommand::query_files() {
  Progress progress(files_.size());
  for (const std::string& file : files_) {
    progress.start(file);
    RenderJob job(settings_, file);
    job.load();
    job.query();
    report(job.outcome());
  }
}

Result<std::string> RenderCommand::draw_files(const std::string& adapter) {
  Batch batch(settings_, files_);
  DeviceOptions options = {adapter};
  if (settings_.max_memory_mib)
    options.max_memory_bytes = static_cast<std::uint64_t>(*settings_.max_memory_mib * kBytesPerMib);
  const Result<Device> device = Device::create(options);
  if (!device) return std::unexpected(device.error());
  if (const Status created = settings_.output_dir.empty() ? Status() : create_folder(settings_.output_dir);
      !created) {
    return std::unexpected(created.error());
  }
  Renderer renderer(*device, settings_.input.renderer_options());
  std::move(batch).run(renderer, [this](const Outcome& outcome) { report(outcome); });
  return check_interrupt().transform([&] { return device->adapter().name; });
}

ExitStatus RenderCommand::run(const CommonOptions& common) {
  json_ = common.json;
  if (const Status usable = prepare(); !usable) return wrong_usage(usable.error().message);
  if (list_fonts_) return list_fonts(*settings_.input.options().fonts, json_);

  Json adapter;
  if (query_all_) {
    query_files();
  } else {
    const Result<std::string> name = draw_files(common.adapter);
    if (!name) return failed(name.error());
    adapter = *name;
  }
  if (json_) print_json(adapter, {{"files", std::move(results_)}});
  return status_;
}

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace druse::cli
