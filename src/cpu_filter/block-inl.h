// The blocks of pixels that the program kernel's stack holds, and the instructions that fill and empty them.

#if defined(DRUSE_CPU_FILTER_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_FILTER_BLOCK_INL_H
#undef DRUSE_CPU_FILTER_BLOCK_INL_H
#else
#define DRUSE_CPU_FILTER_BLOCK_INL_H
#endif

#include <algorithm>
#include <cassert>
#include <cstring>

#include "cpu_filter/picture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {

/// The most pixels in a block, and in one of its rows. A few blocks fit the first-level cache.
inline constexpr std::int32_t kBlockPixels = 512;
inline constexpr std::int32_t kBlockColumns = 256;
inline constexpr std::int32_t kBlockRows = 16;
/// What enlarge() needs: each row of a block has up to this many more samples than pixels.
inline constexpr std::int32_t kSampleMargin = 2 * filter::kLineAlignment;
inline constexpr std::int32_t kEnlargeFloats = kChannels * (kBlockPixels + kBlockRows * kSampleMargin);

/// A small picture has a few cache lines in each row of a canvas, which no hardware prefetcher follows.
inline constexpr std::int32_t kPrefetchedRows = 8;

/// The pixels that one pass over a program computes.
struct Block {
  PixelRect area;
  std::int32_t row_length;  ///< In whole vectors.
  std::int32_t size;        ///< Of all its rows.
};

/// How much of a value is known to be 0, and so is neither computed nor stored.
enum class Content : std::uint8_t { kTransparent, kBlack, kColor };

/// A colour for each pixel of a block, with a plane for each channel.
struct Value {
  float* data;
  Content content;

  float* plane(int channel) const { return data + channel * kBlockPixels; }
  int channels() const { return content == Content::kColor ? kChannels : static_cast<int>(content); }
  HWY_INLINE Rgba get(std::int32_t at) const {
    return {load(plane(1) + at), load(plane(2) + at), load(plane(3) + at), load(plane(kAlpha) + at)};
  }
  HWY_INLINE void set(std::int32_t at, const Rgba& color) const {
    store(color.alpha, plane(kAlpha) + at);
    store(color.red, plane(1) + at);
    store(color.green, plane(2) + at);
    store(color.blue, plane(3) + at);
  }
};

HWY_INLINE void fill_plane(float* plane, std::int32_t size, float value) {
  for (std::int32_t at = 0; at < size; at += kLanes) store(splat(value), plane + at);
}

/// Writes out the zeros that were only known.
HWY_INLINE void widen(Value& value, Content content, const Block& block) {
  if (value.content >= content) return;
  int channel = value.channels();
  value.content = content;
  for (; channel < value.channels(); ++channel) fill_plane(value.plane(channel), block.size, 0);
}

/// The whole vectors of a block that hold a part of it.
struct Part {
  PixelRect area;  ///< Relative to the block.
  std::int32_t first;
  bool is_whole;

  Part(const Block& block, const PixelRect& rect)
      : area(block.area.intersected(rect).moved(-block.area.left, -block.area.top)),
        first(area.left & -kLanes),
        is_whole(area.height() == block.area.height() && first == 0 &&
                 whole_vectors(area.right) == block.row_length) {}

  HWY_INLINE Mask holds(std::int32_t x) const { return within(positions(x - area.left), area.width()); }

  /// Prepares a value that is transparent but for this part, which is yet to be written.
  void start(Value& value, Content content, const Block& block) const {
    value.content = is_whole ? content : Content::kTransparent;
    if (!area.empty()) widen(value, content, block);
  }
};

