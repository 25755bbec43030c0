#pragma once

#include <cstdint>
#include <span>

#include "video/video.h"

/// Uncompressed Matroska (https://www.rfc-editor.org/rfc/rfc9559), which carries frames to ffmpeg with their
/// times.
namespace druse::cli::matroska {

/// These return false when the process takes no more.
bool write_header(Process& process, const Video& video);
bool write_frame(Process& process, std::span<const std::uint8_t> pixels, std::int64_t time_us,
                 std::int64_t duration_us);

}  // namespace druse::cli::matroska
