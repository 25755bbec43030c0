#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "druse/profile/timeline.h"

namespace druse::profile {

/// The readings of one label. Only the constructor and statistics() allocate.
class Series {
 public:
  Series(std::string_view label, const TimelineOptions& options)
      : label_(label), smoothing_(options.smoothing), window_(std::max(options.window, 1U)) {}

  void add(double sample_ms) {
    average_ms_ = count_ == 0 ? sample_ms : average_ms_ + smoothing_ * (sample_ms - average_ms_);
    last_ms_ = sample_ms;
    max_ms_ = std::max(max_ms_, sample_ms);
    window_[count_++ % window_.size()] = sample_ms;
  }

  void clear() {
    count_ = 0;
    last_ms_ = average_ms_ = max_ms_ = 0;
  }

  std::string_view label() const { return label_; }
  bool empty() const { return count_ == 0; }
  double average_ms() const { return average_ms_; }

  std::span<const double> window_ms() const {
    return std::span(window_).first(
        static_cast<std::size_t>(std::min<std::uint64_t>(count_, window_.size())));
  }

  StageTime latest() const {
    return {
        .label = label_, .last_ms = last_ms_, .average_ms = average_ms_, .below_resolution = last_ms_ == 0};
  }

  PassStatistics statistics() const {
    Summary summary = summarize(window_ms());
    summary.count = count_;
    summary.max_ms = max_ms_;
    return {.label = label_,
            .last_ms = last_ms_,
            .average_ms = average_ms_,
            .summary = summary,
            .below_resolution = count_ != 0 && summary.median_ms == 0};
  }

 private:
  std::string label_;
  double smoothing_;
  std::vector<double> window_;
  std::uint64_t count_ = 0;
  double last_ms_ = 0;
  double average_ms_ = 0;
  double max_ms_ = 0;
};

}  // namespace druse::profile