template <int kCount>
HWY_INLINE void copy_channels(const Picture& picture, const Block& block, const Part part,
                              const Value value) {
  const std::int32_t column = block.area.left - picture.rect.left;
  const std::ptrdiff_t line_length = picture.line_length;
  for (std::int32_t y = part.area.top; y < part.area.bottom; ++y) {
    const float* from = picture.line(block.area.top + y);
    float* const to = value.data + y * block.row_length;
    for (std::int32_t x = part.first; x < part.area.right; x += kLanes) {
      const Mask held = part.holds(x);
      HWY_UNROLL(4)
      for (int channel = 0; channel < kCount; ++channel) {
        store(hn::IfThenElseZero(held, hn::LoadU(FloatTag(), from + (channel * line_length + column + x))),
              to + channel * kBlockPixels + x);
      }
    }
  }
}

HWY_INLINE void load_picture(const Picture& picture, const Block& block, Value& value) {
  const Part part(block, picture.rect);
  part.start(value, picture.channels == 1 ? Content::kBlack : Content::kColor, block);
  if (picture.channels == 1) return copy_channels<1>(picture, block, part, value);
  copy_channels<kChannels>(picture, block, part, value);
}

using HalfTag = hn::Rebind<hwy::float16_t, FloatTag>;
using HalfBitsTag = hn::Rebind<std::uint16_t, FloatTag>;

HWY_INLINE void prefetch(const std::uint8_t* first, std::size_t bytes) {
  constexpr std::size_t kCacheLineBytes = 64;
  for (std::size_t at = 0; at < bytes; at += kCacheLineBytes) __builtin_prefetch(first + at, 0, 2);
  __builtin_prefetch(first + bytes - 1, 0, 2);
}

/// Calls `use(at, mask, pixels)` with a vector's worth of a source's pixels, for each vector of a part.
template <typename Pixel, typename Use>
HWY_INLINE void read_source(const Pixels& source, std::array<std::int32_t, 2> offset, const Block& block,
                            const Part part, const Use& use) {
  const std::int32_t column = block.area.left + offset[0];
  const auto width = static_cast<std::int32_t>(source.width_px);
  const std::int32_t row_length = block.row_length;
  for (std::int32_t y = part.area.top; y < part.area.bottom; ++y) {
    const std::int32_t row = block.area.top + y + offset[1];
    assert(row >= 0 && row < static_cast<std::int32_t>(source.height_px));
    assert(column + part.area.left >= 0 && column + part.area.right <= width);
    const std::uint8_t* pixels = source.at(0, static_cast<std::size_t>(row));
    const std::uint8_t* later =
        source.at(0, std::min<std::size_t>(row + kPrefetchedRows, source.height_px - 1));
    prefetch(later + (column + part.area.left) * sizeof(Pixel), part.area.width() * sizeof(Pixel));
    for (std::int32_t x = part.first; x < part.area.right; x += kLanes) {
      if (HWY_LIKELY(column + x >= 0 && column + x + kLanes <= width)) {
        use(y * row_length + x, part.holds(x), pixels + (column + x) * sizeof(Pixel));
        continue;
      }
      // The vector would pass an end of the source's row.
      Pixel copy[kLanes] = {};
      const std::int32_t left = std::max(x, part.area.left);
      std::memcpy(copy + (left - x), pixels + (column + left) * sizeof(Pixel),
                  (std::min(x + kLanes, part.area.right) - left) * sizeof(Pixel));
      use(y * row_length + x, part.holds(x), reinterpret_cast<const std::uint8_t*>(copy));
    }
  }
}

