#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "druse/result.h"
#include "gpu/context.h"
#include "gpu/handle.h"

namespace druse::gpu {

/// Mappable buffers that carry results back from the GPU in order, without stalling or allocating:
///
///     const Buffer* slot = ring.acquire();  // null when all are in flight
///     if (slot) encoder.copy_buffer(results, 0, *slot, 0, slot->size());
///     auto submission = context.submit(encoder);
///     if (slot && submission) ring.map(*submission, frame_number);
///     ...
///     while (auto done = ring.collect()) use(done->tag, done->bytes);
class ReadbackRing {
 public:
  struct Readback {
    std::uint64_t tag = 0;
    /// Empty if the map failed. Valid until the next acquire(), collect() or wait_oldest().
    std::span<const std::byte> bytes;
  };

  ReadbackRing(Context& context, std::string_view label, std::uint64_t slot_bytes, std::uint32_t slots);
  /// Waits for the maps in flight, whose callbacks point into the ring.
  ~ReadbackRing();
  ReadbackRing(const ReadbackRing&) = delete;
  ReadbackRing& operator=(const ReadbackRing&) = delete;

  /// The buffer to copy into next, or null when the ring is full. It stays the same until map().
  const Buffer* acquire();
  /// Starts reading the acquired buffer. Call it after the submit that copies into it.
  void map(SubmissionIndex submission, std::uint64_t tag = 0);
  /// The oldest readback if it has finished. It polls the device when it must, and never waits.
  std::optional<Readback> collect();
  /// The oldest readback, or nothing if none is in flight.
  std::optional<Readback> wait_oldest();
  /// Its bytes, or why there are none.
  Result<std::span<const std::byte>> read_oldest();

  /// Mapped and not yet collected.
  std::size_t in_flight() const { return in_flight_; }

 private:
  enum class State : std::uint8_t { kPending, kMapped, kFailed };
  struct Slot {
    Buffer buffer;
    SubmissionIndex submission = 0;
    std::uint64_t tag = 0;
    std::atomic<State> state = State::kFailed;  ///< Set on whichever thread polls the device.
  };

  Slot& next_slot() { return slots_[(oldest_ + in_flight_) % slots_.size()]; }
  Readback take_oldest();
  void unmap_lent();

  Context* context_;  ///< Kept alive by the slots' buffers.
  std::vector<Slot> slots_;
  std::size_t oldest_ = 0;
  std::size_t in_flight_ = 0;
  Slot* lent_ = nullptr;  ///< The slot whose bytes the caller holds.
};

/// Submits a copy and waits for it. The source needs CopySrc usage; offset and size are multiples of 4.
Result<std::vector<std::uint8_t>> read_buffer(Context& context, const Buffer& source, std::uint64_t offset,
                                              std::uint64_t size);

}  // namespace druse::gpu
