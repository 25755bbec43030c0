#pragma once

#include <string>
#include <vector>

namespace druse::cli {

/// The files that an HLS playlist or one of ffmpeg's concat scripts names, and those that they name in turn.
std::vector<std::string> read_parts(const std::string& playlist);

}  // namespace druse::cli
