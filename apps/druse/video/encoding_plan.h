#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "video/trial.h"

namespace druse::cli {

/// Sentences about what the output does not keep.
using Losses = std::vector<std::string>;

/// Chooses the codec, the pixel format, the colour tags and the time base. `start_us` is the time of the
/// first frame, and `is_transparent` says whether that has any transparency.
Result<Encoding> plan_video(const VideoJob& job, const Trial& trial, std::int64_t start_us,
                            bool is_transparent, Losses& losses);
/// Adds the source's other streams, and compares what can be read back from a trial with the source.
Status plan_streams(const VideoJob& job, const Trial& trial, Encoding& encoding, Losses& losses);

}  // namespace druse::cli
