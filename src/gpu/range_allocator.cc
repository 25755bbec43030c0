#include "gpu/range_allocator.h"

#include <iterator>

namespace druse::gpu {

std::uint64_t RangeAllocator::allocate(std::uint64_t size) {
  if (size == 0) return 0;
  const auto fit = holes_by_size_.lower_bound({size, 0});
  if (fit == holes_by_size_.end()) return std::exchange(end_, end_ + size);
  const auto [hole_size, offset] = *fit;
  remove_hole(size_by_offset_.find(offset));
  if (hole_size > size) add_hole(offset + size, hole_size - size);
  return offset;
}

void RangeAllocator::free(std::uint64_t offset, std::uint64_t size) {
  if (size == 0) return;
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
  if (!spare_by_offset_) {
    size_by_offset_.emplace(offset, size);
    holes_by_size_.emplace(size, offset);
    return;
  }
  spare_by_offset_.key() = offset;
  spare_by_offset_.mapped() = size;
  spare_by_size_.value() = {size, offset};
  size_by_offset_.insert(std::exchange(spare_by_offset_, {}));
  holes_by_size_.insert(std::exchange(spare_by_size_, {}));
}

void RangeAllocator::remove_hole(Holes::iterator hole) {
  spare_by_size_ = holes_by_size_.extract({hole->second, hole->first});
  spare_by_offset_ = size_by_offset_.extract(hole);
}

}  // namespace druse::gpu
