#pragma once

#include <cstdint>
#include <vector>

#include "effects/graph/program.h"
#include "filter/plan.h"

namespace druse::effects::graph {

/// The program that runs, and which of its passes are out of date.
class Playback {
 public:
  /// All its passes run in the next frame.
  void load(Program program);
  const Program& program() const { return program_; }
  [[nodiscard]] Result<ResourceId> pinned(NodeId node) const;

  /// Starts a frame, and returns how many passes run in it.
  std::uint32_t choose_passes();
  bool runs(std::size_t pass) const { return runs_[pass]; }
  /// Adds a filter's pass, with its nodes' present values, and returns its batch. Its sources are its reads.
  [[nodiscard]] Result<std::uint32_t> plan_filter(std::size_t index, filter::FilterPlan& plan);
  /// Whether a frame now would differ from the last for any reason but the clock, or a host's texture.
  bool has_changes() const;
  /// Call once the frame has run, or is submitted. Without it the next one does the same work again.
  void settle();

 private:
  Program program_;
  std::vector<bool> runs_;
  // By picture, for the present frame.
  std::vector<bool> changed_;
  std::vector<bool> wanted_;
  bool fresh_ = true;
};

}  // namespace druse::effects::graph
