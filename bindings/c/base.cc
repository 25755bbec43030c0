#include <cmath>

#include "druse/version.h"
#include "objects.h"
#include "values.h"

using namespace druse;
using namespace druse::c;

Deadline c::to_deadline(druse_deadline deadline) {
  return deadline.id != 0 ? *kDeadlines.get(deadline) : Deadline();
}

// It is a view of a literal, so a zero follows it.
const char* druse_version() { return version().data(); }  // NOLINT(bugprone-suspicious-stringview-data-usage)

void druse_set_thread_limit(uint32_t threads) { set_thread_limit(threads != 0 ? threads : SIZE_MAX); }

druse_status druse_deadline_create(double seconds, druse_deadline* deadline) {
  return guarded(__func__, [&] {
    druse_deadline& result = output(deadline, "deadline");
    if (std::isnan(seconds)) throw Misuse{"seconds is not a number"};
    result = kDeadlines.add(Deadline::after(seconds));
  });
}

druse_status druse_deadline_cancel(druse_deadline deadline) {
  return guarded(__func__, [&] { kDeadlines.get(deadline)->cancel(); });
}

void druse_deadline_release(druse_deadline deadline) { kDeadlines.release(deadline); }
