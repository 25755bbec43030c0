#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "filter/job.h"
#include "shaders/filter_steps.layout.h"

namespace druse::filter {

/// Four 32-bit words, the unit in which shaders read a plan.
using Quad = std::array<std::uint32_t, 4>;

/// A rectangle as the records of a plan hold it.
constexpr std::array<std::int32_t, 4> sides_of(const PixelRect& rect) {
  return {rect.left, rect.top, rect.right, rect.bottom};
}

/// A vector as the records of a plan hold it.
template <typename... Reals>
constexpr std::array<float, sizeof...(Reals)> floats(Reals... values) {
  return {static_cast<float>(values)...};
}

/// Appends the data of a plan. Reals become f32, and everything else a 32-bit integer.
class Quads {
 public:
  template <typename... Values>
  void add(Values... values) {
    quads_.push_back({word(values)...});
  }
  void add(const PixelRect& rect) { add(rect.left, rect.top, rect.right, rect.bottom); }
  /// Appends one of the records in `packed`.
  template <typename Record>
  void add_record(const Record& record) {
    for (const Quad& quad : std::bit_cast<std::array<Quad, sizeof(Record) / sizeof(Quad)>>(record))
      quads_.push_back(quad);
  }
  /// Appends `count` words, four to a quad.
  template <typename ValueAt>
  void add_list(std::size_t count, ValueAt value_at) {
    for (std::size_t i = 0; i < count; ++i) {
      if (i % 4 == 0) add();
      quads_.back()[i % 4] = word(value_at(i));
    }
  }

  std::uint32_t size() const { return static_cast<std::uint32_t>(quads_.size()); }
  std::vector<Quad>& data() { return quads_; }

 private:
  template <typename Value>
  static std::uint32_t word(Value value) {
    if constexpr (std::is_floating_point_v<Value>) {
      return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    } else {
      return static_cast<std::uint32_t>(value);
    }
  }

  std::vector<Quad> quads_;
};

}  // namespace druse::filter
