#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "effects/graph/node.h"

namespace druse::effects::graph {

using ResourceId = std::uint32_t;

/// What passes read and write. It lies in its holder's storage, in a slot, or else is the graph's output.
struct Resource {
  Shape shape;
  std::shared_ptr<Node> holder = {};       ///< A source or a feedback target.
  std::optional<std::uint32_t> slot = {};  ///< 0 until slots are assigned.
  bool live = false;                       ///< Expected to change in every frame, so not worth keeping.
  bool pinned = false;
  bool transient = false;  ///< Other pictures use its slot, so it lasts only until its last reader.
};

/// The passes that the graph adds by itself.
enum class Conversion : std::uint8_t { kNone, kResample, kPremultiply };

/// Runs a conversion, or a shader, or else a filter.
struct Pass {
  std::string label;
  std::vector<ResourceId> reads = {};  ///< Never in the same texture as `writes`.
  ResourceId writes = 0;
  /// Those whose values it uses: a shader's node, or for fused built-ins the node of each primitive.
  std::vector<std::shared_ptr<Node>> nodes = {};
  Conversion conversion = Conversion::kNone;
  std::shared_ptr<Shader> shader = {};  ///< A device also gives one to each conversion.
  Filter filter = {};
};

/// A graph's live nodes as passes, in an order in which they can run. Feedback targets are written last.
struct Program {
  std::vector<Resource> resources;
  std::vector<Pass> passes;
  std::vector<Shape> slots;  ///< The pooled pictures.
  std::vector<std::pair<NodeId, ResourceId>> pins;
};

/// Drops dead nodes and fuses runs of per-pixel built-ins. It fails for a cycle, a missing input or a
/// node's own error.
[[nodiscard]] Result<Program> plan_passes(const Nodes& nodes, NodeId output, const Shape& output_shape);

/// Gives each pooled picture a slot. Pins get their own, and so do pictures that are not live, up to
/// `max_kept_bytes`. The rest share wherever their lifetimes do not overlap.
void assign_slots(Program& program, std::uint64_t max_kept_bytes);

}  // namespace druse::effects::graph
