#pragma once

#include <map>

#include "interposer/commands.h"
#include "interposer/history.h"
#include "interposer/replay/gpu.h"

// Draws of fewer items, by the rule of Trial::density.
namespace druse::interposer {

inline constexpr std::uint32_t kLeastItems = 8;

/// A share of a draw's instances or else of its primitives, in up to `most_runs` draws that are spread evenly
/// over them. Nothing if it has too few of both.
std::vector<Draw> thinned(const Draw& draw, WGPUPrimitiveTopology topology, double density,
                          std::uint32_t most_runs);
/// At most one primitive of it.
Draw token_of(Draw draw);

/// The same for indirect draws, whose arguments are read back once. They stay indirect, with arguments in a
/// buffer of the replay's, since a direct draw is held to stricter rules.
class IndirectDraws {
 public:
  explicit IndirectDraws(Gpu& gpu) : gpu_(gpu) {}

  Status read(const Frame& frame);
  /// A multi-draw counts as one triangle for each of its draws.
  Draw arguments_of(const DrawIndirect& draw) const;
  std::optional<DrawIndirect> thinned(const DrawIndirect& draw, WGPUPrimitiveTopology topology,
                                      double density) const;
  DrawIndirect token_of(const DrawIndirect& draw) const;

 private:
  struct Known {
    std::uint64_t offset = 0;  ///< In the replay's buffer.
    Draw arguments = {};
  };

  void write(std::uint64_t offset, const Draw& draw) const;

  Gpu& gpu_;
  std::map<const DrawIndirect*, Known> draws_;
  std::shared_ptr<Buffer> arguments_ = std::make_shared<Buffer>();
};

}  // namespace druse::interposer
