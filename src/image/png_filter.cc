#include "image/png_filter.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace druse::image {
namespace {

constexpr std::size_t kPixelBytes = 4;
/// The filter is chosen by looking at one row in this many.
constexpr std::uint32_t kRowsPerChoice = 16;

bool are_alike(const std::uint8_t* pixel, const std::uint8_t* other) {
  constexpr int kGentleStep = 20;
  int largest = 0;
  for (std::size_t channel = 0; channel < kPixelBytes; ++channel)
    largest = std::max(largest, std::abs(pixel[channel] - other[channel]));
  return largest <= kGentleStep;
}

/// Flat colours compress best as they are, since a difference of rows shows each edge twice. Gradients, blurs
/// and photographs do as differences. So this asks whether most changes from the row above are gentle.
bool is_shaded(Bytes row, Bytes above) {
  std::size_t changes = 0;
  std::size_t gentle = 0;
  for (std::size_t at = kPixelBytes; at < row.size(); at += kPixelBytes) {
    if (std::memcmp(&row[at], &above[at], kPixelBytes) == 0) continue;
    ++changes;
    if (are_alike(&row[at], &above[at]) && are_alike(&row[at], &row[at - kPixelBytes])) ++gentle;
  }
  return 3 * gentle > 2 * changes;
}

void subtract(Bytes row, const std::uint8_t* above, std::uint8_t* difference) {
  for (std::size_t index = 0; index < row.size(); ++index)
    difference[index] = static_cast<std::uint8_t>(row[index] - above[index]);
}

}  // namespace

void PngFilter::begin_band(const Image& rows, std::uint32_t first_row) {
  band_ = rows.pixels;
  row_bytes_ = rows.width * kPixelBytes;
  last_row_.resize(row_bytes_);
  types_.resize(rows.height);
  for (std::size_t y = 0; y < types_.size(); ++y) {
    if ((first_row + y) % kRowsPerChoice == 1) type_ = is_shaded(row(y), above(y)) ? Type::kUp : Type::kNone;
    types_[y] = type_;
  }
}

void PngFilter::read(std::size_t offset, std::span<std::uint8_t> filtered) const {
  std::size_t start = offset % (row_bytes_ + 1);  // In the filtered row.
  for (std::size_t y = offset / (row_bytes_ + 1); !filtered.empty(); ++y, start = 0) {
    if (start == 0) {
      filtered.front() = std::to_underlying(types_[y]);
      filtered = filtered.subspan(++start);
    }
    const Bytes part = row(y).subspan(start - 1, std::min(filtered.size(), row_bytes_ + 1 - start));
    if (types_[y] == Type::kUp) {
      subtract(part, &above(y)[start - 1], filtered.data());
    } else {
      std::ranges::copy(part, filtered.begin());
    }
    filtered = filtered.subspan(part.size());
  }
}

void PngFilter::end_band() {
  std::ranges::copy(band_.last(row_bytes_), last_row_.begin());
  band_ = {};
}

}  // namespace druse::image
