#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "process.h"

namespace druse::cli {

using Arguments = std::vector<std::string>;

void append(Arguments& arguments, const Arguments& more);
/// Whatever a file is called or holds, ffmpeg must take it for no option and open nothing but files.
void add_input(Arguments& arguments, const std::string& file);

/// Whether `word` is among `words`, which are separated by spaces.
bool is_one_of(std::string_view word, std::string_view words);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
/// What follows the first `mark`, up to the first of `ends`. Empty if there is no mark.
std::string_view after(std::string_view text, std::string_view mark, std::string_view ends = " \n");

/// The user's ffmpeg program, from version 4.4 on.
class Ffmpeg {
 public:
  enum class Log : std::uint8_t { kErrors, kDescriptions };

  static Result<Ffmpeg> find(const std::string& program);

  Result<std::unique_ptr<Process>> start(Log log, const Arguments& arguments, Process::Pipe pipe) const;
  /// Runs it to its end, and keeps its standard output if there is a place for it.
  Result<Process::Exit> run(Log log, const Arguments& arguments, std::string* output = nullptr) const;

  /// The option that takes "passthrough" or "cfr".
  std::string sync_option() const;
  /// Whether a frame's duration reaches the muxer. Without that, the last lasts one period of the frame rate.
  bool keeps_durations() const;

 private:
  std::string program_;
  /// libavformat's, as 1000 x major + minor. Builds from Git state no version of ffmpeg's own.
  int version_ = 0;
};

/// The lines of a log that say what went wrong.
std::string complaint_in(const std::string& log);
/// "ffmpeg cannot ACTION: ...".
std::unexpected<Error> ffmpeg_failure(ErrorCode code, const std::string& action, const std::string& log,
                                      const std::string& file);

}  // namespace druse::cli
