#pragma once

#include <cstdint>
#include <utility>

#include "druse/deadline.h"

namespace druse {

/// What is left of a limit on work. Spending also watches a deadline, so a loop that counts needs no clock.
class Allowance {
 public:
  explicit Allowance(std::uint64_t size = 0, Deadline deadline = {})
      : left_(size), deadline_(std::move(deadline)) {}

  /// False if there was not that much, or the deadline has ended, and ever after.
  bool spend(std::uint64_t count) {
    const std::uint64_t before = std::exchange(left_, left_ - count);
    if (count > before || (before / kPerCheck != left_ / kPerCheck && !deadline_.check())) {
      left_ = 0;
      exhausted_ = true;
    }
    return !exhausted_;
  }
  std::uint64_t left() const { return left_; }
  bool exhausted() const { return exhausted_; }

 private:
  static constexpr std::uint64_t kPerCheck = 4096;

  std::uint64_t left_;
  Deadline deadline_;
  bool exhausted_ = false;
};

}  // namespace druse
