#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace druse::interposer {

/// What tells one submit from another, as hashes of its passes' labels and targets.
struct Shape {
  std::size_t exact = 0;
  std::size_t without_digits = 0;  ///< For labels that hold the frame's number.
  std::size_t passes = 0;
};

/// The submits from `begin` to `end` repeat with this period. The last repeat may be incomplete.
struct Repetition {
  std::size_t repeats() const { return (end - begin) / period; }

  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t period = 1;
};

/// The frames of a program that presents nothing: the latest repetition that is not a part of another.
std::optional<Repetition> find_frames(std::span<const Shape> submits);

}  // namespace druse::interposer
