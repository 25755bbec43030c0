#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "back_end.h"
#include "fx_chain.h"
#include "gpu_trial.h"

namespace druse::cli {

/// Takes pictures of one size through the effects of `druse fx`. Under `--backend auto` a video moves to a
/// real GPU if that is faster. Built-in effects keep nothing from one frame to the next, so it can at any
/// frame.
class FxGraph {
 public:
  struct Description {
    std::string file;  ///< The input, for messages.
    std::uint32_t width_px = 0;
    std::uint32_t height_px = 0;
    bool deep = false;  ///< Frames have 16 bits a channel.
    ChainFlags chain;
    LoadOptions links;
  };

  static Result<FxGraph> create(const BackEnd& back_end, Description description);

  /// Whether another frame can be started before one is collected.
  bool has_room() const;
  Status start(std::span<const std::uint8_t> pixels, double time_seconds, const Deadline& deadline);
  /// The oldest frame, into whichever of the two suits its depth.
  Status collect(Image& image, std::vector<std::uint16_t>& deep_pixels, std::uint64_t frames_left);

  /// The one that ran the last frame.
  const BackEnd& back_end() const { return (gpu_ ? *gpu_ : first_).back_end; }

 private:
  struct Candidate {
    BackEnd back_end;
    effects::Graph graph;
    effects::NodeId source;
  };

  FxGraph(Candidate first, Description description)
      : description_(std::move(description)), first_(std::move(first)) {}
  static Result<Candidate> build(const BackEnd& back_end, const Description& description);
  void follow_trial();

  Description description_;
  Candidate first_;
  std::optional<Candidate> gpu_;
  GpuTrial trial_;
  double busy_ms_ = 0;  ///< In the graph, since the last frame was collected.
};

}  // namespace druse::cli
