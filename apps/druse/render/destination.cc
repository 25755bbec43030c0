#include "render/destination.h"

#include <utility>

#include "input.h"
#include "output.h"

namespace druse::cli {

Destination::Destination(std::string output, Spool* spool, bool holds_bytes)
    : output_(std::move(output)), spool_(spool) {
  if (holds_bytes && spool == nullptr) held_.emplace();
}

Status Destination::write(std::span<const std::uint8_t> bytes) {
  if (held_) {
    held_->insert(held_->end(), bytes.begin(), bytes.end());
    return {};
  }
  if (output_ == kStandardStream) return write_to_standard_output(bytes);
  if (spool_ == nullptr) return write_to_file(bytes);
  return spool_->append(bytes).transform([this](Spool::Extent extent) { spooled_.push_back(extent); });
}

Status Destination::commit() {
  if (const auto held = std::exchange(held_, std::nullopt)) {
    if (Status written = write(*held); !written) return written;
  }
  for (const Spool::Extent extent : spooled_) {
    Status copied = spool_->read(extent).and_then([this](const auto& bytes) { return write_to_file(bytes); });
    if (!copied) return copied;
  }
  return file_ ? file_->commit() : Status();
}

Status Destination::write_to_file(std::span<const std::uint8_t> bytes) {
  if (!file_) {
    Result<AtomicFile> created = AtomicFile::create(output_);
    if (!created) return std::unexpected(created.error());
    file_ = *std::move(created);
  }
  return file_->write(bytes);
}

}  // namespace druse::cli
