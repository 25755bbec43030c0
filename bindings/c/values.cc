#include "values.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <new>

#include "druse/version.h"

namespace druse::c {
namespace {

/// No struct will grow this far, so a larger size was never set.
constexpr std::size_t kLargestStruct = 4096;

}  // namespace

std::size_t stated_size(const void* caller, std::string_view name) {
  const std::size_t size = *static_cast<const std::size_t*>(required(caller, name));
  if (size == 0 || size % sizeof(std::size_t) != 0 || size > kLargestStruct) {
    throw Misuse{std::string(name) + "->struct_size is " + std::to_string(size) +
                 ": set it to the struct's sizeof"};
  }
  return size;
}

void read_struct(const void* caller, std::span<std::byte> ours, std::string_view name) {
  const std::span theirs(static_cast<const std::byte*>(caller), stated_size(caller, name));
  const std::size_t common = std::min(theirs.size(), ours.size());
  if (std::ranges::any_of(theirs.subspan(common), [](std::byte byte) { return byte != std::byte{0}; })) {
    throw Misuse{std::string(name) + " sets a member that Druse " + std::string(version()) + " does not have",
                 ErrorCode::kUnsupported};
  }
  std::memcpy(ours.data(), theirs.data(), common);
}

void write_struct(std::span<const std::byte> ours, void* caller, std::string_view name) {
  const std::size_t size = stated_size(caller, name);
  std::memset(caller, 0, size);
  std::memcpy(caller, ours.data(), std::min(size, ours.size()));
  *static_cast<std::size_t*>(caller) = size;
}

void assign(std::uint64_t& value, std::uint64_t option) {
  if (option != 0) value = option;
}

void assign(double& value, double option, std::string_view name) {
  if (!std::isfinite(option) || option < 0) throw Misuse{std::string(name) + " is negative or not finite"};
  if (option != 0) value = option;
}

void check_index(std::size_t index, std::size_t count) {
  if (index >= count)
    throw Misuse{"index " + std::to_string(index) + " is not below " + std::to_string(count)};
}

std::size_t check_pixels(const void* pixels, std::size_t size, std::uint32_t width_px,
                         std::uint32_t height_px) {
  required(pixels, "pixels");
  const std::uint64_t count = std::uint64_t{width_px} * height_px;
  if (count > size / 4) {
    throw Misuse{std::to_string(size) + " bytes do not hold " + std::to_string(width_px) + " x " +
                 std::to_string(height_px) + " pixels of 4 bytes"};
  }
  return count * 4;
}

druse_buffer to_buffer(std::string_view bytes) {
  auto* data = static_cast<char*>(std::malloc(bytes.size() + 1));
  if (data == nullptr) throw std::bad_alloc();
  *std::ranges::copy(bytes, data).out = 0;
  return {data, bytes.size()};
}

std::string to_text(const char* text) { return text != nullptr ? text : ""; }

StringList::StringList(std::vector<std::string> texts)
    : texts_(std::move(texts)), pointers_(texts_.size() + 1) {
  std::ranges::transform(texts_, pointers_.begin(), [](const std::string& text) { return text.c_str(); });
}

}  // namespace druse::c

void druse_buffer_free(druse_buffer* buffer) {
  if (buffer != nullptr) std::free(std::exchange(*buffer, {}).data);
}
