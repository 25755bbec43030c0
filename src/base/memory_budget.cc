#include "base/memory_budget.h"

#include "base/format.h"

namespace druse {

Result<Charge> MemoryBudget::charge(std::string_view label, std::uint64_t bytes) {
  constexpr std::uint64_t kMib = 1U << 20U;
  if (bytes > kNeverRefusedBytes && *used_bytes_ + bytes > limit_bytes_) {
    count_failure();
    return fail(
        ErrorCode::kLimit,
        formatted("drawing needs at least {} MiB, past the limit of {} MiB (raise it with --max-memory)",
                  (*used_bytes_ + bytes + kMib - 1) / kMib, limit_bytes_ / kMib));
  }
  if (bytes > kNeverRefusedBytes && fails_ && fails_(label, bytes)) {
    count_failure();
    return fail(ErrorCode::kOutOfMemory, "the GPU is out of memory");
  }
  *used_bytes_ += bytes;
  return Charge(used_bytes_.get(), [used = used_bytes_, bytes](const void* /*total*/) { *used -= bytes; });
}

}  // namespace druse
