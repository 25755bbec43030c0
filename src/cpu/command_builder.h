#pragma once

#include <cstdint>
#include <span>

#include "cpu/draw_list.h"
#include "cpu/shader.h"
#include "druse/frame.h"

namespace druse::cpu {

/// Makes the commands of a band's blocks. It takes the draws from front to back, so it knows which tiles are
/// hidden: by an opaque draw, or by a clip or a mask, which come before what they apply to. A layer has
/// commands only in the blocks where it has content, and one that only clips has none inside its clip.
class CommandBuilder {
 public:
  explicit CommandBuilder(Memory& memory)
      : commands_(memory),
        first_commands_(memory),
        open_(memory),
        path_(memory),
        states_(memory),
        layers_(memory) {}

  /// Unless `loads` is null, the work of each block is added to it.
  void begin(const DrawList& draws, const BandWindow& window, TileLoad* loads);
  /// Opens and closes layers up to the draw's. Returns the part of the window in which it may be seen, which
  /// may be empty.
  BandWindow enter(const Placement& draw);
  /// For the draw that was last entered, in that part.
  void add(const Placement& draw, std::uint32_t placement, std::span<const BlockCoverage> blocks);
  /// It fills in what it knows.
  BandCommands finish();

  std::size_t used_bytes() const { return commands_.size() * sizeof(Command); }
  std::size_t command_count() const { return commands_.size(); }

  template <typename Use>
  void for_each_buffer(CommandBuilder& other, const Use& use) {
    use(commands_, other.commands_);
    use(first_commands_, other.first_commands_);
    use(open_, other.open_);
    use(path_, other.path_);
    use(states_, other.states_);
    use(layers_, other.layers_);
  }

 private:
  static constexpr std::uint16_t kNoBlock = UINT16_MAX;

  struct OpenLayer {
    std::uint64_t stamp = 0;  ///< Never repeats.
    Command close = {};
    std::uint32_t item = display::kNone;
    std::uint16_t last_block = kNoBlock;  ///< The latest for which it has a state.
    std::uint8_t mask_count = 0;          ///< With its clip.
    bool is_only_clipped = false;

    bool is_mask() const { return close.operation != display::LayerOperation::kBlend; }
  };
  /// An open layer in one block.
  struct BlockState {
    std::uint64_t stamp = 0;  ///< The rest is valid only if this is the layer's.
    std::uint32_t first_command_before = kNoCommand;
    std::uint16_t previous_block = kNoBlock;
    TileMask hidden = 0;
    std::uint8_t masks_seen = 0;
    bool has_content = false;
    bool is_bypassed = false;  ///< Its content goes straight to the layer below.
  };

  std::size_t depth() const { return open_.size() - 1; }
  BlockState& state_at(std::size_t depth, std::size_t block) const {
    return states_[depth * first_commands_.size() + block];
  }
  /// A mask or a clip that has nothing in a block hides all of it.
  TileMask hidden_from_content(std::size_t depth, const BlockState& state) const {
    return state.masks_seen == open_[depth].mask_count ? state.hidden : kAllTiles;
  }
  /// That of the innermost layer, which is made if need be.
  BlockState& state_of(std::size_t block);
  void make_states(std::size_t block);
  void prepend(std::size_t block, Command command);
  void switch_to(std::uint32_t layer);
  void open_layer(std::uint32_t item);
  void close_layer();
  /// What add() comes to for most draws: those in no layer.
  void add_to_surface(const Placement& draw, std::uint32_t placement, std::span<const BlockCoverage> blocks);
  void add_clip(const BlockCoverage& covered, Command command);

  const DrawList* draws_ = nullptr;
  BandWindow window_;
  TileLoad* loads_ = nullptr;
  std::uint16_t first_entered_block_ = 0;
  Buffer<Command> commands_;
  Buffer<std::uint32_t> first_commands_;
  Buffer<OpenLayer> open_;  ///< The first is the surface.
  Buffer<std::uint32_t> path_;
  Buffer<BlockState> states_;
  Buffer<BlockLayer> layers_;
  std::uint64_t last_stamp_ = 0;
};

}  // namespace druse::cpu
