#pragma once

// Calls into JavaScript that never let one of its exceptions through C++ frames.

#include <emscripten/val.h>
#include <webgpu.h>

#include <concepts>
#include <cstddef>
#include <expected>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "gpu/handle.h"

namespace druse::gpu::js {

using emscripten::val;

/// An argument or a member, which is converted only when it is used. It owns nothing. That keeps the code
/// small, and no view of the module's memory exists for long enough to see it grow.
class Value {
 public:
  /// `undefined`, which WebGPU takes for a missing argument or member.
  Value() = default;
  Value(bool flag) : held_(flag) {}
  template <typename Number>
    requires std::integral<Number> || std::floating_point<Number>
  Value(Number number) : held_(static_cast<double>(number)) {}
  /// Text that is empty is `undefined`.
  Value(std::string_view text) : held_(text) {}
  Value(const char* text) : held_(std::string_view(text)) {}
  Value(WGPUStringView text) : held_(from_wgpu(text)) {}
  /// A Uint8Array.
  Value(std::span<const std::byte> bytes) : held_(bytes) {}
  Value(const val& object) : held_(&object) {}

  val to_val() const;

 private:
  std::variant<std::monostate, bool, double, std::string_view, std::span<const std::byte>, const val*> held_;
};

/// `undefined` for the number by which webgpu.h says "all" or "none".
template <std::unsigned_integral Number>
Value unless_largest(Number number) {
  return number == static_cast<Number>(-1) ? Value() : Value(number);
}

struct Member {
  const char* name;
  Value value;
};

val object(std::initializer_list<Member> members);
val array(std::initializer_list<Value> values);
void append(const val& array, const Value& value);

/// An array of `convert(item)`.
template <typename Item, typename Convert>
val array(const Item* items, std::size_t count, const Convert& convert) {
  val converted = array({});
  for (const Item& item : std::span(items, count)) append(converted, convert(item));
  return converted;
}

/// What a method returned, or the message of what it threw.
using Outcome = std::expected<val, std::string>;

Outcome try_call(const val& target, const char* method, std::initializer_list<Value> arguments = {});

/// Calls `use` from the event loop with what a promise settles to. Any other value counts as fulfilled.
void when_settled(const Outcome& promise, std::function<void(const Outcome&)> use);
/// Calls `use` once the running script has ended.
void after_this_script(std::function<void(const Outcome&)> use);

/// Copies an ArrayBuffer of the same size.
void copy_bytes(const val& source, std::span<std::byte> destination);

}  // namespace druse::gpu::js
