#include "text/font_database.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <tuple>

#include "text/last_resort_font.h"

namespace druse::text {
namespace {

namespace fs = std::filesystem;

struct Generic {
  std::string_view name;
  std::string FontOptions::* option;
  /// What browsers use, for when the system has no choice of its own.
  std::string_view customary;
};

constexpr std::array<Generic, 5> kGenerics = {{
    {"serif", &FontOptions::serif_family, "Times New Roman"},
    {"sans-serif", &FontOptions::sans_serif_family, "Arial"},
    {"monospace", &FontOptions::monospace_family, ""},
    {"cursive", &FontOptions::cursive_family, "Comic Sans MS"},
    {"fantasy", &FontOptions::fantasy_family, "Impact"},
}};

/// Families with the same metrics, which browsers take for each other. Diagram tools name the first ones.
constexpr auto kTwins = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"helvetica", "arial"}, {"times", "timesnewroman"}, {"courier", "couriernew"}});

/// What `math` stands for, in order. With none of them it is `serif`.
constexpr auto kMathFamilies =
    std::to_array<std::string_view>({"Latin Modern Math", "STIX Two Math", "Cambria Math", "Libertinus Math",
                                     "Noto Sans Math", "DejaVu Math TeX Gyre"});

std::string twin_of(const std::string& family) {
  const std::string key = family_key(family);
  for (const auto& [one, other] : kTwins) {
    if (key == one || key == other) return std::string(key == one ? other : one);
  }
  return {};
}

/// Documents choose the languages, so the rankings kept for them need a cap.
constexpr std::size_t kMaxRankings = 64;

bool is_font_file(const fs::path& file) {
  constexpr std::array<std::string_view, 6> kExtensions = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
  return std::ranges::contains(kExtensions, family_key(file.extension().string()));
}

}  // namespace

std::string_view generic_family(std::string_view name) {
  constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"sans", "sans-serif"},
      {"system-ui", "sans-serif"},
      {"ui-sans-serif", "sans-serif"},
      {"ui-rounded", "sans-serif"},
      {"ui-serif", "serif"},
      {"math", "serif"},
      {"mono", "monospace"},
      {"ui-monospace", "monospace"},
  });
  const std::string key = family_key(name);
  for (const Generic& generic : kGenerics) {
    if (key == generic.name) return generic.name;
  }
  for (const auto& [synonym, generic] : kSynonyms) {
    if (key == synonym) return generic;
  }
  return {};
}

FontDatabase::FontDatabase(FontOptions options, FileSystem& files, std::unique_ptr<SystemFonts> system)
    : options_(std::move(options)),
      files_(files),
      glyphs_(options_.glyph_cache_bytes),
      system_(options_.system_fonts ? std::move(system) : nullptr) {}

std::optional<Match> FontDatabase::match(const std::string& family, const FaceStyle& style) {
  const std::scoped_lock lock(mutex_);
  scan();
  if (family_key(family) == "math") {
    for (const std::string_view name : kMathFamilies) {
      if (auto found = match_named(std::string(name), style)) return found;
    }
  }
  const auto generic = std::ranges::find(kGenerics, generic_family(family), &Generic::name);
  if (generic == kGenerics.end())
    return match_named(family, style).or_else([&] { return match_named(twin_of(family), style); });
  if (auto chosen = match_named(options_.*generic->option, style)) return chosen;
  if (!system_) return match_named(std::string(generic->customary), style);

  if (const std::string key = family_key(family); key == "system-ui") {
    if (auto match = first_installed(system_->preferences(key, {}), style)) return match;
  }
  // The system cannot have meant the built-in font, which has one style.
  const std::vector<std::string> preferred = system_->preferences(std::string(generic->name), {});
  for (const std::string& name : preferred) {
    const auto named = by_family_.find(family_key(name));
    if (named == by_family_.end() || named->second.front() == &entries_.back()) continue;
    if (auto match = best_named(by_family_, name, style)) return match;
  }
  return match_named(std::string(generic->customary), style).or_else([&] {
    return first_installed(preferred, style);
  });
}

std::optional<Match> FontDatabase::match_unique(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  scan();
  return best_named(by_unique_name_, name, {});
}

std::optional<Match> FontDatabase::fallback(const FallbackQuery& query) {
  const std::scoped_lock lock(mutex_);
  scan();
  const Ranking& ranks = ranking(query.as_emoji ? "emoji" : query.generic, query.language);
  const auto cost = [&](const Entry* entry) {
    std::size_t rank = ranks.size();
    for (const std::string& family : entry->names.families) {
      if (const auto found = ranks.find(family_key(family)); found != ranks.end())
        rank = std::min(rank, found->second);
    }
    const bool wrong_language =
        !query.language.empty() && entry->system && !entry->system->supports_language(query.language);
    const bool is_last_resort = entry == &entries_.back();
    return std::tuple(entry->has_color != query.as_emoji, is_last_resort, entry->system != nullptr,
                      wrong_language, rank, style_distance(entry->traits, query.style));
  };

  std::vector<Entry*> candidates;
  for (Entry& entry : entries_) {
    if (entry.system ? entry.system->has_character(query.character)
                     : entry.face->has_character(query.character)) {
      candidates.push_back(&entry);
    }
  }
  while (!candidates.empty()) {
    const auto best = std::ranges::min_element(candidates, {}, cost);
    if (auto match = open(**best)) return match;
    candidates.erase(best);
  }
  return std::nullopt;
}

