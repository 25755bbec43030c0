#include "druse/atomic_file.h"

#include <utility>

#include "base/file.h"

namespace druse {
namespace {

std::unexpected<Error> already_closed() {
  return fail(ErrorCode::kInvalidArgument, "the file is closed: it was committed, or a write failed");
}

}  // namespace

Result<AtomicFile> AtomicFile::create(const std::filesystem::path& file) {
  return host_file_system().create(file).transform(
      [](std::unique_ptr<OutputFile> output) { return AtomicFile(std::move(output)); });
}

AtomicFile::AtomicFile(std::unique_ptr<OutputFile> output)
    : output_(std::move(output)), staging_path_(output_->staging_path()) {}
AtomicFile::AtomicFile(AtomicFile&&) noexcept = default;
AtomicFile& AtomicFile::operator=(AtomicFile&&) noexcept = default;
AtomicFile::~AtomicFile() = default;

Status AtomicFile::write(std::string_view bytes) {
  if (!output_) return already_closed();
  Status written = output_->write(bytes);
  if (!written) output_.reset();
  return written;
}

Status AtomicFile::write(std::span<const std::uint8_t> bytes) { return write(as_text(bytes)); }

Status AtomicFile::commit() {
  if (!output_) return already_closed();
  return std::exchange(output_, nullptr)->commit();
}

}  // namespace druse
