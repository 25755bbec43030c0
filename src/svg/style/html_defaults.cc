#include "svg/style/html_defaults.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <utility>

#include "base/format.h"
#include "css/ascii.h"
#include "css/reader.h"

namespace druse::svg {
namespace {

/// Element names, and their declarations.
using DefaultRule = std::pair<std::string_view, std::string_view>;

constexpr auto kHtmlDefaults = std::to_array<DefaultRule>({
    {"span font a br wbr label abbr acronym time data output picture img", ""},
    {"div html section article header footer main nav aside hgroup figcaption form dt", "display:block;"},
    {"body", "display:block;margin:8px;"},
    {"head style script link meta title template source", "display:none;"},
    {"p dl", "display:block;margin:1em 0;"},
    {"dd", "display:block;margin-inline-start:40px;"},
    {"address", "display:block;font-style:italic;"},
    {"center", "display:block;text-align:-webkit-center;"},
    {"blockquote figure", "display:block;margin:1em 40px;"},
    {"pre", "display:block;margin:1em 0;font-family:monospace;white-space:pre;"},
    {"hr", "display:block;margin:0.5em auto;color:gray;border:1px inset;overflow:hidden;"},
    {"ul menu", "display:block;margin:1em 0;padding-inline-start:40px;list-style-type:disc;"},
    {"ol", "display:block;margin:1em 0;padding-inline-start:40px;list-style-type:decimal;"},
    {"li", "display:list-item;"},
    {"table",
     "display:table;box-sizing:border-box;border-spacing:2px;border-collapse:separate;text-indent:0;"
     "text-align:-druse-not-legacy;"},
    {"caption", "display:table-caption;text-align:-webkit-center;"},
    {"colgroup", "display:table-column-group;"},
    {"col", "display:table-column;"},
    {"thead", "display:table-header-group;vertical-align:middle;"},
    {"tbody", "display:table-row-group;vertical-align:middle;"},
    {"tfoot", "display:table-footer-group;vertical-align:middle;"},
    {"tr", "display:table-row;vertical-align:-druse-parent;"},
    {"td", "display:table-cell;vertical-align:-druse-parent;padding:1px;"},
    {"th",
     "display:table-cell;vertical-align:-druse-parent;padding:1px;font-weight:bold;text-align:-druse-"
     "center;"},
    {"h1", "display:block;font-weight:bold;font-size:2em;margin:0.67em 0;"},
    {"h2", "display:block;font-weight:bold;font-size:1.5em;margin:0.83em 0;"},
    {"h3", "display:block;font-weight:bold;font-size:1.17em;margin:1em 0;"},
    {"h4", "display:block;font-weight:bold;margin:1.33em 0;"},
    {"h5", "display:block;font-weight:bold;font-size:0.83em;margin:1.67em 0;"},
    {"h6", "display:block;font-weight:bold;font-size:0.67em;margin:2.33em 0;"},
    {"b strong", "font-weight:bolder;"},
    {"i em cite var dfn", "font-style:italic;"},
    {"u ins", "text-decoration:underline;"},
    {"s strike del", "text-decoration:line-through;"},
    {"code tt kbd samp", "font-family:monospace;"},
    {"small", "font-size:smaller;"},
    {"big", "font-size:larger;"},
    {"sub", "font-size:smaller;vertical-align:sub;"},
    {"sup", "font-size:smaller;vertical-align:super;"},
    {"mark", "background-color:yellow;color:black;"},
    {"nobr", "white-space:nowrap;"},
    {"bdi", "unicode-bidi:plaintext;"},
});

constexpr auto kMathDefaults = std::to_array<DefaultRule>({
    {"math",
     "display:math;direction:ltr;text-indent:0;letter-spacing:normal;line-height:normal;word-spacing:normal;"
     "font-family:math;font-style:normal;font-weight:normal;math-style:compact;math-shift:normal;math-depth:"
     "0;"},
    {"mi mn mo ms mtext", "display:block math;white-space:nowrap;"},
    {"mrow mstyle semantics maction mspace mpadded msub msup msubsup munder mover munderover mmultiscripts "
     "mprescripts none annotation annotation-xml",
     "display:block math;"},
    {"mfrac", "display:block math;padding:0 1px;"},
    {"msqrt mroot", "display:block math;math-shift:compact;"},
    {"mphantom", "display:block math;visibility:hidden;"},
    {"merror", "display:block math;border:1px solid red;background-color:lightyellow;"},
    {"mtable", "display:inline-table;math-style:compact;"},
    {"mtr", "display:table-row;"},
    {"mtd", "display:table-cell;text-align:center;padding:0.5ex 0.4em;"},
});

bool lists(std::string_view names, std::string_view name) {
  while (!names.empty()) {
    if (css::take_word(names) == name) return true;
  }
  return false;
}

/// The `size` of a `font` element: from 1 to 7, or relative to 3.
std::string_view legacy_size(std::string_view text) {
  constexpr std::array<std::string_view, 7> kSizes = {"10px", "13px", "16px", "18px", "24px", "32px", "48px"};
  const bool relative = text.starts_with('+') || text.starts_with('-');
  const std::optional<double> size = css::take_number(text);
  return size ? kSizes[static_cast<std::size_t>(std::clamp(*size + (relative ? 3 : 0), 1.0, 7.0)) - 1] : "";
}

/// https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-dimension-values
std::string legacy_length(std::string_view text) {
  const std::optional<double> value = css::take_number(text);
  return value >= 0 ? formatted("{}{}", *value, text.starts_with('%') ? "%" : "px") : "";
}

/// Its `#` may be left out.
std::string legacy_color(std::string_view text) {
  const bool is_hex =
      text.size() == 6 && std::ranges::all_of(text, [](char c) { return css::hex_digit(c).has_value(); });
  return formatted("{}{}", is_hex ? "#" : "", text);
}

/// The nearest of the first few ancestors that has one of these names. The limit keeps styling linear.
const Element* near_ancestor(const Element& element, std::string_view names) {
  constexpr int kReach = 4;
  const Element* ancestor = element.parent();
  for (int step = 0; step < kReach && ancestor != nullptr; ++step, ancestor = ancestor->parent()) {
    if (lists(names, ancestor->local_name())) return ancestor;
  }
  return nullptr;
}

/// Each of many descendants asks for it, so only a short value among the first few attributes counts.
std::optional<std::string_view> shared_attribute(const Element& ancestor, std::string_view key) {
  constexpr std::size_t kMost = 64;
  for (const auto& [name, value] : ancestor.attributes() | std::views::take(kMost)) {
    if (name->key == key && value.size() <= kMost) return css::trimmed(value);
  }
  return std::nullopt;
}

std::string_view text_of(const Element& ancestor, std::string_view key) {
  return shared_attribute(ancestor, key).value_or("");
}

/// By its `border` attribute.
double table_border(const Element& table) {
  std::optional<std::string_view> text = shared_attribute(table, "border");
  return text ? std::max(0.0, css::take_number(*text).value_or(1)) : 0;
}

/// Turns an element's place and attributes into declarations.
class Hints {
 public:
  Hints(const Element& element, std::string_view defaults) : element_(element), declarations_(defaults) {}

