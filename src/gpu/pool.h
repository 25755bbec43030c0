#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/context.h"
#include "gpu/handle.h"

namespace druse::gpu {

/// A texture with a view of the whole of it.
struct ViewedTexture {
  Texture texture;
  TextureView view;
};

/// Reuses textures, so that steady frames create none and allocate nothing.
///
/// A texture keeps its old contents. At its cap the pool evicts idle textures, least recently acquired first;
/// if that is not enough it makes one for that use alone and counts it in `pool_overflows`. It never holds
/// more than its cap, nor a texture that was refused its memory.
class TexturePool {
 public:
  /// The texture is in use while any copy of its lease lives, and a lease may outlive the pool. Keep it
  /// until the last command that reads it is recorded. Queue writes run ahead of a whole submit, so
  /// if the next user writes that way, keep it until then.
  using Lease = std::shared_ptr<const ViewedTexture>;

  TexturePool(Context& context, std::uint64_t cap_bytes);

  Lease acquire(const TextureSpec& spec);

  /// Held by the pool, whether in use or idle.
  std::uint64_t bytes() const { return bytes_; }

 private:
  struct Entry {
    Lease lease;
    std::uint64_t last_use = 0;

    bool idle() const { return lease.use_count() == 1; }
    std::uint64_t bytes() const { return size_in_bytes(lease->texture.spec()); }
  };

  Lease create(const TextureSpec& spec);
  void evict_one();

  std::shared_ptr<Context> context_;
  std::vector<Entry> entries_;
  std::uint64_t cap_bytes_;
  std::uint64_t bytes_ = 0;
  std::uint64_t uses_ = 0;
};

}  // namespace druse::gpu
