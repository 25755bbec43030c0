#include "input.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>

#include "console.h"
#include "druse/threads.h"

namespace druse::cli {
namespace {

constexpr std::string_view kStandardInputName = "<stdin>";
/// What the usual stack of 8 MiB holds.
constexpr double kDeepestNesting = 2000;
constexpr double kHighestLimit = 1e18;
constexpr Flag::Range kDpi = {10, 4000};

/// Stops soon after `max_bytes`, since a pipe may never end.
std::string read_stream(std::istream& stream, std::uint64_t max_bytes = UINT64_MAX) {
  std::string text;
  for (std::array<char, 1U << 16U> block = {}; stream && text.size() <= max_bytes;) {
    stream.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
  }
  return text;
}

/// Lists on the command line are separated by commas, spaces or both.
std::istringstream items_of(std::string list) {
  std::ranges::replace(list, ',', ' ');
  return std::istringstream(list);
}

Result<Rect> parse_view_box(const std::string& text) {
  std::istringstream items = items_of(text);
  Rect box;
  items >> box.x >> box.y >> box.width >> box.height;
  if (std::string rest; !items || items >> rest || box.empty()) {
    return fail(ErrorCode::kInvalidArgument,
                "--view-box: \"" + text + "\" is not four numbers \"X Y W H\" with W and H above 0");
  }
  return box;
}

Status require_paths(std::string_view flag, std::span<const std::string> paths, bool folders) {
  for (const std::string& path : paths) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (path.empty() || (!error && std::filesystem::is_directory(status) == folders)) continue;
    const std::string cause = error ? error.message() : folders ? "not a folder" : "not a file";
    return fail(ErrorCode::kIo, std::string(flag).append(" ").append(path).append(": ").append(cause));
  }
  return {};
}

}  // namespace

std::vector<Flag> SvgInput::flags_after(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {
          {"--view-box", "\"X Y W H\"", &view_box_text_, "Draw this rectangle of the root's user space"},
          {"--dpi", "DPI", &options_.dpi, "Pixels to the inch, for physical units; 96 by default", kDpi},
          {"-d,--dpi-x", "DPI", &dpi_x_, "The same as --dpi", kDpi, {}, {"--dpi"}},
          {"-p,--dpi-y", "DPI", &dpi_y_, "The same again; the two cannot differ", kDpi, {}, {"--dpi"}},
          {"-s,--stylesheet", "FILE", &stylesheet_file_, "CSS to apply to each document"},
          {"-l,--languages,--accept-language", "LIST", &languages_,
           "Languages for systemLanguage, such as \"en-US, ru\"; en by default"},
          {"--color-scheme",
           "",
           &color_scheme_,
           "For prefers-color-scheme and light-dark()",
           {},
           {"light", "dark"}},
          {"--backend",
           "",
           &backend_,
           "What draws; auto, the default, is the CPU unless a GPU will finish sooner",
           {},
           {"auto", "cpu", "tile", "slug"}},
          {"--threads",
           "N",
           &renderer_.threads,
           "For the CPU back end and for loading; all cores by default",
           {{1, 1024}}},
          {"--seamless", "", &options_.seamless, "Let no background through between shapes that abut"},
          {"--shape-rendering",
           "",
           &shape_rendering_,
           "What shape-rendering: auto means",
           {},
           {"optimizeSpeed", "crispEdges", "geometricPrecision"}},
          {"--text-rendering",
           "",
           &text_rendering_,
           "What text-rendering: auto means",
           {},
           {"optimizeSpeed", "optimizeLegibility", "geometricPrecision"}},
          {"--image-rendering",
           "",
           &image_rendering_,
           "What image-rendering: auto means",
           {},
           {"optimizeQuality", "optimizeSpeed", "smooth", "high-quality", "crisp-edges", "pixelated"}},
          {"--time", "SECONDS", &options_.time_seconds, "The animation's state at that time", {{0, 1e9}}},
          {"--resources-dir", "DIR", &resources_dir_,
           "Where relative links start; the file's folder by default"},
          {"--allow-dir", "DIR", &allowed_dirs_, "A further folder that links may read"},
          {"--no-external", "", &no_external_, "Links read no files at all"},
          {"--font-family", "FAMILY", &fonts_.default_family, "For text that names no family"},
          {"--font-size",
           "SIZE",
           &options_.font_size,
           "For text that names no size; 16 by default",
           {{1, 192}}},
          {"--serif-family", "FAMILY", &fonts_.serif_family, "The family behind serif"},
          {"--sans-serif-family", "FAMILY", &fonts_.sans_serif_family, "The family behind sans-serif"},
          {"--cursive-family", "FAMILY", &fonts_.cursive_family, "The family behind cursive"},
          {"--fantasy-family", "FAMILY", &fonts_.fantasy_family, "The family behind fantasy"},
          {"--monospace-family", "FAMILY", &fonts_.monospace_family, "The family behind monospace"},
          {"--use-font-file", "FILE", &font_files_, "Load this font too"},
          {"--use-fonts-dir", "DIR", &font_dirs_, "Load the fonts under this folder too"},
          {"--skip-system-fonts", "", &skip_system_fonts_, "Leave out the system's fonts"},
          {"--quiet", "", &quiet_, "Print no warnings"},
          {"--timeout", "SECONDS", &timeout_seconds_, "Fail a file that takes longer", {{1e-6, 1e9}}},
      });
  const auto add_limit = [&](std::string_view flag, std::uint64_t& value, std::string_view unit,
                             Flag::Range range) {
    own.push_back({std::string(flag), "N", &value,
                   "The most " + std::string(unit) + "; " + std::to_string(value) + " by default", range});
  };
  for (const LoadLimitField& field : kLoadLimitFields) {
    add_limit(field.flag, options_.limits.*field.member, field.unit,
              {0, field.member == &LoadLimits::nesting ? kDeepestNesting : kHighestLimit});
  }
  add_limit("--max-pixels", renderer_.max_pixels, "pixels in a picture", {1, kHighestLimit});
  add_limit("--max-drawing-work", renderer_.max_drawing_work, "pixels' worth of drawing in a frame",
            {1, kHighestLimit});
  add_limit("--max-filter-work", renderer_.max_filter_work, "samples that a frame's filters read",
            {1, kHighestLimit});
  return own;
}

