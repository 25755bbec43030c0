#include "video/ffmpeg.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <sstream>

namespace druse::cli {
namespace {

constexpr int kVersionOfFfmpeg51 = 59'027;
constexpr int kVersionOfFfmpeg70 = 61'001;
constexpr std::size_t kComplaintLines = 4;

}  // namespace

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

void add_input(Arguments& arguments, const std::string& file) {
  append(arguments, {"-protocol_whitelist", "file", "-i", "file:" + file});
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + separator.size(), text.size()));
  }
  return parts;
}

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::contains(split(words, " "), word);
}

std::string_view after(std::string_view text, std::string_view mark, std::string_view ends) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + mark.size());
  return text.substr(0, text.find_first_of(ends));
}

Result<Ffmpeg> Ffmpeg::find(const std::string& program) {
  Ffmpeg ffmpeg;
  ffmpeg.program_ = program;
  std::string output;
  const Result<Process::Exit> exit = ffmpeg.run(Log::kErrors, {"-version"}, &output);
  std::istringstream numbers{std::string(after(output, "\nlibavformat", "/"))};
  int major = 0;
  int minor = 0;
  if (!((numbers >> major).ignore() >> minor)) {
    const std::string cause =
        exit ? program + " does not answer -version as ffmpeg does" : exit.error().message;
    return fail(ErrorCode::kUnsupported,
                "video needs the ffmpeg program: " + cause + " (install it, or give --ffmpeg)");
  }
  ffmpeg.version_ = major * 1000 + minor;
  // An encoder that stops must show as a failed write.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return ffmpeg;
}

Result<std::unique_ptr<Process>> Ffmpeg::start(Log log, const Arguments& arguments,
                                               Process::Pipe pipe) const {
  Arguments all = {program_,   "-nostdin", "-hide_banner",
                   "-nostats", "-v",       log == Log::kErrors ? "error" : "info"};
  append(all, arguments);
  return Process::start(std::move(all), pipe);
}

Result<Process::Exit> Ffmpeg::run(Log log, const Arguments& arguments, std::string* output) const {
  return start(log, arguments, Process::Pipe::kFromIt).transform([&](std::unique_ptr<Process> process) {
    std::array<std::uint8_t, 4096> block = {};
    while (const std::size_t count = process->read(block)) {
      if (output != nullptr) output->append(block.begin(), block.begin() + count);
    }
    return process->finish();
  });
}

std::string Ffmpeg::sync_option() const { return version_ >= kVersionOfFfmpeg51 ? "-fps_mode" : "-vsync"; }

bool Ffmpeg::keeps_durations() const { return version_ >= kVersionOfFfmpeg70; }

std::string complaint_in(const std::string& log) {
  // The first lines give the cause, and the later ones its consequences.
  std::string complaint;
  std::size_t lines = 0;
  for (const std::string_view line : split(log, "\n")) {
    if (lines++ < kComplaintLines) complaint += (complaint.empty() ? "" : "\n") + std::string(line);
  }
  return complaint;
}

std::unexpected<Error> ffmpeg_failure(ErrorCode code, const std::string& action, const std::string& log,
                                      const std::string& file) {
  return fail(code, "ffmpeg cannot " + action + (log.empty() ? "" : ": " + complaint_in(log)), {file});
}

}  // namespace druse::cli
