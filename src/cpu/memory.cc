#include "cpu/memory.h"

#include <new>

#include "cpu/stop.h"

namespace druse::cpu {

Memory::Allocation::Allocation(Memory& memory, std::size_t bytes) : memory_(&memory), size_(bytes) {
  const std::scoped_lock lock(memory.mutex_);
  Result<Charge> charge = memory.budget_.charge("working memory", bytes);
  if (!charge) throw Stop{std::move(charge.error())};
  const std::size_t vectors = (bytes + kVectorBytes - 1) / kVectorBytes + 1;
  data_ = static_cast<std::byte*>(::operator new(vectors * kVectorBytes, std::align_val_t{kVectorBytes}));
  charge_ = std::move(*charge);
}

Memory::Allocation& Memory::Allocation::operator=(Allocation&& other) noexcept {
  std::swap(memory_, other.memory_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(charge_, other.charge_);
  return *this;
}

Memory::Allocation::~Allocation() {
  if (data_ == nullptr) return;
  ::operator delete(data_, std::align_val_t{kVectorBytes});
  const std::scoped_lock lock(memory_->mutex_);
  charge_.reset();
}

void Arena::reset() {
  std::ranges::fill(cursors_, Cursor{});
  peak_bytes_ = bytes();
  slab_ = slab_offset_ = used_bytes_ = 0;
}

void Arena::grow_ahead(std::size_t bytes) {
  if (std::exchange(has_grown_, false) && bytes > capacity_ && bytes < memory_.budget().limit_bytes() / 16)
    capacity_ += slabs_.emplace_back(memory_, std::max(bytes - capacity_, kPageBytes)).size();
}

std::span<std::byte> Arena::take(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  for (; slab_ < slabs_.size() && slab_offset_ + bytes > slabs_[slab_].size(); ++slab_) slab_offset_ = 0;
  if (slab_ == slabs_.size()) {
    capacity_ +=
        slabs_.emplace_back(memory_, std::max({bytes, capacity_ / 2, first_bytes_, 4 * kPageBytes})).size();
    has_grown_ = true;
  }
  used_bytes_ += bytes;
  return {slabs_[slab_].data() + std::exchange(slab_offset_, slab_offset_ + bytes), bytes};
}

}  // namespace druse::cpu