/// `content` is as much as is wanted of it.
HWY_INLINE void load_source(const Surface& source, std::array<std::int32_t, 2> offset, const PixelRect& rect,
                            Content content, const Block& block, Value& value) {
  const Part part(block, rect);
  part.start(value, source.is_half_float ? Content::kColor : content, block);
  const Value to = value;
  if (source.is_half_float) {
    read_source<std::uint64_t>(
        source.pixels, offset, block, part,
        [&](std::int32_t at, Mask held, const std::uint8_t* pixels) HWY_ATTR {
          hn::Vec<HalfBitsTag> bits[kChannels];
          hn::LoadInterleaved4(HalfBitsTag(), reinterpret_cast<const std::uint16_t*>(pixels), bits[1],
                               bits[2], bits[3], bits[kAlpha]);
          for (int i = 0; i < kChannels; ++i) {
            store(hn::IfThenElseZero(held, hn::PromoteTo(FloatTag(), hn::BitCast(HalfTag(), bits[i]))),
                  to.plane(i) + at);
          }
        });
    return;
  }

  Words any = hn::Zero(WordTag());
  const auto words = [&](Mask held, const std::uint8_t* pixels) HWY_ATTR {
    const Words all = hn::LoadU(WordTag(), reinterpret_cast<const std::uint32_t*>(pixels));
    const Words kept = hn::IfThenElseZero(hn::RebindMask(WordTag(), held), all);
    any = any | kept;
    return kept;
  };
  if (content == Content::kBlack) {
    read_source<std::uint32_t>(source.pixels, offset, block, part,
                               [&](std::int32_t at, Mask held, const std::uint8_t* pixels) HWY_ATTR {
                                 store(unpack_rgba8(words(held, pixels)).alpha, to.data + at);
                               });
  } else {
    read_source<std::uint32_t>(source.pixels, offset, block, part,
                               [&](std::int32_t at, Mask held, const std::uint8_t* pixels)
                                   HWY_ATTR { to.set(at, unpack_rgba8(words(held, pixels))); });
  }
  if (hn::AllTrue(WordTag(), any == hn::Zero(WordTag()))) value.content = Content::kTransparent;
}

/// A pixel along one axis, among samples that are `spacing` apart.
struct Between {
  std::int32_t nearest;
  std::int32_t distance_px;

  Between(std::int32_t pixel, std::int32_t spacing)
      : nearest(filter::floor_divide(pixel + spacing / 2, spacing)), distance_px(pixel - nearest * spacing) {}
};

/// The quadratic B-spline's weights for the samples around the nearest, which is `distance` away.
struct SplineWeights {
  Floats before;
  Floats middle;
  Floats after;

  HWY_INLINE SplineWeights(Floats distance, std::int32_t spacing)
      : before(zeros()), middle(splat(1)), after(zeros()) {
    if (spacing == 1) return;
    before = splat(0.5F) * (splat(0.5F) - distance) * (splat(0.5F) - distance);
    middle = hn::NegMulAdd(distance, distance, splat(0.75F));
    after = splat(0.5F) * (splat(0.5F) + distance) * (splat(0.5F) + distance);
  }
  HWY_INLINE Floats sum(Floats a, Floats b, Floats c) const {
    return hn::MulAdd(before, a, hn::MulAdd(middle, b, after * c));
  }
};

