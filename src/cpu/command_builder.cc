#include "cpu/command_builder.h"

#include <algorithm>

namespace druse::cpu {
namespace {

/// Which of a block's four rows or columns of tiles these pixels reach, counted from the block's first.
std::uint32_t tiles_between(std::int32_t begin_px, std::int32_t end_px) {
  const std::int32_t first = std::max(begin_px, 0) / kTileSide;
  const std::int32_t past = (std::min(end_px, kBlockSide) + kTileSide - 1) / kTileSide;
  return (0xFU << first) & ~(0xFU << past) & 0xFU;
}

}  // namespace

void CommandBuilder::begin(const DrawList& draws, const BandWindow& window, TileLoad* loads) {
  draws_ = &draws;
  window_ = window;
  loads_ = loads;
  const auto blocks = static_cast<std::size_t>(window.block_count());
  commands_.clear();
  first_commands_.resize(blocks);
  std::ranges::fill(first_commands_, kNoCommand);
  open_.clear();
  open_.push_back({.stamp = ++last_stamp_});
  states_.extend_with_zeros(blocks);
  std::fill_n(states_.begin(), blocks, BlockState{.stamp = last_stamp_});
  layers_.reserve(1);
}

void CommandBuilder::prepend(std::size_t block, Command command) {
  command.next = std::exchange(first_commands_[block], static_cast<std::uint32_t>(commands_.size()));
  commands_.push_back(command);
}

void CommandBuilder::switch_to(std::uint32_t layer) {
  path_.clear();
  std::size_t kept = 0;
  for (; layer != display::kNone; layer = draws_->nesting(layer).outer_layer) {
    kept = draws_->nesting(layer).depth;
    if (kept <= depth() && open_[kept].item == layer) break;
    path_.push_back(layer);
    kept = 0;
  }
  while (depth() > kept) close_layer();
  for (std::size_t index = path_.size(); index-- != 0;) open_layer(path_[index]);
}

void CommandBuilder::open_layer(std::uint32_t item) {
  const display::Item& layer = draws_->list().items()[item];
  const display::Compositing& compositing = layer.compositing;
  open_.push_back(
      {.stamp = ++last_stamp_,
       .close = {.kind = Command::Kind::kCloseLayer,
                 .is_seamless = compositing.is_seamless,
                 .color = FixedColor::of(kWhite, compositing.opacity),
                 .operation = compositing.operation,
                 .blend_mode = compositing.blend_mode},
       .item = item,
       .mask_count = static_cast<std::uint8_t>(compositing.mask_count + (layer.clip_shape ? 1 : 0)),
       // A blend mode inside it must not see what lies below.
       .is_only_clipped = compositing.is_only_clipped && !draws_->list().has_blend_modes()});
  states_.extend_with_zeros(open_.size() * first_commands_.size());
  layers_.reserve(open_.size());
}

void CommandBuilder::close_layer() {
  const OpenLayer& layer = open_.back();
  for (std::size_t block = layer.last_block; block != kNoBlock;
       block = state_at(depth(), block).previous_block) {
    const BlockState& state = state_at(depth(), block);
    BlockState& below = state_at(depth() - 1, block);
    if (!state.has_content) {
      first_commands_[block] = state.first_command_before;
      continue;
    }
    if (state.is_bypassed) {
      below.hidden |= state.hidden;
    } else {
      prepend(block, {.kind = Command::Kind::kOpenLayer});
    }
    if (layer.is_mask()) {
      ++below.masks_seen;
    } else {
      below.has_content = true;
    }
  }
  open_.resize(depth());
}

void CommandBuilder::make_states(std::size_t block) {
  std::size_t level = depth();
  while (state_at(level, block).stamp != open_[level].stamp) --level;
  for (; level < depth(); ++level) {
    const BlockState& below = state_at(level, block);
    OpenLayer& layer = open_[level + 1];
    state_at(level + 1, block) = {
        .stamp = layer.stamp,
        .first_command_before = first_commands_[block],
        .previous_block = std::exchange(layer.last_block, static_cast<std::uint16_t>(block)),
        .hidden = layer.is_mask() ? below.hidden : hidden_from_content(level, below)};
    prepend(block, layer.close);
  }
}

CommandBuilder::BlockState& CommandBuilder::state_of(std::size_t block) {
  BlockState& state = state_at(depth(), block);
  if (state.stamp != open_.back().stamp) make_states(block);
  return state;
}

BandWindow CommandBuilder::enter(const Placement& draw) {
  if (draw.right <= window_.left || draw.left >= window_.right) return {};
  if (draw.layer != open_.back().item) switch_to(draw.layer);

  const std::uint32_t strips = tiles_between(draw.top - window_.top, draw.bottom - window_.top);
  const std::uint32_t first_columns =
      (strips & 1U) | (strips & 2U) << 3U | (strips & 4U) << 6U | (strips & 8U) << 9U;
  const std::int32_t left = std::max(draw.left - window_.left, 0);
  const std::int32_t right = std::min(draw.right, window_.right) - window_.left;
  const OpenLayer& layer = open_.back();
  const auto is_hidden = [&](std::int32_t block) {
    const BlockState& state = state_at(depth(), static_cast<std::size_t>(block));
    TileMask hidden = draw.is_clip ? state.hidden : hidden_from_content(depth(), state);
    if (state.stamp != layer.stamp)
      hidden = draw.is_clip || layer.mask_count == 0 ? states_[block].hidden : kAllTiles;
    const std::int32_t start = block * kBlockSide;
    return (tiles_between(left - start, right - start) * first_columns & ~std::uint32_t{hidden}) == 0 &&
           loads_ == nullptr;
  };
  std::int32_t first = left / kBlockSide;
  std::int32_t end = blocks_for(right);
  while (first < end && is_hidden(first)) ++first;
  while (first + 1 < end && is_hidden(end - 1)) --end;
  first_entered_block_ = static_cast<std::uint16_t>(first);
  return {window_.left + first * kBlockSide, std::min(window_.left + end * kBlockSide, window_.right),
          window_.top};
}

void CommandBuilder::add_clip(const BlockCoverage& covered, Command command) {
  BlockState& state = state_of(covered.block);
  state.hidden |= static_cast<TileMask>(~(covered.edges | covered.solid));
  ++state.masks_seen;
  command.edges &= static_cast<TileMask>(~state.hidden);
  if (command.edges != 0) {
    prepend(covered.block, command);
  } else if (covered.solid == kAllTiles && open_.back().is_only_clipped) {
    first_commands_[covered.block] = state.first_command_before;
    state.is_bypassed = true;
  }
}

void CommandBuilder::add_to_surface(const Placement& draw, std::uint32_t placement,
                                    std::span<const BlockCoverage> blocks) {
  std::size_t count = commands_.size();
  commands_.reserve(count + blocks.size());
  Command* const commands = commands_.data();
  const Command::Kind kind = draw.paint != nullptr ? Command::Kind::kDraw : Command::Kind::kColor;
  const TileMask hides = draw.is_opaque ? kAllTiles : 0;
  const FixedColor color = draw.color;
  const std::size_t first_block = first_entered_block_;
  for (const BlockCoverage covered : blocks) {
    TileMask& hidden = states_[first_block + covered.block].hidden;
    std::uint32_t& first = first_commands_[first_block + covered.block];
    const auto visible = static_cast<TileMask>(~hidden);
    // Drawing all of a block is quicker than drawing most of it, unless it has a paint.
    const bool is_whole = covered.solid == kAllTiles && kind == Command::Kind::kColor;
    commands[count] = {.next = first,
                       .kind = kind,
                       .stored = covered.edges,
                       .edges = static_cast<TileMask>(covered.edges & visible),
                       .solid = static_cast<TileMask>(covered.solid & (is_whole ? kAllTiles : visible)),
                       .first_tile = covered.first_tile,
                       .color = color,
                       .placement = placement};
    const bool is_drawn = ((covered.edges | covered.solid) & visible) != 0;
    first = is_drawn ? static_cast<std::uint32_t>(count) : first;
    count += is_drawn ? 1 : 0;
    hidden |= covered.solid & hides;
  }
  commands_.resize(count);
}

void CommandBuilder::add(const Placement& draw, std::uint32_t placement,
                         std::span<const BlockCoverage> blocks) {
  using Kind = Command::Kind;
  if (depth() == 0 && !draw.is_seamless && loads_ == nullptr) return add_to_surface(draw, placement, blocks);
  const Kind kind = draw.is_clip                                ? Kind::kClip
                    : draw.paint != nullptr || draw.is_seamless ? Kind::kDraw
                                                                : Kind::kColor;
  for (BlockCoverage covered : blocks) {
    covered.block += first_entered_block_;
    Command command = {.kind = kind,
                       .is_seamless = draw.is_seamless,
                       .stored = covered.edges,
                       .edges = covered.edges,
                       .solid = covered.solid,
                       .first_tile = covered.first_tile,
                       .color = draw.color,
                       .placement = placement};
    bool is_drawn = true;
    if (draw.is_clip) {
      add_clip(covered, command);
    } else {
      BlockState& state = state_of(covered.block);
      const auto visible = static_cast<TileMask>(~hidden_from_content(depth(), state));
      command.edges &= visible;
      command.solid &= visible;
      is_drawn = ((covered.edges | covered.solid) & visible) != 0;
      if (is_drawn) prepend(covered.block, command);
      state.has_content |= is_drawn;
      state.hidden |= draw.is_opaque ? covered.solid : 0;
    }
    if (loads_ == nullptr) continue;
    TileLoad& load = loads_[covered.block];
    ++(is_drawn ? load.draws : load.hidden_draws);
    load.covering_draws += is_drawn && covered.edges == 0 ? 1 : 0;
    load.painted_draws += is_drawn && draw.paint != nullptr ? 1 : 0;
  }
}

BandCommands CommandBuilder::finish() {
  while (depth() != 0) close_layer();
  return {.window = window_,
          .first_commands = first_commands_,
          .commands = commands_.data(),
          .layers = layers_.data(),
          .has_blend_modes = draws_->list().has_blend_modes()};
}

}  // namespace druse::cpu
