#include "encoding/cache.h"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <optional>
#include <utility>
#include <vector>

#include "base/threads.h"
#include "encoding/bands.h"
#include "encoding/segments.h"
#include "geometry/dash.h"
#include "scene/registry.h"

namespace druse::encoding {
namespace {

using Entities = entt::basic_registry<scene::Entity>;

constexpr std::size_t kKeptDashEncodings = 4;
constexpr std::size_t kKeptBandEncodings = 5;
/// Encoding this many takes far longer than starting a thread.
constexpr std::size_t kLeastStepsPerThread = 20'000;
constexpr std::size_t kMostThreads = 8;
constexpr std::size_t kStepsPerShare = 2'000;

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

/// A Geometry's encodings in bands, newest last.
struct BandEncodings {
  struct Entry {
    std::optional<StrokeStyle> style;  ///< Nothing for the fill.
    Transform metric;
    Encoding encoding;
  };
  std::vector<Entry> entries;
};

void drop_encodings(Entities& entities, scene::Entity geometry) {
  // The plain one leaves its memory to the next.
  if (Encoding* plain = entities.try_get<Encoding>(geometry)) plain->serial = 0;
  entities.remove<DashEncodings, BandEncodings>(geometry);
}

template <typename Storage>
auto& entries_of(Storage& storage, Geometry geometry) {
  auto* cached = scene::find(storage, geometry);
  return (cached != nullptr ? *cached : storage.emplace(scene::entity_of(geometry))).entries;
}

template <typename Storage>
void move_component(Storage& from, Geometry original, Storage& to, Geometry geometry) {
  if (auto* component = scene::find(from, original))
    to.emplace(scene::entity_of(geometry), std::move(*component));
}

}  // namespace

struct Cache::State {
  explicit State(scene::Registry& registry) : entities(registry.entities) {
    registry.outlines.on_update().connect<&drop_encodings>();
  }

  Entities& entities;
  scene::Registry::Storage<Encoding>& plain = entities.storage<Encoding>();
  scene::Registry::Storage<DashEncodings>& dashed = entities.storage<DashEncodings>();
  scene::Registry::Storage<BandEncodings>& banded = entities.storage<BandEncodings>();
  std::vector<PlainSegment> scratch;
  std::uint64_t encode_count = 0;
};

Cache::Cache(scene::Store& store)
    : store_(&store), state_(&store.registry().entities.ctx().emplace<State>(store.registry())) {}

std::uint64_t Cache::encode_count() const { return state_->encode_count; }

const Encoding& Cache::centerline(Geometry geometry) {
  Encoding* cached = scene::find(state_->plain, geometry);
  if (cached == nullptr) cached = &state_->plain.emplace(scene::entity_of(geometry));
  if (cached->serial != 0) return *cached;
  ++state_->encode_count;
  encode_into(*cached, store_->path(geometry), state_->scratch);
  assert(cached->serial != 0);
  return *cached;
}

std::size_t Cache::encode_centerlines(std::span<const Geometry> geometries) {
  // Components never move when others are added.
  std::vector<std::pair<Encoding*, const Path*>> work;
  std::vector<std::size_t> share_starts;
  std::size_t steps = 0;
  for (const Geometry geometry : geometries) {
    if (scene::find(state_->plain, geometry) != nullptr) continue;
    if (steps >= share_starts.size() * kStepsPerShare) share_starts.push_back(work.size());
    work.emplace_back(&state_->plain.emplace(scene::entity_of(geometry)), &store_->path(geometry));
    steps += work.back().second->size();
  }
  share_starts.push_back(work.size());
  state_->encode_count += work.size();

  std::size_t threads = std::min(steps / kLeastStepsPerThread, kMostThreads);
  if (threads > 1) threads = std::min(threads, usable_cores());
  std::atomic<std::size_t> total_bytes = 0;
  parallel_for(share_starts.size() - 1, threads, [&](std::size_t share) {
    std::vector<PlainSegment> scratch;
    std::size_t bytes = 0;
    for (std::size_t index = share_starts[share]; index != share_starts[share + 1]; ++index) {
      const auto [encoding, path] = work[index];
      encode_into(*encoding, *path, threads > 1 ? scratch : state_->scratch);
      bytes += std::span(encoding->points).size_bytes() + std::span(encoding->chunks).size_bytes();
    }
    total_bytes += bytes;
  });
  return total_bytes;
}

const Encoding& Cache::stroke_centerline(Geometry geometry, const StrokeStyle& style,
                                         const Transform& metric) {
  if (!geometry::is_dashed(style)) return centerline(geometry);

  auto& entries = entries_of(state_->dashed, geometry);
  const bool butt_caps = style.cap == LineCap::kButt;
  for (const auto& entry : entries) {
    if (!style.non_scaling && !entry.measured && entry.dashes == style.dashes &&
        entry.dash_offset == style.dash_offset && entry.butt_caps == butt_caps) {
      return entry.encoding;
    }
  }
  const Path& path = store_->path(geometry);
  const bool measured = style.non_scaling || !(geometry::dash_count(path, style) <= geometry::kMostCutDashes);
  const Transform lengths = style.non_scaling ? metric : Transform{};
  for (const auto& entry : entries) {
    if (measured && entry.measured && entry.metric == lengths) return entry.encoding;
  }

  ++state_->encode_count;
  if (entries.size() == kKeptDashEncodings) entries.erase(entries.begin());
  entries.push_back({style.dashes, style.dash_offset, butt_caps, measured, lengths,
                     measured ? encode_measured(path, lengths) : encode_stroke(geometry::dash(path, style))});
  return entries.back().encoding;
}

const Encoding& Cache::bands(Geometry geometry, const StrokeStyle* style, const Transform& metric) {
  auto& entries = entries_of(state_->banded, geometry);
  for (const auto& entry : entries) {
    if (style != nullptr ? entry.style == *style && entry.metric == metric : !entry.style)
      return entry.encoding;
  }
  ++state_->encode_count;
  if (entries.size() == kKeptBandEncodings) {
    entries.erase(std::ranges::find_if(entries, [](const auto& entry) { return entry.style.has_value(); }));
  }
  const Path& path = store_->path(geometry);
  if (style == nullptr) return entries.emplace_back(std::nullopt, metric, encode_bands(path)).encoding;
  return entries.emplace_back(*style, metric, encode_bands(path, *style, metric)).encoding;
}

void Cache::adopt_centerlines(Geometry geometry, Cache& from, Geometry original) {
  move_component(from.state_->plain, original, state_->plain, geometry);
  move_component(from.state_->dashed, original, state_->dashed, geometry);
}

}  // namespace druse::encoding
