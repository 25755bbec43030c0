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
  Node content;     ///< Holds the children's nodes. Empty if the root is not drawn.
  Node background;  ///< Empty if there is none.
  RootSize stated;

  /// Whether `size` is for its content to say.
  bool is_fitted() const { return content && (!stated.width || !stated.height); }
};

/// What an `image` asks of the file that it shows.
struct Embedding {
  RootSize size = {};  ///< For a file with neither a size nor a viewBox.
  /// The URL's fragment, which may name a `view` element or hold `svgView(viewBox(...))`.
  std::string_view fragment = {};
};

/// Converts a whole file under `parent`, whose space becomes the file's viewport.
Root convert_root(Converter& converter, const SourceFile& file, Node parent, const Embedding& embedding = {});

// The same in steps, for the document itself, whose edits repeat some of them.

/// Converts the content. If the root is fitted, its percentages refer to RootSize::viewport() so far.
Root start_root(Converter& converter, const SourceFile& file, Node parent, const Embedding& embedding = {});
/// Gives the root its effects and a new background, for the size that it has now.
void finish_root(Converter& converter, const SourceFile& file, Root& root);
/// Renews the root's transforms. False if its content has to be converted again instead.
bool place_root_again(Converter& converter, const SourceFile& file, Root& root);

}  // namespace druse::svg
