#include "binding.h"

#include <emscripten/heap.h>
#include <malloc.h>

#include <cerrno>

#include "values.h"

namespace druse::web {
namespace {

/// Carries an error from raise() to the guard.
struct Raised {
  Error error;
};

val heap_use() {
  val use = val::object();
  use.set("reservedBytes", emscripten_get_heap_size());
  use.set("usedBytes", static_cast<std::size_t>(mallinfo().uordblks));
  return use;
}

}  // namespace

val host() { return val::module_property("host"); }

void report(const Error& error) {
  host().call<void>("fail", to_js(to_string(error.code)), to_js(advised(error.message)),
                    to_js(error.location));
}

void report_out_of_memory() {
  host().call<void>("fail", to_js(to_string(ErrorCode::kOutOfMemory)),
                    val("WebAssembly's memory is full (dispose of what is no longer needed)"), val::object());
}

void raise(Error error) { throw Raised{std::move(error)}; }

void check_allocations() {
  if (errno == ENOMEM) throw std::bad_alloc();
}

void detail::call_guarded(void (*body)(void*), void* context) try {
  try {
    errno = 0;
    body(context);
  } catch (const Raised& raised) {
    if (raised.error.code == ErrorCode::kParse) check_allocations();
    report(raised.error);
  }
} catch (const std::bad_alloc&) {
  report_out_of_memory();
} catch (const std::length_error&) {  // A container's size does not fit in 32 bits.
  report_out_of_memory();
}

EMSCRIPTEN_BINDINGS(binding) {
  emscripten::class_<Content>("Content");
  emscripten::function("heapUse", guarded<heap_use>);
}

}  // namespace druse::web
