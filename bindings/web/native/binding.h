// What all of the web package's glue shares. src/core.ts is its other half.
#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <memory>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "druse/result.h"
#include "druse/scene.h"

namespace druse::web {

using emscripten::val;

/// The scene of a document, or a bare one.
using SceneRef = std::shared_ptr<Scene>;

/// The base of what can be drawn. Bind a class with `emscripten::base<Content>`, and a function that takes a
/// `const Content&` takes that too.
struct Content {
  explicit Content(SceneRef drawn) : scene(std::move(drawn)) {}
  virtual ~Content() = default;

  SceneRef scene;
};

/// The object `host` of core.ts.
val host();

/// Makes the bound function that is running throw a DruseError when it returns.
void report(const Error& error);
void report_out_of_memory();

/// Ends a guarded function with an error, from any depth of the glue. It must not pass through the library.
[[noreturn]] void raise(Error error);

/// Throws std::bad_alloc if malloc() has failed in this call. C libraries pass that off as a damaged file.
void check_allocations();

/// The value of a Result, or else raise().
template <typename T>
T checked(Result<T>&& result) {
  if (!result) raise(std::move(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

namespace detail {

/// Calls `body(context)`, and reports what it throws. One copy of the handlers serves all functions.
void call_guarded(void (*body)(void*), void* context);

template <typename Body>
void call_guarded(Body body) {
  call_guarded([](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
}

template <typename T>
T unwrapped(T&& value) {
  return std::forward<T>(value);
}
template <typename T>
T unwrapped(Result<T>&& result) {
  return checked(std::move(result));
}

template <auto Function>
struct Guard;

template <typename Returned, typename... Parameters, Returned (*Function)(Parameters...)>
struct Guard<Function> {
  static auto call(Parameters... parameters) {
    const auto run = [&] {
      if constexpr (std::is_void_v<Returned>) {
        Function(std::forward<Parameters>(parameters)...);
      } else {
        return unwrapped(Function(std::forward<Parameters>(parameters)...));
      }
    };
    if constexpr (std::is_void_v<decltype(run())>) {
      call_guarded(run);
    } else {
      decltype(run()) value = {};
      call_guarded([&] { value = run(); });
      return value;
    }
  }
};

}  // namespace detail

/// A free function, made fit for Embind. A Result or a Status that it returns is unwrapped. Its error, one
/// from raise() and a lack of memory each become a DruseError. With an object as its first parameter it is a
/// method:
///
///     emscripten::class_<Drawing>("Drawing").function("seek", guarded<seek>);
///
/// Embind converts parameters before the guard is up, and does not check for memory. So take text and bytes
/// of any length as a `val`, and read them with values.h.
template <auto Function>
constexpr auto guarded = &detail::Guard<Function>::call;  // NOLINT(readability-identifier-naming)

}  // namespace druse::web
