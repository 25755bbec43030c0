#include "cpu/rasterizer.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rasterizer.cc"
#include <hwy/foreach_target.h>

#include "cpu/fill_rule-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {
namespace {

/// Goes along a band from the left, and turns the sums of a draw's tiles into coverage.
class Resolver {
 public:
  Resolver(Rasterizer& state, const Placement& draw)
      : state_(state), draw_(draw), judge_(draw), stride_(draw.is_seamless ? 2 : 1) {
    for (StripCarry& carry : carries_) {
      for (int first = 0; first < kTilePixels; first += kLanes) {
        hn::Store(ints(0), kInt, &carry.areas[first]);
        hn::Store(hn::Zero(kByte), kByte, &carry.windings[4 * first]);
      }
    }
  }

  template <bool HasCrowds>
  void resolve(const BandWindow& window) {
    Rasterizer& state = state_;
    const std::uint32_t last_touched = state.greatest_tile / kBlockTiles;
    const auto last_reached =
        static_cast<std::uint32_t>(blocks_for(std::min(draw_.right, window.right) - window.left));
    std::size_t tiles = state.coverage.size();
    state.coverage.reserve(tiles + std::size_t{state.last_slot} * stride_);
    BlockCoverage* out = state.blocks.data();
    std::uint32_t block = state.least_tile / kBlockTiles;
    for (; block <= last_touched; ++block) {
      const TileMask edges = std::exchange(state.touched[block], 0);
      const TileMask solid =
          edges == 0 ? inside_ : resolve_block<HasCrowds>(block, edges, &state.coverage[tiles]);
      *out = {static_cast<std::uint16_t>(block - 1), edges, solid, static_cast<std::uint32_t>(tiles)};
      out += block != 0 && (edges | solid) != 0 ? 1 : 0;
      tiles += static_cast<std::size_t>(std::popcount(edges)) * stride_;
    }
    for (; inside_ != 0 && block <= last_reached; ++block)
      *out++ = {static_cast<std::uint16_t>(block - 1), 0, inside_};
    state.blocks.resize(static_cast<std::size_t>(out - state.blocks.data()));
    state.coverage.resize(tiles);
    state.last_slot = state.greatest_tile = 0;
    state.least_tile = UINT32_MAX;
    state.crowds.clear();
  }

 private:
  /// Adds the carry to the sums, and stores their coverage as if all pixels were plain. False if they are.
  HWY_INLINE bool resolve_tile(TileSums& sums, StripCarry& carry, TileCoverage& to) const {
    Bytes any_bits = hn::Zero(kByte);
    HWY_UNROLL(4)
    for (int first = 0; first < kTilePixels; first += kLanes) {
      const Ints carried_areas = hn::Load(kInt, &carry.areas[first]);
      const Bytes carried = hn::Load(kByte, &carry.windings[4 * first]);
      const Ints areas = hn::Load(kInt, &sums.areas[first]) + carried_areas;
      hn::Store(areas, kInt, &sums.areas[first]);
      hn::Store(hn::Load(kInt, &sums.carried_areas[first]) + carried_areas, kInt, &carry.areas[first]);
      hn::Store(hn::Load(kByte, &sums.carried_windings[4 * first]) + carried, kByte,
                &carry.windings[4 * first]);
      Judge::store(judge_.plain_coverage(areas), to, first);

      const Bytes bases = hn::BitCast(kByte, hn::ShiftRight<kFullAreaShift>(areas));
      HWY_UNROLL(4)
      for (int column = 0; column < kTileSide; ++column) {
        const Bytes windings = hn::Load(kByte, &sums.windings[column][4 * first]) + carried;
        hn::Store(windings, kByte, &sums.windings[column][4 * first]);
        any_bits = any_bits | (windings - hn::TableLookupBytes(
                                              bases, hn::Set(kByte, static_cast<std::int8_t>(4 * column))));
      }
    }
    const Words above_one =
        hn::Dup128VecFromValues(kWord, 0xFEFEFEFEU, 0xFEFEFEFEU, 0xFEFEFEFEU, 0x00FEFEFEU);
    return !hn::AllTrue(kWord, (hn::BitCast(kWord, any_bits) & above_one) == hn::Zero(kWord));
  }

  /// The same for a tile of a draw that has crowded ones. `tile` counts from the window's block 0.
  HWY_NOINLINE bool resolve_among_crowds(std::size_t tile, TileSums& sums, TileCoverage& to) {
    const std::size_t strip = tile % kBlockTiles / kTileSide;
    const std::uint16_t crowd_slot = std::exchange(state_.crowd_slots[tile], 0);
    const bool follows_crowd = std::exchange(has_wide_carry_[strip], crowd_slot != 0);
    if (crowd_slot == 0) return resolve_tile(sums, carries_[strip], to);

    WideWindings& crowd = state_.crowds[crowd_slot - 1];
    if (!follows_crowd) wide_carries_[strip] = widen(carries_[strip]);
    crowd.catch_up(sums);
    crowd.take_carry(wide_carries_[strip]);
    const bool is_tangled = resolve_tile(sums, carries_[strip], to);
    const SamplePattern& pattern = draw_.is_crisp ? kCrispSamples : kSmoothSamples;
    return crowd.fit_into_bytes(sums, static_cast<int>(pattern.count)) || is_tangled;
  }

