// For tests that run on several back ends. `--gtest_filter=*Cpu` chooses those that need no device.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "druse/renderer.h"

namespace druse::test {

/// One for all tests, with its shaders kept compiled.
inline const Device& device() {
  static const Device kDevice = Device::create().value();
  static const Renderer kHoldsTheShaders(kDevice);
  return kDevice;
}

/// On the CPU it opens no device.
inline Renderer create_renderer(Backend backend, RendererOptions options = {}) {
  options.backend = backend;
  if (backend == Backend::kCpu) return Renderer(options);
  if (backend == Backend::kSlug) static const Renderer kHoldsTheShaders(device(), {.backend = backend});
  return Renderer(device(), options);
}

/// Those of them that this build has.
inline std::vector<Backend> built(std::vector<Backend> backends) {
#ifdef DRUSE_NO_WEBGPU
  std::erase_if(backends, [](Backend backend) { return backend != Backend::kCpu; });
#endif
  return backends;
}

inline std::string name_of(const testing::TestParamInfo<Backend>& test) {
  return std::array{"Tile", "Slug", "Cpu"}.at(static_cast<std::size_t>(test.param));
}

}  // namespace druse::test

/// DRUSE_TEST_ON(Suite, kTile, kCpu) runs a suite whose parameter is a Backend.
#define DRUSE_TEST_ON(suite, ...)                                        \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite);                  \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn([] {               \
                             using enum ::druse::Backend;                \
                             return ::druse::test::built({__VA_ARGS__}); \
                           }()),                                         \
                           ::druse::test::name_of)
