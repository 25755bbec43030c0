#include "svg/text/html/math/formula.h"

#include <array>
#include <span>

#include "css/ascii.h"
#include "svg/style/html_defaults.h"
#include "text/unicode.h"

namespace druse::svg::html {
namespace {

/// https://www.w3.org/TR/mathml-core/#italic-mappings
std::optional<char32_t> math_italic(char32_t letter) {
  constexpr std::u32string_view kGreekSymbols = U"∂ϵϑϰϕϱϖ";
  if (letter == U'h') return U'ℎ';
  if (letter == U'∇') return U'𝛻';
  if (letter >= U'A' && letter <= U'Z') return U'𝐴' + (letter - U'A');
  if (letter >= U'a' && letter <= U'z') return U'𝑎' + (letter - U'a');
  if (letter >= U'Α' && letter <= U'Ω') return U'𝛢' + (letter - U'Α');
  if (letter >= U'α' && letter <= U'ω') return U'𝛼' + (letter - U'α');
  const std::size_t index = kGreekSymbols.find(letter);
  if (index == std::u32string_view::npos) return std::nullopt;
  return U'𝜕' + static_cast<char32_t>(index);
}

bool is_named(const Box& box, std::string_view name) {
  return !box.is_anonymous && box.span->element.local_name() == name;
}

/// A base, pairs of scripts, and perhaps `mprescripts` and more pairs.
bool are_valid_multiscripts(std::span<Box* const> children) {
  const auto is_divider = [](const Box* child) { return is_named(*child, "mprescripts"); };
  const auto divider = std::ranges::find_if(children, is_divider);
  return (divider - children.begin()) % 2 == 1 && std::ranges::count_if(children, is_divider) <= 1 &&
         (divider == children.end() || (children.end() - divider) % 2 == 1);
}

MathRole role_of(const Box& box, std::span<Box* const> children) {
  using enum MathRole;
  struct Rule {
    std::string_view name;
    MathRole role;
    std::optional<std::size_t> child_count = std::nullopt;
  };
  constexpr auto kRules = std::to_array<Rule>({{"mi", kToken},
                                               {"mn", kToken},
                                               {"ms", kToken},
                                               {"mtext", kToken},
                                               {"mo", kOperator},
                                               {"mspace", kSpace},
                                               {"mpadded", kPadded},
                                               {"msqrt", kSquareRoot},
                                               {"mfrac", kFraction, 2},
                                               {"mroot", kRoot, 2},
                                               {"msub", kSubscript, 2},
                                               {"msup", kSuperscript, 2},
                                               {"msubsup", kSubSuperscript, 3},
                                               {"munder", kUnder, 2},
                                               {"mover", kOver, 2},
                                               {"munderover", kUnderOver, 3}});
  for (const Rule& rule : kRules) {
    if (is_named(box, rule.name) && rule.child_count.value_or(children.size()) == children.size())
      return rule.role;
  }
  return is_named(box, "mmultiscripts") && are_valid_multiscripts(children) ? kMultiscripts : kRow;
}

std::u32string_view text_in(const Passage& passage, const Span& span) {
  const std::u32string_view rest = std::u32string_view(passage.text()).substr(span.start);
  return span.end > span.start ? rest.substr(0, span.end - span.start) : std::u32string_view();
}

/// https://www.w3.org/TR/mathml-core/#dictionary-based-attributes
void look_up(const Passage& passage, MathOperator& core, OperatorForm implied) {
  const Span& span = *core.span;
  const Element& element = span.element;
  const std::optional<std::size_t> stated =
      css::Reader(element.attribute_by_key("form").value_or("")).take_one_of("infix prefix postfix");
  const std::u32string_view text = text_in(passage, span);
  core.character = text.size() == 1 ? text.front() : 0;
  OperatorEntry& entry = core.entry;
  entry = find_operator(text, stated ? static_cast<OperatorForm>(*stated) : implied, stated.has_value());
  entry.is_stretchy = math_flag(element, "stretchy", entry.is_stretchy);
  entry.is_symmetric = math_flag(element, "symmetric", entry.is_symmetric);
  entry.is_large = math_flag(element, "largeop", entry.is_large);
  entry.has_movable_limits = math_flag(element, "movablelimits", entry.has_movable_limits);
  const auto space = [&](std::string_view name, int eighteenths) {
    const double usual = saturated(span.style.units.font_size * eighteenths / 18);
    return std::max(0.0, math_length(passage, span, name, usual).value_or(usual));
  };
  core.space_before = space("lspace", entry.space_before);
  core.space_after = space("rspace", entry.space_after);
}

bool is_space_like(const Box* box) { return box->formula && box->formula->is_space_like; }

/// An operator's form follows from the place of the outermost element that embellishes it.
/// https://www.w3.org/TR/mathml-core/#embellished-operators
void give_role(const Passage& passage, Box& box) {
  using enum MathRole;
  std::vector<Box*> children = math_children(box);
  Formula& formula = *(box.formula = std::make_shared<Formula>(role_of(box, children)));
  const bool is_row = formula.role == kRow || formula.role == kPadded || formula.role == kSquareRoot;
  const bool is_grouping =
      is_row && formula.role != kSquareRoot && !box.is_anonymous && !is_named(box, "math");
  if (is_row) std::erase_if(children, is_space_like);
  formula.is_space_like =
      formula.role == kSpace || is_named(box, "mtext") || (is_grouping && children.empty());
  if (formula.role == kOperator) formula.core = std::make_shared<MathOperator>(box.span);
  const bool has_base = formula.role == kFraction || formula.role >= kSubscript;
  if (((is_grouping && children.size() == 1) || has_base) && children.front()->formula)
    formula.core = children.front()->formula->core;

  for (const Box* child : children) {
    MathOperator* core = child->formula ? child->formula->core.get() : nullptr;
    if (core == nullptr || core == formula.core.get()) continue;
    OperatorForm form = OperatorForm::kInfix;
    if (is_row && children.size() > 1 && child == children.front()) form = OperatorForm::kPrefix;
    if (child != children.front() && (is_row ? child == children.back() : formula.role >= kSubscript))
      form = OperatorForm::kPostfix;
    look_up(passage, *core, form);
  }
  if (formula.role == kFraction || (is_named(box, "math") && box.display == Display::kBlockMath))
    formula.left_share = 0.5;
}

}  // namespace

bool append_math_identifier(Passage& passage, const Span& span) {
  const Element& element = span.element;
  if (element.local_name() != "mi" || element.namespace_uri() != kMathNamespace ||
      element.first_child() != nullptr ||
      css::equals_ignoring_case(element.attribute_by_key("mathvariant").value_or(""), "normal"))
    return false;
  const std::u32string text = text::decode_utf8(css::trimmed(element.child_text()));
  const std::optional<char32_t> italic = text.size() == 1 ? math_italic(text.front()) : std::nullopt;
  if (!italic) return false;
  const bool has_glyph = passage.fonts(span).font_for({&*italic, 1}).face().has_character(*italic);
  if (!has_glyph) passage.open_style().font_style.slant = text::Slant::kItalic;
  passage.append(has_glyph ? *italic : text.front());
  return true;
}

void complete_formula(const Passage& passage, Box& box) {
  if (box.kind == BoxKind::kMath) return give_role(passage, box);
  if (box.kind != BoxKind::kBlock || !is_named(box, "mtd")) return;
  Box row = anonymous_box(*box.span, BoxKind::kMath);
  row.children = std::exchange(box.children, {});
  give_role(passage, row);
  using enum TextAlign;
  const TextAlign align = box.span->style.text_align;
  if (align == kCenter || align == kLegacyCenter) row.formula->left_share = 0.5;
  if (align == kRight || align == kEnd || align == kLegacyRight) row.formula->left_share = 1;
  box.children.push_back(std::move(row));
}

std::vector<Box*> math_children(Box& box) {
  std::vector<Box*> children;
  for (Box& child : box.children) {
    if (!child.is_out_of_flow) children.push_back(&child);
  }
  return children;
}

std::optional<double> math_length(const Passage& passage, const Span& span, std::string_view name,
                                  double base) {
  const std::optional<std::string_view> text = span.element.attribute_by_key(name);
  if (!text || !passage.report().admit_value(span.element, *text)) return std::nullopt;
  return css::parse_whole(*text, css::read_length, span.style.units)
      .transform([&](const css::Length& length) { return resolve(length, base); });
}

bool math_flag(const Element& element, std::string_view name, bool otherwise) {
  const std::string_view text = element.attribute_by_key(name).value_or("");
  return css::equals_ignoring_case(text, "true") || (otherwise && !css::equals_ignoring_case(text, "false"));
}

}  // namespace druse::svg::html
