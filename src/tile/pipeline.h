#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "profile/staged_pass.h"
#include "resident/uploader.h"
#include "tile/scratch.h"
#include "tile/stages.h"

namespace druse::tile {

/// The tile pipeline as one view of one scene runs it: its passes, its bind groups, and what its earlier
/// frames needed. A frame is begin(), add_pass() for each picture, bind() and the record calls.
///
/// A frame that overflows a pool writes no pixel from there on, and nor does any later frame of this view
/// until adapt() has made room. Where the pools may not grow, room is made by cutting each pass into
/// *strips*.
class Pipeline {
 public:
  Pipeline(gpu::Context& context, Stages& stages, Scratch& scratch, std::uint64_t max_work);

  /// Makes room for a guess at what the first frame will need.
  void expect(const PoolSizes& needs);
  /// Takes what record_end() copied, and returns whether that frame was whole.
  bool read_peaks(std::span<const std::byte> report);
  /// Makes room for the last peaks. After an overflow, no frame may be on its way.
  [[nodiscard]] Status adapt();
  /// Fails if the last peaks were past the limit of work.
  [[nodiscard]] Status check_work() const;
  /// Whether the last frame overflowed, and the tiles under its draws could take it past the limit of work.
  bool may_be_past_limit() const;
  bool uses_strips() const { return strips_ > 1; }
  /// Whether it uses strips, or has met the cap and could soon need them. In strips an overflow could leave
  /// half of a frame on show, and near them the pools have no room to grow ahead of a zoom.
  bool is_near_cap() const { return frames_near_cap_ != 0; }
  /// Whether adapt() has resized the pools since the last frame was recorded.
  bool has_new_pools() const {
    return !frame_.empty() && frame_.front().uniform.capacity != scratch_.capacity();
  }

  /// `depth` is the most ancestors that any draw has.
  void begin(std::uint32_t depth);
  /// Cuts the pass's window into strips, and fills in what the pipeline knows. Passes are numbered from 0.
  [[nodiscard]] Status add_pass(Pass pass, resident::Upload& upload);
  /// If `live`, later frames need create nothing for the stages that this one skips.
  [[nodiscard]] Status bind(const resident::Arenas& arenas, resident::Uploader& uploader, bool live);
  /// Drops the bind groups, and with them their hold on buffers that have been replaced.
  void unbind();

  /// These two go outside any pass.
  void record_start(gpu::Encoder& encoder);
  void record_end(gpu::Encoder& encoder, const gpu::Buffer& report);
  void record_pass(profile::StagedPass& staged, std::uint32_t pass, const gpu::BindGroup& output);

 private:
  struct Strip {
    std::uint32_t pass = 0;
    std::uint32_t offset = 0;  ///< Of its uniform.
    Pass uniform;
    StageSet stages = {};  ///< Chosen by bind().
  };

  struct Bound {
    std::array<const gpu::Buffer*, kResourceCount> buffers = {};
    const gpu::TextureView* images = nullptr;
    const gpu::TextureView* results = nullptr;
  };

  [[nodiscard]] Status make_room();
  bool add_strips();
  std::uint64_t expected_work(const Pass& pass) const;
  void bind_stage(Stage stage);
  std::uint32_t workgroups_of(Stage stage, const Pass& pass) const;

  gpu::Context& context_;
  Stages& stages_;
  Scratch& scratch_;
  std::uint64_t max_work_;

  gpu::Buffer counters_;
  Peaks peaks_;
  std::optional<PoolSizes> guess_;  ///< Sizes the dispatches until a frame has been read back.
  bool peaks_known_ = false;
  bool clear_counters_ = false;
  std::uint32_t strips_ = 1;
  std::uint32_t frames_near_cap_ = 0;  ///< Counts down while there is room.

  std::vector<Strip> frame_;
  std::uint32_t pass_count_ = 0;
  std::uint32_t depth_ = 0;
  double fixed_work_ = 0;             ///< Of all its strips.
  std::uint32_t largest_window_ = 0;  ///< In tiles.

  Bound bound_;
  resident::Uploader::ResourceIds bound_ids_ = {};
  std::uint64_t bound_generation_ = 0;  ///< Of the scratch.
  std::array<gpu::BindGroup, kStageCount> groups_;
};

}  // namespace druse::tile