Status SvgInput::prepare() {
  for (const Status& status : {require_paths("--stylesheet", {&stylesheet_file_, 1}, false),
                               require_paths("--resources-dir", {&resources_dir_, 1}, true),
                               require_paths("--allow-dir", allowed_dirs_, true),
                               require_paths("--use-font-file", font_files_, false),
                               require_paths("--use-fonts-dir", font_dirs_, true)}) {
    if (!status) return status;
  }
  if (dpi_x_ && dpi_y_ && dpi_x_ != dpi_y_) {
    return fail(ErrorCode::kInvalidArgument,
                "--dpi-x and --dpi-y cannot differ (stretch the picture with --x-zoom or --y-zoom)");
  }
  options_.dpi = dpi_x_.value_or(dpi_y_.value_or(options_.dpi));
  if (!view_box_text_.empty()) {
    const Result<Rect> box = parse_view_box(view_box_text_);
    if (!box) return std::unexpected(box.error());
    view_box_ = *box;
  }
  if (!stylesheet_file_.empty()) {
    std::ifstream file(stylesheet_file_, std::ios::binary);
    if (!file) return fail(ErrorCode::kIo, "--stylesheet " + stylesheet_file_ + ": " + std::strerror(errno));
    options_.stylesheet = read_stream(file);
  }

  std::istringstream languages = items_of(languages_);
  options_.languages.assign(std::istream_iterator<std::string>(languages), {});
  options_.color_scheme = color_scheme_ == "dark" ? ColorScheme::kDark : ColorScheme::kLight;
  options_.crisp_shapes = shape_rendering_ == "optimizeSpeed" || shape_rendering_ == "crispEdges";
  options_.crisp_text = text_rendering_ == "optimizeSpeed";
  options_.pixelated_images = image_rendering_ == "optimizeSpeed" || image_rendering_ == "crisp-edges" ||
                              image_rendering_ == "pixelated";
  options_.resources_dir = resources_dir_;
  options_.allowed_dirs.assign(allowed_dirs_.begin(), allowed_dirs_.end());
  options_.external_files = !no_external_;
  renderer_.backend = backend_ == "cpu"    ? Backend::kCpu
                      : backend_ == "slug" ? Backend::kSlug
                                           : Backend::kTile;
  if (renderer_.threads != 0) set_thread_limit(renderer_.threads);
  fonts_.system_fonts = !skip_system_fonts_;
  fonts_.files.assign(font_files_.begin(), font_files_.end());
  fonts_.dirs.assign(font_dirs_.begin(), font_dirs_.end());
  options_.fonts = std::make_shared<Fonts>(fonts_);
  options_.input_files = input_files_;
  protect(stylesheet_file_);
  for (const std::string& file : font_files_) protect(file);
  return {};
}

