#include "resident/upload.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <utility>

#include "gpu/context.h"
#include "resident/patch.layout.h"

namespace druse::resident {
namespace {

using Unit = Arena::Unit;

constexpr std::size_t kLeastUploadBytes = 32U << 10U;

Unit patch_of(PatchedArena arena, std::uint32_t first, std::size_t length, std::size_t source) {
  assert(length != 0 && length <= Patch::kMostUnits);
  return std::bit_cast<Unit>(
      Patch{.destination = std::to_underlying(arena) << Patch::kArenaShift | first,
            .source = static_cast<std::uint32_t>((length - 1) << Patch::kLengthShift | source)});
}

}  // namespace

Upload::Upload() {
  units_.reserve(kLeastUploadBytes / sizeof(Unit));
  kept_patches_.reserve(256);
  sent_uniforms_.reserve(kLeastUploadBytes / sizeof(Unit));
}

void Upload::begin() { units_.assign(1, 0); }

std::uint32_t Upload::next_offset() const {
  return static_cast<std::uint32_t>((units_.size() * sizeof(Unit) + kAlignment - 1) / kAlignment *
                                    kAlignment);
}

std::uint32_t Upload::add(std::span<const std::byte> bytes) {
  const std::uint32_t offset = next_offset();
  if (bytes.empty()) return offset;
  units_.resize((offset + bytes.size() + sizeof(Unit) - 1) / sizeof(Unit));
  std::memcpy(&units_[offset / sizeof(Unit)], bytes.data(), bytes.size());
  return offset;
}

void Upload::keep_record(std::uint32_t address, std::span<const std::byte> record) {
  constexpr std::uint32_t kUnitsInWord = kWordBytes / sizeof(Unit);
  const std::size_t source = units_.size();
  const std::size_t length = record.size() / sizeof(Unit);
  kept_patches_.push_back(patch_of(PatchedArena::kRecords, address * kUnitsInWord, length, source));
  units_.resize(source + length);
  std::memcpy(&units_[source], record.data(), record.size());
}

Upload::Patches Upload::add_kept_records() {
  const PatchTable table = {static_cast<std::uint32_t>(units_.size()),
                            static_cast<std::uint32_t>(kept_patches_.size())};
  if (table.count == 0) return {};
  units_.insert(units_.end(), kept_patches_.begin(), kept_patches_.end());
  kept_patches_.clear();
  return {add(std::as_bytes(std::span(&table, 1))), table.count};
}

std::uint32_t Upload::add_patches(const Arenas& arenas) {
  std::uint32_t count = 0;
  for (const Arena* arena : arenas.all()) {
    for (const Arena::Range range : arena->changes()) {
      count += (range.end - range.first + Patch::kMostUnits - 1) / Patch::kMostUnits;
    }
  }
  auto entry = static_cast<std::uint32_t>(units_.size());
  units_[0] = std::bit_cast<Unit>(PatchTable{entry, count});
  units_.resize(entry + count);

  for (const auto& [name, arena] :
       {std::pair(PatchedArena::kRecords, &arenas.records), std::pair(PatchedArena::kDraws, &arenas.draws),
        std::pair(PatchedArena::kGeometry, &arenas.geometry), std::pair(PatchedArena::kJobs, &arenas.jobs)}) {
    for (const Arena::Range range : arena->changes()) {
      for (std::uint32_t first = range.first; first < range.end; first += Patch::kMostUnits) {
        const auto data = arena->contents().subspan(first, std::min(Patch::kMostUnits, range.end - first));
        units_[entry++] = patch_of(name, first, data.size(), units_.size());
        units_.insert(units_.end(), data.begin(), data.end());
      }
    }
  }
  return count;
}

std::uint32_t Upload::send(gpu::Context& context, const Arenas& arenas) {
  if (units_ == sent_uniforms_ && std::ranges::none_of(arenas.all(), &Arena::has_unsent_changes)) {
    const auto has_arrived = [](const Arena* arena) { return arena->changes().empty(); };
    return std::ranges::all_of(arenas.all(), has_arrived) ? 0 : sent_patches_;
  }
  sent_uniforms_.assign(units_.begin(), units_.end());
  sent_patches_ = add_patches(arenas);

  const auto bytes = std::as_bytes(std::span(units_));
  if (buffer_.size() < bytes.size()) {
    const std::size_t size = std::bit_ceil(std::max(bytes.size() * 3 / 2, kLeastUploadBytes));
    buffer_ = context.create_buffer(
        "upload", size, WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst);
  }
  context.write_buffer(buffer_, 0, bytes);
  units_.reserve(buffer_.size() / sizeof(Unit));
  sent_uniforms_.reserve(std::min(units_.capacity(), std::bit_ceil(2 * sent_uniforms_.size())));
  return sent_patches_;
}

}  // namespace druse::resident
