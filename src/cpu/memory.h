#pragma once

// Working memory that is kept from frame to frame, and counts against the renderer's budget. Where that
// refuses, these throw Stop.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/memory_budget.h"
#include "base/sizes.h"

namespace druse::cpu {

/// That of the widest vector.
inline constexpr std::size_t kVectorBytes = 64;

/// The budget, for use on any thread.
class Memory {
 public:
  /// Uninitialised bytes. They are aligned for a vector, and one can be read past their end.
  class Allocation {
   public:
    Allocation() = default;
    Allocation(Memory& memory, std::size_t bytes);
    Allocation(Allocation&& other) noexcept { *this = std::move(other); }
    Allocation& operator=(Allocation&& other) noexcept;
    ~Allocation();

    std::byte* data() const { return data_; }
    std::size_t size() const { return size_; }

   private:
    Memory* memory_ = nullptr;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    Charge charge_;
  };

  /// Only between the loops of a frame.
  MemoryBudget& budget() { return budget_; }

 private:
  MemoryBudget budget_;
  std::mutex mutex_;
};

/// As std::vector, for plain data, which it leaves uninitialised.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= kVectorBytes);

 public:
  explicit Buffer(Memory& memory) : memory_(&memory) {}

  T* data() const { return reinterpret_cast<T*>(allocation_.data()); }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  T& operator[](std::size_t index) const { return data()[index]; }
  T& back() const { return data()[size_ - 1]; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::size_t bytes() const { return allocation_.size(); }

  void clear() { size_ = 0; }
  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]]
      grow(std::max(count + count / 2, 2 * capacity_));
  }
  /// Takes exactly as much room as `other` has, if that is more.
  void match(const Buffer& other) {
    if (other.capacity_ > capacity_) grow(other.capacity_);
  }
  void resize(std::size_t count) {
    reserve(count);
    size_ = count;
  }
  /// Never shrinks, and zeroes what is new.
  void extend_with_zeros(std::size_t count) {
    if (count <= size_) return;
    reserve(count);
    std::fill(end(), data() + count, T{});
    size_ = count;
  }
  void push_back(const T& value) {
    reserve(size_ + 1);
    data()[size_++] = value;
  }

 private:
  [[gnu::noinline]] void grow(std::size_t capacity) {
    Memory::Allocation larger(*memory_, saturated_size(std::uint64_t{capacity} * sizeof(T)));
    if (size_ != 0) std::memcpy(larger.data(), data(), size_ * sizeof(T));
    allocation_ = std::move(larger);
    capacity_ = capacity;
  }

  Memory* memory_;
  Memory::Allocation allocation_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A bump allocator that threads share. Each takes a page at a time, and nothing is freed but by reset().
class Arena {
 public:
  Arena(Memory& memory, std::size_t threads, std::size_t first_bytes)
      : memory_(memory), first_bytes_(first_bytes), cursors_(threads) {}

  /// Uninitialised. A vector can be read past their end.
  template <typename T>
  T* allocate(std::size_t thread, std::size_t count) {
    static_assert(alignof(T) <= kAlignment);
    const std::size_t bytes =
        (saturated_size(std::uint64_t{count} * sizeof(T)) + kAlignment - 1) / kAlignment * kAlignment;
    std::span<std::byte>& room = cursors_[thread].room;
    if (bytes > room.size()) [[unlikely]] {
      if (bytes > kPageBytes / 4) return reinterpret_cast<T*>(take(bytes).data());
      room = take(kPageBytes);
    }
    return reinterpret_cast<T*>(std::exchange(room, room.subspan(bytes)).data());
  }
  /// Keeps the memory.
  void reset();

  /// If it has grown since the last call, it takes room for this much in all, so that frames much like this
  /// one allocate nothing. What stays untouched costs no memory, but under a limit it would crowd out what is
  /// needed.
  void grow_ahead(std::size_t bytes);

  std::size_t used_bytes() const { return used_bytes_; }
  /// The most that it has used.
  std::size_t bytes() const { return std::max(peak_bytes_, used_bytes_); }

 private:
  static constexpr std::size_t kAlignment = 8;
  static constexpr std::size_t kPageBytes = 16U << 10U;

  struct alignas(kVectorBytes) Cursor {
    std::span<std::byte> room;
  };

  std::span<std::byte> take(std::size_t bytes);

  Memory& memory_;
  std::size_t first_bytes_;
  std::vector<Cursor> cursors_;
  std::mutex mutex_;
  std::vector<Memory::Allocation> slabs_;
  std::size_t slab_ = 0;
  std::size_t slab_offset_ = 0;
  std::size_t used_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  std::size_t capacity_ = 0;
  bool has_grown_ = false;
};

}  // namespace druse::cpu