/// Interpolates down the columns of `samples` into `rows`, and then along those. The first sample, at 0, 0 of
/// its picture, lies on the pixel `origin`.
HWY_INLINE void enlarge(const Picture& samples, std::array<std::int32_t, 2> origin,
                        std::array<std::int32_t, 2> spacing, const Block& block, float* rows, Value& value) {
  const std::int32_t left = block.area.left - origin[0];
  const std::int32_t first = Between(left, spacing[0]).nearest - 1;
  const std::int32_t count = Between(left + block.row_length - 1, spacing[0]).nearest + 2 - first;
  const std::int32_t length = whole_vectors(count) + kLanes;
  const std::int32_t height = block.area.height();
  const int channels = samples.channels;
  value.content = channels == 1 ? Content::kBlack : Content::kColor;

  for (std::int32_t y = 0; y < height; ++y) {
    const Between row(block.area.top + y - origin[1], spacing[1]);
    const SplineWeights down(splat(static_cast<float>(row.distance_px) / static_cast<float>(spacing[1])),
                             spacing[1]);
    for (int channel = 0; channel < channels; ++channel) {
      float* const to = rows + (y * channels + channel) * length;
      for (std::int32_t x = 0; x < count; x += kLanes) {
        store(down.sum(fetch(samples, channel, first + x, row.nearest - 1),
                       fetch(samples, channel, first + x, row.nearest),
                       fetch(samples, channel, first + x, row.nearest + 1)),
              to + x);
      }
    }
  }

  const Floats scale = splat(1 / static_cast<float>(spacing[0]));
  for (std::int32_t x = 0; x < block.row_length; x += kLanes) {
    const Between column(left + x, spacing[0]);
    // In integers the nearest sample would be (distance + spacing / 2) / spacing. The quarter keeps rounding
    // off it.
    const Floats pixels = to_floats(positions(column.distance_px));
    const Ints lanes = hn::Min(
        hn::ConvertTo(IntTag(), (pixels + splat(static_cast<float>(spacing[0] >> 1) + 0.25F)) * scale),
        splat_int(kLanes - 1));
    const SplineWeights across(hn::MulSub(pixels, scale, to_floats(lanes)), spacing[0]);
    const auto indices = hn::IndicesFromVec(FloatTag(), lanes);
    const float* from = rows + (column.nearest - 1 - first);
    for (std::int32_t y = 0; y < height; ++y) {
      for (int channel = 0; channel < channels; ++channel, from += length) {
        store(across.sum(hn::TableLookupLanes(hn::LoadU(FloatTag(), from), indices),
                         hn::TableLookupLanes(hn::LoadU(FloatTag(), from + 1), indices),
                         hn::TableLookupLanes(hn::LoadU(FloatTag(), from + 2), indices)),
              value.plane(channel) + y * block.row_length + x);
      }
    }
  }
}

HWY_INLINE void store_picture(Value& value, const Block& block, const Picture& picture) {
  widen(value, picture.channels == 1 ? Content::kBlack : Content::kColor, block);
  const std::int32_t length = block.row_length;
  for (std::int32_t y = 0; y < block.area.height(); ++y) {
    for (int channel = 0; channel < picture.channels; ++channel) {
      const float* from = value.plane(channel) + y * length;
      float* const to = picture.line(block.area.top + y, channel) + (block.area.left - picture.rect.left);
      for (std::int32_t x = 0; x < length; x += kLanes) store(load(from + x), to + x);
    }
  }
}

/// `corner` is the block's first pixel.
HWY_INLINE void store_result(Value& value, const Block& block, const Surface& result, std::uint8_t* corner) {
  const std::int32_t width = block.area.width();
  if (value.content != Content::kTransparent) widen(value, Content::kColor, block);
  const Value from = value;
  for (std::int32_t y = 0; y < block.area.height(); ++y) {
    std::uint8_t* const row = corner + y * result.pixels.row_bytes;
    const std::int32_t start = y * block.row_length;
    if (from.content == Content::kTransparent) {
      std::memset(row, 0, static_cast<std::size_t>(width) * (result.is_half_float ? 8 : 4));
    } else if (result.is_half_float) {
      for (std::int32_t x = 0; x < width; x += kLanes) {
        const auto half = [&](int channel) HWY_ATTR {
          return hn::BitCast(HalfBitsTag(),
                             hn::DemoteTo(HalfTag(), saturate(load(from.plane(channel) + start + x))));
        };
        std::uint16_t halves[kLanes * kChannels];
        hn::StoreInterleaved4(half(1), half(2), half(3), half(kAlpha), HalfBitsTag(), halves);
        std::memcpy(row + x * 8, halves, static_cast<std::size_t>(std::min(width - x, kLanes)) * 8);
      }
    } else {
      auto* const words = reinterpret_cast<std::uint32_t*>(row);
      std::int32_t x = 0;
      for (; x + kLanes <= width; x += kLanes)
        hn::StoreU(pack_rgba8(from.get(start + x)), WordTag(), words + x);
      if (x < width)
        hn::StoreN(pack_rgba8(from.get(start + x)), WordTag(), words + x,
                   static_cast<std::size_t>(width - x));
    }
  }
}

}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
