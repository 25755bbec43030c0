#include "measure/frame_log.h"

#include <algorithm>
#include <functional>

namespace druse::profile {
namespace {

/// The CPU and the GPU work side by side, so the slower one sets a frame's pace.
double cost_ms(const FrameRecord& frame) { return std::max(frame.cpu_ms, frame.gpu_ms); }

std::vector<FrameRecord::Span> owned(const std::vector<LoggedFrame::Span>& spans) {
  std::vector<FrameRecord::Span> copies;
  copies.reserve(spans.size());
  for (const auto& span : spans) {
    copies.push_back(
        {.label = std::string(span.label), .offset_ms = span.offset_ms, .duration_ms = span.duration_ms});
  }
  return copies;
}

FrameRecord owned(const LoggedFrame& frame) {
  FrameRecord record = frame.totals;
  record.cpu_spans = owned(frame.cpu_spans);
  record.passes = owned(frame.passes);
  return record;
}

}  // namespace

LoggedFrame::LoggedFrame(std::size_t max_spans) {
  cpu_spans.reserve(max_spans);
  passes.reserve(max_spans);
}

FrameLog::FrameLog(const TimelineOptions& options) {
  for (std::uint32_t i = 0; i < options.worst_frames; ++i) worst_.emplace_back(options.max_passes);
  for (std::uint32_t i = 0; i < options.recent_frames; ++i) recent_.emplace_back(options.max_passes);
}

void FrameLog::add(const LoggedFrame& frame) {
  if (!recent_.empty()) recent_[added_++ % recent_.size()] = frame;
  if (worst_count_ < worst_.size()) {
    worst_[worst_count_++] = frame;
    return;
  }
  const auto mildest =
      std::ranges::min_element(worst_, {}, [](const auto& kept) { return cost_ms(kept.totals); });
  if (mildest != worst_.end() && cost_ms(frame.totals) > cost_ms(mildest->totals)) *mildest = frame;
}

std::vector<FrameRecord> FrameLog::worst() const {
  std::vector<FrameRecord> records(worst_count_);
  for (std::size_t i = 0; i < records.size(); ++i) records[i] = owned(worst_[i]);
  std::ranges::sort(records, std::greater(), cost_ms);
  return records;
}

std::vector<FrameRecord> FrameLog::recent() const {
  std::vector<FrameRecord> records(std::min(added_, recent_.size()));
  for (std::size_t i = 0; i < records.size(); ++i) records[i] = owned(recent_[i]);
  std::ranges::sort(records, {}, &FrameRecord::number);
  return records;
}

}  // namespace druse::profile
