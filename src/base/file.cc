#include "base/file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "base/format.h"
#include "base/try.h"

namespace druse {
namespace {

namespace fs = std::filesystem;

using Stream = std::unique_ptr<std::FILE, StreamCloser>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::unexpected<Error> io_failure(std::string_view action, const fs::path& file, std::error_code cause) {
  return fail(ErrorCode::kIo, formatted("cannot {} the file: {}", action, cause.message()), {file.string()});
}

}  // namespace

Result<std::string> read_file(const fs::path& file, std::uint64_t max_bytes) {
  const Stream stream(std::fopen(file.string().c_str(), "rb"));
  if (!stream) return io_failure("read", file, last_error());

  // A pipe has no size, so read until the end. The spare byte finds a file's end in one read.
  constexpr std::size_t kPipeBlockBytes = 1U << 16U;
  std::error_code no_size;
  const std::uint64_t known_size = fs::file_size(file, no_size);
  std::size_t block = no_size ? kPipeBlockBytes : std::min(known_size, max_bytes) + 1;
  std::string bytes;
  while (std::feof(stream.get()) == 0) {
    const std::size_t start = bytes.size();
    bytes.resize_and_overwrite(start + block, [&](char* data, std::size_t) {
      return start + std::fread(data + start, 1, block, stream.get());
    });
    if (std::ferror(stream.get()) != 0) return io_failure("read", file, last_error());
    if (bytes.size() > max_bytes) {
      return fail(ErrorCode::kLimit, formatted("the file is past the limit of {} bytes", max_bytes),
                  {file.string()});
    }
    block = std::max(kPipeBlockBytes, bytes.size());
  }
  return bytes;
}

Status OutputFile::open(const fs::path& file) {
  file_ = file;
  std::error_code error;
  const fs::file_status old = fs::status(file, error);
  if (fs::is_other(old)) {
    stream_.reset(std::fopen(file.c_str(), "wb"));
    return stream_ ? Status() : io_failure("write", file_, last_error());
  }
  target_ = fs::weakly_canonical(file, error);
  if (error) return io_failure("write", file_, error);
  fs::path temporary = target_.parent_path() / formatted(".druse-{:08x}.tmp", std::random_device()());
  stream_.reset(std::fopen(temporary.c_str(), "wbxe"));
  if (!stream_) return io_failure("write", file_, last_error());
  temporary_ = std::move(temporary);
  replaces_ = fs::is_regular_file(old);
  // A file system that has no permissions refuses this, and then there are none to keep.
  if (replaces_) fs::permissions(temporary_, old.permissions() & fs::perms::all, error);
  return {};
}

OutputFile::~OutputFile() {
  std::error_code absent;
  if (!temporary_.empty()) fs::remove(temporary_, absent);
}

Status OutputFile::write(std::string_view bytes) {
  if (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size()) return {};
  return io_failure("write", file_, last_error());
}

Status OutputFile::commit() {
  // The wait for the disk is only worth it where a crash could cost an old file.
  if (std::fflush(stream_.get()) != 0 || (replaces_ && fsync(fileno(stream_.get())) != 0) ||
      std::fclose(stream_.release()) != 0) {
    return io_failure("write", file_, last_error());
  }
  std::error_code error;
  if (!temporary_.empty()) fs::rename(temporary_, target_, error);
  if (error) return io_failure("write", file_, error);
  temporary_.clear();
  return {};
}

Status write_file(const fs::path& file, std::string_view bytes) {
  OutputFile output;
  DRUSE_TRY(output.open(file));
  DRUSE_TRY(output.write(bytes));
  return output.commit();
}

}  // namespace druse
