// The part of Residence that turns a node's components into its records and draws.

#include <algorithm>
#include <cmath>
#include <utility>

#include "druse/filter.h"
#include "geometry/dash.h"
#include "render/resident/residence.h"

namespace druse::render {
namespace {

using scene::Change;
using scene::Role;

constexpr std::size_t kFill = 0;
constexpr std::size_t kStroke = 1;

bool is_clipped_or_masked(const scene::Attachments* attachments) {
  return attachments != nullptr && (attachments->clip || attachments->mask);
}

/// The shape that is all of `clip`, under however many groups, if nothing on the way is clipped or masked.
Node only_shape_in(const scene::Store& store, Node clip) {
  for (Node node = clip; node && !is_clipped_or_masked(store.attachments(node));) {
    if (store.shape(node) != nullptr) return node;
    const scene::Links& links = *store.links(node);
    node = links.first_child == links.last_child ? links.first_child : Node{};
  }
  return {};
}

void keep_count(std::size_t& count, bool& counted, bool counts) {
  count = count + (counts ? 1 : 0) - (std::exchange(counted, counts) ? 1 : 0);
}

/// The flags that the transform has a say in.
std::uint32_t placing_flags(const Residence::Slot& slot, const Transform& transform) {
  const bool shows = slot.look.visible && (slot.look.opacity != 0 || slot.in_clip) && transform.is_finite();
  return (shows ? 0 : NodeHeader::kHidden) | (transform == Transform{} ? NodeHeader::kIdentity : 0);
}

}  // namespace

void Residence::write(Slot& slot, unsigned kinds) {
  // Instances multiply what a small scene takes.
  if (arenas_.is_past_limit()) return;
  if ((kinds & Change::kAppearance) != 0) offscreens_[slot.host].changed_at = version_;
  if ((kinds & (Change::kShape | Change::kPaint | Change::kFilter)) != 0) {
    offscreens_[slot.content_host()].changed_at = version_;
  }
  const scene::Appearance& appearance = *store_.appearance(slot.node);
  if ((kinds & ~(Change::kAppearance | Change::kPaint)) == 0 && slot.look == Look::of(appearance)) {
    if ((kinds & Change::kPaint) != 0) write_paints(slot);
    if ((kinds & Change::kAppearance) != 0) write_move(slot, appearance.transform);
    return;
  }
  slot.look = Look::of(appearance);
  if (store_.shape(slot.node) != nullptr) {
    if ((kinds & Change::kShape) != 0) write_outlines(slot);
    write_paints(slot);
  }
  write_node(slot);
  raise_extent(slot, slot.extent);
  if ((kinds & (Change::kShape | Change::kFilter)) != 0) measure(slot);
  raise_bounds(slot, appearance.transform);
}

void Residence::write_move(Slot& slot, const Transform& transform) {
  auto record = arenas_.records.read<NodeRecord>(slot.record);
  const Affine before = std::exchange(record.transform, Affine::from(transform));
  record.header.flags &= ~(NodeHeader::kHidden | NodeHeader::kIdentity);
  record.header.flags |= placing_flags(slot, transform);
  arenas_.records.write(slot.record, record);
  if (before.x_axis != record.transform.x_axis || before.y_axis != record.transform.y_axis)
    raise_extent(slot, slot.extent);
  raise_bounds(slot, transform);
}

void Residence::choose_clip_shape(Slot& slot) {
  const scene::Attachments* attachments = store_.attachments(slot.node);
  const Node clip = attachments != nullptr ? attachments->clip : Node{};
  const Node shape = only_shape_in(store_, clip);
  if (shape == slot.clip_shape) return;
  for (const Node affected : {std::exchange(slot.clip_shape, shape), shape, clip}) {
    if (Slot* other = find(affected)) write(*other, Change::kShape);
  }
}

LayerOperation Residence::operation_of(const Slot& slot) const {
  if (slot.role == Role::kClip && !find(slot.parent)->clip_shape) return LayerOperation::kMaskByAlpha;
  if (slot.role != Role::kMask) return LayerOperation::kBlend;
  switch (store_.attachments(slot.parent)->mask_mode) {
    case MaskMode::kLuminance: return LayerOperation::kMaskByLuminance;
    case MaskMode::kLinearLuminance: return LayerOperation::kMaskByLinearLuminance;
    case MaskMode::kAlpha: break;
  }
  return LayerOperation::kMaskByAlpha;
}

void Residence::write_node(Slot& slot) {
  choose_clip_shape(slot);
  scene::Appearance appearance = *store_.appearance(slot.node);
  if (slot.in_clip) appearance = {.transform = appearance.transform, .visible = appearance.visible};
  std::uint32_t masks = 0;
  if (const scene::Attachments* attachments = store_.attachments(slot.node)) {
    masks = (attachments->mask ? 1 : 0) + (attachments->clip && !slot.clip_shape ? 1 : 0);
  }
  const LayerOperation operation = operation_of(slot);
  keep_count(blending_nodes_, slot.blends, appearance.blend_mode != BlendMode::kNormal);

  NodeHeader header = {slot.parent_record, 0, slot.paints_with_opacity() ? 1 : appearance.opacity,
                       slot.surface};
  header.flags = masks << NodeHeader::kMaskCountShift |
                 std::uint32_t{std::to_underlying(operation)} << NodeHeader::kOperationShift |
                 std::uint32_t{std::to_underlying(appearance.blend_mode)} << NodeHeader::kBlendModeShift;
  if (header.flags != 0 || header.opacity < 1 || appearance.isolated) {
    header.flags |= NodeHeader::kIsolated;
  } else if (slot.clip_shape) {
    header.flags |= NodeHeader::kIsolated | NodeHeader::kOnlyClipped;
  }
  keep_count(isolated_nodes_, slot.isolated, (header.flags & NodeHeader::kIsolated) != 0);
  header.flags |= placing_flags(slot, appearance.transform);
  arenas_.records.write(slot.record, header);
  write_keys(slot);
  arenas_.records.write(slot.record + offsetof(NodeRecord, transform) / kWordBytes,
                        Affine::from(appearance.transform));
}

void Residence::write_keys(const Slot& slot) {
  const std::uint32_t first = 2 * order_.label(opening(slot.node));
  NodeKeys keys = {first, first + 1, 2 * order_.label(closing(slot.node))};
  if (slot.filter != kOnTarget) {
    arenas_.records.write(slot.content_record + 1, keys);
    arenas_.records.write(offscreens_[slot.filter].result_node + 1, keys);
  }
  if (const Slot* shape = find(slot.clip_shape)) keys.clip_draw = shape->draws[kFill];
  arenas_.records.write(slot.record + 1, keys);
}

void Residence::destroy_draw(Slot& slot, std::size_t which) {
  const std::uint32_t draw = std::exchange(slot.draws[which], kNone);
  if (draw == kNone) return;
  offscreens_.remove_use(slot.content_host(), draw);
  draws_.destroy(draw);
  if (which == kStroke) dash_metrics_.erase(scene::index_of(slot.node));
}

void Residence::write_outlines(Slot& slot) {
  const scene::Shape& shape = *store_.shape(slot.node);
  const bool stroke_first = shape.paint_order == PaintOrder::kStrokeThenFill;
  const auto set_outline = [&](std::size_t which, const scene::Encoding& encoding, std::uint32_t flags,
                               const StrokeStyle* style) {
    if (slot.draws[which] == kNone) slot.draws[which] = draws_.create();
    if (!shape.antialias) flags |= DrawRecord::kCrisp;
    if (stroke_first == (which == kFill)) flags |= DrawRecord::kSecond;
    draws_.set_outline(slot.draws[which], encoding, flags, style);

    double reach = style != nullptr ? stroke_reach(*style) : 0;
    // Without anti-aliasing a stroke is widened to at least a pixel.
    if (style != nullptr && !shape.antialias) reach_px_ = std::max(reach_px_, reach / style->width);
    if (style != nullptr && style->non_scaling) reach_px_ = std::max(reach_px_, std::exchange(reach, 0));
    if (slot.filter == kOnTarget) return raise_extent(slot, encoding.radius() + reach);
    offscreens_[slot.filter].extent = std::max(offscreens_[slot.filter].extent, encoding.radius() + reach);
  };

  const Fill* fill = store_.fill(slot.node);
  if (fill != nullptr || slot.in_clip) {
    std::uint32_t flags = fill != nullptr && fill->rule == FillRule::kEvenOdd ? DrawRecord::kEvenOdd : 0;
    const Slot* clip = slot.in_clip ? &slot : nullptr;
    while (clip != nullptr && clip->role != Role::kClip) clip = find(clip->parent);
    if (clip != nullptr && find(clip->parent)->clip_shape == slot.node) flags |= DrawRecord::kClip;
    set_outline(kFill, banded_ ? store_.band_encoding(shape.geometry) : store_.encoding(shape.geometry),
                flags, nullptr);
  } else {
    destroy_draw(slot, kFill);
  }

  const Stroke* stroke = slot.in_clip ? nullptr : store_.stroke(slot.node);
  if (stroke == nullptr || !std::isfinite(stroke->style.width) || stroke->style.width <= 0) {
    return destroy_draw(slot, kStroke);
  }
  Transform metric;
  if (stroke->style.non_scaling && (banded_ || geometry::is_dashed(stroke->style))) {
    metric = dash_metrics_[scene::index_of(slot.node)] = dash_metric(slot.node);
  } else {
    dash_metrics_.erase(scene::index_of(slot.node));
  }
  const scene::Encoding& encoding = banded_ ? store_.band_encoding(shape.geometry, &stroke->style, metric)
                                            : store_.stroke_encoding(shape.geometry, stroke->style, metric);
  lacks_dashes_ = lacks_dashes_ || encoding.has_too_many_dashes;
  set_outline(kStroke, encoding, 0, &stroke->style);
}

void Residence::write_paints(const Slot& slot) {
  if (slot.in_clip) return draws_.set_paint(slot.draws[kFill], slot.content_record, Color{}, 1);
  const float opacity = slot.paints_with_opacity() ? slot.look.opacity : 1;
  const auto set_paint = [&](std::size_t which, const auto* painting) {
    if (painting == nullptr) return;
    draws_.set_paint(slot.draws[which], slot.content_record, painting->paint,
                     saturated(painting->opacity) * opacity);
    note_pattern(slot, which == kStroke, painting->paint);
    if (slot.content_host() == kOnTarget) return;
    const auto* image = std::get_if<ImagePaint>(&painting->paint);
    if (!store_.shape(slot.node)->antialias ||
        (image != nullptr && image->sampling == ImageSampling::kNearest)) {
      offscreens_[slot.content_host()].has_hard_edges = true;
    }
  };
  if (slot.draws[kFill] != kNone) set_paint(kFill, store_.fill(slot.node));
  if (slot.draws[kStroke] != kNone) set_paint(kStroke, store_.stroke(slot.node));
}

void Residence::note_pattern(const Slot& slot, bool on_stroke, const Paint& paint) {
  const std::uint32_t draw = slot.draws[on_stroke ? kStroke : kFill];
  const auto* pattern = std::get_if<PatternPaint>(&paint);
  if (pattern == nullptr || draws_.paint(draw).address == 0)
    return offscreens_.remove_use(slot.content_host(), draw);

  const Rect bounds =
      on_stroke && store_.stroke(slot.node)->style.non_scaling ? fe::kEverywhere : draws_.bounds(draw);
  offscreens_.set_use(
      slot.content_host(), draw,
      {slot.node, kOnTarget, on_stroke, pattern->content, bounds, draws_.paint(draw).result_address()});
  const scene::Links* links = find(pattern->content) == nullptr ? store_.links(pattern->content) : nullptr;
  if (links != nullptr && links->role == Role::kPattern) wanted_patterns_.push_back(pattern->content);
}

void Residence::raise_extent(Slot& slot, double extent) {
  for (Slot* at = &slot; extent > 0;) {
    at->extent = std::max(at->extent, static_cast<float>(extent));
    extent = at->extent * store_.appearance(at->node)->transform.max_scale();
    at = find(at->parent);
    if (at == nullptr || at->host != slot.host) {
      offscreens_[slot.host].extent = std::max(offscreens_[slot.host].extent, extent);
      return;
    }
    if (static_cast<float>(extent) <= at->extent) return;
  }
}

Transform Residence::dash_metric(Node node) const {
  Transform world;
  for (; node; node = store_.links(node)->parent) world = store_.appearance(node)->transform * world;
  world = view_ * world;
  // The triangular map of unit area that distorts lengths alike, rounded so that noise encodes nothing.
  const double area = std::abs(world.determinant());
  const double x = std::hypot(world.a, world.b) / std::sqrt(area);
  const double shear = (world.a * world.c + world.b * world.d) / (area * x);
  const auto rounded = [](double value) { return std::round(value * 1024) / 1024; };
  const double stretch = std::exp2(rounded(std::log2(x)));
  // An outline has its width built in, so it needs the scale too.
  const double scale = banded_ ? std::exp2(rounded(std::log2(area) / 2)) : 1;
  const Transform metric = {scale * stretch, 0, scale * rounded(shear) + 0.0, scale / stretch};
  return metric.is_finite() ? metric : Transform{};
}

void Residence::follow_dash_metrics() {
  bool changed = false;
  for (const auto& [index, metric] : dash_metrics_) {
    if (dash_metric(slots_[index].node) == metric) continue;
    if (!std::exchange(changed, true)) begin_version();
    write(slots_[index], Change::kShape);
    add_damage(slots_[index]);
  }
}

}  // namespace druse::render
