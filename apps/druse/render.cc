#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "command.h"
#include "console.h"
#include "druse/document.h"
#include "druse/renderer.h"
#include "input.h"
#include "json.h"

namespace druse::cli {
namespace {

constexpr double kBytesPerMib = 1 << 20;
/// The target, the buffer that it is read back through, and the image.
constexpr double kPictureBytesPerPixel = 3 * 4;

/// What became of one input.
struct Outcome {
  std::optional<Error> error;
  std::vector<Warning> warnings;
  std::optional<std::string> output;
  Framing framing;
  double parse_ms = 0;
  double render_ms = 0;
  double write_ms = 0;
  std::optional<Json> elements;  ///< With --query-all.
};

Json to_json(const std::string& file, const Outcome& outcome) {
  Json warnings = Json::array();
  for (const Warning& warning : outcome.warnings) warnings.push_back(warning);
  Json json = Json::object({{"file", file},
                            {"status", outcome.error ? "failed" : "ok"},
                            {"error", outcome.error},
                            {"warnings", std::move(warnings)},
                            {"output", outcome.output},
                            {"width", outcome.framing.width_px},
                            {"height", outcome.framing.height_px},
                            {"parse_ms", outcome.parse_ms},
                            {"render_ms", outcome.render_ms},
                            {"write_ms", outcome.write_ms}});
  if (outcome.elements) json.set("elements", *outcome.elements);
  return json;
}

std::optional<Rect> drawn_bounds(const Scene& scene, Node node) {
  return scene.painted_bounds(node, scene.world_transform(node));
}

/// Prints each id with its bounds as resvg does, or returns them as JSON.
Json query_elements(const Document& document, bool json) {
  const auto rounded = [](double value) { return shortest(std::round(value * 1000) / 1000 + 0.0); };
  Json elements = Json::array();
  for (const std::string& id : document.ids()) {
    const std::optional<Rect> box = drawn_bounds(document.scene(), document.node(id));
    if (!box) continue;
    if (json) {
      elements.push_back(Json::object(
          {{"id", id}, {"x", box->x}, {"y", box->y}, {"width", box->width}, {"height", box->height}}));
    } else {
      print(id + "," + rounded(box->x) + "," + rounded(box->y) + "," + rounded(box->width) + "," +
            rounded(box->height) + "\n");
    }
  }
  return elements;
}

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

/// Whether every pixel is the background's, but for rounding.
bool is_blank(const Image& image, Color background) {
  const auto& pixels = image.pixels;
  if (!std::equal(pixels.begin() + 4, pixels.end(), pixels.begin())) return false;
  const auto is = [&](std::size_t channel, float wanted) {
    const auto weight = channel == 3 ? 1 : background.alpha;
    return std::abs(static_cast<float>(pixels[channel]) - wanted * 255) * weight < 1;
  };
  return is(0, background.red) && is(1, background.green) && is(2, background.blue) &&
         is(3, background.alpha);
}

Warning blank_warning(const Scene& scene, const std::string& file) {
  const std::string cause = scene.painted_bounds(scene.root())
                                ? "its content is outside the area shown, clipped away or invisible"
                                : "the document draws nothing";
  return {"the picture is blank: " + cause, in_file({}, file).location};
}

class RenderCommand : public Command {
 public:
  std::vector<Flag> flags() override;
  ExitStatus run(const CommonOptions& common) override;

 private:
  Status prepare();
  Status check_destination() const;
  Status process(const std::string& file, Outcome& outcome);
  Result<Framing> choose_framing(const Document& document) const;
  Result<Image> draw(const Document& document, const Framing& framing);
  Status check_memory(double bytes) const;

  std::vector<std::string> files_;
  std::string output_;
  std::string output_dir_;
  SizeRequest size_;
  std::string background_text_;
  std::string export_id_;
  bool export_page_ = false;
  bool export_drawing_ = false;
  bool query_all_ = false;
  bool list_fonts_ = false;
  bool strict_ = false;
  bool json_ = false;
  std::optional<double> timeout_seconds_;
  std::uint64_t max_pixels_ = 1U << 28U;
  std::optional<double> max_memory_mib_;
  SvgInput input_;

