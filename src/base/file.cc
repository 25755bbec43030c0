#include "base/file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "base/format.h"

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

std::error_code write_in_place(const fs::path& file, std::string_view bytes, const char* mode) {
  Stream stream(std::fopen(file.string().c_str(), mode));
  if (!stream) return last_error();
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size()) return last_error();
  return std::fclose(stream.release()) == 0 ? std::error_code() : last_error();
}

std::error_code replace(const fs::path& file, std::string_view bytes) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(file, error);
  if (error) return error;
  const fs::path temporary = target.parent_path() / formatted(".druse-{:08x}.tmp", std::random_device()());
  error = write_in_place(temporary, bytes, "wbx");
  if (!error) fs::rename(temporary, target, error);
  if (error) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
  }
  return error;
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

Status write_file(const fs::path& file, std::string_view bytes) {
  std::error_code absent;
  const bool is_device = fs::is_other(file, absent);
  const std::error_code error = is_device ? write_in_place(file, bytes, "wb") : replace(file, bytes);
  if (error) return io_failure("write", file, error);
  return {};
}

}  // namespace druse
