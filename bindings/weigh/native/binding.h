// What all of this module's glue shares. src/core.ts is its other half.
#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <utility>

#include "druse/result.h"

namespace druse::weigh_module {

using emscripten::val;

/// `{value}` or `{error}`, for unwrap() in core.ts. An exception of JavaScript's would leave C++ frames on
/// the stack.
template <typename T>
val outcome(Result<T> result) {
  val object = val::object();
  if (result) {
    object.set("value", std::move(*result));
  } else {
    object.set("error", result.error().message);
  }
  return object;
}

}  // namespace druse::weigh_module