  Color background_ = Color::transparent();
  std::optional<Renderer> renderer_;
};

std::vector<Flag> RenderCommand::flags() {
  constexpr Flag::Range kLength = {1, 1e9};
  std::vector<Flag> all = input_.flags_after({
      {.names = "FILE", .value = &files_, .help = "SVG or SVGZ files; - is standard input", .optional = true},
      {"-o,--output", "OUT.png", &output_, "Where to write the picture; - is standard output"},
      {"--out-dir", "DIR", &output_dir_, "Write DIR/<stem>.png for each file", {}, {}, {"--output"}},
      {"-w,--width", "PX", &size_.width_px, "The picture's width; with --height, a box to fit inside",
       kLength},
      {"-h,--height", "PX", &size_.height_px, "The picture's height", kLength},
      {"-z,--zoom", "FACTOR", &size_.zoom, "Scale the document's own size", {{1e-6, 1e9}}},
      {"--background", "COLOR", &background_text_, "A CSS colour; transparent by default"},
  });
  all.insert(all.end(),
             {
                 {"--export-id", "ID", &export_id_, "Draw only this element, in a picture of its size"},
                 {"--export-area-page", "", &export_page_, "With --export-id, keep the page's size"},
                 {"--export-area-drawing",
                  "",
                  &export_drawing_,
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
                 {"--strict", "", &strict_, "Content that is not drawn is an error"},
                 {"--timeout", "SECONDS", &timeout_seconds_, "Fail a file that takes longer", {{1e-6, 1e9}}},
                 {"--max-pixels",
                  "N",
                  &max_pixels_,
                  "Fail a picture of more pixels; 268435456 by default",
                  {{1, 1e18}}},
                 {"--max-memory", "MIB", &max_memory_mib_, "Fail a file that needs more to draw", {{1, 1e9}}},
             });
  return all;
}

Status RenderCommand::check_destination() const {
  const auto refuse = [](std::string reason) { return fail(ErrorCode::kInvalidArgument, std::move(reason)); };
  if (files_.empty()) return refuse("render needs a FILE (see --help)");
  if (query_all_) return {};
  if (!output_dir_.empty()) return require_distinct_stems(files_);
  if (output_.empty()) return refuse("say where the picture goes, with -o OUT.png or --out-dir DIR");
  if (files_.size() > 1) return refuse("-o takes one file; use --out-dir for several");
  if (output_ == kStandardStream) {
    if (json_) return refuse("--json and -o - cannot both use standard output");
    if (isatty(STDOUT_FILENO) != 0) return refuse("-o - would write a PNG to the terminal; redirect it");
  } else if (std::error_code ignored; std::filesystem::equivalent(files_.front(), output_, ignored)) {
    return refuse("-o " + output_ + " would replace the input");
  }
  return {};
}

Status RenderCommand::prepare() {
  if (!background_text_.empty()) {
    const std::optional<Color> color = parse_color(background_text_);
    if (!color)
      return fail(ErrorCode::kInvalidArgument,
                  "--background: \"" + background_text_ + "\" is not a CSS colour");
    background_ = *color;
  }
  input_.options().only_id = export_id_;
  input_.options().window = {static_cast<double>(size_.width_px.value_or(0)),
                             static_cast<double>(size_.height_px.value_or(0))};
  input_.options().timeout_seconds = timeout_seconds_.value_or(0);
  return input_.prepare().and_then([this] { return list_fonts_ ? Status() : check_destination(); });
}

Result<Framing> RenderCommand::choose_framing(const Document& document) const {
  const Scene& scene = document.scene();
  if (!export_id_.empty()) {
    const std::optional<Rect> box = drawn_bounds(scene, document.node(export_id_));
    if (!box || box->empty()) {
      return fail(ErrorCode::kInvalidArgument,
                  "no element with the id \"" + export_id_ + "\" is drawn (--query-all lists them)");
    }
    if (!export_page_ && !input_.has_view_box()) return frame(Area::around(*box), size_);
  }
  Result<Framing> page =
      input_.area(document).and_then([this](const Area& area) { return frame(area, size_); });
  if (!page || !export_drawing_) return page;
  const std::optional<Rect> drawing = drawn_bounds(scene, scene.root());
  if (const std::optional<Framing> cropped = drawing ? page->cropped(*drawing) : std::nullopt)
    return *cropped;
  return fail(ErrorCode::kInvalidArgument, "--export-area-drawing: nothing is drawn on the page");
}

Status RenderCommand::check_memory(double bytes) const {
  if (!max_memory_mib_ || bytes <= *max_memory_mib_ * kBytesPerMib) return {};
  return fail(ErrorCode::kLimit, "drawing needs " + fixed(bytes / kBytesPerMib, 1) +
                                     " MiB, past the limit of " + shortest(*max_memory_mib_) +
                                     " (raise it with --max-memory)");
}

Result<Image> RenderCommand::draw(const Document& document, const Framing& framing) {
  const std::uint64_t pixels = std::uint64_t{framing.width_px} * framing.height_px;
  if (pixels > max_pixels_) {
    return fail(ErrorCode::kLimit, "a picture of " + std::to_string(framing.width_px) + " x " +
                                       std::to_string(framing.height_px) + " px is past the limit of " +
                                       std::to_string(max_pixels_) + " pixels (raise it with --max-pixels)");
  }
  const double picture_bytes = static_cast<double>(pixels) * kPictureBytesPerPixel;
  if (const Status fits = check_memory(picture_bytes); !fits) return std::unexpected(fits.error());

  const View view = {.transform = framing.transform, .background = background_};
  Result<Image> image = renderer_->snapshot(document.scene(), view, framing.width_px, framing.height_px);
  const Status fits = check_memory(picture_bytes + static_cast<double>(renderer_->memory().resident_bytes));
  if (image && !fits) return std::unexpected(fits.error());
  return image;
}

Status RenderCommand::process(const std::string& file, Outcome& outcome) {
  Stopwatch stopwatch;
  const Result<Document> document = input_.load(file);
  outcome.parse_ms = stopwatch.lap_ms();
  if (!document) return std::unexpected(document.error());
  outcome.warnings.assign(document->warnings().begin(), document->warnings().end());
  if (const auto missing = std::ranges::find_if(outcome.warnings, &Warning::not_drawn);
      strict_ && missing != outcome.warnings.end()) {
    return fail(ErrorCode::kUnsupported, missing->message + " (refused by --strict)", missing->location);
  }
  if (query_all_) {
    outcome.elements = query_elements(*document, json_);
    return {};
  }

  const Result<Image> image = choose_framing(*document).and_then([&](const Framing& framing) {
    outcome.framing = framing;
    return draw(*document, framing);
  });
  outcome.render_ms = stopwatch.lap_ms();
  if (!image) return std::unexpected(image.error());
  if (is_blank(*image, background_)) {
    outcome.warnings.push_back(blank_warning(document->scene(), file));
    if (!input_.quiet()) warn(outcome.warnings.back());
  }
  if (timeout_seconds_ && outcome.parse_ms + outcome.render_ms > *timeout_seconds_ * 1000) {
    return fail(ErrorCode::kLimit,
                "drawing took longer than " + shortest(*timeout_seconds_) + " s (raise it with --timeout)");
  }

  const std::string output = output_dir_.empty()
                                 ? output_
                                 : (std::filesystem::path(output_dir_) / (stem_of(file) + ".png")).string();
  Status written = write_png(*image, output);
  outcome.write_ms = stopwatch.lap_ms();
  if (written) outcome.output = output;
  return written;
}

ExitStatus RenderCommand::run(const CommonOptions& common) {
  json_ = common.json;
  if (const Status usable = prepare(); !usable) return wrong_usage(usable.error().message);
  if (list_fonts_) return list_fonts(*input_.options().fonts, json_);

  Json adapter;
  if (!query_all_) {
    const Result<Device> device = Device::create({common.adapter});
    if (!device) return failed(device.error());
    adapter = device->adapter().name;
    RendererOptions options = {.backend = input_.backend()};
    if (max_memory_mib_) {
      options.max_scratch_bytes = static_cast<std::uint64_t>(*max_memory_mib_ * kBytesPerMib);
      options.reserved_scratch_bytes = std::min(options.reserved_scratch_bytes, options.max_scratch_bytes);
    }
    renderer_.emplace(*device, options);
  }
  if (const Status created = output_dir_.empty() ? Status() : create_folder(output_dir_); !created) {
    return failed(created.error());
  }

  ExitStatus status = ExitStatus::kDone;
  Json results = Json::array();
  Progress progress(files_.size());
  for (const std::string& file : files_) {
    progress.start(file);
    Outcome outcome;
    if (const Status done = process(file, outcome); !done) {
      outcome.error = in_file(done.error(), file);
      status = failed(*outcome.error);
    }
    results.push_back(to_json(file, outcome));
  }
  if (json_) print_json(adapter, {{"files", std::move(results)}});
  return status;
}

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace druse::cli
