#pragma once

// PNG's row filters: https://www.w3.org/TR/png-3/#9Filters

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "druse/image.h"

namespace druse::image {

/// Turns the bands of an RGBA picture into the bytes that PNG compresses: each row, after the type of its
/// filter. They do not depend on how the picture is cut into bands.
class PngFilter {
 public:
  /// Takes the rows from `first_row` on, which must last until end_band().
  void begin_band(const Image& rows, std::uint32_t first_row);
  /// The number of the band's filtered bytes.
  std::size_t size() const { return types_.size() * (row_bytes_ + 1); }
  /// Fills `filtered` with those from `offset` on. Threads may call it at the same time.
  void read(std::size_t offset, std::span<std::uint8_t> filtered) const;
  void end_band();

 private:
  enum class Type : std::uint8_t { kNone = 0, kUp = 2 };

  Bytes row(std::size_t y) const { return band_.subspan(y * row_bytes_, row_bytes_); }
  Bytes above(std::size_t y) const { return y == 0 ? Bytes(last_row_) : row(y - 1); }

  Bytes band_;
  std::size_t row_bytes_ = 0;
  std::vector<Type> types_;             ///< Of the band's rows.
  std::vector<std::uint8_t> last_row_;  ///< Of the band before. Zeros at first.
  Type type_ = Type::kNone;             ///< The latest choice.
};

}  // namespace druse::image
