#include "gpu/pool.h"

#include <algorithm>
#include <utility>

namespace druse::gpu {

TexturePool::TexturePool(Context& context, std::uint64_t cap_bytes)
    : context_(context.shared_from_this()), cap_bytes_(cap_bytes) {}

TexturePool::Lease TexturePool::acquire(const TextureSpec& spec) {
  std::uint64_t idle_bytes = 0;
  for (Entry& entry : entries_) {
    if (!entry.idle()) continue;
    if (entry.lease->texture.spec() == spec) {
      entry.last_use = ++uses_;
      return entry.lease;
    }
    idle_bytes += entry.bytes();
  }

  // Evicting for a texture that still would not fit would only lose the others.
  const std::uint64_t size = size_in_bytes(spec);
  if (bytes_ - idle_bytes + size > cap_bytes_) {
    ++context_->counters().pool_overflows;
    return create(spec);
  }
  while (bytes_ + size > cap_bytes_) evict_one();
  const std::uint64_t failures = context_->memory().failures();
  Lease lease = create(spec);
  if (context_->memory().failures() == failures) {
    bytes_ += size;
    entries_.push_back({lease, ++uses_});
  }
  return lease;
}

TexturePool::Lease TexturePool::create(const TextureSpec& spec) {
  Texture texture = context_->create_texture("pooled texture", spec);
  TextureView view = context_->create_view(texture);
  return std::make_shared<ViewedTexture>(std::move(texture), std::move(view));
}

void TexturePool::evict_one() {
  const auto oldest = std::ranges::min_element(
      entries_, {}, [](const Entry& entry) { return std::pair(!entry.idle(), entry.last_use); });
  bytes_ -= oldest->bytes();
  entries_.erase(oldest);
}

}  // namespace druse::gpu
