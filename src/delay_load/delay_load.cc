// The stand-in library has no C++ runtime, so for it this file is compiled without exceptions.
#include "delay_load.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

namespace druse::delay_load {

/// stubs_x86_64.s lays these out, and ends the list with one that has no name.
struct Function {
  std::atomic<void*> address;  ///< Where its stub jumps: at first, to what calls druse_bind_function().
  const char* library;
  const char* name;
};

extern "C" Function druse_delayed_functions[];  // NOLINT(*-avoid-c-arrays)

/// Threads may race here. They find the same address, and no library is ever closed.
extern "C" void* druse_bind_function(Function& function) {
  void* library = dlopen(function.library, RTLD_LAZY | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, function.name) : nullptr;
  if (address == nullptr) {
#ifdef __cpp_exceptions
    throw std::runtime_error(std::string("cannot load a library that Druse needs for this: ") + dlerror());
#else
    std::fprintf(stderr, "druse: cannot load a library that %s is in: %s\n", function.name, dlerror());
    std::abort();
#endif
  }
  function.address.store(address, std::memory_order_release);
  return address;
}

void* address_of(const char* function) {
  for (Function* entry = druse_delayed_functions; entry->name != nullptr; ++entry) {
    if (std::strcmp(entry->name, function) == 0) return druse_bind_function(*entry);
  }
  return nullptr;
}

}  // namespace druse::delay_load
