#include "gpu/range_allocator.h"

#include <iterator>

namespace druse::gpu {

std::uint64_t RangeAllocator::allocate(std::uint64_t size) {
  if (size == 0) return 0;
  allocated_ += size;
  const auto fit = holes_by_size_.lower_bound({size, 0});
  if (fit == holes_by_size_.end()) return std::exchange(end_, end_ + size);
  const auto [hole_size, offset] = *fit;
  remove_hole(size_by_offset_.find(offset));
  if (hole_size > size) add_hole(offset + size, hole_size - size);
  return offset;
}

void RangeAllocator::free(std::uint64_t offset, std::uint64_t size) {
  if (size == 0) return;
  allocated_ -= size;
  const auto next = size_by_offset_.lower_bound(offset);
  if (next != size_by_offset_.begin()) {
    if (const auto previous = std::prev(next); previous->first + previous->second == offset) {
      offset = previous->first;
      size += previous->second;
      remove_hole(previous);
    }
  }
  if (next != size_by_offset_.end() && next->first == offset + size) {
    size += next->second;
    remove_hole(next);
  }
  if (offset + size == end_) {
    end_ = offset;
  } else {
    add_hole(offset, size);
  }
}

void RangeAllocator::add_hole(std::uint64_t offset, std::uint64_t size) {
  size_by_offset_.emplace(offset, size);
  holes_by_size_.emplace(size, offset);
}

void RangeAllocator::remove_hole(Holes::iterator hole) {
  holes_by_size_.erase({hole->second, hole->first});
  size_by_offset_.erase(hole);
}

}  // namespace druse::gpu
