#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/context.h"
#include "gpu/handle.h"

namespace druse::gpu {

struct BufferSpec {
  std::uint64_t size = 0;
  WGPUBufferUsage usage = WGPUBufferUsage_Storage;

  bool operator==(const BufferSpec&) const = default;
};

/// A texture with a view of the whole of it.
struct ViewedTexture {
  Texture texture;
  TextureView view;
};

/// Reuses resources by size bucket, so that steady frames create none and allocate nothing.
///
/// A resource is at least as large as was asked for, and keeps its old contents. At its cap the pool evicts
/// idle resources, least recently acquired first; if that is not enough it makes one for that use alone and
/// counts it in `pool_overflows`. It never fails and never holds more than its cap.
template <typename Spec, typename Resource>
class Pool {
 public:
  /// The resource is in use while any copy of its lease lives, and a lease may outlive the pool. Keep it
  /// until the last command that reads it is recorded. Queue writes run ahead of a whole submit, so
  /// if the next user writes that way, keep it until then.
  using Lease = std::shared_ptr<const Resource>;

  Pool(Context& context, std::uint64_t cap_bytes);

  Lease acquire(const Spec& spec);
  /// The same without rounding up, for those who depend on the size.
  Lease acquire_exact(const Spec& bucket);
  /// Frees every resource that is not in use.
  void trim();

  /// Held by the pool, whether in use or idle.
  std::uint64_t bytes() const { return bytes_; }

 private:
  struct Entry {
    Spec bucket;
    Lease resource;
    std::uint64_t last_use = 0;

    bool idle() const { return resource.use_count() == 1; }
  };

  bool evict_one();

  std::shared_ptr<Context> context_;
  std::vector<Entry> entries_;
  std::uint64_t cap_bytes_;
  std::uint64_t bytes_ = 0;
  std::uint64_t uses_ = 0;
};

using BufferPool = Pool<BufferSpec, Buffer>;
using TexturePool = Pool<TextureSpec, ViewedTexture>;

extern template class Pool<BufferSpec, Buffer>;
extern template class Pool<TextureSpec, ViewedTexture>;

}  // namespace druse::gpu
