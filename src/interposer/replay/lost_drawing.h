#pragma once

#include "interposer/replay/survey.h"

namespace druse::interposer {

/// One for each pass that clears a colour target which an earlier one drew, and nothing has read since.
std::vector<std::string> warnings_of_lost_drawing(const Frame& frame, const std::vector<FramePass>& passes);

}  // namespace druse::interposer
