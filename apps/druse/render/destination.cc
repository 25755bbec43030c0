#include "render/destination.h"

#include <utility>

#include "input.h"
#include "interrupt.h"
#include "output.h"

namespace druse::cli {

Destination::Destination(std::string output, Spool* spool, std::size_t most_held_bytes)
    : output_(std::move(output)), spool_(spool), most_held_bytes_(spool == nullptr ? most_held_bytes : 0) {}

Status Destination::write(std::span<const std::uint8_t> bytes) {
  if (held_.size() + bytes.size() > most_held_bytes_)
    return release_held().and_then([&] { return pass_on(bytes); });
  held_.insert(held_.end(), bytes.begin(), bytes.end());
  return {};
}

Status Destination::release_held() {
  most_held_bytes_ = 0;
  return held_.empty() ? Status() : pass_on(std::exchange(held_, {}));
}

Status Destination::pass_on(std::span<const std::uint8_t> bytes) {
  if (output_ == kStandardStream) return write_to_standard_output(bytes);
  if (spool_ == nullptr) return write_to_file(bytes);
  return spool_->append(bytes).transform([this](Spool::Extent extent) { spooled_.push_back(extent); });
}

Status Destination::commit() {
  if (Status written = release_held(); !written) return written;
  for (const Spool::Extent extent : spooled_) {
    Status copied = spool_->read(extent).and_then([this](const auto& bytes) { return write_to_file(bytes); });
    if (!copied) return copied;
  }
  return file_ ? file_->commit() : Status();
}

Status Destination::write_to_file(std::span<const std::uint8_t> bytes) {
  if (!file_) {
    stop_gently_on_signals();
    Result<AtomicFile> created = AtomicFile::create(output_);
    if (!created) return std::unexpected(created.error());
    file_ = *std::move(created);
  }
  return file_->write(bytes);
}

}  // namespace druse::cli
