#include "svg/report.h"

#include <chrono>
#include <utility>

#include "base/format.h"
#include "svg/dom/dom.h"

namespace druse::svg {
namespace {

constexpr std::size_t kMaxWarnings = 200;

double now_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Report::Report(const LoadLimits& limits, double timeout_seconds)
    : limits_(limits),
      timeout_seconds_(timeout_seconds),
      start_seconds_(now_seconds()),
      bytes_left_(limits.bytes) {}

void Report::warn(Warning warning) {
  if (messages_.contains(warning.message)) return;
  if (warnings_.size() < kMaxWarnings) {
    messages_.insert(warning.message);
    warnings_.push_back(std::move(warning));
    return;
  }
  if (warnings_.size() == kMaxWarnings)
    warnings_.push_back({"further warnings are left out", warning.location});
  warnings_.back().not_drawn = warnings_.back().not_drawn || warning.not_drawn;
}

void Report::fail(Error error) {
  if (!error_) error_ = std::move(error);
}

Status Report::status(const std::string& file) const {
  if (!error_) return {};
  Error error = *error_;
  if (error.location.file.empty()) error.location.file = file;
  return std::unexpected(std::move(error));
}

void Report::restart() {
  error_.reset();
  start_seconds_ = now_seconds();
  bytes_left_ = limits_.bytes;
  item_count_ = 0;
}

void Report::spend_items(const Element& element, std::uint64_t count) {
  if (failed() || timed_out(element.dom().file_name())) return;
  item_count_ += count;
  if (item_count_ / kItemsPerElement <= limits_.elements) return;
  fail({ErrorCode::kLimit,
        formatted("references and markers expand to more elements than the limit of {}", limits_.elements),
        element.location()});
}

bool Report::timed_out(const std::string& file) {
  if (timeout_seconds_ <= 0 || now_seconds() - start_seconds_ < timeout_seconds_) return false;
  fail({ErrorCode::kLimit,
        formatted("loading took longer than {} s (raise it with --timeout)", timeout_seconds_),
        {file}});
  return true;
}

}  // namespace druse::svg
