#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string_view>
#include <utility>

#include "druse/result.h"

namespace druse {

/// Counts against a MemoryBudget for as long as it is held.
using Charge = std::shared_ptr<const void>;

/// The memory that drawing takes, such as a device's buffers and textures, and its limit.
class MemoryBudget {
 public:
  /// Placeholders and counters of up to this size are never refused, so those who hold them need no second
  /// try.
  static constexpr std::uint64_t kNeverRefusedBytes = 1024;

  void set_limit(std::uint64_t bytes) { limit_bytes_ = bytes; }
  std::uint64_t limit_bytes() const { return limit_bytes_; }
  std::uint64_t used_bytes() const { return *used_bytes_; }

  [[nodiscard]] Result<Charge> charge(std::string_view label, std::uint64_t bytes);

  /// How many allocations the limit or the driver has refused. When it rises, whatever was created since may
  /// be invalid, and must not be kept.
  std::uint64_t failures() const { return failures_; }
  void count_failure() { ++failures_; }
  /// For tests: allocations for which `fails` is true are refused as by a driver that has run out.
  void inject_failures(std::function<bool(std::string_view label, std::uint64_t bytes)> fails) {
    fails_ = std::move(fails);
  }

 private:
  std::uint64_t limit_bytes_ = std::numeric_limits<std::uint64_t>::max();
  std::shared_ptr<std::uint64_t> used_bytes_ = std::make_shared<std::uint64_t>();  ///< Shared with charges.
  std::atomic<std::uint64_t> failures_ = 0;
  std::function<bool(std::string_view, std::uint64_t)> fails_;
};

}  // namespace druse
