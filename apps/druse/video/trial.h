#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "video/encoding.h"

namespace druse::cli {

/// Encodes one frame into a temporary folder. What an output can hold depends on the ffmpeg at hand and on
/// the user's options, so it is found by trying.
class Trial {
 public:
  /// Both outlive it.
  Trial(const VideoJob& job, std::span<const std::uint8_t> frame);
  ~Trial();
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  /// Returns the output as ffmpeg meant to write it.
  Result<Description> run(Encoding encoding) const;
  /// What can be read back from the output of the last run.
  Description read_back() const;
  /// Copies a cover to a file, which lasts as long as this object.
  Result<std::filesystem::path> extract(const Stream& cover) const;

 private:
  std::filesystem::path file() const;
  Result<Process::Exit> encode(Ffmpeg::Log log, const Encoding& encoding) const;

  const VideoJob& job_;
  std::span<const std::uint8_t> frame_;
  Result<std::filesystem::path> folder_;
};

}  // namespace druse::cli
