#include "video.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <csignal>
#include <initializer_list>
#include <random>
#include <sstream>
#include <string_view>
#include <utility>

#include "console.h"

namespace druse::cli {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::size_t kLogLines = 4;

void append(Arguments& arguments, std::initializer_list<std::string> more) {
  arguments.insert(arguments.end(), more);
}

/// Whatever a file is called or holds, ffmpeg must take it for no option and open nothing but files.
void add_input(Arguments& arguments, const std::string& file) {
  append(arguments, {"-protocol_whitelist", "file", "-i", "file:" + file});
}

std::string last_lines(const std::string& log) {
  std::size_t start = log.size();
  for (std::size_t lines = 0; lines < kLogLines && start != std::string::npos && start != 0; ++lines) {
    start = log.rfind('\n', start - 1);
  }
  return log.substr(start == std::string::npos ? 0 : start);
}

std::unexpected<Error> failure(ErrorCode code, const std::string& action, const std::string& log,
                               const std::string& file) {
  return fail(code, "ffmpeg cannot " + action + (log.empty() ? "" : ": " + last_lines(log)), {file});
}

Error no_ffmpeg(const Error& cause) {
  return {ErrorCode::kUnsupported,
          "video needs the ffmpeg program: " + cause.message + " (install it, or give --ffmpeg)"};
}

std::istream& operator>>(std::istream& stream, Ratio& ratio) {
  return (stream >> ratio.numerator).ignore() >> ratio.denominator;
}

/// From a line such as "YUV4MPEG2 W640 H480 F30000:1001 Ip A1:1".
void read_header(const std::string& header, Video& video) {
  std::istringstream fields(header);
  for (std::string field; fields >> field;) {
    std::istringstream value(field.substr(1));
    if (field.front() == 'W') value >> video.width_px;
    if (field.front() == 'H') value >> video.height_px;
    if (field.front() == 'F') value >> video.frames_per_second;
    if (field.front() == 'A') value >> video.pixel_aspect;
  }
}

double duration_in(const std::string& log) {
  constexpr std::string_view kMark = "\n  Duration: ";
  const std::size_t mark = log.find(kMark);
  if (mark == std::string::npos) return 0;
  std::istringstream clock(log.substr(mark + kMark.size()));
  Ratio hours_and_minutes;
  double seconds = 0;
  (clock >> hours_and_minutes).ignore() >> seconds;
  return clock ? hours_and_minutes.numerator * 3600.0 + hours_and_minutes.denominator * 60.0 + seconds : 0;
}

}  // namespace

