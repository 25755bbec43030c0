#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "druse/scene.h"
#include "svg/dom/element.h"

namespace druse::svg {

/// An element where it stands, or in the copy that a `use` makes of it or of an ancestor.
struct Site {
  const Element* element = nullptr;
  const Element* use = nullptr;

  /// Another element of the same tree or copy.
  Site at(const Element& other) const { return {&other, use}; }
  bool operator==(const Site&) const = default;
};

struct SiteHash {
  std::size_t operator()(const Site& site) const noexcept {
    return std::hash<const void*>{}(site.element) * 31 + std::hash<const void*>{}(site.use);
  }
};

/// The element that a node was made from.
struct Origin {
  Node node;
  const Element* element = nullptr;
  bool instanced = false;        ///< The node is a copy made through a reference.
  const Element* use = nullptr;  ///< The one whose tracked copy it is in, if any.
};

/// What defines a node's filter, or the clip, mask, pattern or marker that the node is.
struct Definition {
  Node node;
  const Element* element = nullptr;                      ///< Null where CSS alone defines it.
  std::shared_ptr<const std::string> written = nullptr;  ///< The value of `filter`, where that made it.
};

/// What an element of the document became at one site: all that it takes to convert it again.
struct Placement {
  Node node;
  Node content;                   ///< Holds its children's nodes, if they are converted one by one.
  Size viewport;                  ///< The one that those children see, if the element makes it.
  Point offset;                   ///< The node's transform but for the element's own: a `use`'s position.
  bool updates_in_place = false;  ///< The node carries the element's transform and effects.
  bool fits_content = false;      ///< Those depend on the bounds of its content.
  bool has_outline = false;       ///< The node is a group of its content and its outline.
  bool has_origin = false;        ///< More than `transform` goes into its transform.
};

/// The two-way map between the document's elements and its scene's nodes.
class Placements {
 public:
  Placement& of(const Element& element);
  const Placement& of(const Element& element) const;
  /// The site is in the document or in a tracked copy.
  Placement& of(Site site);
  const Placement& of(Site site) const;
  /// Null for a node that was not made from an element.
  const Origin* origin(Node node) const;
  /// Null for what no property asked for, such as a viewport's clip. A filter's may outlast the filter.
  const Definition* definition(Node node) const;

  void add(const Origin& origin);
  void define(Definition definition);
  /// `old` takes over all that `fresh` stood for.
  void replace(Node old, Node fresh);
  /// Drops an element's placement, and its copy's.
  void erase(Site site);

  /// Starts to keep placements in the copy of `target` that `use` makes, so that edits can update parts of
  /// it.
  void track_copy(const Element& use, const Element& target) { copies_[&use] = {&target, {}}; }
  /// Null unless the element is a `use` whose copy is tracked.
  const Element* copy_target(const Element& use) const;

 private:
  struct Copy {
    const Element* target;
    std::unordered_map<const Element*, Placement> placements;
  };

  std::unordered_map<const Element*, Copy> copies_;
  std::vector<Placement> by_element_;
  std::vector<Origin> by_node_;  ///< By the node's index, so a later node of that index overwrites an entry.
  std::vector<Definition> definitions_;  ///< Likewise.
};

}  // namespace druse::svg