  /// Returns its solid tiles.
  template <bool HasCrowds>
  HWY_INLINE TileMask resolve_block(std::uint32_t block, TileMask edges, TileCoverage* to) {
    Rasterizer::Slot* slots = &state_.slots[std::size_t{block} * kBlockTiles];
    TileSums* const sums = state_.sums.data();
    std::uint32_t solid = inside_;
    std::uint32_t inside = inside_;
    std::uint32_t tangled = 0;
    TileCoverage* next = to;
    for (std::uint32_t left = edges; left != 0; left &= left - 1, next += stride_) {
      const int tile = std::countr_zero(left);
      StripCarry& carry = carries_[tile / kTileSide];
      TileSums& own = sums[slots[tile].index];
      const bool is_tangled = HasCrowds
                                  ? resolve_among_crowds(std::size_t{block} * kBlockTiles + tile, own, *next)
                                  : resolve_tile(own, carry, *next);
      tangled |= (is_tangled ? 1U : 0U) << tile;
      // Unless the next tile has pieces too, the carry is one whole winding number.
      const std::uint32_t fill = judge_.is_inside(carry.areas[0] >> kFullAreaShift) ? ~0U : 0;
      const std::uint32_t strip = 0xFU << (tile & ~3);
      const std::uint32_t on_its_right = strip & (~0U << tile);
      inside = (inside & ~strip) | (fill & strip);
      solid = (solid & ~on_its_right) | (fill & on_its_right);
    }
    inside_ = static_cast<TileMask>(inside);
    if (block != 0 && (tangled != 0 || draw_.is_crisp || draw_.is_seamless))
      judge_block(slots, edges, tangled, to);
    std::fill_n(slots, kBlockTiles, Rasterizer::Slot{});
    return static_cast<TileMask>(solid & ~std::uint32_t{edges});
  }

  /// A sliver between samples takes its slope from the edges that the block's other samples show. So a
  /// hairline keeps its area, and one that is repeated is counted once.
  HWY_INLINE void judge_block(const Rasterizer::Slot* slots, std::uint32_t edges, std::uint32_t tangled,
                              TileCoverage* to) const {
    const auto for_each_tile = [&](std::uint32_t tiles, const auto& use) HWY_ATTR {
      for (; tiles != 0; tiles &= tiles - 1) {
        const int tile = std::countr_zero(tiles);
        use(tile, state_.sums[slots[tile].index],
            to + static_cast<std::size_t>(std::popcount(edges & ((1U << tile) - 1))) * stride_);
      }
    };
    if (draw_.is_crisp)
      return for_each_tile(edges, [&](int, const TileSums& sums, TileCoverage* own)
                                      HWY_ATTR { judge_.judge_crisp(sums, own); });

    EdgeEvidence all;
    std::uint32_t with_visible = 0;
    std::uint32_t with_hidden_outside = 0;
    std::uint32_t with_hidden_inside = 0;
    const auto gather = [&](int tile, const TileSums& sums, TileCoverage* own) HWY_ATTR {
      const EdgeEvidence found = judge_.judge(sums, {}, own);
      all.visible_pixels += found.visible_pixels;
      all.slopes += found.slopes;
      with_visible |= (found.visible_pixels != 0 ? 1U : 0U) << tile;
      with_hidden_outside |= (found.has_hidden_outside ? 1U : 0U) << tile;
      with_hidden_inside |= (found.has_hidden_inside ? 1U : 0U) << tile;
    };
    const std::uint32_t judged = draw_.is_seamless ? edges : tangled;
    for_each_tile(judged, gather);
    // A sliver is at most a tenth of a pixel, so a slope near 1 is not worth the other tiles' samples.
    constexpr float kNearlyPlain = 0.8F;
    const auto plain_pixels = static_cast<float>(kTileSide * std::popcount(edges & ~judged));
    if (tangled == 0 || ((with_hidden_outside | with_hidden_inside) == 0 &&
                         all.slopes + plain_pixels >=
                             kNearlyPlain * (static_cast<float>(all.visible_pixels) + plain_pixels))) {
      return;
    }
    for_each_tile(edges & ~judged, gather);
    const float slope = all.visible_pixels == 0 ? 1 : all.slopes / static_cast<float>(all.visible_pixels);
    for_each_tile(edges, [&](int tile, const TileSums& sums, TileCoverage* own) HWY_ATTR {
      const std::uint32_t witnesses = (with_visible >> tile & 1U) != 0 ? 1U << tile : kAllTiles;
      judge_.judge(sums,
                   {(with_hidden_outside & witnesses) != 0 ? 0 : slope,
                    (with_hidden_inside & witnesses) != 0 ? 0 : slope},
                   own);
    });
  }

  std::array<StripCarry, kStripsPerBand> carries_;
  std::array<WideColumn, kStripsPerBand> wide_carries_;
  std::array<bool, kStripsPerBand> has_wide_carry_ = {};  ///< The strip's last tile was crowded.
  Rasterizer& state_;
  const Placement& draw_;
  Judge judge_;
  std::size_t stride_;
  TileMask inside_ = 0;  ///< The strips in which the carry is inside, as a whole block's tiles.
};

void rasterize(Rasterizer& state, const Placement& draw, const BandWindow& window,
               std::span<const BandEntry> runs, bool is_last) {
  PieceCutter cutter(state, draw, window);
  cutter.add(runs);
  if (!is_last) return;
  state.blocks.clear();
  if (state.last_slot == 0) return;
  Resolver resolver(state, draw);
  if (state.crowds.empty()) return resolver.resolve<false>(window);
  resolver.resolve<true>(window);
}

}  // namespace

Rasterize own_rasterize() { return rasterize; }

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu {

HWY_EXPORT(own_rasterize);

Rasterize choose_rasterize() { return HWY_DYNAMIC_DISPATCH(own_rasterize)(); }

}  // namespace druse::cpu
#endif
