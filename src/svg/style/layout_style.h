#pragma once

#include <cstdint>
#include <memory>

/// The computed values of CSS's layout properties. But for `display`, they matter to HTML alone.
/// Enumerators stand in the order of the keywords in box_properties.cc.
namespace druse::svg {

enum class Display : std::uint8_t {
  kInline,
  kNone,
  kBlock,
  kInlineBlock,
  kFlex,
  kTable,
  kTableCell,
  kContents,
  kOther
};
enum class TextAlign : std::uint8_t { kStart, kEnd, kLeft, kRight, kCenter };
enum class OverflowWrap : std::uint8_t { kNormal, kBreakWord, kAnywhere };
enum class WordBreak : std::uint8_t { kNormal, kBreakWord, kBreakAll };
enum class ListStyle : std::uint8_t { kNone, kDisc, kCircle, kSquare, kDecimal };

struct InheritedLayoutStyle {
  TextAlign text_align = TextAlign::kStart;
  OverflowWrap overflow_wrap = OverflowWrap::kNormal;
  WordBreak word_break = WordBreak::kNormal;
  ListStyle list_style = ListStyle::kDisc;
};

struct BoxStyle;

struct ResetLayoutStyle {
  Display display = Display::kInline;
  std::shared_ptr<const BoxStyle> box;  ///< Null: all initial.
};

}  // namespace druse::svg
