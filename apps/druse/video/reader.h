#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "video/video.h"

namespace druse::cli {

/// Decodes each frame of a video once, with its time.
class VideoReader {
 public:
  /// The video outlives the reader.
  static Result<VideoReader> open(const Ffmpeg& ffmpeg, const Video& video);
  /// Fills Video::frame_bytes() and returns the frame's time in microseconds, or nothing at the end.
  Result<std::optional<std::int64_t>> next(std::span<std::uint8_t> frame);

 private:
  VideoReader(const Video& video, std::unique_ptr<Process> process)
      : video_(&video), process_(std::move(process)) {}

  const Video* video_;
  std::unique_ptr<Process> process_;
  std::int64_t next_time_us_ = 0;  ///< For a frame that has none.
};

}  // namespace druse::cli
