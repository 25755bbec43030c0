#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "druse/document.h"
#include "druse/profile/report.h"
#include "druse/renderer.h"

namespace druse::cli {

struct HudRow {
  std::string label;
  std::string value = {};
  std::optional<double> time_ms = {};  ///< Drawn as a bar, whose whole length is a frame at 60 Hz.
  Color color = Color::rgb(0xeeeef4);
};

/// The times and counters of the latest frames, and what the last diagnosis, if any, found.
std::vector<HudRow> describe_frames(const profile::Timeline& timeline, const Frame& frame,
                                    const profile::Report* report, Backend backend);
/// Any text, in as many as six rows.
std::vector<HudRow> wrapped(std::string_view text, Color color);

/// A panel of rows. It is an SVG document, so that a new figure costs only the text that changed.
class Hud {
 public:
  static Result<Hud> create();

  /// Rows that do not fit are left out.
  void show(std::span<const HudRow> rows);
  const Document& document() const { return document_; }

 private:
  explicit Hud(Document document) : document_(std::move(document)) {}

  Document document_;
};

}  // namespace druse::cli
