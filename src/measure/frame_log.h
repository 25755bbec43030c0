#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "druse/profile/timeline.h"

namespace druse::profile {

/// A FrameRecord whose labels belong to the timeline, so that copying one over another allocates nothing.
struct LoggedFrame {
  struct Span {
    std::string_view label;
    double offset_ms = 0;
    double duration_ms = 0;
  };

  explicit LoggedFrame(std::size_t max_spans);

  FrameRecord totals;  ///< Its own lists of spans stay empty.
  std::vector<Span> cpu_spans;
  std::vector<Span> passes;
};

/// Keeps the worst frames and the latest ones whole, in storage set aside at the start.
class FrameLog {
 public:
  explicit FrameLog(const TimelineOptions& options);

  void add(const LoggedFrame& frame);
  void clear() { worst_count_ = added_ = 0; }

  std::vector<FrameRecord> worst() const;
  std::vector<FrameRecord> recent() const;

 private:
  std::vector<LoggedFrame> worst_;
  std::vector<LoggedFrame> recent_;
  std::size_t worst_count_ = 0;
  std::size_t added_ = 0;
};

}  // namespace druse::profile
