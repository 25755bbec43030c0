// Cuts lines into pieces, a line to a lane, and adds each piece to its tile, a pixel or a sample to a lane.

#if defined(DRUSE_CPU_PIECES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_PIECES_INL_H
#undef DRUSE_CPU_PIECES_INL_H
#else
#define DRUSE_CPU_PIECES_INL_H
#endif

#include <algorithm>
#include <cmath>

#include "cpu/polyline.h"
#include "cpu/rasterizer.h"
#include "cpu/samples.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {

/// Stores the kept lanes together, and returns their number. It writes a whole vector: AMD's processors are
/// far slower at compressing into memory than into a register.
template <typename Vector>
HWY_INLINE std::size_t store_kept(Vector values, hn::Mask<simd::FloatTag> is_kept, hn::TFromV<Vector>* to) {
  constexpr hn::DFromV<Vector> kTag;
  hn::StoreU(hn::Compress(values, hn::RebindMask(kTag, is_kept)), kTag, to);
  return hn::CountTrue(kFloat, is_kept);
}

/// Lines that wait for the next step, side by side.
template <std::size_t Capacity>
struct LineQueue {
  alignas(kVectorBytes) std::array<float, Capacity + kTilePixels> x0, y0, x1, y1;
  std::size_t count = 0;
};

/// Lines with the points of runs on a grid of 1/256 px, and y from the band's top.
using Lines = LineQueue<128 + Run::kMostLines>;

/// Their parts within one strip, each from left to right, and with y from the strip's top.
struct StripLines : LineQueue<kStripsPerBand * (128 + Run::kMostLines)> {
  static constexpr std::int32_t kStripShift = 2;
  static constexpr std::int32_t kColumnShift = 4;
  static constexpr std::int32_t kIsReversed = 1;
  static constexpr std::int32_t kHasBegun = 2;  ///< Its first piece has been taken.

  /// The column of tiles in which its next piece lies, its strip, and those flags.
  alignas(kVectorBytes) std::array<std::int32_t, std::tuple_size_v<decltype(x0)>> state;
};

/// All that adding a piece needs, for one vector of them. Coordinates are within the tile.
struct Pieces {
  template <typename T>
  using Lanes = std::array<T, kLanes>;

  alignas(kVectorBytes) Lanes<std::int32_t> tile;
  Lanes<float> left_x, left_y, least_y, greatest_y, y_per_x, half_x_per_y, signed_area;
  /// Twice in each word: where it crosses the first scan line, and how that moves with each scan line and
  /// each row.
  Lanes<std::int32_t> crossing, per_line, per_row;
  /// Four times in each word: the last scan line above it, the first below it, and its direction.
  Lanes<std::int32_t> line_above, line_below, sign;
  /// The pixels of the rows that it reaches, where a vector is one row.
  Lanes<std::int32_t> first_pixel, end_pixel;
};

class PieceCutter {
 public:
  PieceCutter(Rasterizer& state, const Placement& draw, const BandWindow& window)
      : state_(state),
        draw_(draw),
        pattern_(draw.is_crisp ? kCrispSamples : kSmoothSamples),
        window_(window) {
    // From the block of the draw's origin, so that it is cut alike in every tile of a map.
    const std::int32_t shift = draw.origin[0] & -kBlockSide;
    window_.left -= shift;
    window_.right -= shift;
  }

  void add(std::span<const BandEntry> runs) {
    for (const BandEntry& run : runs) {
      select_lines(run);
      if (lines_.count > 128) drain();
    }
    drain();
  }