  std::string of_html() && {
    add_direction();
    if (has("hidden")) add("display", "none");
    if (is("a") && element_.href()) declarations_ += "color:#00e;text-decoration:underline;";
    if (is("font")) {
      add("font-size", legacy_size(value("size")));
      add("color", legacy_color(value("color")));
      add("font-family", value("face"));
    }
    if (is("table td th col colgroup img hr")) add_size("width");
    if (is("table td th tr img")) add_size("height");
    if (is("body table thead tbody tfoot tr td th")) add("background-color", legacy_color(value("bgcolor")));
    if (is("thead tbody tfoot tr td th")) add("vertical-align", value("valign"));
    if (is("ul ol menu li")) add_list();
    if (is("td th")) add_cell();
    if (is("table")) add_table();
    if (is("hr")) add_rule();
    if (is("img")) add_image();
    add_alignment();
    return std::move(declarations_);
  }

  std::string of_math() && {
    if (element_.parent() != nullptr && element_.parent()->namespace_uri() == kMathNamespace) add_math_role();
    if (is("math") && says("display", "block")) declarations_ += "display:block math;math-style:normal;";
    add("direction", value("dir"));
    add("color", value("mathcolor"));
    add("background-color", value("mathbackground"));
    add("font-size", value("mathsize"));
    if (has("displaystyle")) add("math-style", says("displaystyle", "true") ? "normal" : "compact");
    const std::string_view level = value("scriptlevel");
    add("math-depth", level.starts_with('+') || level.starts_with('-') ? formatted("add({})", level) : level);
    return std::move(declarations_);
  }

