#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "druse/atomic_file.h"
#include "render/spool.h"

namespace druse::cli {

/// Where one picture's bytes go: to standard output, to a file, or to a spool on their way to a file. Nothing
/// is opened before the first bytes, so a signal while the picture is drawn leaves no temporary file.
class Destination {
 public:
  /// `spool` may be null, and outlives this. With `holds_bytes` and no spool they stay in memory until
  /// commit(), so a picture that fails half way leaves nothing even on standard output.
  Destination(std::string output, Spool* spool, bool holds_bytes);

  Status write(std::span<const std::uint8_t> bytes);
  /// Call it after the last bytes. Until then an existing file is left whole.
  Status commit();
  bool is_spooled() const { return spool_ != nullptr; }

  bool holds_bytes() const { return held_.has_value(); }

 private:
  Status write_to_file(std::span<const std::uint8_t> bytes);

  std::string output_;
  Spool* spool_;
  std::optional<std::vector<std::uint8_t>> held_;
  std::vector<Spool::Extent> spooled_;
  std::optional<AtomicFile> file_;
};

}  // namespace druse::cli
