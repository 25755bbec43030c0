#pragma once

#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "effects/graph/player.h"
#include "effects/graph/reader.h"

namespace druse::effects::graph {

/// A pipeline that did not compile.
struct Failure {
  std::shared_ptr<Shader> shader;  ///< Null for a filter's kernel.
  Error error;
};

struct State {
  State(Device shared_device, const Shape& shape, const GraphOptions& graph_options, Conversions shaders)
      : device(std::move(shared_device)),
        output_shape(shape),
        options(graph_options),
        conversions(std::move(shaders)),
        player(context, shape, options) {}

  Device device;
  gpu::Context& context = device.context();
  Shape output_shape;
  GraphOptions options;
  Conversions conversions;

  Nodes nodes = Nodes(1);
  NodeId output;
  bool edited = true;     ///< Since the last program was planned.
  bool uploaded = false;  ///< Pixels wait in the queue for a submit.

  Player player;
  std::optional<double> last_time_seconds;
  std::uint32_t frames = 0;
  gpu::ComputePipeline reader_pipeline;
  std::optional<Reader> reader;

  /// The program that the other thread compiles, and that nothing else touches meanwhile.
  Program next;
  /// Last, so that it is waited for before what that thread uses is destroyed.
  std::future<std::vector<Failure>> compilation;
};

}  // namespace druse::effects::graph
