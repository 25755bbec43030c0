#include "../objects.h"

std::shared_ptr<druse::profile::PassTimers> druse::c::timers_on(const Device& /*device*/,
                                                                druse_timers /*timers*/) {
  return nullptr;
}

druse::c::SubjectTimers druse::c::subject_timers(druse_timers /*timers*/) { return {}; }
