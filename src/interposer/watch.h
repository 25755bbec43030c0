#pragma once

#include "interposer/tracker.h"

// When a frame is weighed. None of these may be called inside a Call, or with the tracker locked.
namespace druse::interposer {

/// After a submit that draws or dispatches. It weighs a frame that has been steady for a while.
void watch(Device& device);
/// Before a device goes. It weighs the last frame, unless that is like one that has been weighed.
void finish_watching(WGPUDevice handle);
/// The same for all devices. The program's callbacks stay held, since what they use may be gone.
void finish_at_exit();

}  // namespace druse::interposer
