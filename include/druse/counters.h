#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace druse {

/// Work done, counted where it happens. Unlike times, counts are the same on every run.
struct Counters {
  std::uint64_t submits = 0;
  std::uint64_t buffer_creates = 0;
  std::uint64_t texture_creates = 0;
  std::uint64_t bind_group_creates = 0;
  std::uint64_t pipeline_creates = 0;
  std::uint64_t other_creates = 0;  ///< Texture views, samplers and query sets.
  std::uint64_t path_encodes = 0;
  std::uint64_t buffer_writes = 0;
  std::uint64_t buffer_write_bytes = 0;
  std::uint64_t texture_write_bytes = 0;
  std::uint64_t draw_calls = 0;
  std::uint64_t dispatches = 0;
  std::uint64_t pipeline_switches = 0;
  std::uint64_t pool_overflows = 0;     ///< Allocations for one use, made because a pool was at its cap.
  std::uint64_t incomplete_frames = 0;  ///< Earlier frames now known to have kept their old pixels.

  /// GPU objects of every kind.
  constexpr std::uint64_t creates() const {
    return buffer_creates + texture_creates + bind_group_creates + pipeline_creates + other_creates;
  }
  bool operator==(const Counters&) const = default;
};

struct CounterField {
  std::string_view name;
  std::uint64_t Counters::* member;
};

/// Every counter with its name, for reports.
inline constexpr auto kCounterFields = std::to_array<CounterField>({
    {"submits", &Counters::submits},
    {"buffer_creates", &Counters::buffer_creates},
    {"texture_creates", &Counters::texture_creates},
    {"bind_group_creates", &Counters::bind_group_creates},
    {"pipeline_creates", &Counters::pipeline_creates},
    {"other_creates", &Counters::other_creates},
    {"path_encodes", &Counters::path_encodes},
    {"buffer_writes", &Counters::buffer_writes},
    {"buffer_write_bytes", &Counters::buffer_write_bytes},
    {"texture_write_bytes", &Counters::texture_write_bytes},
    {"draw_calls", &Counters::draw_calls},
    {"dispatches", &Counters::dispatches},
    {"pipeline_switches", &Counters::pipeline_switches},
    {"pool_overflows", &Counters::pool_overflows},
    {"incomplete_frames", &Counters::incomplete_frames},
});

/// The work done between two readings of running totals.
constexpr Counters operator-(Counters later, const Counters& earlier) {
  for (const CounterField& field : kCounterFields) later.*field.member -= earlier.*field.member;
  return later;
}

}  // namespace druse
