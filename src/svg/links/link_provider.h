#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "druse/result.h"

namespace druse::svg {

/// Where a path leads.
struct LinkTarget {
  /// Absolute, with `.`, `..` and symbolic links resolved as far as it exists. Empty if it cannot be
  /// resolved.
  std::filesystem::path real_path;
  bool is_regular_file = false;
};

/// Supplies the files that documents link to: images, other SVG files, style sheets and fonts. It enforces
/// no policy: Links decides what may be read, by the real paths that this gives. Any thread may call.
class LinkProvider {
 public:
  /// The real path of a folder, or nothing if it does not exist.
  virtual std::optional<std::filesystem::path> resolve_folder(const std::filesystem::path& folder) = 0;
  virtual LinkTarget resolve_file(const std::filesystem::path& file) = 0;
  /// Reads a regular file by its real path. One longer than `max_bytes` is refused with ErrorCode::kLimit.
  [[nodiscard]] virtual Result<std::string> read(const std::filesystem::path& real_path,
                                                 std::uint64_t max_bytes) = 0;

 protected:
  ~LinkProvider() = default;
};

/// Each platform defines this in a file of its own, as native/link_provider_disk.cc does. It lasts as long
/// as the program.
LinkProvider& host_link_provider();

}  // namespace druse::svg
