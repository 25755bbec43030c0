#pragma once

#include <vector>

#include "druse/scene.h"
#include "svg/dom/element.h"

namespace druse::svg {

/// The element that a node was made from.
struct Origin {
  Node node;
  const Element* element = nullptr;
  bool instanced = false;  ///< The node is a copy made through a reference.
};

/// What an element of the document became where it stands: all that it takes to convert it again.
struct Placement {
  Node node;
  Node content;                   ///< Holds its children's nodes, if they are converted one by one.
  Size viewport;                  ///< The one that those children see.
  Point offset;                   ///< The node's transform but for the element's own: a `use`'s position.
  bool updates_in_place = false;  ///< The node carries the element's transform and effects.
  bool fits_content = false;      ///< Those, or the root's size, depend on the bounds of its content.
  bool has_origin = false;        ///< More than `transform` goes into its transform.
};

/// The two-way map between the document's elements and its scene's nodes.
class Placements {
 public:
  Placement& of(const Element& element);
  const Placement& of(const Element& element) const;
  /// Null for a node that was not made from an element.
  const Origin* origin(Node node) const;

  void add(const Origin& origin);
  /// `old` takes over all that `fresh` stood for.
  void replace(Node old, Node fresh);

 private:
  std::vector<Placement> by_element_;
  std::vector<Origin> by_node_;  ///< By the node's index, so a later node of that index overwrites an entry.
};

}  // namespace druse::svg
