// libFuzzer's entry point, for the target that DRUSE_FUZZ_TARGET names.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "checks.h"
#include "targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace druse::fuzz;
  static const char* const kName = std::getenv("DRUSE_FUZZ_TARGET");
  static const Target* const kTarget =
      std::ranges::find(kTargets, kName != nullptr ? kName : "", &Target::name);
  require(kTarget != kTargets.end(), "DRUSE_FUZZ_TARGET names a target");
  kTarget->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
