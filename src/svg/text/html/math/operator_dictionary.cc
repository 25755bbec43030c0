#include "svg/text/html/math/operator_dictionary.h"

#include <array>
#include <optional>

namespace druse::svg::html {
namespace {

/// Whether it is among `characters`, where `~` between two stands for all from one to the other.
bool is_among(char32_t character, std::u32string_view characters) {
  for (std::size_t index = 0; index < characters.size(); ++index) {
    const bool is_range = index + 2 < characters.size() && characters[index + 1] == U'~';
    const char32_t first = characters[index];
    if (is_range) index += 2;
    if (character >= first && character <= characters[index]) return true;
  }
  return false;
}

struct Category {
  OperatorForm form;
  OperatorEntry entry;
  std::u32string_view characters;
};

using enum OperatorForm;

/// The dictionary's categories, with their characters from the blocks that formulas commonly use.
constexpr auto kCategories = std::to_array<Category>({
    {kInfix, {5, 5, true}, U"←~↕↚~↮↰~↵↹↼~⇕⇚~⇰⇳~⇿⟰⟱⟴~⟿⤀~⤠⥂~⥵"},
    {kInfix, {4, 4}, U"+-/±÷⁄−~∖∧~∪∶∸⊌~⊎⊓~⊖⊘⊝~⊟⊻~⊽⋎⋏⋒⋓⨟~⨮⩀~⩣"},
    {kInfix, {3, 3}, U"%*.?@^·×•⁃∗~∙≀⊗⊙~⊛⊠⊡⊺⋄~⋇⋉~⋌⨯~⨷⨻~⨽⨿"},
    {kInfix, {0, 0}, U"\\_\u2061~\u2064∆"},
    {kInfix, {0, 3}, U",:;"},
    {kInfix, {}, U"|∼"},
    {kPrefix, {0, 0}, U"!+-¬±‘“∀∁∃∄∇−∓∟~∢∴∵∼"},
    {kPrefix, {0, 0, true, true}, U"([{|‖⌈⌊\u2329⟦⟨⟪⟬⟮⦀⦃⦅⦇⦉⦋⦗"},
    {kPrefix, {3, 3, false, true, true}, U"∫~∳⨋~⨜"},
    {kPrefix, {3, 3, false, true, true, true}, U"∏~∑⋀~⋃⨀~⨊⨝⨞⫼⫿"},
    {kPrefix, {3, 0}, U"ⅅⅆ∂√~∜"},
    {kPostfix, {0, 0}, U"!\"%~'`¨°²~´¸¹ˊˋ˘~˚˝’~‛”~‟′~‷⁗\u20DB\u20DC"},
    {kPostfix, {0, 0, true, true}, U")]}|‖⌉⌋\u232A⟧⟩⟫⟭⟯⦀⦄⦆⦈⦊⦌⦘"},
    {kPostfix, {0, 0, true}, U"^_¯ˆˇˉˍ˜˷\u0302‾⌢⌣⎴⎵⏜~⏡~"},
});

std::optional<OperatorEntry> find_form(std::u32string_view text, OperatorForm form) {
  if (text.size() != 1) {
    const bool is_doubled = text == U"++" || text == U"--" || text == U"!!" || text == U"||";
    if (is_doubled && form != kInfix) return OperatorEntry{0, 0};
    return std::nullopt;
  }
  for (const Category& category : kCategories) {
    if (category.form == form && is_among(text.front(), category.characters)) return category.entry;
  }
  return std::nullopt;
}

}  // namespace

OperatorEntry find_operator(std::u32string_view text, OperatorForm form, bool is_stated) {
  for (const OperatorForm tried : {form, kInfix, kPostfix, kPrefix}) {
    if (const std::optional<OperatorEntry> entry = find_form(text, tried)) return *entry;
    if (is_stated) break;
  }
  return {};
}

bool stretches_horizontally(char32_t character) {
  return is_among(
      character,
      U"=^_¯ˆˇˉˍ˜˷\u0302\u0332‾\u20D0\u20D1\u20D6\u20D7\u20E1←→↔↚~↞↠↢~↤↦↩~↮↼↽⇀⇁⇄⇆⇇⇉⇋~⇐⇒⇔⇚~⇝⇠⇢⇤~⇦⇨⇽~⇿"
      U"⌢⌣⎴⎵⏜~⏡⟴~⟿⤀~⤇⤌~⤑~");
}

}  // namespace druse::svg::html
