#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>

namespace druse::detail {

/// A vector that holds its first `InlineCapacity` items without the heap.
/// Assigning to one with enough capacity allocates nothing.
template <typename T, std::size_t InlineCapacity>
class InlineVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  InlineVector() = default;
  InlineVector(const InlineVector& other) { assign(other); }
  InlineVector(InlineVector&& other) noexcept { take(other); }
  ~InlineVector() { release(); }

  InlineVector& operator=(const InlineVector& other) {
    if (this != &other) assign(other);
    return *this;
  }
  InlineVector& operator=(InlineVector&& other) noexcept {
    if (this != &other) take(other);
    return *this;
  }

  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  const T& back() const { return data_[size_ - 1]; }
  const T& operator[](std::size_t index) const { return data_[index]; }

  void clear() { size_ = 0; }

  void push_back(T item) {
    if (size_ == capacity_) reserve(2 * capacity_);
    std::construct_at(data_ + size_++, item);
  }

  void reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    T* grown = std::allocator<T>().allocate(capacity);
    std::memcpy(grown, data_, size_ * sizeof(T));
    release();
    data_ = grown;
    capacity_ = capacity;
  }

  bool operator==(const InlineVector& other) const {
    if (size_ != other.size_) return false;
    for (std::size_t index = 0; index < size_; ++index) {
      if (data_[index] != other.data_[index]) return false;
    }
    return true;
  }

 private:
  T* inline_data() { return reinterpret_cast<T*>(storage_); }
  bool on_heap() const { return capacity_ > InlineCapacity; }

  void release() {
    if (on_heap()) std::allocator<T>().deallocate(data_, capacity_);
  }

  void assign(const InlineVector& other) {
    size_ = 0;
    reserve(other.size_);
    std::memcpy(data_, other.data_, other.size_ * sizeof(T));
    size_ = other.size_;
  }

  void take(InlineVector& other) noexcept {
    if (other.on_heap()) {
      release();
      data_ = other.data_;
      capacity_ = other.capacity_;
      other.data_ = other.inline_data();
      other.capacity_ = InlineCapacity;
    } else {
      std::memcpy(data_, other.data_, other.size_ * sizeof(T));
    }
    size_ = other.size_;
    other.size_ = 0;
  }

  // Raw bytes, so that making a vector does not first zero items that it will overwrite.
  alignas(T) std::byte storage_[InlineCapacity * sizeof(T)];  // NOLINT(modernize-avoid-c-arrays)
  T* data_ = inline_data();
  std::size_t size_ = 0;
  std::size_t capacity_ = InlineCapacity;
};

}  // namespace druse::detail
