#pragma once

#include <cstdint>
#include <memory>

/// The computed values of CSS's layout properties. But for `display`, they matter to HTML alone.
/// Enumerators stand in the order of the keywords in box_properties.cc.
namespace druse::svg {

enum class Display : std::uint8_t {
  kInline,
  kNone,
  kContents,
  kBlock,
  kListItem,
  kFlowRoot,
  kInlineBlock,
  kFlex,
  kInlineFlex,
  kWebkitBox,
  kGrid,
  kInlineGrid,
  kTable,
  kInlineTable,
  kTableCaption,
  kTableHeaderGroup,
  kTableRowGroup,
  kTableFooterGroup,
  kTableRow,
  kTableCell,
  kTableColumnGroup,
  kTableColumn,
  kMath,
  kOther,
  kBlockMath
};
/// The legacy values come from `center` and `align`, and move blocks as well as lines.
enum class TextAlign : std::uint8_t {
  kStart,
  kEnd,
  kLeft,
  kRight,
  kCenter,
  kJustify,
  kLegacyLeft,
  kLegacyRight,
  kLegacyCenter
};
enum class OverflowWrap : std::uint8_t { kNormal, kBreakWord, kAnywhere };
enum class WordBreak : std::uint8_t { kNormal, kBreakWord, kBreakAll, kKeepAll };
enum class SizeKeyword : std::uint8_t { kAuto, kMinContent, kMaxContent, kFitContent, kStretch };

struct BoxStyle;
struct InheritedBoxStyle;

/// From the weakest to the strongest, where the borders of cells collapse.
enum class BorderStyle : std::uint8_t {
  kNone,
  kInset,
  kGroove,
  kOutset,
  kRidge,
  kDotted,
  kDashed,
  kSolid,
  kDouble,
  kHidden
};

struct InheritedLayoutStyle {
  TextAlign text_align = TextAlign::kStart;
  OverflowWrap overflow_wrap = OverflowWrap::kNormal;
  WordBreak word_break = WordBreak::kNormal;
  std::shared_ptr<const InheritedBoxStyle> inherited_box;  ///< Null: all initial.
};

struct ResetLayoutStyle {
  Display display = Display::kInline;
  SizeKeyword width_keyword = SizeKeyword::kAuto;  ///< Where Style::width is null.
  std::shared_ptr<const BoxStyle> box;             ///< Null: all initial.
};

}  // namespace druse::svg
