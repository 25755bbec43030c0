#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace druse::gpu {

/// Hands out ranges of an arena, in whatever unit its owner counts. The arena has no capacity: its owner
/// grows the buffer behind it to end().
class RangeAllocator {
 public:
  /// The offset of `size` units: in the smallest hole that fits, or else, in O(1) without holes, at the end.
  std::uint64_t allocate(std::uint64_t size);
  /// Returns allocated units. Neighbouring holes merge, and a hole at the end lowers the end.
  void free(std::uint64_t offset, std::uint64_t size);

  /// One past the last allocated unit.
  std::uint64_t end() const { return end_; }

 private:
  using Holes = std::map<std::uint64_t, std::uint64_t>;

  void add_hole(std::uint64_t offset, std::uint64_t size);
  void remove_hole(Holes::iterator hole);

  Holes size_by_offset_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> holes_by_size_;  ///< The same holes as (size, offset).
  /// The entries of the last hole that went, so that freeing a range and taking it again allocates nothing.
  Holes::node_type spare_by_offset_;
  decltype(holes_by_size_)::node_type spare_by_size_;
  std::uint64_t end_ = 0;
};

}  // namespace druse::gpu
