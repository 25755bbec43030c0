// The FileSystem of native builds.

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <set>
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

/// Root may write to any file, so the mode is asked as well as the kernel.
Status refuse_read_only(const fs::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) return {};
  if ((status.st_mode & S_IWUSR) == 0)
    return fail(ErrorCode::kIo, "cannot write the file: it is read-only", {file.string()});
  if (faccessat(AT_FDCWD, file.c_str(), W_OK, AT_EACCESS) != 0)
    return io_failure("write", file, last_error());
  return {};
}

/// Unlike weakly_canonical(), this follows a link to a file that does not exist yet.
fs::path link_target(fs::path file) {
  constexpr int kMaxLinks = 40;
  std::error_code not_a_link;
  for (int links = 0; links < kMaxLinks; ++links) {
    const fs::path next = fs::read_symlink(file, not_a_link);
    if (not_a_link) break;
    file = file.parent_path() / next;
  }
  return file;
}

/// These include the access control list, without which the mode's group bits would mean something else.
bool copy_extended_attributes(const fs::path& from, int to) {
  fremovexattr(to, "system.posix_acl_access");  // What the folder handed down.
  if (listxattr(from.c_str(), nullptr, 0) <= 0) return true;
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t length = listxattr(from.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name < names.data() + length; name += std::strlen(name) + 1) {
    const ssize_t size = getxattr(from.c_str(), name, value.data(), value.size());
    if (size < 0 || fsetxattr(to, name, value.data(), size, 0) != 0) return false;
  }
  return length >= 0;
}

/// Makes `to` the old file in all but its bytes, if this user can.
bool take_identity(const fs::path& file, const struct stat& old, int to) {
  struct stat fresh = {};
  if (old.st_nlink != 1 || fstat(to, &fresh) != 0) return false;
  if ((fresh.st_uid != old.st_uid || fresh.st_gid != old.st_gid) && fchown(to, old.st_uid, old.st_gid) != 0)
    return false;
  return copy_extended_attributes(file, to) &&
         (fresh.st_mode == old.st_mode || fchmod(to, old.st_mode & ACCESSPERMS) == 0);
}

/// Writes under a temporary name, and renames, which is atomic
/// (https://pubs.opengroup.org/onlinepubs/9799919799/functions/rename.html).
class PosixOutputFile final : public OutputFile {
 public:
  PosixOutputFile() = default;
  /// Removes the temporary file.
  ~PosixOutputFile() override;
  PosixOutputFile(const PosixOutputFile&) = delete;
  PosixOutputFile& operator=(const PosixOutputFile&) = delete;

  Status open(const fs::path& file);
  Status write(std::string_view bytes) override;
  Status commit() override;
  fs::path staging_path() const override { return temporary_.empty() ? file_ : temporary_; }

 private:
  Status copy_over_old_file();

  fs::path file_;
  fs::path target_;     ///< `file_` with its links followed.
  fs::path temporary_;  ///< Empty for a device or a pipe.
  Stream stream_;       ///< Open from open() to commit().
  bool replaces_ = false;
  bool renames_ = true;  ///< False if the old file's inode has to stay.
};

Status PosixOutputFile::open(const fs::path& file) {
  assert(!stream_);
  file_ = file;
  struct stat old = {};
  replaces_ = stat(file.c_str(), &old) == 0;
  if (!replaces_ && errno != ENOENT) return io_failure("write", file_, last_error());
  if (replaces_ && !S_ISREG(old.st_mode)) {
    replaces_ = false;
    stream_.reset(std::fopen(file.c_str(), "wbe"));
    return stream_ ? Status() : io_failure("write", file_, last_error());
  }
  DRUSE_TRY(refuse_read_only(file));
  std::error_code error;
  target_ = fs::absolute(link_target(file), error);
  if (error) return io_failure("write", file_, error);
  // std::random_device would ask the processor what it can do each time, which is slow in a virtual machine.
  std::uint32_t random = 0;
  if (getentropy(&random, sizeof(random)) != 0) return io_failure("write", file_, last_error());
  fs::path temporary = target_.parent_path() / formatted(".druse-{:08x}.tmp", random);
  // The old file may be private, so its successor starts so.
  const int descriptor =
      ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces_ ? 0600 : 0666);
  if (descriptor < 0) return io_failure("write", file_, last_error());
  temporary_ = std::move(temporary);
  stream_.reset(fdopen(descriptor, "wb"));
  if (!stream_) {
    close(descriptor);
    return io_failure("write", file_, std::make_error_code(std::errc::not_enough_memory));
  }
  renames_ = !replaces_ || take_identity(file, old, descriptor);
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
  if (temporary_.empty()) return {};
  DRUSE_TRY(refuse_read_only(file_));
  if (!renames_) return copy_over_old_file();
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    // A file that is mounted by itself, as into a container, cannot be renamed over.
    return errno == EBUSY ? copy_over_old_file() : io_failure("write", file_, last_error());
  }
  temporary_.clear();
  return {};
}

Status PosixOutputFile::copy_over_old_file() {
  const Stream from(std::fopen(temporary_.c_str(), "rbe"));
  const Stream to(from ? std::fopen(file_.c_str(), "r+be") : nullptr);
  struct stat staged = {};
  if (!to || fstat(fileno(from.get()), &staged) != 0) return io_failure("write", file_, last_error());
  const int descriptor = fileno(to.get());
  // A full disk should show before the first old byte is gone.
  if (staged.st_size != 0 && fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, staged.st_size) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    return io_failure("write", file_, last_error());
  }
  off_t copied = 0;
  while (copied < staged.st_size &&
         sendfile(descriptor, fileno(from.get()), &copied, staged.st_size - copied) > 0) {
  }
  if (copied == staged.st_size && ftruncate(descriptor, copied) == 0 && fsync(descriptor) == 0) return {};
  Error error = io_failure("write", file_, last_error()).error();
  error.message += formatted(" (its new contents are whole in {})", std::exchange(temporary_, {}).string());
  return std::unexpected(std::move(error));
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
    constexpr auto kOptions =
        fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
    std::error_code error;
    std::error_code ignored;
    // Links may lead to one folder twice, or in a circle.
    std::set<fs::path> entered = {fs::canonical(folder, ignored)};
    for (fs::recursive_directory_iterator item(folder, kOptions, error), end; !error && item != end;
         item.increment(error)) {
      entries.push_back(item->path());
      if (!item->is_directory(ignored) || !entered.insert(fs::canonical(item->path(), ignored)).second)
        item.disable_recursion_pending();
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
