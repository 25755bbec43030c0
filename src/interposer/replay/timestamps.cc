#include "interposer/replay/timestamps.h"

#include <cstring>

#include "base/try.h"

namespace druse::interposer {
namespace {

constexpr std::uint32_t kQueriesInSet = 1024;

}  // namespace

void Timestamps::reset(std::size_t pairs) {
  pairs_.clear();
  const WGPUQuerySetDescriptor descriptor = {.type = WGPUQueryType_Timestamp, .count = kQueriesInSet};
  while (sets_.size() * kQueriesInSet < 2 * pairs)
    sets_.push_back(own(wgpu.DeviceCreateQuerySet(gpu_.device(), &descriptor), wgpu.QuerySetRelease));
}

WGPURenderPassTimestampWrites Timestamps::add_pair(std::size_t frame, std::uint32_t pass) {
  const auto query = static_cast<std::uint32_t>(2 * pairs_.size());
  pairs_.push_back({frame, pass});
  return {sets_[query / kQueriesInSet].get(), query % kQueriesInSet, query % kQueriesInSet + 1};
}

Status Timestamps::read_into(std::vector<profile::TrialResult::Frame>& frames) {
  if (pairs_.empty()) return {};
  std::vector<std::uint64_t> ticks(2 * pairs_.size());
  const std::uint64_t size = std::span(ticks).size_bytes();
  const auto resolved = gpu_.create_buffer(WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, size);
  const Result<Bytes> bytes = gpu_.read(size, [&](WGPUCommandEncoder encoder, WGPUBuffer readback) {
    for (std::size_t first = 0; first < ticks.size(); first += kQueriesInSet) {
      const auto count =
          static_cast<std::uint32_t>(std::min<std::size_t>(ticks.size() - first, kQueriesInSet));
      wgpu.CommandEncoderResolveQuerySet(encoder, sets_[first / kQueriesInSet].get(), 0, count,
                                         resolved.get(), first * sizeof(std::uint64_t));
    }
    wgpu.CommandEncoderCopyBufferToBuffer(encoder, resolved.get(), 0, readback, 0, size);
  });
  DRUSE_TRY(bytes);
  std::memcpy(ticks.data(), bytes->data(), size);
  const auto since_first = [&](std::size_t query) {
    return static_cast<double>(static_cast<std::int64_t>(ticks[query] - ticks[0]));
  };
  for (std::size_t index = 0; index < pairs_.size(); ++index)
    frames[pairs_[index].frame].stamps.push_back(
        {pairs_[index].pass, since_first(2 * index), since_first(2 * index + 1)});
  return {};
}

}  // namespace druse::interposer
