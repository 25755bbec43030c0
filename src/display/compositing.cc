#include "display/compositing.h"

namespace druse::display {
namespace {

bool is_clipped_or_masked(const scene::Attachments* attachments) {
  return attachments != nullptr && (attachments->clip || attachments->mask);
}

LayerOperation operation_of(const scene::Store& store, const ItemTable& items, const Item& item) {
  if (item.role == scene::Role::kClip && !items.find(item.parent)->clip_shape)
    return LayerOperation::kMaskByAlpha;
  if (item.role != scene::Role::kMask) return LayerOperation::kBlend;
  switch (store.attachments(item.parent)->mask_mode) {
    case MaskMode::kLuminance: return LayerOperation::kMaskByLuminance;
    case MaskMode::kLinearLuminance: return LayerOperation::kMaskByLinearLuminance;
    case MaskMode::kAlpha: break;
  }
  return LayerOperation::kMaskByAlpha;
}

}  // namespace

Node clip_shape_of(const scene::Store& store, Node node) {
  const scene::Attachments* attachments = store.attachments(node);
  for (Node at = attachments != nullptr ? attachments->clip : Node{};
       at && !is_clipped_or_masked(store.attachments(at));) {
    if (store.shape(at) != nullptr) return at;
    const scene::Links& links = *store.links(at);
    at = links.first_child == links.last_child ? links.first_child : Node{};
  }
  return {};
}

Compositing compositing_of(const scene::Store& store, const ItemTable& items, const Item& item) {
  // A clip is raw geometry: CSS Masking Level 1, section 6.1.
  const Look look = item.in_clip ? Look{} : item.look;
  Compositing result = {.opacity = item.paints_with_opacity() ? 1 : look.opacity,
                        .blend_mode = look.blend_mode,
                        .operation = operation_of(store, items, item),
                        .is_seamless = item.is_seamless || item.in_clip};
  if (const scene::Attachments* attachments = store.attachments(item.node)) {
    result.mask_count = (attachments->mask ? 1 : 0) + (attachments->clip && !item.clip_shape ? 1 : 0);
  }
  const bool isolates = result.mask_count != 0 || result.operation != LayerOperation::kBlend ||
                        result.blend_mode != BlendMode::kNormal || result.opacity < 1 || look.isolated;
  result.is_only_clipped = !isolates && item.clip_shape;
  result.is_layer = isolates || result.is_only_clipped;
  return result;
}

}  // namespace druse::display
