#pragma once

#include <cstdint>
#include <filesystem>
#include <system_error>
#include <utility>

namespace druse::cli {

/// Tells when a file has been saved, in place or by a rename.
class WatchedFile {
 public:
  explicit WatchedFile(std::filesystem::path file) : file_(std::move(file)) { changed(); }

  /// Since the last call. A file that is gone has not changed until it is back.
  bool changed() {
    std::error_code error;
    const Stamp now = {std::filesystem::last_write_time(file_, error),
                       std::filesystem::file_size(file_, error)};
    return !error && std::exchange(stamp_, now) != now;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  std::filesystem::path file_;
  Stamp stamp_;
};

}  // namespace druse::cli
