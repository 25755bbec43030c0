// Plain values, to and from JavaScript. TypeScript has checked those that come in.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binding.h"
#include "druse/color.h"
#include "druse/geometry.h"

namespace druse::web {

/// A message of the library's, with its advice in terms of the package's options.
std::string advised(std::string message);

val to_js(std::string_view utf8);
val to_js(Point point);
val to_js(const Rect& rect);
val to_js(const Transform& transform);
val to_js(const SourceLocation& location);
val to_js(const Warning& warning);

/// Null for nothing.
template <typename T>
val to_js(const std::optional<T>& value) {
  return value ? to_js(*value) : val::null();
}

/// A Uint8Array of JavaScript's own.
val copy_to_js(std::span<const std::uint8_t> bytes);

/// A string, in UTF-8.
std::string text_from(const val& string);
/// A Uint8Array.
std::string bytes_from(const val& array);
Point point_from(const val& point);
Rect rect_from(const val& rect);
Transform transform_from(const val& matrix);
/// Any CSS colour. It raises an error for a string that is none.
Color color_from(const val& css);

/// A typed array or an array of numbers, converted as by a typed array's set().
template <typename Number>
std::vector<Number> numbers_from(const val& array) {
  std::vector<Number> numbers(array["length"].as<std::size_t>());
  val(emscripten::typed_memory_view(numbers.size(), numbers.data())).call<void>("set", array);
  return numbers;
}

}  // namespace druse::web
