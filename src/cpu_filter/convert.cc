#include "cpu_filter/convert.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu_filter/convert.cc"
#include <hwy/foreach_target.h>  // Before any header that is compiled for each target.

#include "cpu_filter/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t kMostResamplingTaps = 16;

/// Writes a row of `to` with the values that `compute(block, value)` gives.
template <typename Compute>
HWY_INLINE void fill_row(const Surface& to, std::int32_t y, const Compute& compute) {
  HWY_ALIGN float planes[kChannels * kBlockPixels];
  const auto width = static_cast<std::int32_t>(to.pixels.width_px);
  for (std::int32_t left = 0; left < width; left += kBlockPixels) {
    const std::int32_t right = std::min(left + kBlockPixels, width);
    const Block block = {{left, y, right, y + 1}, whole_vectors(right - left), whole_vectors(right - left)};
    Value value = {planes, Content::kColor};
    compute(block, value);
    store_result(value, block, to, to.at(left, y));
  }
}

/// The power of alpha by which it multiplies the colour is -1, 0 or 1.
void scale_row(const Surface& from, const Surface& to, std::int32_t y, int alpha_power) {
  fill_row(to, y, [&](const Block& block, Value& value) HWY_ATTR {
    load_source(from, {0, 0}, block.area, Content::kColor, block, value);
    if (value.content == Content::kTransparent || alpha_power == 0) return;
    for (std::int32_t at = 0; at < block.size; at += kLanes) {
      Rgba color = value.get(at);
      color.alpha = hn::IfThenElseZero(color.alpha >= splat(alpha_power < 0 ? 0.5F / 255 : 0), color.alpha);
      value.set(at, alpha_power < 0 ? unpremultiplied(color) : premultiplied(color));
    }
  });
}

HWY_INLINE Rgba gather_texels(const Surface& from, Ints columns, std::int32_t y) {
  const auto* row = reinterpret_cast<const std::uint32_t*>(from.at(0, y));
  if (!from.is_half_float) return unpack_rgba8(hn::GatherIndex(WordTag(), row, columns));
  const auto low_half = [](Words pairs) HWY_ATTR {
    return hn::PromoteTo(FloatTag(), hn::BitCast(HalfTag(), hn::TruncateTo(HalfBitsTag(), pairs)));
  };
  const Words first = hn::GatherIndex(WordTag(), row, columns + columns);
  const Words second = hn::GatherIndex(WordTag(), row + 1, columns + columns);
  return {low_half(first), low_half(hn::ShiftRight<16>(first)), low_half(second),
          low_half(hn::ShiftRight<16>(second))};
}

/// Along one axis, the bilinear samples of a pixel lie evenly within it.
struct Sampling {
  std::int32_t taps;
  std::int32_t last;
  float step;

  Sampling(std::uint32_t from_px, std::uint32_t to_px)
      : taps(static_cast<std::int32_t>(std::min((from_px + to_px - 1) / to_px, kMostResamplingTaps))),
        last(static_cast<std::int32_t>(from_px) - 1),
        step(static_cast<float>(from_px) / static_cast<float>(to_px * static_cast<std::uint32_t>(taps))) {}

  /// Among the centres of the input's pixels.
  HWY_INLINE Floats position(Ints pixels, std::int32_t tap) const {
    const Floats exact = hn::MulSub(to_floats(pixels * splat_int(taps) + splat_int(tap)) + splat(0.5F),
                                    splat(step), splat(0.5F));
    return hn::Min(hn::Max(exact, zeros()), splat(static_cast<float>(last)));
  }
};

HWY_NOINLINE void add_row_samples(const Surface& from, std::int32_t row, float weight, const Sampling& across,
                                  const Block& block, const Value value) {
  for (std::int32_t at = 0; at < block.size && weight > 0; at += kLanes) {
    Rgba sum = value.get(at);
    for (std::int32_t tap = 0; tap < across.taps; ++tap) {
      const Floats position = across.position(positions(block.area.left + at), tap);
      const Ints column = hn::ConvertTo(IntTag(), position);
      for (std::int32_t side = 0; side < 2; ++side) {
        const Floats share = hn::Abs(position - to_floats(column + splat_int(1 - side))) * splat(weight);
        if (hn::AllTrue(FloatTag(), share == zeros())) continue;
        const Rgba color =
            gather_texels(from, hn::Min(column + splat_int(side), splat_int(across.last)), row);
        sum = {hn::MulAdd(share, color.red, sum.red), hn::MulAdd(share, color.green, sum.green),
               hn::MulAdd(share, color.blue, sum.blue), hn::MulAdd(share, color.alpha, sum.alpha)};
      }
    }
    value.set(at, sum);
  }
}

void resample_row(const Surface& from, const Surface& to, std::int32_t y) {
  const Sampling across(from.pixels.width_px, to.pixels.width_px);
  const Sampling down(from.pixels.height_px, to.pixels.height_px);
  const float weight = 1 / static_cast<float>(across.taps * down.taps);
  fill_row(to, y, [&](const Block& block, Value& value) HWY_ATTR {
    value.content = Content::kTransparent;
    widen(value, Content::kColor, block);
    for (std::int32_t tap = 0; tap < down.taps; ++tap) {
      const float position = hn::GetLane(down.position(splat_int(y), tap));
      const auto row = static_cast<std::int32_t>(position);
      const float past = position - static_cast<float>(row);
      add_row_samples(from, row, weight * (1 - past), across, block, value);
      add_row_samples(from, std::min(row + 1, down.last), weight * past, across, block, value);
    }
  });
}

}  // namespace
}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu_filter {
namespace {

HWY_EXPORT(scale_row);
HWY_EXPORT(resample_row);

template <typename Fill>
void for_each_row(ThreadPool& pool, const Surface& surface, const Fill& fill) {
  constexpr std::uint32_t kBandPixels = 1U << 16U;
  const std::uint32_t height = surface.pixels.height_px;
  const std::uint32_t rows = kBandPixels / surface.pixels.width_px + 1;
  pool.for_each((height + rows - 1) / rows, [&](std::size_t band, std::size_t /*thread*/) {
    for (std::size_t y = band * rows; y < std::min<std::size_t>((band + 1) * rows, height); ++y)
      fill(static_cast<std::int32_t>(y));
  });
}

void scale_by_alpha(ThreadPool& pool, const Surface& from, const Surface& to, int power) {
  for_each_row(pool, to, [&](std::int32_t y) { HWY_DYNAMIC_DISPATCH(scale_row)(from, to, y, power); });
}

}  // namespace

void premultiply(ThreadPool& pool, const Surface& from, const Surface& to) {
  scale_by_alpha(pool, from, to, 1);
}

void unpremultiply(ThreadPool& pool, const Surface& from, const Surface& to) {
  scale_by_alpha(pool, from, to, -1);
}

void resample(ThreadPool& pool, const Surface& from, const Surface& to) {
  if (from.pixels.width_px == to.pixels.width_px && from.pixels.height_px == to.pixels.height_px)
    return scale_by_alpha(pool, from, to, 0);
  for_each_row(pool, to, [&](std::int32_t y) { HWY_DYNAMIC_DISPATCH(resample_row)(from, to, y); });
}

}  // namespace druse::cpu_filter
#endif