 private:
  bool is(std::string_view names) const { return lists(names, element_.local_name()); }
  bool has(std::string_view attribute) const { return element_.attribute_by_key(attribute).has_value(); }
  std::string_view value(std::string_view attribute) const {
    return css::trimmed(element_.attribute_by_key(attribute).value_or(""));
  }
  bool says(std::string_view attribute, std::string_view word) const {
    return css::equals_ignoring_case(value(attribute), word);
  }

  void add(std::string_view property, std::string_view text) {
    // An attribute holds one value, and must not bring declarations of its own.
    text = css::Reader(text).take_until(';');
    if (!text.empty()) declarations_.append(property).append(":").append(text).append(";");
  }

  void add_size(std::string_view name) {
    const std::string length = legacy_length(value(name));
    if (length != "0px" || !is("table td th")) add(name, length);
  }

  void add_direction() {
    if (!has("dir")) return;
    add("unicode-bidi", says("dir", "auto") ? "plaintext" : "isolate");
    // It goes first, because the defaults' logical sides depend on it.
    if (says("dir", "ltr") || says("dir", "rtl"))
      declarations_.insert(0, formatted("direction:{};", value("dir")));
  }

  void add_alignment() {
    if (!has("align")) return;
    const bool is_centred = says("align", "center") || says("align", "middle");
    const bool is_at_side = says("align", "left") || says("align", "right");
    if (is("hr")) {
      if (is_at_side) add(says("align", "left") ? "margin-left" : "margin-right", "0");
    } else if (is("table")) {
      if (is_centred) add("margin-inline", "auto");
    } else if (is("img")) {
      if (is_at_side) return;
      add("vertical-align", says("align", "top") ? "top" : says("align", "bottom") ? "baseline" : "middle");
    } else if (is("caption") && (says("align", "top") || says("align", "bottom"))) {
      add("caption-side", value("align"));
    } else if (is("div p thead tbody tfoot tr td th") && (is_centred || is_at_side)) {
      add("text-align", formatted("-webkit-{}", is_centred ? "center" : value("align")));
    } else {
      add("text-align", is_centred ? "center" : value("align"));
    }
  }

  void add_list() {
    constexpr std::string_view kLists = "ul ol menu";
    if (const Element* outer = is(kLists) ? near_ancestor(element_, kLists) : nullptr) {
      add("margin-block", "0");
      if (!is("ol")) add("list-style-type", near_ancestor(*outer, kLists) != nullptr ? "square" : "circle");
    }
    constexpr std::array<std::string_view, 5> kTypes = {"decimal", "lower-alpha", "upper-alpha",
                                                        "lower-roman", "upper-roman"};
    const std::string_view type = value("type");
    const std::size_t index = type.size() == 1 ? std::string_view("1aAiI").find(type) : kTypes.size();
    add("list-style-type", index < kTypes.size() ? kTypes[index] : type);
  }

