#pragma once

// Which items need a layer, and what it does.

#include "display/item.h"
#include "scene/store.h"

namespace druse::display {

/// The shape that is all of the node's clip, under however many groups, if nothing on the way is clipped or
/// masked. Such a clip is coverage that a back end can apply without a layer.
Node clip_shape_of(const scene::Store& store, Node node);

/// The `clip_shape` of the item and of its parent must be up to date.
Compositing compositing_of(const scene::Store& store, const ItemTable& items, const Item& item);

}  // namespace druse::display