void SvgInput::protect(const std::string& file) const {
  if (!file.empty()) input_files_->add(file == kStandardStream ? "/dev/stdin" : file);
}

Status SvgInput::check_output(const std::string& output) const {
  if (std::error_code ignored; output == kStandardStream || !std::filesystem::exists(output, ignored))
    return {};
  // Listing the fonts takes longer than drawing most pictures.
  if (options_.fonts && options_.fonts->counters().scans != 0 && holds_no_picture(output)) {
    std::call_once(fonts_noted_, [this] {
      for (const FontInfo& font : options_.fonts->list()) protect(font.file.string());
    });
  }
  return input_files_->check_output(output);
}

std::size_t SvgInput::threads() const { return renderer_.threads != 0 ? renderer_.threads : usable_cores(); }

void SvgInput::set_window(const SizeRequest& size) {
  options_.window = {static_cast<double>(size.width_px.value_or(0)),
                     static_cast<double>(size.height_px.value_or(0))};
}

Deadline SvgInput::start_deadline() const {
  return timeout_seconds_ ? Deadline::after(*timeout_seconds_) : Deadline();
}

Result<Document> SvgInput::load_quietly(const std::string& file, const Deadline& deadline) const {
  LoadOptions options = options_;
  options.deadline = deadline;
  protect(file);
  if (file != kStandardStream) return Document::load(file, options);
  return Document::parse(read_stream(std::cin, options.limits.bytes), options, kStandardInputName);
}

Result<Document> SvgInput::load(const std::string& file, const Deadline& deadline) const {
  Result<Document> document = load_quietly(file, deadline);
  if (document && !quiet_) {
    for (const Warning& warning : document->warnings()) warn(warning);
  }
  return document;
}

Result<Area> SvgInput::area(const Document& document) const {
  const Size page = document.size();
  if (!view_box_) return Area::page(page);
  if (const std::optional<Area> box = Area::view_box(*view_box_, page, document.user_transform()))
    return *box;
  return fail(ErrorCode::kInvalidArgument, "--view-box is too small or too far away for this document");
}

Result<Framing> SvgInput::frame_in_square(const Document& document, std::uint32_t size_px) const {
  return area(document).and_then([&](const Area& shown) { return framing_for(shown, {size_px, size_px}); });
}

Error in_file(Error error, const std::string& file) {
  if (error.location.file.empty()) error.location.file = file == kStandardStream ? kStandardInputName : file;
  return error;
}

bool holds_no_picture(const std::string& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return false;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return true;
  std::array<char, 4> bytes = {};
  const std::string_view start(bytes.data(), stream.read(bytes.data(), bytes.size()).gcount());
  return !start.empty() && start != "\x89PNG" && !start.starts_with("\xff\xd8\xff") && start != "RIFF";
}

Result<std::string> read_bytes(const std::string& file) {
  if (file == kStandardStream) return read_stream(std::cin);
  std::ifstream stream(file, std::ios::binary);
  if (stream.is_open()) stream.peek();
  if (!stream)
    return fail(ErrorCode::kIo, std::string("cannot read the file: ") + std::strerror(errno), {file});
  return read_stream(stream);
}

}  // namespace druse::cli
