#include "interposer/tracker.h"

#include <utility>

namespace druse::interposer {
namespace {

/// It is never destroyed: at exit the driver may be gone before it.
Tracker*& process_tracker() {
  static auto* tracker = new Tracker();
  return tracker;
}

}  // namespace

Tracker::Lock::Lock() : tracker_(process_tracker()), guard_(tracker_->mutex_) {}

void Tracker::reset() { process_tracker() = new Tracker(); }

void Tracker::add(const void* handle, std::shared_ptr<void> record, std::shared_ptr<Device> device) {
  if (handle == nullptr) return;
  Entry& entry = entries_[handle];
  entry = {std::move(record), std::move(device), entry.references + 1};
}

void Tracker::add_reference(const void* handle) {
  if (const auto found = entries_.find(handle); found != entries_.end()) ++found->second.references;
}

void Tracker::release(const void* handle) {
  if (const auto found = entries_.find(handle); found != entries_.end() && --found->second.references == 0)
    entries_.erase(found);
}

bool Tracker::is_last_reference(const void* handle) const {
  const auto found = entries_.find(handle);
  return found != entries_.end() && found->second.references == 1;
}

std::shared_ptr<Device> Tracker::device_of(const void* handle) const {
  const auto found = entries_.find(handle);
  return found != entries_.end() ? found->second.device : nullptr;
}

}  // namespace druse::interposer
