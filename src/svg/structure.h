#pragma once

#include <optional>

#include "svg/context.h"
#include "svg/root_size.h"
#include "svg/source_file.h"

namespace druse::svg {

/// `g` and `a`.
Node convert_group(const Context& context);
Node convert_nested_svg(const Context& context);
/// Converts the children of an `svg` or a `symbol` into a viewport of their own.
/// `width` and `height` are those of a `use`, which win over the element's.
Node convert_viewport(const Context& context, std::optional<double> width, std::optional<double> height);

struct Root {
  Size size;
  Transform user_transform;  ///< From the root's user space to its viewport.
  Node node;
  Node background;  ///< Empty if there is none.
};

/// What an `image` asks of the file that it shows.
struct Embedding {
  RootSize size = {};  ///< For a file with neither a size nor a viewBox.
  /// The URL's fragment, which may name a `view` element or hold `svgView(viewBox(...))`.
  std::string_view fragment = {};
};

/// Converts a whole file under `parent`, whose space becomes the file's viewport.
Root convert_root(Converter& converter, const SourceFile& file, Node parent, const Embedding& embedding = {});

}  // namespace druse::svg