 private:
  HWY_INLINE void select_lines(const BandEntry& run) {
    const auto [a, b, c, d, e, f] = draw_.to_subpixels;
    const Floats origin_x = splat(static_cast<float>(draw_.origin[0] & (kBlockSide - 1)));
    const Floats origin_y = splat(static_cast<float>(draw_.origin[1] - window_.top));
    const auto snapped = [](Floats subpixels, Floats origin)
                             HWY_ATTR { return hn::MulAdd(hn::Round(subpixels), splat(1.0F / 256), origin); };
    const float* ys = run.xs + run.point_count;
    std::size_t count = lines_.count;
    for (std::size_t first = 0; first + 1 < run.point_count; first += kLanes) {
      const auto is_line = hn::FirstN(kFloat, run.point_count - 1 - first);
      const auto load = [&](const float* from)
                            HWY_ATTR { return hn::IfThenElseZero(is_line, hn::LoadU(kFloat, from + first)); };
      const Floats from_x = load(run.xs);
      const Floats from_y = load(ys);
      const Floats to_x = load(run.xs + 1);
      const Floats to_y = load(ys + 1);
      const Floats x0 =
          snapped(hn::MulAdd(from_x, splat(a), hn::MulAdd(from_y, splat(c), splat(e))), origin_x);
      const Floats y0 =
          snapped(hn::MulAdd(from_x, splat(b), hn::MulAdd(from_y, splat(d), splat(f))), origin_y);
      const Floats x1 = snapped(hn::MulAdd(to_x, splat(a), hn::MulAdd(to_y, splat(c), splat(e))), origin_x);
      const Floats y1 = snapped(hn::MulAdd(to_x, splat(b), hn::MulAdd(to_y, splat(d), splat(f))), origin_y);
      // The first test also fails for a break between contours.
      const Floats extent = hn::Abs(x1 - x0) + hn::Abs(y1 - y0);
      const auto is_kept = hn::And(hn::And(hn::And(extent<splat(1e6F), extent> splat(0)), is_line),
                                   hn::And(hn::Max(y0, y1) > splat(0), hn::Min(y0, y1) < splat(kBlockSide)));
      store_kept(x0, is_kept, &lines_.x0[count]);
      store_kept(y0, is_kept, &lines_.y0[count]);
      store_kept(x1, is_kept, &lines_.x1[count]);
      count += store_kept(y1, is_kept, &lines_.y1[count]);
    }
    lines_.count = count;
  }

  HWY_INLINE void cut_into_strips() {
    const Floats right = splat(static_cast<float>(window_.right));
    std::size_t count = 0;
    for (std::size_t first = 0; first < lines_.count; first += kLanes) {
      const auto is_line = hn::FirstN(kFloat, lines_.count - first);
      const auto load = [&](const auto& from)
                            HWY_ATTR { return hn::IfThenElseZero(is_line, hn::Load(kFloat, &from[first])); };
      const Floats from_x = load(lines_.x0);
      const Floats from_y = load(lines_.y0);
      const Floats to_x = load(lines_.x1);
      const Floats to_y = load(lines_.y1);
      // A line and its reverse become the same pieces, and so cancel exactly.
      const auto is_reversed = hn::Or(to_x < from_x, hn::And(to_x == from_x, to_y < from_y));
      const Floats x0 = hn::Min(from_x, to_x);
      const Floats x1 = hn::Max(from_x, to_x);
      const Floats y0 = hn::IfThenElse(is_reversed, to_y, from_y);
      const Floats y1 = hn::IfThenElse(is_reversed, from_y, to_y);
      const Floats x_per_y = hn::IfThenZeroElse(y0 == y1, (x1 - x0) / (y1 - y0));
      const Floats least_y = hn::Min(y0, y1);
      const Floats greatest_y = hn::Max(y0, y1);
      const Ints flags = hn::IfThenElseZero(hn::RebindMask(kInt, is_reversed), ints(StripLines::kIsReversed));

      for (std::int32_t strip = 0; strip < kStripsPerBand; ++strip) {
        const Floats top = splat(static_cast<float>(strip * kTileSide));
        const Floats bottom = top + splat(kTileSide);
        const Floats start_y = clamp(y0, top, bottom);
        const Floats end_y = clamp(y1, top, bottom);
        const Floats start_x = hn::Min(hn::MulAdd(start_y - y0, x_per_y, x0), x1);
        const Floats end_x =
            hn::IfThenElse(end_y == y1, x1, hn::Min(hn::MulAdd(end_y - y0, x_per_y, x0), x1));
        const auto is_kept = hn::And(hn::And(greatest_y > top, least_y < bottom), start_x < right);
        if (kLanes < kTilePixels && hn::AllFalse(kFloat, is_kept)) continue;

        const Ints pixel = truncated(hn::Floor(start_x));
        const Ints column =
            hn::IfThenElse(hn::RebindMask(kInt, start_x < splat(static_cast<float>(window_.left))), ints(3),
                           hn::ShiftRight<2>(pixel - ints(window_.left - kBlockSide)));
        const Ints state = hn::Or3(hn::ShiftLeft<StripLines::kColumnShift>(column),
                                   ints(strip << StripLines::kStripShift), flags);
        store_kept(start_x, is_kept, &strip_lines_.x0[count]);
        store_kept(start_y - top, is_kept, &strip_lines_.y0[count]);
        store_kept(end_x, is_kept, &strip_lines_.x1[count]);
        store_kept(end_y - top, is_kept, &strip_lines_.y1[count]);
        count += store_kept(state, is_kept, &strip_lines_.state[count]);
      }
    }
    strip_lines_.count = count;
    lines_.count = 0;
  }

