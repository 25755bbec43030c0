// Members of plain objects, which TypeScript has checked and completed.
#pragma once

#include <cstdint>

#include "binding.h"

namespace druse::web {

inline bool has(const val& object, const char* key) { return !object[key].isUndefined(); }

inline double number_of(const val& object, const char* key) { return object[key].as<double>(); }
inline float float_of(const val& object, const char* key) {
  return static_cast<float>(number_of(object, key));
}
inline std::uint32_t count_of(const val& object, const char* key) {
  return static_cast<std::uint32_t>(number_of(object, key));
}
inline bool flag_of(const val& object, const char* key) { return object[key].isTrue(); }

/// What `choice()` of checks.ts gave.
template <typename Enumeration>
Enumeration choice_of(const val& object, const char* key) {
  return static_cast<Enumeration>(count_of(object, key));
}

}  // namespace druse::web
