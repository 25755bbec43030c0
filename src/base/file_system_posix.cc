// The FileSystem of native builds.

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "base/file_system.h"
#include "base/format.h"
#include "base/try.h"

namespace druse {
namespace {

namespace fs = std::filesystem;

struct StreamCloser {
  void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
};

using Stream = std::unique_ptr<std::FILE, StreamCloser>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::unexpected<Error> io_failure(std::string_view action, const fs::path& file, std::error_code cause) {
  return fail(ErrorCode::kIo, formatted("cannot {} the file: {}", action, cause.message()), {file.string()});
}

Result<std::string> read_to_end(const Stream& stream, const fs::path& file, std::uint64_t max_bytes) {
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

/// Replaces a file atomically: it writes under a temporary name and renames
/// (https://pubs.opengroup.org/onlinepubs/9799919799/functions/rename.html). The old file's permissions are
/// kept. A symbolic link is written through, and a device or pipe is written in place.
class PosixOutputFile final : public OutputFile {
 public:
  PosixOutputFile() = default;
  /// Removes what was written, unless commit() succeeded.
  ~PosixOutputFile() override;
  PosixOutputFile(const PosixOutputFile&) = delete;
  PosixOutputFile& operator=(const PosixOutputFile&) = delete;

  Status open(const fs::path& file);
  Status write(std::string_view bytes) override;
  Status commit() override;

 private:
  fs::path file_;
  fs::path target_;     ///< `file_` with its links followed.
  fs::path temporary_;  ///< Empty when writing in place.
  Stream stream_;       ///< Open from open() to commit().
  bool replaces_ = false;
};

Status PosixOutputFile::open(const fs::path& file) {
  assert(!stream_);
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

PosixOutputFile::~PosixOutputFile() {
  std::error_code absent;
  if (!temporary_.empty()) fs::remove(temporary_, absent);
}

Status PosixOutputFile::write(std::string_view bytes) {
  assert(stream_);
  if (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size()) return {};
  return io_failure("write", file_, last_error());
}

Status PosixOutputFile::commit() {
  assert(stream_);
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

class PosixFileSystem final : public FileSystem {
 public:
  Result<std::string> read(const fs::path& file, std::uint64_t max_bytes) override {
    const Stream stream(std::fopen(file.c_str(), "rb"));
    if (!stream) return io_failure("read", file, last_error());
    return read_to_end(stream, file, max_bytes);
  }

  Result<MappedFile> map(const fs::path& file) override {
    const Stream stream(std::fopen(file.c_str(), "rb"));
    struct stat status = {};
    if (!stream || fstat(fileno(stream.get()), &status) != 0) return io_failure("read", file, last_error());
    const auto size = static_cast<std::size_t>(status.st_size);
    if (void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(stream.get()), 0);
        start != MAP_FAILED) {
      return MappedFile{{static_cast<const char*>(start), size},
                        std::shared_ptr<void>(start, [size](void* mapped) { munmap(mapped, size); })};
    }
    // A pipe, a device or an empty file cannot be mapped, and the first two may never end.
    constexpr std::uint64_t kMaxUnmappedBytes = std::uint64_t{512} << 20U;
    return read_to_end(stream, file, kMaxUnmappedBytes).transform([](std::string bytes) {
      const auto owner = std::make_shared<const std::string>(std::move(bytes));
      return MappedFile{*owner, owner};
    });
  }

  Status list(const fs::path& folder, std::vector<fs::path>& entries) override {
    std::error_code error;
    for (fs::recursive_directory_iterator item(folder, fs::directory_options::skip_permission_denied, error),
         end;
         !error && item != end; item.increment(error)) {
      entries.push_back(item->path());
    }
    if (error) return fail(ErrorCode::kIo, error.message(), {folder.string()});
    return {};
  }

  Result<std::unique_ptr<OutputFile>> create(const fs::path& file) override {
    auto output = std::make_unique<PosixOutputFile>();
    DRUSE_TRY(output->open(file));
    return output;
  }
};

}  // namespace

FileSystem& host_file_system() {
  static PosixFileSystem files;
  return files;
}

}  // namespace druse
