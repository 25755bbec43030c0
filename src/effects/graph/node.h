#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "effects/graph/shader.h"
#include "effects/graph/surface.h"
#include "effects/source.h"

namespace druse::effects::graph {

/// The value that a user gave a parameter, which stands in place of the shader's initial one.
struct Setting {
  std::string name;
  std::optional<Value> value = {};
};

/// A node as its user last described it. A running program shares it, reads only its values and its
/// surface, and so goes on while the node is rewired or after it is removed.
struct Node {
  enum class Kind : std::uint8_t {
    kImage,
    kVideo,
    kTexture,
    kSource,
    kFeedback,
    kOperation,
    kFilter,
    kShader
  };

  Kind kind = Kind::kOperation;
  NodeOptions options = {};  ///< With a label always.
  std::vector<NodeId> inputs = {};
  bool pinned = false;
  std::optional<Error> error = {};  ///< What was wrong with the arguments that added it.
  bool changed = false;             ///< Its values or its surface have, since the last frame.

  // Sources and feedback targets.
  Surface surface = {};
  std::vector<Surface> earlier_textures = {};  ///< A host's, most recent last.
  std::shared_ptr<Source> source = {};
  bool recorded = false;  ///< The source has drawn in the frame being recorded.
  bool to_clear = false;

  fe::Operation operation = {};
  Filter filter = {};

  std::shared_ptr<Shader> shader = {};
  std::shared_ptr<Shader> proven_shader = {};  ///< The last that was swapped in.
  std::vector<Setting> settings = {};          ///< It only grows, so that a Parameter's index stands.
};

/// By index. The first is null, as are those that were removed.
using Nodes = std::vector<std::shared_ptr<Node>>;

}  // namespace druse::effects::graph
