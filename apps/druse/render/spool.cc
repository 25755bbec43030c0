#include "render/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

namespace druse::cli {
namespace {

/// Calls pread() or pwrite() until it has moved every byte.
template <typename Byte>
bool transfer_all(auto transfer, int descriptor, std::span<Byte> bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const ssize_t count = transfer(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(count));
    offset += static_cast<std::uint64_t>(count);
  }
  return true;
}

}  // namespace

Spool::Spool(std::filesystem::path folder) : folder_(std::move(folder)) {}

Spool::~Spool() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::unexpected<Error> Spool::failure() const {
  return fail(ErrorCode::kIo,
              "cannot keep a picture in the folder: " + std::generic_category().message(errno),
              {folder_.string()});
}

Result<Spool::Extent> Spool::append(std::span<const std::uint8_t> bytes) {
  const std::scoped_lock lock(mutex_);
  if (descriptor_ < 0) {
    std::string name = (folder_ / ".druse-XXXXXX").string();
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) return failure();
    unlink(name.c_str());
  }
  if (!transfer_all(pwrite, descriptor_, bytes, size_)) return failure();
  return Extent{std::exchange(size_, size_ + bytes.size()), bytes.size()};
}

Result<std::vector<std::uint8_t>> Spool::read(Extent extent) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::uint8_t> bytes(extent.size);
  if (!transfer_all(pread, descriptor_, std::span(bytes), extent.offset)) return failure();
  return bytes;
}

}  // namespace druse::cli
