#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "druse/document.h"

namespace druse::svg {

inline constexpr Color kBlack = Color::rgb(0x000000);
inline constexpr Color kRed = Color::rgb(0xFF0000);
inline constexpr Color kLime = Color::rgb(0x00FF00);
inline constexpr Color kBlue = Color::rgb(0x0000FF);

/// `body` inside a root of 100 by 200 pixels.
std::string svg_text(std::string_view body, std::string_view root_attributes = "");

/// A document that must load, and what tests ask about its scene.
class Loaded {
 public:
  explicit Loaded(Result<Document> document);
  explicit Loaded(std::string_view body, const LoadOptions& options = {})
      : Loaded(Document::parse(svg_text(body), options)) {}

  const Document& document() const { return document_; }
  const Scene& scene() const { return document_.scene(); }
  /// The shapes that an element draws in the main tree, in paint order. No id means the whole document.
  std::vector<Node> shapes(std::string_view id = "") const;
  /// The fill of each of them, with transparent for one that is not a colour.
  std::vector<Color> fill_colors(std::string_view id = "") const;
  /// Of the element's first shape.
  const Fill& fill(std::string_view id) const;
  const Stroke& stroke(std::string_view id) const;
  /// In the scene's space, rounded to a thousandth.
  Rect bounds(Node node) const;
  Rect bounds(std::string_view id) const { return bounds(document_.node(id)); }
  /// One a line.
  std::string warnings() const;
  bool warned(std::string_view part) const { return warnings().contains(part); }

 private:
  Document document_;
};

/// The message of a load that must fail with `code`.
std::string load_error(std::string_view bytes, ErrorCode code, const LoadOptions& options = {});
std::string repeated(std::string_view text, int count);
/// `pattern` for each number from 1, with that number for {0} and the one before for {1}.
std::string numbered(std::string_view pattern, int count);
/// A gzip file of one stored block.
std::string gzip(std::string_view text);

}  // namespace druse::svg

namespace druse {

void PrintTo(const Rect& rect, std::ostream* stream);    // NOLINT(readability-identifier-naming)
void PrintTo(const Color& color, std::ostream* stream);  // NOLINT(readability-identifier-naming)

}  // namespace druse
