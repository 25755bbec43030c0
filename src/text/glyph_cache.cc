#include "text/glyph_cache.h"

#include <iterator>

namespace druse::text {

std::shared_ptr<const Glyph> GlyphCache::get(const Font& font, std::uint32_t glyph_id) {
  const GlyphKey key = {font.design_id(), glyph_id};
  const std::scoped_lock lock(mutex_);
  if (const auto found = index_.find(key); found != index_.end()) {
    ++counters_.glyph_hits;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->glyph;
  }

  ++counters_.glyph_misses;
  auto glyph = std::make_shared<const Glyph>(read_glyph(font, glyph_id));
  entries_.push_front({key, glyph});
  index_.emplace(key, entries_.begin());
  counters_.glyph_bytes += glyph->size_bytes();
  while (counters_.glyph_bytes > max_bytes_) {
    ++counters_.glyph_evictions;
    erase(std::prev(entries_.end()));
  }
  return glyph;
}

void GlyphCache::discard(const GlyphKey& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = index_.find(key);
  if (found != index_.end() && found->second->glyph.use_count() == 1) erase(found->second);
}

void GlyphCache::erase(std::list<Entry>::iterator entry) {
  counters_.glyph_bytes -= entry->glyph->size_bytes();
  index_.erase(entry->key);
  entries_.erase(entry);
}

FontCounters GlyphCache::counters() const {
  const std::scoped_lock lock(mutex_);
  return counters_;
}

}  // namespace druse::text
