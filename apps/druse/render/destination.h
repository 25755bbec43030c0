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
  /// `spool` may be null, and outlives this. With no spool, up to `most_held_bytes` stay in memory until
  /// commit(), so a picture that fails half way leaves nothing even on standard output.
  Destination(std::string output, Spool* spool, std::size_t most_held_bytes);

  Status write(std::span<const std::uint8_t> bytes);
  /// Call it after the last bytes. Until then an existing file is left whole.
  Status commit();
  bool is_spooled() const { return spool_ != nullptr; }

 private:
  Status release_held();
  Status pass_on(std::span<const std::uint8_t> bytes);
  Status write_to_file(std::span<const std::uint8_t> bytes);

  std::string output_;
  Spool* spool_;
  std::size_t most_held_bytes_;
  std::vector<std::uint8_t> held_;
  std::vector<Spool::Extent> spooled_;
  std::optional<AtomicFile> file_;
};

}  // namespace druse::cli