std::string extension_of(const fs::path& file) {
  std::string extension = file.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

bool needs_even_size(const fs::path& file) {
  constexpr auto kExtensions = std::to_array<std::string_view>({".m4v", ".mkv", ".mov", ".mp4", ".webm"});
  return std::ranges::contains(kExtensions, extension_of(file));
}

Result<Video> Video::probe(const std::string& ffmpeg, const std::string& file) {
  // The header of one decoded frame needs no ffprobe, and has the size that rotation leaves.
  Arguments arguments = {ffmpeg, "-nostdin", "-hide_banner", "-nostats"};
  add_input(arguments, file);
  append(arguments, {"-map", "0:V:0", "-frames:v", "1", "-pix_fmt", "gray", "-f", "yuv4mpegpipe", "pipe:1"});
  auto process = Process::start(std::move(arguments), Process::Pipe::kFromIt);
  if (!process) return std::unexpected(no_ffmpeg(process.error()));
  std::array<std::uint8_t, 4096> block = {};
  const std::string start(block.begin(), block.begin() + (*process)->read(block));
  while ((*process)->read(block) != 0) {
  }
  const Process::Exit exit = (*process)->finish();
  Video video = {.ffmpeg = ffmpeg, .file = file, .duration_seconds = duration_in(exit.messages)};
  read_header(start.substr(0, start.find('\n')), video);
  if (!exit.succeeded || video.frames_per_second.numerator == 0 || video.frames_per_second.denominator == 0) {
    return failure(ErrorCode::kParse, "read a video from it", exit.messages, file);
  }
  return video;
}

Result<VideoReader> VideoReader::open(const Video& video) {
  Arguments arguments = {video.ffmpeg, "-nostdin", "-v", "error"};
  add_input(arguments, video.file);
  append(arguments, {"-map", "0:V:0", "-vf", "fps=" + video.frames_per_second.text() + ":start_time=0",
                     "-pix_fmt", "rgba", "-f", "rawvideo", "pipe:1"});
  return Process::start(std::move(arguments), Process::Pipe::kFromIt).transform([&](auto process) {
    return VideoReader(video, std::move(process));
  });
}

Result<bool> VideoReader::next(Image& frame) {
  frame.width = video_.width_px;
  frame.height = video_.height_px;
  frame.pixels.resize(std::size_t{frame.width} * frame.height * 4);
  const std::size_t bytes = process_->read(frame.pixels);
  if (bytes == frame.pixels.size()) return true;
  const Process::Exit exit = process_->finish();
  if (!exit.succeeded || bytes != 0)
    return failure(ErrorCode::kParse, "decode it", exit.messages, video_.file);
  if (!exit.messages.empty())
    warn({"frames may be damaged or missing: " + last_lines(exit.messages), {video_.file}});
  return false;
}

Status VideoWriter::open(const Video& like, const fs::path& file, std::vector<std::string> options) {
  const std::string extension = extension_of(file);
  file_ = file;
  std::error_code error;
  if (!fs::is_other(fs::status(file, error))) {
    target_ = fs::weakly_canonical(file, error);
    if (error) return fail(ErrorCode::kIo, "cannot write the file: " + error.message(), {file.string()});
    temporary_ = target_.parent_path() / (".druse-" + std::to_string(std::random_device()()) + extension);
  }
  Arguments arguments = {like.ffmpeg, "-nostdin", "-v", "error", "-f", "rawvideo", "-pix_fmt", "rgba"};
  append(arguments, {"-s", std::to_string(like.width_px) + "x" + std::to_string(like.height_px), "-framerate",
                     like.frames_per_second.text(), "-i", "pipe:0"});
  if (!like.file.empty()) {
    append(arguments, {"-vn", "-sn"});
    add_input(arguments, like.file);
  }
  // Only the same kind of file is sure to take the sound as it is. For another, ffmpeg picks a codec.
  if (!like.file.empty() && extension == extension_of(like.file))
    append(arguments, {"-map", "0:v", "-map", "1:a?", "-c:a", "copy"});
  std::string filters = "setsar=" + (like.pixel_aspect.denominator != 0 ? like.pixel_aspect.text() : "0");
  filters += ":max=65535";
  // Left to itself ffmpeg makes untagged 4:4:4 of RGB, which many players refuse or tint.
  if (options.empty() && needs_even_size(file) && like.width_px % 2 == 0 && like.height_px % 2 == 0) {
    filters.insert(0, "scale=out_color_matrix=bt709,");
    options = {"-pix_fmt", "yuv420p", "-colorspace", "bt709"};
  }
  // ffmpeg's fixed palette would dither flat colours.
  if (options.empty() && extension == ".gif")
    filters += ",split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";
  append(arguments, {"-vf", filters});
  arguments.insert(arguments.end(), options.begin(), options.end());
  append(arguments, {"-y", "file:" + (temporary_.empty() ? file : temporary_).string()});
  // An encoder that stops must show as a failed write.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return Process::start(std::move(arguments), Process::Pipe::kToIt)
      .transform_error(no_ffmpeg)
      .transform([this](auto process) { process_ = std::move(process); });
}

VideoWriter::~VideoWriter() {
  process_.reset();
  std::error_code absent;
  fs::remove(temporary_, absent);
}

Status VideoWriter::write(const Image& frame) {
  if (process_->write(frame.pixels)) return {};
  return failure(ErrorCode::kIo, "write it", process_->finish().messages, file_.string());
}

Status VideoWriter::finish() {
  const Process::Exit exit = process_->finish();
  if (!exit.succeeded) return failure(ErrorCode::kIo, "write it", exit.messages, file_.string());
  if (temporary_.empty()) return {};
  std::error_code error;
  if (const fs::file_status old = fs::status(target_, error); fs::is_regular_file(old))
    fs::permissions(temporary_, old.permissions() & fs::perms::all, error);
  fs::rename(temporary_, target_, error);
  if (error) return fail(ErrorCode::kIo, "cannot write the file: " + error.message(), {file_.string()});
  return {};
}

}  // namespace druse::cli
