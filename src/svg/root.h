#pragma once

#include <string_view>

#include "svg/context.h"
#include "svg/root_size.h"
#include "svg/source_file.h"

namespace druse::svg {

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
