#include <algorithm>
#include <utility>

#include "base/try.h"
#include "effects/graph/program.h"
#include "effects/graph/wiring.h"

namespace druse::effects::graph {
namespace {

using Kind = Node::Kind;

/// What planning has learnt of a node.
struct Facts {
  Shape shape;
  std::uint32_t readers = 0;  ///< Nodes, however many of their inputs it is.
  bool fused = false;         ///< Into its one reader, so that it has no resource.
  /// For a built-in: the nodes whose pictures it reads, with all that is fused into it.
  std::vector<std::uint32_t> leaves;
  ResourceId resource = 0;
};

std::vector<std::uint32_t> distinct(std::vector<std::uint32_t> indices) {
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  return indices;
}

class Planner {
 public:
  Planner(const Nodes& nodes, Wiring wiring, NodeId output, const Shape& output_shape)
      : nodes_(nodes),
        wiring_(std::move(wiring)),
        output_(output.index),
        output_shape_(output_shape),
        facts_(nodes.size()) {}

  Program plan() {
    for (const std::uint32_t index : wiring_.order) {
      facts_[index].shape = shape_of(index);
      for (const std::uint32_t read : distinct(wiring_.reads[index])) ++facts_[read].readers;
    }
    for (const std::uint32_t index : wiring_.order) {
      if (nodes_[index]->kind == Kind::kOperation) choose_fused_inputs(index);
    }
    for (const std::uint32_t index : wiring_.order) {
      if (facts_[index].fused) continue;
      facts_[index].resource = add_node(index);
      if (!nodes_[index]->pinned) continue;
      program_.resources[facts_[index].resource].pinned = true;
      program_.pins.emplace_back(NodeId{index}, facts_[index].resource);
    }
    add_output();
    add_feedback();
    return std::move(program_);
  }

 private:
  Shape shape_of(std::uint32_t index) const {
    const Node& node = *nodes_[index];
    const Format format = node.options.format.value_or(Format::kRgba16Float);
    if (node.storage) return {node.stored_shape.width, node.stored_shape.height, format};
    if (node.options.width_px != 0) return {node.options.width_px, node.options.height_px, format};
    const std::vector<std::uint32_t>& reads = wiring_.reads[index];
    const Shape& like = reads.empty() ? output_shape_ : facts_[reads.front()].shape;
    return {like.width, like.height, format};
  }

  /// An operation that reads its neighbours ends its pass, so that what follows can change without it.
  bool can_fuse(std::uint32_t index, std::uint32_t reader) const {
    const Node& node = *nodes_[index];
    return node.kind == Kind::kOperation && kernel_of(node.operation) == filter::Kernel::kProgram &&
           !node.pinned && !node.options.format && index != output_ && facts_[index].readers == 1 &&
           facts_[index].shape.same_size(facts_[reader].shape);
  }

  void choose_fused_inputs(std::uint32_t index) {
    std::vector<std::uint32_t>& leaves = facts_[index].leaves;
    leaves = distinct(wiring_.reads[index]);
    for (const std::uint32_t input : distinct(leaves)) {
      if (!can_fuse(input, index)) continue;
      std::vector<std::uint32_t> wider = facts_[input].leaves;
      std::ranges::remove_copy(leaves, std::back_inserter(wider), input);
      wider = distinct(std::move(wider));
      if (wider.size() > Graph::kMaxBuiltInInputs) continue;
      facts_[input].fused = true;
      leaves = std::move(wider);
    }
  }

  ResourceId add_resource(Resource resource) {
    program_.resources.push_back(std::move(resource));
    return static_cast<ResourceId>(program_.resources.size() - 1);
  }

  /// Adds a pass that writes a new pooled picture.
  ResourceId add_pass(Pass pass, const Shape& shape) {
    const bool live =
        (pass.shader && pass.shader->interface().reads_clock) ||
        std::ranges::any_of(pass.reads, [this](ResourceId id) { return program_.resources[id].live; });
    pass.writes = add_resource({.shape = shape, .slot = 0, .live = live});
    program_.passes.push_back(std::move(pass));
    return program_.passes.back().writes;
  }

  Pass resampling(std::string label, ResourceId from, ResourceId to = 0) const {
    return {.label = std::move(label), .reads = {from}, .writes = to, .conversion = Conversion::kResample};
  }

