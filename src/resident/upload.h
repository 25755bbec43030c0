#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/handle.h"
#include "resident/arena.h"

namespace druse::resident {

/// A frame's one buffer write: its uniforms, and then the patches that patch.wgsl carries to the arenas.
class Upload {
 public:
  /// What uniform offsets must be multiples of.
  static constexpr std::uint32_t kAlignment = 256;

  /// What one dispatch of patch.wgsl carries.
  struct Patches {
    std::uint32_t table_offset = 0;
    std::uint32_t count = 0;
  };

  Upload();

  void begin();
  /// Where the next add() will put its bytes.
  std::uint32_t next_offset() const;
  std::uint32_t add(std::span<const std::byte> bytes);
  /// Keeps a value of the record at this address, for a dispatch in the middle of the frame. The last that a
  /// frame keeps of a record must also be written to the arena.
  void keep_record(std::uint32_t address, std::span<const std::byte> record);
  /// All that was kept since the last call.
  Patches add_kept_records();
  /// Adds the arenas' changes, and writes unless the buffer already holds it all. Returns the number of
  /// patches there, or 0 if none is needed.
  std::uint32_t send(gpu::Context& context, const Arenas& arenas);

  const gpu::Buffer& buffer() const { return buffer_; }

 private:
  std::uint32_t add_patches(const Arenas& arenas);

  std::vector<Arena::Unit> units_;
  std::vector<Arena::Unit> kept_patches_;
  std::vector<Arena::Unit> sent_uniforms_;
  std::uint32_t sent_patches_ = 0;
  gpu::Buffer buffer_;
};

}  // namespace druse::resident