  /// How many of a tile's scan lines are above `y`, counted as in SamplePattern::order.
  HWY_INLINE Ints lines_above(Floats y) const {
    const Floats row = hn::Floor(y);
    const Floats lines = hn::Ceil((y - row - splat(pattern_.first_line)) * splat(1 / pattern_.line_spacing));
    return truncated(hn::MulAdd(row, splat(16), clamp(lines, splat(0), splat(pattern_.count))));
  }

  /// Takes the next piece of each of the last lines in the queue, and puts back those that have more.
  HWY_INLINE std::size_t take_pieces(Pieces& pieces) {
    StripLines& queue = strip_lines_;
    const std::size_t taken = std::min<std::size_t>(queue.count, kLanes);
    const std::size_t first = queue.count - taken;
    const auto is_line = hn::FirstN(kFloat, taken);
    const auto load = [&](const auto& from)
                          HWY_ATTR { return hn::IfThenElseZero(is_line, hn::LoadU(kFloat, &from[first])); };
    const Floats x0 = load(queue.x0);
    const Floats y0 = load(queue.y0);
    const Floats x1 = load(queue.x1);
    const Floats y1 = load(queue.y1);
    const Ints state =
        hn::IfThenElseZero(hn::RebindMask(kInt, is_line), hn::LoadU(kInt, &queue.state[first]));
    const auto has = [&](std::int32_t flag)
                         HWY_ATTR { return hn::RebindMask(kFloat, hn::TestBit(state, ints(flag))); };

    const Ints column = hn::ShiftRight<StripLines::kColumnShift>(state);
    const Floats tile_left =
        hn::MulAdd(to_floats(column), splat(kTileSide), splat(static_cast<float>(window_.left - kBlockSide)));
    const Floats tile_right = tile_left + splat(kTileSide);
    const auto goes_on = x1 > tile_right;
    const Floats line_y_per_x = (y1 - y0) / hn::Max(x1 - x0, splat(1e-6F));
    // On a grid of 1/4096 px, so that the heights of a line's pieces add up exactly.
    const auto y_at = [&](Floats x) HWY_ATTR {
      const Floats y = clamp(hn::MulAdd(x - x0, line_y_per_x, y0), hn::Min(y0, y1), hn::Max(y0, y1));
      return hn::Round(y * splat(4096)) * splat(1.0F / 4096);
    };
    const Floats left_y = hn::IfThenElse(has(StripLines::kHasBegun), y_at(tile_left), y0);
    const Floats right_y = hn::IfThenElse(goes_on, y_at(tile_right), y1);
    const Floats left_x = clamp(x0 - tile_left, splat(0), splat(kTileSide));
    const Floats right_x = clamp(x1 - tile_left, splat(0), splat(kTileSide));

    const auto has_more =
        hn::And(hn::And(goes_on, tile_right < splat(static_cast<float>(window_.right))), is_line);
    store_kept(x0, has_more, &queue.x0[first]);
    store_kept(y0, has_more, &queue.y0[first]);
    store_kept(x1, has_more, &queue.x1[first]);
    store_kept(y1, has_more, &queue.y1[first]);
    const Ints next = (state + ints(1 << StripLines::kColumnShift)) | ints(StripLines::kHasBegun);
    queue.count = first + store_kept(next, has_more, &queue.state[first]);

    const Floats height = right_y - left_y;
    const Floats width = hn::Max(right_x - left_x, splat(1e-6F));
    const Floats x_per_y = hn::IfThenZeroElse(height == splat(0), width / height);
    const Floats least_y = hn::Min(left_y, right_y);
    const Floats greatest_y = hn::Max(left_y, right_y);
    const auto goes_up = hn::Xor(height < splat(0), has(StripLines::kIsReversed));
    const auto store = [](auto values, auto& lanes)
                           HWY_ATTR { hn::Store(values, hn::DFromV<decltype(values)>(), lanes.data()); };
    const auto twice = [](Floats pixels) HWY_ATTR {
      return hn::BitCast(kInt, hn::DupEven(hn::BitCast(
                                   kShort, truncated(hn::Round(pixels * splat(kCrossingUnitsPerPixel))))));
    };
    const auto four_times = [](Ints value) HWY_ATTR {
      return hn::BitCast(kInt, hn::Per4LaneBlockShuffle<0, 0, 0, 0>(hn::BitCast(kByte, value)));
    };
    store(hn::Or3(hn::ShiftLeft<2>(column) & ints(~15), state & ints(3 << StripLines::kStripShift),
                  column & ints(3)),
          pieces.tile);
    store(left_x, pieces.left_x);
    store(left_y, pieces.left_y);
    store(least_y, pieces.least_y);
    store(greatest_y, pieces.greatest_y);
    store(height / width, pieces.y_per_x);
    store(x_per_y * splat(0.5F), pieces.half_x_per_y);
    store(hn::IfThenElse(goes_up, splat(-kFullArea), splat(kFullArea)), pieces.signed_area);
    store(twice(hn::MulAdd(splat(pattern_.first_line) - left_y, x_per_y, left_x)), pieces.crossing);
    store(twice(x_per_y * splat(pattern_.line_spacing)), pieces.per_line);
    store(twice(x_per_y), pieces.per_row);
    store(four_times(lines_above(least_y) - ints(1)), pieces.line_above);
    store(four_times(lines_above(greatest_y)), pieces.line_below);
    store(hn::IfThenElse(hn::RebindMask(kInt, goes_up), ints(-1), ints(0x01010101)), pieces.sign);
    if constexpr (kLanes == kTileSide) {
      store(rounded_product(hn::Floor(least_y), splat(kTileSide)), pieces.first_pixel);
      store(rounded_product(hn::Ceil(greatest_y), splat(kTileSide)), pieces.end_pixel);
    }
    return taken;
  }

