#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "druse/result.h"

namespace druse {

/// The whole of a file. One longer than `max_bytes` is refused.
Result<std::string> read_file(const std::filesystem::path& file,
                              std::uint64_t max_bytes = std::numeric_limits<std::uint64_t>::max());

struct StreamCloser {
  void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
};

/// Writes under a temporary name and renames, so a failure leaves an existing file whole, and success
/// leaves it its permissions. A symbolic link is written through, and a device or pipe is written in place.
class OutputFile {
 public:
  OutputFile() = default;
  /// Removes what was written, unless commit() succeeded.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Call each in turn, and none after an error.
  Status open(const std::filesystem::path& file);
  Status write(std::string_view bytes);
  Status commit();

 private:
  std::filesystem::path file_;
  std::filesystem::path target_;     ///< `file_` with its links followed.
  std::filesystem::path temporary_;  ///< Empty when writing in place.
  std::unique_ptr<std::FILE, StreamCloser> stream_;
  bool replaces_ = false;
};

/// Through an OutputFile.
Status write_file(const std::filesystem::path& file, std::string_view bytes);

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace druse
