#pragma once

#include <memory>

#include "css/element.h"
#include "css/selector.h"

namespace druse::css {

/// The prelude of `@scope (start) to (end)`: https://www.w3.org/TR/css-cascade-6/#scope-atrule
struct ScopeRule {
  std::shared_ptr<const SelectorList> start = nullptr;  ///< Finds its roots.
  std::shared_ptr<const SelectorList> end = nullptr;    ///< Finds the limits under each root, if it has any.
  const Element* implicit_root = nullptr;               ///< Its one root, if there is no `start`.
  const ScopeRule* outer = nullptr;
};

}  // namespace druse::css
