// What a frame reports, as the plain objects of src/frame.ts.
#pragma once

#include <span>

#include "binding.h"
#include "druse/frame.h"
#include "druse/profile/frame_timers.h"

namespace druse::web {

val to_js(const Counters& counters);
val to_js(std::span<const profile::StageTime> stages);
/// `timers` are null unless the frame was profiled.
val to_js(const Frame& frame, const profile::FrameTimers* timers);

}  // namespace druse::web
