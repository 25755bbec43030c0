#include "contract_rules.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace druse::cli {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kViewBytes = 1023;
/// The constant in the contract's O(k) bytes.
constexpr std::uint64_t kBytesPerEditedShape = 512;

// Reused filter and pattern pixels are resampled, so they are held to the rule of the conformance score:
// a pixel matches within a fixed amount plus half the range around it, and nearly all pixels must.
constexpr int kChannelTolerance = 12;
constexpr double kMismatchShare = 0.005;

int premultiplied(const Image& image, std::uint32_t x, std::uint32_t y, std::size_t channel) {
  const std::uint8_t* pixel = &image.pixels[(std::size_t{y} * image.width + x) * 4];
  return channel == 3 ? pixel[3] : (pixel[channel] * pixel[3] + 127) / 255;
}

bool resembles(const Image& actual, const Image& expected, std::uint32_t x, std::uint32_t y) {
  int difference = 0;
  int range = 0;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const int wanted = premultiplied(expected, x, y, channel);
    difference = std::max(difference, std::abs(premultiplied(actual, x, y, channel) - wanted));
    int low = wanted;
    int high = wanted;
    for (std::uint32_t row = std::max(y, 1U) - 1; row < std::min(y + 2, expected.height); ++row) {
      for (std::uint32_t column = std::max(x, 1U) - 1; column < std::min(x + 2, expected.width); ++column) {
        low = std::min(low, premultiplied(expected, column, row, channel));
        high = std::max(high, premultiplied(expected, column, row, channel));
      }
    }
    range = std::max(range, high - low);
  }
  return 2 * difference <= 2 * kChannelTolerance + range;
}

std::uint64_t mismatched_pixels(const PicturePair& pictures, bool exact) {
  const auto& [warm, fresh] = pictures;
  std::uint64_t count = 0;
  for (std::size_t index = 0; index < fresh.pixels.size() / 4; ++index) {
    if (std::equal(&warm.pixels[index * 4], &warm.pixels[index * 4] + 4, &fresh.pixels[index * 4])) continue;
    if (exact || !resembles(warm, fresh, index % fresh.width, index / fresh.width)) ++count;
  }
  return count;
}

}  // namespace

std::vector<std::string> broken_rules(const Evidence& evidence) {
  std::vector<std::string> broken;
  const auto at_most = [&](std::string_view what, std::uint64_t value, std::uint64_t limit) {
    if (value <= limit) return;
    broken.push_back(std::string(what) + " " + std::to_string(value) + ", at most " + std::to_string(limit));
  };

  const WorkloadKind kind = evidence.kind;
  const bool moves_view = kind == WorkloadKind::kPan || kind == WorkloadKind::kZoom;
  const bool uploads = moves_view || evidence.edited_shapes > 0;
  const bool draws = uploads || kind == WorkloadKind::kRedraw;
  const bool caches = evidence.has_filters_or_patterns;
  const bool on_cpu = evidence.on_cpu;
  const Counters& counters = evidence.worst.counters;
  at_most("submits", counters.submits, draws && !on_cpu ? 1 : 0);
  at_most("GPU objects created", counters.creates(), 0);
  at_most("path encodes", counters.path_encodes, 0);
  at_most("buffer writes", counters.buffer_writes, uploads && !on_cpu ? 1 : 0);
  const std::uint64_t most_bytes =
      caches ? kUnlimited : kViewBytes + kBytesPerEditedShape * evidence.edited_shapes;
  at_most("buffer bytes", counters.buffer_write_bytes, on_cpu ? 0 : most_bytes);
  at_most("texture bytes", counters.texture_write_bytes, 0);
  at_most("heap allocations", evidence.worst.heap_allocations, 0);
  at_most("incomplete frames", counters.incomplete_frames, 0);
  // An edit that is out of sight may be skipped, but these always change the picture.
  if (moves_view || kind == WorkloadKind::kRedraw) {
    if (!on_cpu && counters.submits == 0) broken.emplace_back("nothing was submitted");
    if (on_cpu && evidence.worst.damaged_pixels == 0) broken.emplace_back("nothing was drawn");
  }
  if (!draws) at_most("damaged pixels", evidence.worst.damaged_pixels, 0);

  const bool exact = !caches || kind == WorkloadKind::kIdle || kind == WorkloadKind::kRedraw;
  const double pixels = static_cast<double>(evidence.pictures.fresh.pixels.size()) / 4;
  at_most("pixels unlike a new renderer's", mismatched_pixels(evidence.pictures, exact),
          exact ? 0 : static_cast<std::uint64_t>(pixels * kMismatchShare));
  return broken;
}

}  // namespace druse::cli
