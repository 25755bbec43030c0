#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>
#include <utility>

#include "display/display_list.h"
#include "druse/filter.h"
#include "druse/scene.h"

namespace druse::display {

/// A scene, and a display list that follows it.
class ListTest : public testing::Test {
 protected:
  Node group(Node parent = {}) { return scene_.add_group(parent ? parent : scene_.root()); }
  Node square(const Rect& rect, Node parent = {}) {
    return scene_.add_shape(parent ? parent : scene_.root(), Path::rect(rect));
  }
  Node filtered(Node node, const Rect& region, fe::Operation operation) {
    scene_.set_filter(node, std::make_shared<Filter>(Filter{region, {{std::move(operation), {fe::Input{}}}}}))
        .value();
    return node;
  }
  /// As of a new update.
  const Item& item(Node node) {
    list_.update();
    const Item* found = list_.items().find(node);
    if (found == nullptr) throw std::out_of_range("the node has no item");
    return *found;
  }

  Scene scene_;
  DisplayList list_{scene_.store()};
};

}  // namespace druse::display
