#include <limits>

#include "effects/graph/program.h"

namespace druse::effects::graph {

void assign_slots(Program& program, std::uint64_t max_kept_bytes) {
  constexpr std::size_t kForever = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> last_read(program.resources.size());
  for (std::size_t i = 0; i < program.passes.size(); ++i) {
    for (const ResourceId read : program.passes[i].reads) last_read[read] = i;
  }

  struct Use {
    std::size_t until = 0;  ///< The last pass that reads what the slot holds.
    std::uint32_t resources = 0;
  };
  std::vector<Use> uses;
  std::uint64_t kept_bytes = 0;
  for (std::size_t i = 0; i < program.passes.size(); ++i) {
    const ResourceId id = program.passes[i].writes;
    Resource& resource = program.resources[id];
    if (!resource.slot) continue;
    const std::uint64_t bytes = resource.shape.bytes();
    const bool kept = resource.pinned || (!resource.live && kept_bytes + bytes <= max_kept_bytes);
    if (kept) kept_bytes += bytes;

    std::size_t slot = kept ? uses.size() : 0;
    while (slot < uses.size() && (uses[slot].until >= i || program.slots[slot] != resource.shape)) ++slot;
    if (slot == uses.size()) {
      uses.emplace_back();
      program.slots.push_back(resource.shape);
    }
    uses[slot] = {kept ? kForever : last_read[id], uses[slot].resources + 1};
    resource.slot = static_cast<std::uint32_t>(slot);
  }
  for (Resource& resource : program.resources)
    resource.transient = resource.slot && uses[*resource.slot].resources > 1;
}

}  // namespace druse::effects::graph