  /// The signed area right of the piece in each pixel: the integral over its height there of the width on its
  /// right.
  static HWY_INLINE void add_areas(const Pieces& pieces, std::size_t index, int first, const TileSums& from,
                                   TileSums& to) {
    const Floats top = rows_in_tile(first);
    const Floats bottom = top + splat(1);
    const Floats left_y = splat(pieces.left_y[index]);
    const Floats y_per_x = splat(pieces.y_per_x[index]);
    const Floats signed_area = splat(pieces.signed_area[index]);
    // All these heights are from the piece's left end.
    const Floats low = clamp(splat(pieces.least_y[index]), top, bottom) - left_y;
    const Floats high = clamp(splat(pieces.greatest_y[index]), top, bottom) - left_y;
    const Floats to_left_edge = columns_in_tile() - splat(pieces.left_x[index]);
    const Floats to_right_edge = to_left_edge + splat(1);
    const Floats start = clamp(splat(0), low, high);
    const Floats entry = clamp(to_left_edge * y_per_x, low, high);
    const Floats exit = clamp(to_right_edge * y_per_x, low, high);
    const Floats mean_width = hn::NegMulAdd(entry + exit, splat(pieces.half_x_per_y[index]), to_right_edge);
    const Floats area = hn::Abs(hn::MulAdd(exit - entry, mean_width, entry - start));
    hn::Store(hn::Load(kInt, &from.areas[first]) + rounded_product(area, signed_area), kInt,
              &to.areas[first]);
    hn::Store(hn::Load(kInt, &from.carried_areas[first]) + rounded_product(high - low, signed_area), kInt,
              &to.carried_areas[first]);
  }

  static HWY_INLINE void add_windings(const Pieces& pieces, std::size_t index, int first,
                                      const SamplePattern& pattern, const TileSums& from, TileSums& to) {
    const auto shorts = [&](const auto& lanes) HWY_ATTR { return hn::BitCast(kHalf, ints(lanes[index])); };
    const auto bytes = [&](const auto& lanes) HWY_ATTR { return hn::BitCast(kByte, ints(lanes[index])); };
    const auto constant = [&](const auto& lanes)
                              HWY_ATTR { return hn::BitCast(kHalf, hn::Load(kShort, &lanes[2 * first])); };
    // These wrap round, but not on the scan lines that it crosses.
    const auto even = shorts(pieces.crossing) + constant(pattern.even_sample) * shorts(pieces.per_line) +
                      constant(pattern.row) * shorts(pieces.per_row);
    const auto odd = even + shorts(pieces.per_line) - constant(pattern.odd_x);
    const Bytes crossings = hn::BitCast(
        kByte, hn::OrAnd(hn::ShiftRight<8>(even - constant(pattern.even_x)), odd, hn::Set(kHalf, 0xFF00)));
    const Bytes order = hn::Load(kByte, &pattern.order[4 * first]);
    const Bytes steps = hn::IfThenElseZero(
        hn::And(order > bytes(pieces.line_above), order < bytes(pieces.line_below)), bytes(pieces.sign));
    HWY_UNROLL(4)
    for (int column = 0; column < kTileSide; ++column) {
      const Bytes sums = hn::Load(kByte, &from.windings[column][4 * first]);
      const auto is_right =
          crossings < hn::Set(kByte, static_cast<std::int8_t>((column - 2) * kCrossingUnitsPerPixel / 256));
      hn::Store(hn::MaskedAddOr(sums, is_right, sums, steps), kByte, &to.windings[column][4 * first]);
    }
    hn::Store(hn::Load(kByte, &from.carried_windings[4 * first]) + steps, kByte,
              &to.carried_windings[4 * first]);
  }