  void add_table() {
    add("border-spacing", legacy_length(value("cellspacing")));
    if (const double width = table_border(element_); width > 0)
      add("border", formatted("{}px {}", width, has("bordercolor") ? "solid" : "outset"));
    add("border-color", legacy_color(value("bordercolor")));
    if (has("rules")) add("border-collapse", "collapse");
    if (has("rules") && table_border(element_) == 0) add("border-style", "hidden");
  }

  void add_cell() {
    if (has("nowrap")) add("white-space", "nowrap");
    const Element* table = near_ancestor(element_, "table");
    if (table == nullptr) return;
    add("padding", legacy_length(text_of(*table, "cellpadding")));
    const std::string color = legacy_color(text_of(*table, "bordercolor"));
    const std::string_view rules = text_of(*table, "rules");
    if (rules == "all" || rules == "rows") add("border-block", formatted("1px solid {}", color));
    if (rules == "all" || rules == "cols") add("border-inline", formatted("1px solid {}", color));
    if (rules.empty() && table_border(*table) > 0)
      add("border", color.empty() ? "1px inset" : formatted("1px solid {}", color));
  }

  void add_rule() {
    std::string_view text = value("size");
    if (const std::optional<double> size = css::take_number(text))
      *size > 1 ? add("height", formatted("{}px", std::max(0.0, *size - 2)))
                : add("border-bottom-width", "0");
    if (!has("color") && !has("noshade")) return;
    add("color", legacy_color(value("color")));
    declarations_ += "border-style:solid;background-color:currentcolor;";
  }

  void add_image() {
    if (const std::string width = legacy_length(value("border")); !width.empty())
      add("border", formatted("{} solid", width));
    add("margin-inline", legacy_length(value("hspace")));
    add("margin-block", legacy_length(value("vspace")));
  }

  /// Scripts are smaller, and what lies under a bar or a base is cramped.
  void add_math_role() {
    const Element& parent = *element_.parent();
    const std::string_view role = parent.local_name();
    const Element* before = element_.previous_sibling();
    const bool is_second = before != nullptr && before->previous_sibling() == nullptr;
    const bool is_under = is_second && lists("munder munderover", role);
    const bool has_accent = css::equals_ignoring_case(text_of(parent, "accent"), "true");
    const bool is_accent = is_under ? css::equals_ignoring_case(text_of(parent, "accentunder"), "true")
                                    : has_accent && lists("mover munderover", role);
    if (role == "mfrac") declarations_ += "math-depth:auto-add;math-style:compact;";
    if (before == nullptr) {
      if (is_accent) add("math-shift", "compact");
      return;
    }
    if (lists("semantics maction", role)) add("display", "none");
    if (role == "mroot") declarations_ += "math-depth:add(2);math-style:compact;";
    if (lists("msub msup msubsup mmultiscripts munder mover munderover", role))
      declarations_ += is_accent ? "math-style:compact;" : "math-depth:add(1);math-style:compact;";
    if (is_second && lists("mfrac msub msubsup mmultiscripts", role)) add("math-shift", "compact");
  }

  const Element& element_;
  std::string declarations_;
};

}  // namespace

std::optional<std::string> html_defaults(const Element& element) {
  const bool is_math = element.namespace_uri() == kMathNamespace;
  if (!is_math && element.namespace_uri() != kHtmlNamespace) return std::nullopt;
  const auto rules = is_math ? std::span<const DefaultRule>(kMathDefaults) : kHtmlDefaults;
  const std::string_view name = element.local_name();
  const auto rule =
      std::ranges::find_if(rules, [&](const DefaultRule& each) { return lists(each.first, name); });
  if (rule == rules.end()) return std::nullopt;
  if (is_math) return Hints(element, rule->second).of_math();
  // A row that stands directly in its table has no group to take its alignment from.
  const bool is_bare_row =
      name == "tr" && element.parent() != nullptr && element.parent()->local_name() == "table";
  return Hints(element, is_bare_row ? "display:table-row;vertical-align:middle;" : rule->second).of_html();
}

}  // namespace druse::svg
