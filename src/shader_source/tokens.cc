#include "shader_source/tokens.h"

#include <algorithm>
#include <array>
#include <span>

namespace druse::shader_source {
namespace {

// https://www.w3.org/TR/WGSL/#blankspace-and-line-breaks
constexpr auto kLineBreaks =
    std::to_array<std::string_view>({"\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029"});
constexpr auto kBlanks = std::to_array<std::string_view>({" ", "\t", "\xE2\x80\x8E", "\xE2\x80\x8F"});
constexpr auto kOperators =
    std::to_array<std::string_view>({"&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "->"});

/// The length of the one that `text` starts with, or 0.
std::size_t length_of_any(std::string_view text, std::span<const std::string_view> choices) {
  const auto found =
      std::ranges::find_if(choices, [&](std::string_view choice) { return text.starts_with(choice); });
  return found == choices.end() ? 0 : found->size();
}

std::size_t space_length(std::string_view text) {
  return length_of_any(text, kBlanks) + length_of_any(text, kLineBreaks);
}

std::size_t word_length(std::string_view text) {
  std::size_t length = 0;
  for (const char c : text) {
    const bool in_word = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                         c == '_' ||
                         (static_cast<unsigned char>(c) >= 0x80 && space_length(text.substr(length)) == 0);
    if (!in_word) break;
    ++length;
  }
  return length;
}

std::size_t line_comment_length(std::string_view text) {
  std::size_t length = 2;
  while (length < text.size() && length_of_any(text.substr(length), kLineBreaks) == 0) ++length;
  return length;
}

/// Block comments nest.
std::size_t block_comment_length(std::string_view text) {
  std::size_t length = 2;
  for (int depth = 1; depth > 0 && length < text.size();) {
    const std::string_view pair = text.substr(length, 2);
    const int change = (pair == "/*" ? 1 : 0) - (pair == "*/" ? 1 : 0);
    depth += change;
    length += change != 0 ? 2 : 1;
  }
  return length;
}

bool takes_template_list(std::string_view name) {
  return name == "array" || name == "atomic" || name == "bitcast" || name == "ptr" || name == "var" ||
         name.starts_with("texture_") || (name.size() == 4 && name.starts_with("vec")) ||
         (name.size() == 6 && name.starts_with("mat") && name[4] == 'x');
}

/// Pairs brackets, and tells template lists from comparisons
/// (https://www.w3.org/TR/WGSL/#template-list-discovery).
class Brackets {
 public:
  explicit Brackets(std::vector<Token>& tokens) : tokens_(tokens) {}

  bool in_template_list() const { return !open_.empty() && tokens_[open_.back()].text == "<"; }

  void note_last_token() {
    const std::size_t index = tokens_.size() - 1;
    const std::string_view text = tokens_[index].text;
    if (text == "(" || text == "[" || text == "{" ||
        (text == "<" && index != 0 && takes_template_list(tokens_[index - 1].text))) {
      if (text == "{") drop_template_lists();
      open_.push_back(index);
    } else if (text == ">") {
      if (in_template_list()) close(index);
    } else if (text == ")" || text == "]" || text == "}") {
      drop_template_lists();
      if (!open_.empty()) close(index);
    } else if (text == "&&" || text == "||" || text == "=" || text == ";" || text == ":") {
      drop_template_lists();
    }
  }

 private:
  void drop_template_lists() {
    while (in_template_list()) open_.pop_back();
  }
  void close(std::size_t index) {
    tokens_[open_.back()].closer = index;
    open_.pop_back();
  }

  std::vector<Token>& tokens_;
  std::vector<std::size_t> open_;
};

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  Brackets brackets(tokens);
  std::uint32_t line = 1;
  while (!text.empty()) {
    std::size_t length = space_length(text);
    if (text.starts_with("//")) {
      length = line_comment_length(text);
      if (!tokens.empty() && tokens.back().line == line) tokens.back().comment = text.substr(2, length - 2);
    } else if (text.starts_with("/*")) {
      length = block_comment_length(text);
    } else if (length == 0) {
      const bool ends_list = text.front() == '>' && brackets.in_template_list();
      length = ends_list ? 1 : std::max({word_length(text), length_of_any(text, kOperators), std::size_t{1}});
      tokens.push_back({text.substr(0, length), line});
      brackets.note_last_token();
    }
    line += static_cast<std::uint32_t>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  }
  tokens.push_back({text, line});
  return tokens;
}

}  // namespace druse::shader_source
