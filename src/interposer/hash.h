#pragma once

#include <cstddef>
#include <functional>

namespace druse::interposer {

template <typename... Values>
std::size_t hash_of(const Values&... values) {
  constexpr std::size_t kFnvPrime = 0x100000001b3;
  std::size_t hash = 1;
  ((hash = hash * kFnvPrime + std::hash<Values>()(values)), ...);
  return hash ^ (hash >> 29U);
}

}  // namespace druse::interposer
