#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "display/display_list.h"
#include "display/draw.h"
#include "encoding/cache.h"

namespace druse::render {

/// The encoding of paths that a back end's shaders read.
enum class OutlineForm : std::uint8_t { kCenterline, kBands };

/// Finds each outline's encoding, and knows which of them depend on the view. Those are non-scaling strokes:
/// their dashes, and in bands their whole outlines.
class OutlineEncoder {
 public:
  OutlineEncoder(const display::DisplayList& list, scene::Store& store, OutlineForm form)
      : list_(list), cache_(store), form_(form) {}

  /// The sizes of what a new list needs.
  struct Needs {
    std::size_t draws = 0;
    std::size_t bytes = 0;
  };
  /// Encodes these items' plain outlines side by side, ahead of encode().
  Needs prepare(std::span<const std::uint32_t> items);
  /// The reference lasts until the next call.
  const encoding::Encoding& encode(const display::Item& item, const display::Outline& outline);
  const encoding::Encoding& unit_square() const;
  /// The item has no stroke any more.
  void forget_stroke(std::uint32_t item) { metrics_.erase(item); }

  /// `view` maps the scene to the pixels of non-scaling strokes. Returns whether it is another than before.
  bool set_view(const Transform& view);
  /// The items whose strokes were encoded under another map than they have now.
  std::span<const std::uint32_t> stale_strokes();

  /// Whether a stroke has ever been left out, because bands cannot hold all its dashes.
  bool lacks_dashes() const { return lacks_dashes_; }
  std::uint64_t encode_count() const { return cache_.encode_count(); }

 private:
  Transform metric_of(const display::Item& item) const;

  const display::DisplayList& list_;
  encoding::Cache cache_;
  OutlineForm form_;
  Transform view_;
  std::map<std::uint32_t, Transform> metrics_;  ///< By item: what its stroke was measured under.
  std::vector<std::uint32_t> stale_;
  bool lacks_dashes_ = false;
};

}  // namespace druse::render
