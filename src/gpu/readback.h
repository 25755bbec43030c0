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
///     ring.poll();
///     while (auto done = ring.take()) use(done->tag, done->bytes);
///
/// A readback is finished only when the errors of all the calls before it have arrived too. The ring can be
/// destroyed with any in flight.
class ReadbackRing {
 public:
  struct Readback {
    std::uint64_t tag = 0;
    /// Empty if the map failed. Valid until the next acquire(), take() or unmap().
    std::span<const std::byte> bytes;
  };

  ReadbackRing(Context& context, std::string_view label, std::uint64_t slot_bytes, std::uint32_t slots);

  /// The buffer to copy into next, or null when the ring is full. It stays the same until map().
  const Buffer* acquire();
  /// Starts reading the acquired buffer. Call it after the submit that copies into it.
  void map(SubmissionIndex submission, std::uint64_t tag = 0);

  /// Finds the readbacks that have finished, and never waits.
  void poll();
  /// The oldest of those. Take them before returning to the host, which may destroy the device.
  std::optional<Readback> take();
  /// Both, for the bytes of one readback, or why there are none. Nothing while it is on its way.
  [[nodiscard]] Result<std::optional<std::span<const std::byte>>> try_read();
  /// Gives back the bytes that were last taken.
  void unmap();
  /// Blocks until the GPU has done the work of the oldest readback.
  void wait();

  /// Mapped and not yet taken.
  std::size_t in_flight() const { return in_flight_; }
  bool is_full() const { return in_flight_ == slots_.size(); }

 private:
  enum class State : std::uint8_t { kPending, kMapped, kFailed };
  /// What a map's callback writes, on whichever thread polls the device.
  struct Signal {
    std::atomic<State> state = State::kFailed;
    std::shared_ptr<Signal> self;  ///< Set while the callback is due.
  };
  struct Slot {
    Buffer buffer;
    std::shared_ptr<Signal> signal = std::make_shared<Signal>();
    SubmissionIndex submission = 0;
    ErrorLog::Mark errors = 0;
    std::uint64_t tag = 0;
  };

  Slot& slot_after_oldest(std::size_t offset) { return slots_[(oldest_ + offset) % slots_.size()]; }

  Context* context_;  ///< Kept alive by the slots' buffers.
  std::vector<Slot> slots_;
  std::size_t oldest_ = 0;
  std::size_t in_flight_ = 0;
  std::size_t finished_ = 0;    ///< Among those in flight.
  const Slot* lent_ = nullptr;  ///< The slot whose bytes the caller holds.
};

/// Submits a copy and waits for it. The source needs CopySrc usage; offset and size are multiples of 4.
[[nodiscard]] Result<std::vector<std::uint8_t>> read_buffer(Context& context, const Buffer& source,
                                                            std::uint64_t offset, std::uint64_t size);

}  // namespace druse::gpu
