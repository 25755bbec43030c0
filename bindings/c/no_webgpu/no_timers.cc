#include "../objects.h"

std::shared_ptr<druse::profile::PassTimers> druse::c::timers_on(const Device& /*device*/,
                                                                druse_timers /*timers*/) {
  return nullptr;
}