  ResourceId add_node(std::uint32_t index) {
    const std::shared_ptr<Node>& node = nodes_[index];
    const Shape& shape = facts_[index].shape;
    if (node->storage) {
      const bool live = node->kind != Kind::kImage && node->kind != Kind::kSource;
      const ResourceId held = add_resource({.shape = shape, .holder = node, .live = live});
      if (node->kind != Kind::kImage && node->kind != Kind::kVideo) return held;
      return add_pass({.label = node->options.label, .reads = {held}, .conversion = Conversion::kPremultiply},
                      shape);
    }

    Pass pass;
    const bool fusing = node->kind == Kind::kOperation;
    for (const std::uint32_t read : fusing ? facts_[index].leaves : wiring_.reads[index]) {
      const bool as_it_is = node->kind == Kind::kShader || facts_[read].shape.same_size(shape);
      pass.reads.push_back(
          as_it_is ? facts_[read].resource
                   : add_pass(resampling("resample " + nodes_[read]->options.label, facts_[read].resource),
                              {shape.width, shape.height}));
    }
    if (fusing) {
      pass.filter.region = {0, 0, static_cast<double>(shape.width), static_cast<double>(shape.height)};
      add_primitive(pass, index, facts_[index].leaves);
    } else {
      pass.label = node->options.label;
      pass.shader = node->shader;
      pass.filter = node->filter;
      if (node->shader) pass.nodes = {node};
    }
    return add_pass(std::move(pass), shape);
  }

  /// Appends a built-in after all that is fused into it, unless it is there already.
  fe::Input add_primitive(Pass& pass, std::uint32_t index, const std::vector<std::uint32_t>& leaves) {
    const std::shared_ptr<Node>& node = nodes_[index];
    if (const auto known = std::ranges::find(pass.nodes, node); known != pass.nodes.end()) {
      return fe::Input::result(static_cast<std::uint32_t>(known - pass.nodes.begin()));
    }
    fe::Primitive primitive = {.operation = node->operation, .color_space = node->options.color_space};
    for (const std::uint32_t read : wiring_.reads[index]) {
      if (facts_[read].fused) {
        primitive.inputs.push_back(add_primitive(pass, read, leaves));
      } else {
        const auto leaf = static_cast<std::uint32_t>(std::ranges::find(leaves, read) - leaves.begin());
        primitive.inputs.push_back(leaf == 0 ? fe::Input{} : fe::Input::source(leaf - 1));
      }
    }
    pass.label += (pass.nodes.empty() ? "" : " + ") + node->options.label;
    pass.nodes.push_back(node);
    pass.filter.primitives.push_back(std::move(primitive));
    return fe::Input::result(static_cast<std::uint32_t>(pass.nodes.size() - 1));
  }

  /// The output node draws straight into the output, unless that would cost its other readers precision.
  void add_output() {
    const Facts& facts = facts_[output_];
    Resource& resource = program_.resources[facts.resource];
    const bool any_format = !nodes_[output_]->options.format && facts.readers == 0 && !resource.pinned;
    if (resource.slot && facts.shape.same_size(output_shape_) &&
        (any_format || facts.shape == output_shape_)) {
      resource.shape = output_shape_;
      resource.slot.reset();
    } else {
      program_.passes.push_back(resampling("output", facts.resource, add_resource({output_shape_})));
    }
  }

  void add_feedback() {
    std::vector<Pass> stores;
    for (const std::uint32_t index : wiring_.order) {
      if (nodes_[index]->kind != Kind::kFeedback) continue;
      const std::string& label = nodes_[index]->options.label;
      const std::uint32_t input = wiring_.reads[index].front();
      ResourceId from = facts_[input].resource;
      // A target that feeds another is read before any is written.
      if (nodes_[input]->kind == Kind::kFeedback)
        from = add_pass(resampling(label, from), facts_[input].shape);
      stores.push_back(resampling(label, from, facts_[index].resource));
    }
    std::ranges::move(stores, std::back_inserter(program_.passes));
  }

  const Nodes& nodes_;
  Wiring wiring_;
  std::uint32_t output_;
  Shape output_shape_;
  std::vector<Facts> facts_;  ///< By node index.
  Program program_;
};

}  // namespace

Result<Program> plan_passes(const Nodes& nodes, NodeId output, const Shape& output_shape) {
  auto wiring = trace_wiring(nodes, output);
  DRUSE_TRY(wiring);
  return Planner(nodes, std::move(*wiring), output, output_shape).plan();
}

}  // namespace druse::effects::graph
