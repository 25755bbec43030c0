#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "druse/document.h"
#include "druse/result.h"

namespace druse::svg {

class Element;

inline constexpr std::uint64_t kItemsPerElement = 64;

/// The warnings of one load, its first error, and how much of its limits it has spent.
/// After an error the work under way winds down by itself, so callers need not pass it along.
class Report {
 public:
  Report(const LoadLimits& limits, double timeout_seconds);

  /// A message is kept once, at the first place it arose.
  void warn(Warning warning);
  void fail(Error error);
  bool failed() const { return error_.has_value(); }
  const std::optional<Error>& error() const { return error_; }
  /// The error, which names `file` if it named none.
  Status status(const std::string& file) const;
  /// Clears the error and renews the limits, for an edit.
  void restart();
  const std::vector<Warning>& warnings() const { return warnings_; }

  const LoadLimits& limits() const { return limits_; }
  /// Fails the load, and says so, if its time has run out.
  bool timed_out(const std::string& file);
  /// Counts work on `element` against the limit on elements, and checks the timeout. An item is a small
  /// thing such as a stop, a dash or a path segment, and so long lists cannot be repeated without bound.
  void spend_items(const Element& element, std::uint64_t count);
  std::uint64_t bytes_left() const { return bytes_left_; }
  void spend_bytes(std::uint64_t count) { bytes_left_ -= count < bytes_left_ ? count : bytes_left_; }

 private:
  LoadLimits limits_;
  double timeout_seconds_;
  double start_seconds_;
  std::uint64_t bytes_left_;
  std::uint64_t item_count_ = 0;
  std::optional<Error> error_;
  std::vector<Warning> warnings_;
  std::unordered_set<std::string> messages_;
};

}  // namespace druse::svg
