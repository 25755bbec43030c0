#pragma once

#include <cstdint>
#include <entt/entity/registry.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "scene/components.h"
#include "scene/encoding.h"
#include "scene/segments.h"

namespace druse::scene {

/// 64 bits: EnTT's default of 32 stops at a million entities, and soon repeats a handle.
enum class Entity : std::uint64_t {};

template <typename Tag>
constexpr Entity entity_of(SceneHandle<Tag> handle) {
  return Entity{handle.id};
}

/// A Geometry's encodings for dashed strokes, newest last. Its plain one is an Encoding component.
struct DashEncodings {
  struct Entry {
    std::vector<double> dashes;
    double dash_offset = 0;
    bool butt_caps = false;
    bool measured = false;  ///< Dashed on the GPU, so it serves any pattern.
    Transform metric;
    Encoding encoding;
  };
  std::vector<Entry> entries;
};

/// A Geometry's encodings in bands, newest last. They are dropped when its path changes.
struct BandEncodings {
  struct Entry {
    std::optional<StrokeStyle> style;  ///< Nothing for the fill.
    Transform metric;
    Encoding encoding;
  };
  std::vector<Entry> entries;
};

/// The scene's entities, with each storage looked up once.
struct Registry {
  Registry();

  template <typename Component>
  using Storage = entt::basic_registry<Entity>::storage_for_type<Component>;

  template <typename Handle>
  Handle create() {
    return Handle{std::to_underlying(entities.create())};
  }

  entt::basic_registry<Entity> entities;
  Storage<Links>& links = entities.storage<Links>();
  Storage<Appearance>& appearances = entities.storage<Appearance>();
  Storage<Attachments>& attachments = entities.storage<Attachments>();
  Storage<Shape>& shapes = entities.storage<Shape>();
  Storage<Fill>& fills = entities.storage<Fill>();
  Storage<Stroke>& strokes = entities.storage<Stroke>();
  Storage<HitArea>& hit_areas = entities.storage<HitArea>();
  Storage<Outline>& outlines = entities.storage<Outline>();
  Storage<Encoding>& encodings = entities.storage<Encoding>();
  Storage<DashEncodings>& dash_encodings = entities.storage<DashEncodings>();
  Storage<BandEncodings>& band_encodings = entities.storage<BandEncodings>();
  std::vector<PlainSegment> encoder_scratch;
};

/// The handle's component in this storage, or null.
template <typename Storage, typename Tag>
auto* find(Storage& storage, SceneHandle<Tag> handle) {
  return handle && storage.contains(entity_of(handle)) ? &storage.get(entity_of(handle)) : nullptr;
}

/// The same where it is known to exist.
template <typename Storage, typename Tag>
auto& get(Storage& storage, SceneHandle<Tag> handle) {
  return storage.get(entity_of(handle));
}

}  // namespace druse::scene
