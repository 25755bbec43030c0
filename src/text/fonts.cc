#include "druse/fonts.h"

#include "text/font_database.h"

namespace druse {

Fonts::Fonts(FontOptions options) : database_(std::make_unique<text::FontDatabase>(std::move(options))) {}

Fonts::~Fonts() = default;

std::vector<FontInfo> Fonts::list() { return database_->list(); }

std::vector<Warning> Fonts::problems() const { return database_->problems(); }

FontCounters Fonts::counters() const { return database_->counters(); }

}  // namespace druse
