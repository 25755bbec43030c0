#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <vector>

#include "druse/result.h"

namespace druse::cli {

/// Bytes that wait on the disk, in one file that has no name, so that nothing is left however the program
/// ends. Any thread may call.
class Spool {
 public:
  struct Extent {
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  /// The file is made in `folder` when it is first needed.
  explicit Spool(std::filesystem::path folder);
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  Result<Extent> append(std::span<const std::uint8_t> bytes);
  Result<std::vector<std::uint8_t>> read(Extent extent);

 private:
  std::unexpected<Error> failure() const;

  std::filesystem::path folder_;
  std::mutex mutex_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace druse::cli
