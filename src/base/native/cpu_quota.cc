// See "CPU Interface Files" in the kernel's cgroup-v2.rst, and its sched-bwc.rst for v1.
#include "base/native/cpu_quota.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace druse {
namespace {

/// A group with no quota has "max" in v2, and -1 in v1.
std::optional<std::size_t> quota_of_group(const std::filesystem::path& group, bool is_v2) {
  std::int64_t quota_us = 0;
  std::int64_t period_us = 0;
  if (is_v2) {
    std::ifstream(group / "cpu.max") >> quota_us >> period_us;
  } else if (std::ifstream(group / "cpu.cfs_quota_us") >> quota_us && quota_us > 0) {
    std::ifstream(group / "cpu.cfs_period_us") >> period_us;
  }
  if (quota_us <= 0 || period_us <= 0) return std::nullopt;
  return (quota_us - 1) / period_us + 1;
}

}  // namespace

std::optional<std::size_t> cpu_quota_cores(const std::filesystem::path& root) {
  std::optional<std::size_t> least;
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(memberships, id, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    const bool is_v2 = controllers.empty();
    if (!is_v2 && !("," + controllers + ",").contains(",cpu,")) continue;
    // Every ancestor's quota holds too. A container may see its own group as the root, under the host's name.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      if (const auto cores = quota_of_group(root / "sys/fs/cgroup" / controllers / group, is_v2))
        least = std::min(*cores, least.value_or(*cores));
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace druse
