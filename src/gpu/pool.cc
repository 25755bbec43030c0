#include "gpu/pool.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace druse::gpu {
namespace {

constexpr std::uint64_t kSmallestBufferBytes = 256;
constexpr std::uint32_t kSmallestTextureSide = 64;

/// Rounds up to one of two sizes an octave, wasting a third at most, but never past `limit`.
template <typename Size>
Size bucket_size(Size size, Size smallest, Size limit) {
  if (size >= limit) return size;
  const Size step = std::max<Size>(std::bit_floor(size) / 2, smallest);
  return std::clamp<Size>((size + step - 1) / step * step, smallest, limit);
}

BufferSpec bucket_of(BufferSpec spec, const WGPULimits& limits) {
  spec.size = bucket_size(spec.size, kSmallestBufferBytes, limits.maxBufferSize);
  return spec;
}

TextureSpec bucket_of(TextureSpec spec, const WGPULimits& limits) {
  spec.width = bucket_size(spec.width, kSmallestTextureSide, limits.maxTextureDimension2D);
  spec.height = bucket_size(spec.height, kSmallestTextureSide, limits.maxTextureDimension2D);
  return spec;
}

std::uint64_t size_in_bytes(const BufferSpec& spec) { return spec.size; }

Buffer create(Context& context, const BufferSpec& spec) {
  return context.create_buffer("pooled buffer", spec.size, spec.usage);
}

ViewedTexture create(Context& context, const TextureSpec& spec) {
  Texture texture = context.create_texture("pooled texture", spec);
  TextureView view = context.create_view(texture);
  return {.texture = std::move(texture), .view = std::move(view)};
}

}  // namespace

template <typename Spec, typename Resource>
Pool<Spec, Resource>::Pool(Context& context, std::uint64_t cap_bytes)
    : context_(context.shared_from_this()), cap_bytes_(cap_bytes) {}

template <typename Spec, typename Resource>
auto Pool<Spec, Resource>::acquire(const Spec& spec) -> Lease {
  return acquire_exact(bucket_of(spec, context_->limits()));
}

template <typename Spec, typename Resource>
auto Pool<Spec, Resource>::acquire_exact(const Spec& bucket) -> Lease {
  const std::uint64_t size = size_in_bytes(bucket);
  std::uint64_t idle_bytes = 0;
  for (Entry& entry : entries_) {
    if (!entry.idle()) continue;
    if (entry.bucket == bucket) {
      entry.last_use = ++uses_;
      return entry.resource;
    }
    idle_bytes += size_in_bytes(entry.bucket);
  }

  // Evicting for a resource that still would not fit would only lose the others.
  if (bytes_ - idle_bytes + size > cap_bytes_) {
    ++context_->counters().pool_overflows;
    return std::make_shared<Resource>(create(*context_, bucket));
  }
  while (bytes_ + size > cap_bytes_) evict_one();
  bytes_ += size;
  entries_.push_back({.bucket = bucket,
                      .resource = std::make_shared<Resource>(create(*context_, bucket)),
                      .last_use = ++uses_});
  return entries_.back().resource;
}

template <typename Spec, typename Resource>
bool Pool<Spec, Resource>::evict_one() {
  const auto oldest = std::ranges::min_element(
      entries_, {}, [](const Entry& entry) { return std::pair(!entry.idle(), entry.last_use); });
  if (oldest == entries_.end() || !oldest->idle()) return false;
  bytes_ -= size_in_bytes(oldest->bucket);
  entries_.erase(oldest);
  return true;
}

template <typename Spec, typename Resource>
void Pool<Spec, Resource>::trim() {
  while (evict_one()) {
  }
}

template class Pool<BufferSpec, Buffer>;
template class Pool<TextureSpec, ViewedTexture>;

}  // namespace druse::gpu
