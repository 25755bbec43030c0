#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/readback.h"
#include "profile/staged_pass.h"
#include "render/resident/residence.h"
#include "render/resident/upload.h"
#include "render/tile/scratch.h"
#include "render/tile/stages.h"

namespace druse::render::tile {

/// The tile pipeline as one view of one scene runs it: its passes, its bind groups, and what its earlier
/// frames needed. A frame is begin(), add_pass() for each picture, bind(), the record calls and then
/// submitted(). After an overflow the GPU draws none of this view's frames until collect() has seen it.
class Pipeline {
 public:
  Pipeline(gpu::Context& context, Stages& stages, Scratch& scratch, std::uint64_t max_work);

  /// Makes room for a guess at what the first frame will need.
  void expect(const PoolSizes& needs);
  /// Reads what finished frames needed, and makes room. Returns how many of them were incomplete.
  Result<std::uint32_t> collect(bool wait);
  /// Fails if the last frame that collect() saw was incomplete for being past the limit of work.
  Status check_work() const;
  bool uses_strips() const { return strips_ > 1; }
  /// Whether it uses strips, or has done so and could soon need them again.
  bool is_cramped() const { return is_cramped_; }
  /// Whether collect() has resized the pools since the last frame was recorded.
  bool has_new_pools() const {
    return !frame_.empty() && frame_.front().uniform.capacity != scratch_.capacity();
  }

  /// `depth` is the most ancestors that any draw has.
  void begin(std::uint32_t depth);
  /// Cuts the pass's window into strips, and fills in what the pipeline knows. Passes are numbered from 0.
  Status add_pass(Pass pass, Upload& upload);
  /// `results` may be empty. If `live`, later frames need create nothing for those that this one
  /// skips.
  Status bind(Residence& residence, const Upload& upload, const gpu::TextureView& results, bool live);
  /// Drops the bind groups, and with them their hold on buffers that have been replaced.
  void unbind();

  /// These two go outside any pass.
  void record_start(gpu::Encoder& encoder);
  void record_end(gpu::Encoder& encoder);
  void record_patches(profile::StagedPass& staged, std::uint32_t patches) {
    patcher_.record(staged, patches);
  }
  void record_pass(profile::StagedPass& staged, std::uint32_t pass, const gpu::BindGroup& output);
  void submitted(gpu::SubmissionIndex submission) { readbacks_.map(submission); }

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

  Status make_room();
  std::uint64_t expected_work(const Pass& pass) const;
  Status find_resources(Residence& residence, const Upload& upload, const gpu::TextureView& results);
  void bind_stage(Stage stage);
  std::uint32_t workgroups_of(Stage stage, const Pass& pass) const;

  gpu::Context& context_;
  Stages& stages_;
  Scratch& scratch_;
  Patcher patcher_;
  std::uint64_t max_work_;

  gpu::Buffer counters_;
  gpu::ReadbackRing readbacks_;
  Peaks peaks_;
  std::optional<PoolSizes> guess_;  ///< Sizes the dispatches until a frame has been read back.
  bool peaks_known_ = false;
  bool clear_counters_ = false;
  std::uint32_t strips_ = 1;
  bool has_used_strips_ = false;
  bool is_cramped_ = false;

  std::vector<Strip> frame_;
  std::uint32_t pass_count_ = 0;
  std::uint32_t depth_ = 0;
  double fixed_work_ = 0;             ///< Of all its strips.
  std::uint32_t largest_window_ = 0;  ///< In tiles.

  Bound bound_;
  std::array<std::uint64_t, 8> bound_ids_ = {};
  std::array<gpu::BindGroup, kStageCount> groups_;
};

}  // namespace druse::render::tile
