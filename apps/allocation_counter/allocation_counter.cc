#include "allocation_counter.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace druse {
namespace {

thread_local std::uint64_t allocations = 0;

void* counted(void* memory) {
  ++allocations;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

std::uint64_t heap_allocations() { return allocations; }

}  // namespace druse

// The standard library's other forms call these.

void* operator new(std::size_t size) { return druse::counted(std::malloc(std::max<std::size_t>(size, 1))); }

// AddressSanitizer has its own of this, which would not pair with free().
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++druse::allocations;
  return std::malloc(std::max<std::size_t>(size, 1));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  return druse::counted(
      std::aligned_alloc(static_cast<std::size_t>(alignment), std::max<std::size_t>(size, 1)));
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
