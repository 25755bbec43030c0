#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "druse/fonts.h"
#include "text/glyph.h"

namespace druse::text {

/// Names a glyph's shape, at any size.
struct GlyphKey {
  std::uint64_t design_id = 0;
  std::uint32_t glyph_id = 0;

  bool operator==(const GlyphKey&) const = default;

  struct Hash {
    std::size_t operator()(const GlyphKey& key) const { return key.design_id + key.glyph_id; }
  };
};

/// Glyphs that were read from their fonts, shared by all documents and threads. Fonts never change, so
/// nothing invalidates an entry; past the cap, the least recently used are dropped.
class GlyphCache {
 public:
  explicit GlyphCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  std::shared_ptr<const Glyph> get(const Font& font, std::uint32_t glyph_id);
  /// For a glyph that edits have left behind. It is dropped unless somebody still holds it.
  void discard(const GlyphKey& key);
  FontCounters counters() const;

 private:
  struct Entry {
    GlyphKey key;
    std::shared_ptr<const Glyph> glyph;
  };

  void erase(std::list<Entry>::iterator entry);

  const std::size_t max_bytes_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  ///< The most recently used first.
  std::unordered_map<GlyphKey, std::list<Entry>::iterator, GlyphKey::Hash> index_;
  FontCounters counters_;
};

}  // namespace druse::text