  /// In WebAssembly, memcpy() and memset() are calls into the engine.
  static HWY_INLINE void copy(const TileSums& from, TileSums& to) {
    HWY_UNROLL(32)
    for (std::size_t at = 0; at < sizeof to; at += hn::Lanes(kByte)) {
      hn::Store(hn::Load(kByte, reinterpret_cast<const std::int8_t*>(&from) + at), kByte,
                reinterpret_cast<std::int8_t*>(&to) + at);
    }
  }

  HWY_INLINE void widen_crowded_tiles(const Pieces& pieces, std::size_t count) {
    for (const std::int32_t tile : std::span(pieces.tile).first(count)) {
      Rasterizer::Slot& slot = state_.slots[tile];
      if (slot.pieces < kCrowdedPieces) continue;
      slot.pieces = 0;
      std::uint16_t& crowd_slot = state_.crowd_slots[tile];
      if (crowd_slot == 0) {
        state_.crowds.push_back({});
        crowd_slot = static_cast<std::uint16_t>(state_.crowds.size());
      }
      state_.crowds[crowd_slot - 1].catch_up(state_.sums[slot.index]);
    }
  }

  HWY_INLINE void add_pieces(const Pieces& pieces, std::size_t count) {
    Rasterizer& state = state_;
    const SamplePattern pattern = pattern_;
    TileSums* const sums = state.sums.data();
    std::uint32_t last_slot = state.last_slot;
    std::uint32_t least = state.least_tile;
    std::uint32_t greatest = state.greatest_tile;
    std::uint32_t most_pieces = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const auto tile = static_cast<std::uint32_t>(pieces.tile[index]);
      // A tile's first piece adds to the sums that stay zero, so none need clearing.
      const std::uint32_t known = state.slots[tile].index;
      const std::uint32_t tile_pieces = state.slots[tile].pieces + 1U;
      const std::uint32_t is_new = known == 0 ? 1 : 0;
      last_slot += is_new;
      const std::uint32_t slot = known | (last_slot & -is_new);
      state.slots[tile] = {static_cast<std::uint16_t>(slot), static_cast<std::uint16_t>(tile_pieces)};
      most_pieces = std::max(most_pieces, tile_pieces);
      state.touched[tile / kBlockTiles] |= static_cast<TileMask>(1U << tile % kBlockTiles);
      least = std::min(least, tile);
      greatest = std::max(greatest, tile);
      if constexpr (kLanes == kTileSide) {
        // A vector is one row, and most pieces reach only one or two.
        if (is_new != 0) copy(sums[known], sums[slot]);
        for (int first = pieces.first_pixel[index]; first < pieces.end_pixel[index]; first += kLanes) {
          add_areas(pieces, index, first, sums[slot], sums[slot]);
          add_windings(pieces, index, first, pattern, sums[slot], sums[slot]);
        }
      } else {
        HWY_UNROLL(2)
        for (int first = 0; first < kTilePixels; first += kLanes) {
          add_areas(pieces, index, first, sums[known], sums[slot]);
          add_windings(pieces, index, first, pattern, sums[known], sums[slot]);
        }
      }
    }
    state.last_slot = last_slot;
    state.least_tile = least;
    state.greatest_tile = greatest;
    state.piece_count += count;
    if (most_pieces >= kCrowdedPieces) [[unlikely]]
      widen_crowded_tiles(pieces, count);
    for (std::size_t index = 0; state.slices_by_block != nullptr && index < count; ++index)
      if (pieces.tile[index] >= kBlockTiles)
        state.slices_by_block[pieces.tile[index] / kBlockTiles - 1] += static_cast<std::uint32_t>(
            std::ceil(pieces.greatest_y[index]) - std::floor(pieces.least_y[index]));
  }

  HWY_NOINLINE HWY_FLATTEN void drain() {
    cut_into_strips();
    Pieces pieces;
    while (strip_lines_.count != 0) add_pieces(pieces, take_pieces(pieces));
  }

  Rasterizer& state_;
  const Placement& draw_;
  const SamplePattern& pattern_;
  BandWindow window_;  ///< Its left is column 4 of the tiles, and column 3 takes all that is left of that.
  Lines lines_;
  StripLines strip_lines_;
};

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
