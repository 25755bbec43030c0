#include "gpu/adapters.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

#include "base/try.h"

namespace druse::gpu {
namespace {

/// The oldest Mesa whose lavapipe was seen to run long loops to their end.
constexpr int kOldestSoundMesa = 26;

bool contains_in_any_case(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  return part.empty() || !std::ranges::search(text, part, same).empty();
}

}  // namespace

std::string known_problem(const AdapterInfo& adapter) {
  constexpr std::string_view kMesa = "Mesa ";
  const auto mesa = adapter.driver.find(kMesa);
  if (!adapter.name.contains("llvmpipe") || mesa == std::string::npos) return {};
  int major = 0;
  std::from_chars(adapter.driver.data() + mesa + kMesa.size(), adapter.driver.data() + adapter.driver.size(),
                  major);
  if (major >= kOldestSoundMesa) return {};
  return "old lavapipe silently ends a shader's loops after 65,535 iterations; install Mesa " +
         std::to_string(kOldestSoundMesa) + " or later";
}

Status check_runs_shaders(const AdapterInfo& adapter) {
  if (adapter.problem.empty()) return {};
  return fail(ErrorCode::kNoAdapter,
              adapter.name + " (" + adapter.driver + ") is refused: " + adapter.problem);
}

bool is_preferred(const AdapterInfo& first, const AdapterInfo& second) {
  return std::pair(!first.problem.empty(), first.kind) < std::pair(!second.problem.empty(), second.kind);
}

Result<std::size_t> choose_adapter(std::span<const AdapterInfo> adapters, std::string_view name_part) {
  if (adapters.empty()) {
    return fail(ErrorCode::kNoAdapter,
                "no GPU adapter found: use the CPU back end, or install a Vulkan driver"
                " (Mesa's lavapipe runs shaders with no GPU, and needs XDG_RUNTIME_DIR or TMPDIR to name a "
                "writable folder)");
  }
  std::optional<std::size_t> best;
  std::string names;
  for (std::size_t i = 0; i < adapters.size(); ++i) {
    names += (i == 0 ? "" : ", ") + adapters[i].name;
    if (!contains_in_any_case(adapters[i].name, name_part)) continue;
    if (!best || is_preferred(adapters[i], adapters[*best])) best = i;
  }
  if (!best) {
    return fail(ErrorCode::kNoAdapter,
                "no adapter's name contains \"" + std::string(name_part) + "\"; found " + names);
  }
  DRUSE_TRY(check_runs_shaders(adapters[*best]));
  return *best;
}

}  // namespace druse::gpu
