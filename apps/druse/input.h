#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.h"
#include "druse/document.h"
#include "druse/fonts.h"
#include "druse/framing.h"
#include "druse/input_files.h"
#include "druse/renderer.h"

namespace druse::cli {

/// The file name that means standard input or output.
inline constexpr std::string_view kStandardStream = "-";

/// How SVG files are read and which part of them is seen, for every command that draws them.
class SvgInput {
 public:
  /// The command's own flags, followed by those that fill this object.
  std::vector<Flag> flags_after(std::vector<Flag> own);
  /// Call once, after parsing. An error is wrong usage.
  Status prepare();
  /// For documents that state no size of their own.
  void set_window(const SizeRequest& size);

  /// Notes a file that the command reads. Loads note their own, and what they link to. Takes kStandardStream
  /// too.
  void protect(const std::string& file) const;
  /// Fails if writing there would replace a file that was noted so far, or a font. Ask after loading, on
  /// any thread.
  Status check_output(const std::string& output) const;

  /// Starts the clock of --timeout, for one file.
  Deadline start_deadline() const;
  /// Prints the document's warnings, unless --quiet. With no deadline, --timeout bounds just the load.
  Result<Document> load(const std::string& file, const Deadline& deadline) const;
  Result<Document> load(const std::string& file) const { return load(file, start_deadline()); }
  /// The same without the warnings, on any thread.
  Result<Document> load_quietly(const std::string& file, const Deadline& deadline) const;
  /// --view-box, or else the whole document.
  Result<Area> area(const Document& document) const;
  /// The area fitted inside a square.
  Result<Framing> frame_in_square(const Document& document, std::uint32_t size_px) const;

  bool quiet() const { return quiet_; }
  bool has_timeout() const { return timeout_seconds_.has_value(); }
  bool has_view_box() const { return view_box_.has_value(); }
  bool has_auto_backend() const { return backend_ == "auto"; }
  /// --threads, or else the cores.
  std::size_t threads() const;
  /// For BackEnd::open(), which settles what `auto` means.
  const RendererOptions& renderer_options() const { return renderer_; }
  RendererOptions& renderer_options() { return renderer_; }
  LoadOptions& options() { return options_; }

 private:
  LoadOptions options_;
  RendererOptions renderer_;
  FontOptions fonts_;
  std::optional<Rect> view_box_;
  std::optional<double> timeout_seconds_;
  std::shared_ptr<InputFiles> input_files_ = std::make_shared<InputFiles>();
  mutable std::once_flag fonts_noted_;

  // Flags in the form that they are typed in.
  std::string view_box_text_;
  std::string languages_ = "en";
  std::string color_scheme_;
  std::string shape_rendering_;
  std::string text_rendering_;
  std::string image_rendering_;
  std::optional<double> dpi_x_;
  std::optional<double> dpi_y_;
  std::string stylesheet_file_;
  std::string resources_dir_;
  std::string backend_ = "auto";
  std::vector<std::string> allowed_dirs_;
  std::vector<std::string> font_files_;
  std::vector<std::string> font_dirs_;

  bool no_external_ = false;
  bool skip_system_fonts_ = false;
  bool quiet_ = false;
};

/// The same error, naming `file` if it named none.
Error in_file(Error error, const std::string& file);

/// Takes kStandardStream too.
Result<std::string> read_bytes(const std::string& file);

/// False for what outputs usually replace: nothing, an empty file, a device, or a PNG, JPEG or WebP picture.
bool holds_no_picture(const std::string& file);

}  // namespace druse::cli
