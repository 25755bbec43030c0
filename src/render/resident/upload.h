#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/handle.h"
#include "render/resident/arena.h"

namespace druse::render {

/// A frame's one buffer write: its uniforms, and then the patches that patch.wgsl carries to the arenas.
class Upload {
 public:
  /// What uniform offsets must be multiples of.
  static constexpr std::uint32_t kAlignment = 256;

  Upload();

  void begin();
  /// Where the next add() will put its bytes.
  std::uint32_t next_offset() const;
  std::uint32_t add(std::span<const std::byte> bytes);
  /// Takes the arenas' changes, and writes unless the buffer already holds it all. Returns the number of
  /// patches.
  std::uint32_t send(gpu::Context& context, Arenas& arenas);

  const gpu::Buffer& buffer() const { return buffer_; }

 private:
  std::uint32_t add_patches(Arenas& arenas);

  std::vector<Arena::Unit> units_;
  std::vector<Arena::Unit> sent_uniforms_;
  gpu::Buffer buffer_;
};

}  // namespace druse::render
