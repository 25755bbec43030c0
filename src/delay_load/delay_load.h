#pragma once

// Where DRUSE_DELAY_LOAD is defined, a call of a shared library's function goes through a stub, which loads
// the library the first time. If it cannot, the call throws std::runtime_error. See cmake/delay_load.cmake.

namespace druse::delay_load {

/// The function's address in its own library, or null if it has no stub.
void* address_of(const char* function);

}  // namespace druse::delay_load
