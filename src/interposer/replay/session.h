#pragma once

#include <string_view>

#include "interposer/tracker.h"

// The interposer's end of the connection to `druse weigh`.
namespace druse::interposer {

/// Whether that command started this process, or one of its ancestors.
bool is_being_weighed();
/// What the command is to say if no frame follows. A later reason replaces it.
void tell_why_unweighed(std::string_view reason);
/// Replays the frame as the command asks. False if the command is gone, or wants no frame of this process.
bool serve_frame(const Device& device, const Frame& frame, bool is_last);

}  // namespace druse::interposer
