#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "druse/result.h"
#include "gpu/handle.h"
#include "gpu/range_allocator.h"
#include "resident/records.h"

namespace druse::resident {

/// A suballocated GPU array with a copy on the CPU. A write marks only the bytes that it changes, so
/// callers can rewrite whole records and still upload nothing.
class Arena {
 public:
  using Unit = std::uint64_t;
  /// Counts the changes since the arena was made.
  using Mark = std::uint64_t;

  /// In Units.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  Arena(std::string_view label, std::uint32_t element_bytes);

  /// The elements keep whatever was written to them before.
  std::uint32_t allocate(std::size_t count);
  /// Makes room on the CPU for this many more, so that allocating them copies nothing.
  void reserve(std::size_t count) { mirror_.reserve(mirror_.size() + count * element_units_); }
  void free(std::uint32_t first, std::size_t count);
  /// One past the last allocated element.
  std::uint32_t end() const { return static_cast<std::uint32_t>(allocator_.end()); }

  /// `offset_bytes` is from the start of the element, in whole Units.
  template <typename Record>
  void write(std::uint32_t element, const Record& record, std::uint32_t offset_bytes = 0) {
    constexpr std::size_t kUnits = sizeof(Record) / sizeof(Unit);
    static_assert(sizeof(Record) % sizeof(Unit) == 0 && kUnits <= 32);
    const std::uint32_t first = element * element_units_ + offset_bytes / std::uint32_t{sizeof(Unit)};
    assert(offset_bytes % sizeof(Unit) == 0 && first + kUnits <= mirror_.size());
    const auto units = std::bit_cast<std::array<Unit, kUnits>>(record);
    Unit* held = &mirror_[first];
    std::uint32_t differing = 0;
#pragma GCC unroll 32
    for (std::uint32_t i = 0; i < kUnits; ++i) {
      differing |= (std::exchange(held[i], units[i]) != units[i] ? 1U : 0U) << i;
    }
    if (outgrown()) return;
    for (; differing != 0; differing &= differing - 1) note_change(first + std::countr_zero(differing));
  }
  void write_bytes(std::uint32_t element, std::span<const std::byte> bytes);

  template <typename Record>
  Record read(std::uint32_t element) const {
    Record record;
    std::memcpy(static_cast<void*>(&record), &mirror_[std::size_t{element} * element_units_], sizeof record);
    return record;
  }

  /// Starts to fetch the element into the CPU's cache.
  void prefetch(std::uint32_t element) const {
    __builtin_prefetch(&mirror_[std::size_t{element} * element_units_]);
  }

  /// Grows the buffer if it must. Then, or after huge edits, it writes the contents itself and leaves no
  /// changes. The contents must be within the device's limit for a binding.
  void fit(gpu::Context& context);
  /// What may differ between the buffer and contents().
  std::span<const Range> changes() const { return changes_; }
  bool has_unsent_changes() const { return changes_.size() != sent_; }
  /// All the changes are on their way. They stay listed until they are known to have arrived.
  void mark_sent() { sent_ = changes_.size(); }
  Mark sent_mark() const { return forgotten_ + sent_; }
  /// Those before the mark have arrived.
  void forget_changes(Mark mark);
  std::span<const Unit> contents() const { return mirror_; }
  std::uint64_t bytes() const { return mirror_.size() * sizeof(Unit); }
  std::string_view label() const { return label_; }
  const gpu::Buffer& buffer() const { return buffer_; }

 private:
  bool outgrown() const { return bytes() > buffer_.size(); }
  void note_change(std::uint32_t unit) {
    ++changed_units_;
    // A gap of one unit costs as much as a new patch.
    if (has_unsent_changes() && unit >= changes_.back().first && unit <= changes_.back().end + 1) {
      changes_.back().end = std::max(changes_.back().end, unit + 1);
    } else {
      changes_.emplace_back(unit, unit + 1);
    }
  }

  std::string_view label_;
  std::uint32_t element_units_;
  gpu::RangeAllocator allocator_;
  std::vector<Unit> mirror_;
  std::vector<Range> changes_;
  std::size_t sent_ = 0;  ///< Among `changes_`.
  Mark forgotten_ = 0;
  std::size_t changed_units_ = 0;
  gpu::Buffer buffer_;
};

/// All that the GPU holds of one scene, but for its images.
struct Arenas {
  /// Address 0 of the two heaps means none.
  explicit Arenas(std::uint64_t max_bytes_each) : max_bytes(max_bytes_each) {
    records.allocate(1);
    geometry.allocate(1);
  }

  std::array<Arena*, 4> all() { return {&records, &draws, &geometry, &jobs}; }
  std::array<const Arena*, 4> all() const { return {&records, &draws, &geometry, &jobs}; }
  bool is_past_limit() const {
    return std::max(std::max(records.bytes(), draws.bytes()), std::max(geometry.bytes(), jobs.bytes())) >
           max_bytes;
  }
  [[nodiscard]] Status check_size() const;

  std::uint64_t max_bytes;  ///< Of each.
  Arena records{"nodes and paints", kWordBytes};
  Arena draws{"fills and strokes", sizeof(DrawRecord)};
  Arena geometry{"paths", kWordBytes};
  Arena jobs{"path chunks", sizeof(JobRecord)};
};

}  // namespace druse::resident
