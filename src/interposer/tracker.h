#pragma once

#include <mutex>
#include <unordered_map>

#include "interposer/history.h"

namespace druse::interposer {

struct Device {
  WGPUDevice handle = nullptr;
  std::string adapter;
  bool has_timestamps = false;
  bool hides_timestamps = false;   ///< The program did not ask for them.
  std::optional<History> history;  ///< Nothing once the device is no longer watched.

  double checked_ms = 0;
  double steady_since_ms = 0;
  double waiting_since_ms = 0;  ///< For a frame that has not been weighed.
  std::size_t steady_shape = 0;
  double steady_items = 0;
};

struct Queue {
  std::shared_ptr<Device> device = std::make_shared<Device>();
};

struct Surface {
  std::shared_ptr<Device> device;
  Texture texture;  ///< What each of its textures is like.
};

/// The record of each object that the program has a reference to.
class Tracker {
 public:
  /// The process's tracker, locked for as long as this lives.
  class Lock {
   public:
    Lock();
    Tracker* operator->() const { return tracker_; }

   private:
    Tracker* tracker_;
    std::lock_guard<std::recursive_mutex> guard_;
  };

  /// In the child of a fork, which cannot use its parent's devices.
  static void reset();

  /// A `device` is that of a resource, for when it is destroyed.
  void add(const void* handle, std::shared_ptr<void> record, std::shared_ptr<Device> device = {});
  void add_reference(const void* handle);
  void release(const void* handle);
  /// For an encoder or a command buffer that has been used up, and that the program may never release.
  void forget(const void* handle) { entries_.erase(handle); }
  bool is_last_reference(const void* handle) const;
  std::shared_ptr<Device> device_of(const void* handle) const;

  /// Null for a handle that is not known.
  template <typename Record>
  std::shared_ptr<Record> find(const void* handle) const {
    const auto found = entries_.find(handle);
    return found != entries_.end() ? std::static_pointer_cast<Record>(found->second.record) : nullptr;
  }

  /// Null only for a null handle. One that is not known gets an empty record, and rules out any replay.
  template <typename Record>
  std::shared_ptr<Record> use(const void* handle) {
    if (std::shared_ptr<Record> record = find<Record>(handle); record || handle == nullptr) return record;
    missed_objects = true;
    return std::make_shared<Record>();
  }

  std::vector<std::weak_ptr<Device>> devices;
  std::unordered_map<WGPUSurface, Surface> surfaces;
  bool missed_objects = false;

 private:
  struct Entry {
    std::shared_ptr<void> record;
    std::shared_ptr<Device> device;
    std::size_t references = 0;
  };

  std::recursive_mutex mutex_;
  std::unordered_map<const void*, Entry> entries_;
};

}  // namespace druse::interposer