Match FontDatabase::last_resort() {
  const std::scoped_lock lock(mutex_);
  scan();
  return {*entries_.back().face, entries_.back().traits};
}

std::vector<FontInfo> FontDatabase::list() {
  const std::scoped_lock lock(mutex_);
  scan();
  std::vector<FontInfo> fonts;
  for (const Entry& entry : entries_) {
    const std::vector<std::string>& families = entry.names.families;
    fonts.push_back({entry.file, families.empty() ? std::string() : families.front(), entry.names.style});
  }
  return fonts;
}

std::vector<Warning> FontDatabase::problems() const {
  const std::scoped_lock lock(mutex_);
  return problems_;
}

FontCounters FontDatabase::counters() const {
  FontCounters counters = glyphs_.counters();
  const std::scoped_lock lock(mutex_);
  counters.scans = scans_;
  return counters;
}

void FontDatabase::scan() {
  if (!entries_.empty()) return;
  ++scans_;
  for (const fs::path& file : options_.files) add_file(file);
  for (const fs::path& dir : options_.dirs) add_dir(dir);
  if (system_) {
    std::vector<Entry> installed;
    for (const SystemFace* face : system_->scan()) {
      installed.push_back({face->file(), face->names(), face->traits(), face->has_color(), face});
    }
    // Ties go to the earlier entry, which must not depend on the order of a directory.
    std::ranges::stable_sort(installed, {},
                             [](const Entry& entry) { return std::string_view(entry.file.native()); });
    for (Entry& entry : installed) add(std::move(entry));
  }
  add_face("<built in>", *Face::load(*FontFile::borrow(last_resort_font()), 0));
}

void FontDatabase::add_dir(const fs::path& dir) {
  std::vector<fs::path> files;
  if (const Status listed = files_.list(dir, files); !listed)
    problems_.push_back({"font folder not used: " + listed.error().message, {dir.string()}});
  std::erase_if(files, [](const fs::path& file) { return !is_font_file(file); });
  std::ranges::sort(files);
  for (const fs::path& file : files) add_file(file);
}

void FontDatabase::add_file(const fs::path& file) {
  const auto opened = FontFile::open(files_, file);
  if (!opened) return report(file, opened.error().message);
  for (unsigned index = 0; index < opened->face_count(); ++index) {
    const auto face = Face::load(*opened, index);
    if (!face) return report(file, face.error().message);
    add_face(file, *face);
  }
}

void FontDatabase::add_face(const fs::path& file, const Face& face) {
  add({file, face.names(), face.traits(), face.has_color(), nullptr, face});
}

void FontDatabase::add(Entry entry) {
  assert((entry.system != nullptr) != entry.face.has_value());
  Entry& added = entries_.emplace_back(std::move(entry));
  for (const std::string& name : added.names.families) by_family_[family_key(name)].push_back(&added);
  for (const std::string& name : added.names.unique) by_unique_name_[family_key(name)].push_back(&added);
}

void FontDatabase::report(const fs::path& file, const std::string& cause) {
  problems_.push_back({"font not used: " + cause, {file.string()}});
}

std::optional<Match> FontDatabase::open(Entry& entry) {
  if (!entry.face && !entry.unusable) {
    Result<Face> face = entry.system->load();
    entry.unusable = !face;
    if (face) entry.face = std::move(*face);
    if (!face) report(entry.file, face.error().message);
  }
  if (!entry.face) return std::nullopt;
  return Match{*entry.face, entry.traits};
}

std::optional<Match> FontDatabase::best_named(const Index& index, const std::string& name,
                                              const FaceStyle& style) {
  const auto found = index.find(family_key(name));
  if (name.empty() || found == index.end()) return std::nullopt;
  std::vector<Entry*> faces = found->second;
  std::ranges::stable_sort(faces, {},
                           [&](const Entry* entry) { return style_distance(entry->traits, style); });
  for (Entry* entry : faces) {
    if (auto match = open(*entry)) return match;
  }
  return std::nullopt;
}

std::optional<Match> FontDatabase::first_installed(std::span<const std::string> families,
                                                   const FaceStyle& style) {
  for (const std::string& family : families) {
    if (auto match = best_named(by_family_, family, style)) return match;
  }
  return std::nullopt;
}

std::optional<Match> FontDatabase::match_named(const std::string& family, const FaceStyle& style) {
  if (family.empty()) return std::nullopt;
  // The user's own fonts come first among the entries, and the system has no say about them.
  const auto named = by_family_.find(family_key(family));
  const Entry* first = named != by_family_.end() ? named->second.front() : nullptr;
  const bool is_own = first != nullptr && first->system == nullptr && first != &entries_.back();
  if (system_ && !is_own) {
    if (auto match = first_installed(system_->substitutes(family), style)) return match;
  }
  if (auto match = best_named(by_family_, family, style)) return match;
  // Illustrator and PDF converters write a PostScript name where the family belongs.
  return best_named(by_unique_name_, family, style);
}

const FontDatabase::Ranking& FontDatabase::ranking(const std::string& generic, const std::string& language) {
  if (rankings_.size() >= kMaxRankings) rankings_.clear();
  const auto [found, is_new] = rankings_.try_emplace({generic, language});
  Ranking& ranks = found->second;
  if (is_new && system_) {
    for (const std::string& family : system_->preferences(generic, language))
      ranks.emplace(family_key(family), ranks.size());
  }
  return ranks;
}

}  // namespace druse::text
