#include "scene/store.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "geometry/dash.h"
#include "scene/bands.h"
#include "scene/registry.h"

namespace druse::scene {
namespace {

constexpr std::size_t kKeptDashEncodings = 4;
constexpr std::size_t kKeptBandEncodings = 5;
/// Encoding this many takes far longer than starting a thread.
constexpr std::size_t kLeastStepsPerThread = 20'000;
constexpr std::size_t kMostThreads = 8;
constexpr std::size_t kStepsPerShare = 2'000;

void drop_encodings(entt::basic_registry<Entity>& entities, Entity geometry) {
  // The plain one leaves its memory to the next.
  if (Encoding* plain = entities.try_get<Encoding>(geometry)) plain->serial = 0;
  entities.remove<DashEncodings, BandEncodings>(geometry);
}

template <typename Storage>
auto& entries_of(Storage& storage, Geometry geometry) {
  auto* cached = find(storage, geometry);
  return (cached != nullptr ? *cached : storage.emplace(entity_of(geometry))).entries;
}

}  // namespace

Registry::Registry() { outlines.on_update().connect<&drop_encodings>(); }

Store::Store() : registry_(std::make_unique<Registry>()), root_(registry_->create<Node>()) {
  static std::atomic<std::uint64_t> last_serial = 0;
  serial_ = ++last_serial;
  registry_->links.emplace(entity_of(root_)).role = Role::kRoot;
  registry_->appearances.emplace(entity_of(root_));
  changes_.admit(index_of(root_));
}

Store::~Store() {
  for (const auto& weak : followers_) {
    if (const auto follower = weak.lock()) follower->scene_destroyed(serial_);
  }
}

void Store::add_follower(std::weak_ptr<Follower> follower) {
  std::erase_if(followers_,
                [&](const auto& weak) { return weak.expired() || weak.lock() == follower.lock(); });
  followers_.push_back(std::move(follower));
}

std::size_t Store::index_count() const { return registry_->entities.storage<Entity>().size(); }

const Links* Store::links(Node node) const { return find(registry_->links, node); }
const Appearance* Store::appearance(Node node) const { return find(registry_->appearances, node); }
const Attachments* Store::attachments(Node node) const { return find(registry_->attachments, node); }
const Shape* Store::shape(Node node) const { return find(registry_->shapes, node); }
const Fill* Store::fill(Node node) const { return find(registry_->fills, node); }
const HitArea* Store::hit_area(Node node) const { return find(registry_->hit_areas, node); }
const Stroke* Store::stroke(Node node) const { return find(registry_->strokes, node); }

const Encoding& Store::encoding(Geometry geometry) {
  Encoding* cached = find(registry_->encodings, geometry);
  if (cached == nullptr) cached = &registry_->encodings.emplace(entity_of(geometry));
  if (cached->serial != 0) return *cached;
  ++encode_count_;
  encode_into(*cached, path(geometry), registry_->encoder_scratch);
  return *cached;
}

std::size_t Store::encode_together(std::span<const Geometry> geometries) {
  // Components never move when others are added.
  std::vector<std::pair<Encoding*, const Path*>> work;
  std::vector<std::size_t> share_starts;
  std::size_t steps = 0;
  for (const Geometry geometry : geometries) {
    if (find(registry_->encodings, geometry) != nullptr) continue;
    if (steps >= share_starts.size() * kStepsPerShare) share_starts.push_back(work.size());
    work.emplace_back(&registry_->encodings.emplace(entity_of(geometry)), &path(geometry));
    steps += work.back().second->size();
  }
  share_starts.push_back(work.size());
  encode_count_ += work.size();

  std::atomic<std::size_t> next_share = 0;
  const auto encode_shares = [&](std::vector<PlainSegment>& scratch) {
    std::size_t bytes = 0;
    for (std::size_t share = next_share++; share + 1 < share_starts.size(); share = next_share++) {
      for (std::size_t index = share_starts[share]; index != share_starts[share + 1]; ++index) {
        const auto [encoding, outline] = work[index];
        encode_into(*encoding, *outline, scratch);
        bytes += std::span(encoding->points).size_bytes() + std::span(encoding->chunks).size_bytes();
      }
    }
    return bytes;
  };
  std::size_t threads = std::min({steps / kLeastStepsPerThread, work.size(), kMostThreads});
  if (threads > 1) threads = std::min<std::size_t>(threads, std::thread::hardware_concurrency());
  std::vector<std::future<std::size_t>> helpers;
  while (helpers.size() + 1 < threads) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, [&] {
      std::vector<PlainSegment> scratch;
      return encode_shares(scratch);
    }));
  }
  std::size_t bytes = encode_shares(registry_->encoder_scratch);
  for (std::future<std::size_t>& helper : helpers) bytes += helper.get();
  return bytes;
}

const Encoding& Store::stroke_encoding(Geometry geometry, const StrokeStyle& style, const Transform& metric) {
  if (!geometry::is_dashed(style)) return encoding(geometry);

  auto& entries = entries_of(registry_->dash_encodings, geometry);
  const bool butt_caps = style.cap == LineCap::kButt;
  for (const auto& entry : entries) {
    if (!style.non_scaling && !entry.measured && entry.dashes == style.dashes &&
        entry.dash_offset == style.dash_offset && entry.butt_caps == butt_caps) {
      return entry.encoding;
    }
  }
  const Path& path = get(registry_->outlines, geometry).path;
  const bool measured = style.non_scaling || !(geometry::dash_count(path, style) <= geometry::kMostCutDashes);
  const Transform lengths = style.non_scaling ? metric : Transform{};
  for (const auto& entry : entries) {
    if (measured && entry.measured && entry.metric == lengths) return entry.encoding;
  }

  ++encode_count_;
  if (entries.size() == kKeptDashEncodings) entries.erase(entries.begin());
  entries.push_back({style.dashes, style.dash_offset, butt_caps, measured, lengths,
                     measured ? encode_measured(path, lengths) : encode_stroke(geometry::dash(path, style))});
  return entries.back().encoding;
}

const Encoding& Store::band_encoding(Geometry geometry, const StrokeStyle* style, const Transform& metric) {
  auto& entries = entries_of(registry_->band_encodings, geometry);
  for (const auto& entry : entries) {
    if (style != nullptr ? entry.style == *style && entry.metric == metric : !entry.style)
      return entry.encoding;
  }
  ++encode_count_;
  if (entries.size() == kKeptBandEncodings) {
    entries.erase(std::ranges::find_if(entries, [](const auto& entry) { return entry.style.has_value(); }));
  }
  if (style == nullptr)
    return entries.emplace_back(std::nullopt, metric, encode_bands(path(geometry))).encoding;
  return entries.emplace_back(*style, metric, encode_bands(path(geometry), *style, metric)).encoding;
}

const Path& Store::path(Geometry geometry) const { return get(registry_->outlines, geometry).path; }

}  // namespace druse::scene
