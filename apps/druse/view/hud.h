#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "druse/document.h"
#include "druse/profile/report.h"
#include "druse/renderer.h"

namespace druse::cli {

/// It has a line of its own, under its row's text.
struct HudBar {
  double share = 0;  ///< Of the row's width.
  bool too_slow = false;
};

struct HudRow {
  std::string label;
  std::string value = {};
  std::optional<HudBar> bar = {};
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

  /// Rows that do not fit are left out, and text that does not is cut.
  void show(std::span<const HudRow> rows);
  const Document& document() const { return document_; }

 private:
  explicit Hud(Document document) : document_(std::move(document)) {}

  Document document_;
  std::vector<HudRow> shown_;  ///< As they were given, so that only changed text is fitted again.
};

}  // namespace druse::cli
