#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <utility>

#include "command.h"
#include "console.h"
#include "druse/renderer.h"
#include "fx_graph.h"
#include "input.h"
#include "interrupt.h"
#include "json.h"
#include "output.h"
#include "video/animated_image.h"
#include "video/reader.h"
#include "video/writer.h"

namespace druse::cli {
namespace {

constexpr double kLogEveryMs = 5000;
constexpr auto kStillExtensions =
    std::to_array<std::string_view>({".bmp", ".jpeg", ".jpg", ".png", ".svg", ".svgz", ".webp"});

/// A bar on a terminal, and else a line now and then.
class VideoProgress {
 public:
  explicit VideoProgress(const Video& video) : total_(video.timing.times_us.size()), bar_(total_) {}

  void count_frame() {
    if (++frames_ <= total_ && on_terminal_) {
      bar_.start("frames");
    } else if (since_line_.elapsed_ms() >= kLogEveryMs) {
      message("frame " + std::to_string(frames_) +
              (frames_ <= total_ ? " of " + std::to_string(total_) : ""));
      since_line_.lap_ms();
    }
  }

 private:
  std::size_t total_;
  std::size_t frames_ = 0;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  Progress bar_;
  Stopwatch since_line_;
};

class FxCommand : public Command {
 public:
  std::vector<Flag> flags() override;
  ExitStatus run(const CommonOptions& common) override;

 private:
  bool reads_still() const {
    return file_ == kStandardStream ||
           (!is_animated_ && std::ranges::contains(kStillExtensions, extension_of(file_)));
  }
  bool writes_still() const;
  /// An APNG that is named .png stays one.
  bool writes_animated_png() const {
    return is_animated_ && extension_of(file_) == ".png" && extension_of(output_) == ".png";
  }
  bool reads_svg() const { return extension_of(file_).starts_with(".svg"); }
  Status check_usage(bool json);
  /// Makes the graph, whose source takes pixels of this size.
  Status build(const BackEnd& back_end, std::uint32_t width_px, std::uint32_t height_px, bool deep = false);
  /// These build the graph as soon as they know the size, which it may refuse.
  Result<Image> load_image(const BackEnd& back_end);
  Result<Image> load_svg(const BackEnd& back_end);
  Status run_still(const BackEnd& back_end);
  Status run_video(const BackEnd& back_end);
  Status pump(const Video& video, VideoReader& reader, VideoWriter& writer);

  std::string file_;
  std::string output_;
  ChainFlags chain_;
  PictureFlags picture_;
  EncodeOptions encoding_;
  SizeRequest size_;
  std::string ffmpeg_ = "ffmpeg";
  std::string encoder_options_;
  SvgInput input_;
  Deadline deadline_;
  bool is_animated_ = false;  ///< The input has several frames, under a name that a picture could have.

