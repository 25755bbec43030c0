#include "effects/graph/playback.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/format.h"
#include "base/try.h"

namespace druse::effects::graph {

void Playback::load(Program program) {
  program_ = std::move(program);
  runs_.resize(program_.passes.size());
  changed_.resize(program_.resources.size());
  wanted_.resize(program_.resources.size());
  fresh_ = true;
}

Result<ResourceId> Playback::pinned(NodeId node) const {
  for (const auto& [id, resource] : program_.pins) {
    if (id == node) return resource;
  }
  return fail(ErrorCode::kInvalidArgument,
              formatted("node {} is not pinned, or its pin is not compiled yet", node.index));
}

std::uint32_t Playback::choose_passes() {
  for (ResourceId id = 0; id < program_.resources.size(); ++id) {
    const Node* holder = program_.resources[id].holder.get();
    changed_[id] = holder != nullptr && (holder->changed || holder->kind == Node::Kind::kTexture);
    wanted_[id] = false;
  }
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const Pass& pass = program_.passes[i];
    const Node* target = program_.resources[pass.writes].holder.get();
    runs_[i] = fresh_ || (target != nullptr && target->to_clear) ||
               (pass.shader && pass.shader->interface().reads_clock) ||
               std::ranges::any_of(pass.nodes, &Node::changed) ||
               std::ranges::any_of(pass.reads, [this](ResourceId id) { return changed_[id]; });
    changed_[pass.writes] = runs_[i];
  }
  // A picture that shares its texture must be made again for a reader, though it will be the same.
  std::uint32_t count = 0;
  for (std::size_t i = runs_.size(); i-- > 0;) {
    const Pass& pass = program_.passes[i];
    runs_[i] = runs_[i] || (wanted_[pass.writes] && program_.resources[pass.writes].transient);
    if (!runs_[i]) continue;
    ++count;
    for (const ResourceId read : pass.reads) wanted_[read] = true;
  }
  return count;
}

Result<std::uint32_t> Playback::plan_filter(std::size_t index, filter::FilterPlan& plan) {
  static constexpr std::array<filter::Slot, Graph::kMaxBuiltInInputs> kSources = {
      {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0, 3}}};
  Pass& pass = program_.passes[index];
  for (std::size_t i = 0; i < pass.nodes.size(); ++i) {
    pass.filter.primitives[i].operation = pass.nodes[i]->operation;
  }
  const Shape& shape = program_.resources[pass.writes].shape;
  const filter::PixelRect all = {0, 0, static_cast<std::int32_t>(shape.width),
                                 static_cast<std::int32_t>(shape.height)};
  const filter::FilterJob job = {.filter = &pass.filter,
                                 .source_area = all,
                                 .sources = std::span(kSources).first(pass.reads.size()),
                                 .output_area = all};
  if (!plan.fits(job)) {
    DRUSE_TRY(plan.check_work());
    return fail(ErrorCode::kLimit,
                formatted("\"{}\" reaches too far for the memory that a filter has at {} x {} px: lower its "
                          "radius or its size",
                          pass.label, shape.width, shape.height));
  }
  const std::uint32_t batch = plan.add_batch({&job, 1});
  return plan.check_work().transform([batch] { return batch; });
}

bool Playback::has_changes() const {
  const auto holds_change = [](const Resource& resource) {
    return resource.holder && resource.holder->changed;
  };
  const auto uses_change = [](const Pass& pass) { return std::ranges::any_of(pass.nodes, &Node::changed); };
  return fresh_ || std::ranges::any_of(program_.resources, holds_change) ||
         std::ranges::any_of(program_.passes, uses_change);
}

void Playback::settle() {
  fresh_ = false;
  for (const Resource& resource : program_.resources) {
    if (resource.holder) resource.holder->changed = resource.holder->to_clear = false;
  }
  for (const Pass& pass : program_.passes) {
    for (const std::shared_ptr<Node>& node : pass.nodes) node->changed = false;
    const std::shared_ptr<Node>& feedback = program_.resources[pass.writes].holder;
    if (feedback) feedback->changed = changed_[pass.writes];
  }
}

}  // namespace druse::effects::graph
