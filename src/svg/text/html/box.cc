#include "svg/text/html/box.h"

#include <array>
#include <string>
#include <utility>

#include "base/format.h"
#include "svg/converter.h"
#include "svg/style/box_style.h"
#include "svg/style/html_defaults.h"

namespace druse::svg::html {
namespace {

/// It draws nothing, and never joins its neighbours' clusters.
constexpr char32_t kPlaceholder = U'\x2063';

void warn_if_unsupported(const Context& context) {
  const std::string_view name = context.element.local_name();
  if (!html_defaults(context.element))
    context.not_drawn(formatted("HTML <{}>", name), "it is not supported, and only its text is kept");
  if (name == "table") context.warn("the columns of an HTML <table> are not lined up");
  const Style& style = context.style;
  if (style.display == Display::kOther) context.warn("CSS grids and table rows are laid out as plain blocks");
  if (style.writing_mode != WritingMode::kHorizontal)
    context.warn("vertical HTML text is laid out horizontally");
  if (style.transform || style.translate || style.rotate || style.scale)
    context.warn("transforms of HTML elements are ignored");
}

/// Fills one block container.
class Builder {
 public:
  Builder(Passage& passage, text::ShapedText& shaped, const Span& span)
      : passage_(passage), shaped_(shaped), box_{.span = &span} {}

  /// A list item begins with `marker`.
  Box build(std::string_view marker = "") && {
    begin_paragraph();
    passage_.append(marker);
    if (end_paragraph()) box_.children.back().is_marker = true;
    add_content(*box_.span);
    end_paragraph();
    return std::move(box_);
  }

 private:
  void begin_paragraph() {
    pieces_ = {passage_.size()};
    paragraph_ = {.span = box_.span, .is_paragraph = true, .start = passage_.size()};
  }

  /// False if it was empty.
  bool end_paragraph() {
    passage_.end_line();
    const bool has_content = passage_.size() > paragraph_.start;
    if (has_content) {
      paragraph_.end = pieces_.emplace_back(passage_.size());
      paragraph_.first_cluster = static_cast<std::uint32_t>(shaped_.clusters.size());
      for (std::size_t piece = 0; piece < pieces_.size(); piece += 2)
        passage_.shape(pieces_[piece], pieces_[piece + 1], *box_.span, shaped_);
      paragraph_.cluster_count =
          static_cast<std::uint32_t>(shaped_.clusters.size()) - paragraph_.first_cluster;
      box_.children.push_back(std::move(paragraph_));
    }
    begin_paragraph();
    return has_content;
  }

  void add_content(const Span& span) {
    for (const Element* node = span.element.first_node(); node != nullptr; node = node->next_node()) {
      if (node->tag() == Tag::kCharacters) {
        passage_.append(node->data());
      } else if (node->namespace_uri() == kHtmlNamespace) {
        if (const Span* child = passage_.open(*node)) {
          add_element(*child);
          passage_.close();
        }
      } else if (node->is_element() && node->tag() != Tag::kDescriptive) {
        passage_.context_of(span).not_drawn(formatted("<{}> in <foreignObject>", node->local_name()),
                                            "it is not in the XHTML namespace");
      }
    }
  }

  void add_element(const Span& span) {
    warn_if_unsupported(passage_.context_of(span));
    const std::string_view name = span.element.local_name();
    const Display display = span.style.display;
    const bool is_flex_item = box_.span->style.display == Display::kFlex;
    if (name == "br") {
      passage_.end_line();
      passage_.append(U'\n');
    } else if (name == "wbr") {
      passage_.append(U'\u200B');
    } else if ((display == Display::kInline && !is_flex_item) || display == Display::kContents) {
      add_content(span);
    } else if (display == Display::kInlineBlock && !is_flex_item) {
      add_inline_block(span);
    } else {
      end_paragraph();
      box_.children.push_back(Builder(passage_, shaped_, span).build(name == "li" ? marker(span.style) : ""));
      begin_paragraph();
    }
  }

  /// The paragraph holds a placeholder for the block, and passes over its characters.
  void add_inline_block(const Span& span) {
    passage_.append(kPlaceholder);
    pieces_.push_back(passage_.size());
    const std::uint32_t placeholder = passage_.size() - 1;
    passage_.end_line();
    paragraph_.children.emplace_back(Builder(passage_, shaped_, span).build()).start = placeholder;
    pieces_.push_back(passage_.size());
    passage_.continue_line();
  }

  std::string marker(const Style& style) {
    constexpr std::array<std::string_view, 4> kBullets = {"", "•\u00A0\u00A0", "◦\u00A0\u00A0",
                                                          "▪\u00A0\u00A0"};
    ++item_count_;
    if (style.list_style == ListStyle::kDecimal) return formatted("{}.\u00A0", item_count_);
    return std::string(kBullets[static_cast<std::size_t>(style.list_style)]);
  }

  Passage& passage_;
  text::ShapedText& shaped_;
  Box box_;
  Box paragraph_;
  std::vector<std::uint32_t> pieces_;  ///< Where the paragraph's own characters start and end, in turn.
  int item_count_ = 0;
};

}  // namespace

Edges margins(const Style& style, double containing_width) {
  const BoxStyle& box = box_style(style);
  const auto side = [&](const OptionalLength& length) {
    return length ? length->resolve(containing_width) : 0;
  };
  return {side(box.margin_top), side(box.margin_right), side(box.margin_bottom), side(box.margin_left)};
}

double border_width(const Style& style) {
  const BoxStyle& box = box_style(style);
  return box.has_border ? box.border_width : 0;
}

Edges insets(const Style& style, double containing_width) {
  const BoxStyle& box = box_style(style);
  const auto side = [&](const css::Length& length) {
    return length.resolve(containing_width) + border_width(style);
  };
  return {side(box.padding_top), side(box.padding_right), side(box.padding_bottom), side(box.padding_left)};
}

Box build_boxes(Passage& passage, text::ShapedText& shaped) {
  Box root = Builder(passage, shaped, passage.root()).build();
  passage.close();
  return root;
}

}  // namespace druse::svg::html