  std::optional<FxGraph> graph_;
  std::uint32_t width_px_ = 0;
  std::uint32_t height_px_ = 0;
  Image result_;
  std::uint64_t frames_ = 0;
  std::optional<double> frame_rate_;
};

std::vector<Flag> FxCommand::flags() {
  constexpr Flag::Range kLength = {1, 1e9};
  return input_.flags_after(picture_.flags_after({
      {"INPUT", "", &file_, "An image, an SVG file or a video; - is an image on standard input"},
      {"-o,--output", "OUTPUT", &output_,
       "A .png, .jpg or .webp file, or a video for a video; - is standard output"},
      {"--filter", "LIST", &chain_.filter, "CSS filter functions and url(FILE.svg#ID), applied first"},
      {"--shader", "FILE.wgsl", &chain_.shader_files, "A WGSL effect; several run in turn"},
      {"--set", "NAME=VALUE", &chain_.settings, "A shader's parameter: a number, or several with commas"},
      {"--ffmpeg", "PROGRAM", &ffmpeg_, "The ffmpeg that reads and writes video; the PATH's by default"},
      {"--encoder-options", "OPTIONS", &encoder_options_, "ffmpeg's for the output, such as \"-c:v ffv1\""},
      {"-w,--width", "PX", &size_.width_px, "The width to draw an SVG at", kLength},
      {"-h,--height", "PX", &size_.height_px, "The height to draw an SVG at", kLength},
      {"-z,--zoom", "FACTOR", &size_.zoom, "Scale an SVG's own size", {{1e-6, 1e9}}},
  }));
}

bool FxCommand::writes_still() const {
  const std::string extension = extension_of(output_);
  // WebP holds either.
  if (extension == ".webp") return reads_still() || (extension_of(file_) == ".avif" && !is_animated_);
  if (extension == ".apng" || writes_animated_png()) return false;
  if (output_ == kStandardStream) return true;
  const Result<std::optional<ImageFormat>> named = image_format_of(output_);
  return named && (named->has_value() || reads_still());
}

Status FxCommand::check_usage(bool json) {
  const auto refuse = [](std::string reason) { return fail(ErrorCode::kInvalidArgument, std::move(reason)); };
  if (output_.empty()) return refuse("say where the result goes, with -o OUTPUT");
  if (!chain_.shader_files.empty() && !input_.has_auto_backend() &&
      input_.renderer_options().backend == Backend::kCpu)
    return refuse("--shader needs a device, so it cannot run with --backend cpu");
  input_.protect(file_);
  // A pipe can be read only once.
  if (std::error_code error;
      is_one_of(extension_of(file_), ".avif .png .webp") && std::filesystem::is_regular_file(file_, error))
    is_animated_ = read_bytes(file_).transform(is_animated_image).value_or(false);
  for (const std::string& shader : chain_.shader_files) input_.protect(shader);
  if (const Status allowed = input_.check_output(output_); !allowed)
    return refuse(to_string(allowed.error()));
  if (output_ == kStandardStream && (json || isatty(STDOUT_FILENO) != 0)) {
    return refuse("-o - needs standard output to itself: redirect it, and leave out --json");
  }
  if (writes_still()) {
    const Result<EncodeOptions> encoding = picture_.encoding_for(output_);
    if (!encoding) return refuse(to_string(encoding.error()));
    encoding_ = *encoding;
  } else if (reads_still() || extension_of(output_).starts_with(".svg") || extension_of(output_) == ".bmp") {
    return refuse("-o " + output_ +
                  ": a picture is written as .png, .jpg or .webp, and only a video as a video");
  } else if (picture_.is_given()) {
    return refuse("--format and --quality are for pictures; a video takes --encoder-options");
  }
  if (!reads_svg() && (size_.width_px || size_.height_px || size_.zoom != 1 || input_.has_view_box())) {
    return refuse("--width, --height, --zoom and --view-box are for SVG input");
  }
  return {};
}

Status FxCommand::build(const BackEnd& back_end, std::uint32_t width_px, std::uint32_t height_px, bool deep) {
  width_px_ = width_px;
  height_px_ = height_px;
  return FxGraph::create(back_end, {file_, width_px, height_px, deep, chain_, input_.options()})
      .transform([this](FxGraph graph) { graph_ = std::move(graph); });
}

Result<Image> FxCommand::load_image(const BackEnd& back_end) {
  return read_bytes(file_)
      .and_then([this](const std::string& bytes) {
        if (is_animated_image(bytes) && !input_.quiet())
          warn({"only the first frame is kept, since the output is a picture", {file_}});
        return decode_image({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                            input_.options().limits.image_pixels)
            .transform_error([](Error error) {
              if (error.code == ErrorCode::kLimit) error.message += " (raise it with --max-image-pixels)";
              return error;
            });
      })
      .transform_error([this](const Error& error) { return in_file(error, file_); })
      .and_then([&](Image image) {
        return build(back_end, image.width, image.height).transform([&] { return std::move(image); });
      });
}

Result<Image> FxCommand::load_svg(const BackEnd& back_end) {
  const Result<Document> document = input_.load(file_, deadline_);
  const Result<Framing> framing =
      document.and_then([this](const Document& loaded) { return input_.area(loaded); })
          .and_then([this](const Area& area) { return framing_for(area, size_); });
  if (!framing) return std::unexpected(in_file(framing.error(), file_));
  return build(back_end, framing->width_px, framing->height_px).and_then([&] {
    return back_end.create_renderer()
        .snapshot(document->scene(), {framing->transform}, framing->width_px, framing->height_px, deadline_)
        .transform_error([this](Error error) { return in_file(std::move(error), file_); });
  });
}

Status FxCommand::run_still(const BackEnd& back_end) {
  frames_ = 1;
  std::vector<std::uint16_t> no_deep_pixels;
  return (reads_svg() ? load_svg(back_end) : load_image(back_end))
      .and_then([this](const Image& image) { return graph_->start(image.pixels, 0, deadline_); })
      .and_then([&] { return graph_->collect(result_, no_deep_pixels, 0); })
      .and_then([this] { return deadline_.check(); })
      .and_then([this] { return input_.check_output(output_); })
      .and_then([this] { return write_picture(result_, output_, encoding_); });
}

/// While this thread reads one frame and writes another, a GPU works on those between.
Status FxCommand::pump(const Video& video, VideoReader& reader, VideoWriter& writer) {
  VideoProgress progress(video);
  const bool deep = video.is_deep();
  std::vector<std::uint16_t> storage(video.frame_bytes() / 2);
  const std::span<std::uint8_t> frame(reinterpret_cast<std::uint8_t*>(storage.data()), video.frame_bytes());
  std::deque<std::int64_t> times_us;  // Of the frames in the graph.
  for (bool more = true; more || !times_us.empty();) {
    if (Status in_time = deadline_.check(); !in_time) return in_time;
    if (Status going = check_interrupt(); !going) return going;
    if (more && graph_->has_room()) {
      const Result<std::optional<std::int64_t>> time_us = reader.next(frame);
      if (!time_us) return std::unexpected(time_us.error());
      more = time_us->has_value();
      if (!more) continue;
      ++frames_;
      times_us.push_back(**time_us);
      if (Status started = graph_->start(frame, to_seconds(times_us.back()), deadline_); !started)
        return started;
    } else {
      const std::uint64_t total = video.timing.times_us.size();
      Status written = graph_->collect(result_, storage, total - std::min(frames_, total)).and_then([&] {
        return writer.write(deep ? frame : std::span(result_.pixels), times_us.front());
      });
      if (!written) return written;
      times_us.pop_front();
      progress.count_frame();
    }
  }
  return {};
}

Status FxCommand::run_video(const BackEnd& back_end) {
  Result<VideoJob> job =
      VideoJob::create(ffmpeg_, output_, (writes_animated_png() ? "-f apng " : "") + encoder_options_);
  if (!job) return std::unexpected(job.error());
  const Ffmpeg ffmpeg = job->ffmpeg;
  const Result<Video> video = Video::probe(ffmpeg, file_);
  if (is_animated_ && (!video || video->timing.times_us.size() < 2)) {
    return fail(ErrorCode::kUnsupported,
                "it is animated, and this ffmpeg cannot read its frames (give another with --ffmpeg, or "
                "convert the file to .apng)",
                {file_});
  }
  if (!video) return std::unexpected(video.error());
  job->video = *video;
  for (const std::string& part : video->parts) input_.protect(part);
  frame_rate_ = video->timing.frames_per_second.value();
  if (Status built = build(back_end, video->width_px, video->height_px, video->is_deep()); !built)
    return built;
  if (Status allowed = input_.check_output(output_); !allowed) return allowed;

  stop_gently_on_signals();
  const Result<std::unique_ptr<VideoWriter>> writer = VideoWriter::create(std::move(*job));
  if (!writer) return std::unexpected(writer.error());
  Status status = VideoReader::open(ffmpeg, *video)
                      .and_then([&](VideoReader reader) { return pump(*video, reader, **writer); })
                      .and_then([&] { return (*writer)->finish(); })
                      .transform([this](const std::vector<Warning>& losses) {
                        if (!input_.quiet()) std::ranges::for_each(losses, warn);
                      });
  // The signal reaches ffmpeg too, whose complaint is then beside the point.
  return status ? status : check_interrupt().and_then([&] { return status; });
}

ExitStatus FxCommand::run(const CommonOptions& common) {
  const Status usable = input_.prepare().and_then([&] { return check_usage(common.json); });
  if (!usable) return wrong_usage(usable.error().message);
  const Result<BackEnd> back_end =
      BackEnd::open(input_, common.adapter, chain_.shader_files.empty() ? Work::kFinite : Work::kShaders);
  if (!back_end) return failed(back_end.error());

  const Stopwatch stopwatch;
  input_.set_window(size_);
  input_.options().deadline = deadline_ = input_.start_deadline();
  if (const Status done = writes_still() ? run_still(*back_end) : run_video(*back_end); !done) {
    const Error& error = done.error();
    const bool misused = error.code == ErrorCode::kInvalidArgument && error.location.file.empty();
    return misused ? wrong_usage(error.message) : failed(error);
  }
  const double elapsed_ms = stopwatch.elapsed_ms();
  if (common.json) {
    print_json(graph_->back_end(), {{"file", file_},
                                    {"output", output_},
                                    {"width", width_px_},
                                    {"height", height_px_},
                                    {"frames", frames_},
                                    {"frame_rate", frame_rate_},
                                    {"elapsed_ms", elapsed_ms}});
  } else if (frame_rate_) {
    message(output_ + ": " + std::to_string(frames_) + " frames in " + fixed(elapsed_ms / 1000, 1) + " s");
  }
  return ExitStatus::kDone;
}

}  // namespace

std::unique_ptr<Command> fx_command() { return std::make_unique<FxCommand>(); }

}  // namespace druse::cli
