#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shader_source/tokens.h"

namespace druse::shader_source {

/// A run of tokens, by index.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool empty() const { return begin >= end; }
};

/// A parameter, or a member of a structure.
struct Member {
  Span attributes;
  std::string_view name;
  Span type;
};

struct Function {
  Span attributes;
  std::size_t parenthesis = 0;  ///< That opens its parameters.
  std::vector<Member> parameters;
  Span result;  ///< Its type.
  Span body;    ///< Inside the braces.
};

struct Variable {
  std::size_t name = 0;
  bool is_workgroup = false;
  Span type;
};

/// The outline of a WGSL module, and edits to its text that keep each token on its line. It takes any text:
/// what it cannot make out it passes over, for the compiler to refuse.
class Module {
 public:
  /// It views `text`.
  explicit Module(std::string_view text);

  const Token& token(std::size_t index) const;
  std::string_view operator[](std::size_t index) const { return token(index).text; }
  /// The index behind a token, or behind all that it brackets.
  std::size_t behind(std::size_t index) const;
  /// What a bracket holds, split at its own commas.
  std::vector<Span> items_in(std::size_t bracket) const;
  /// The tokens on one line, without comments.
  std::string spell(Span span) const;
  /// The index of the parenthesis behind `@name`, or 0.
  std::size_t find_attribute(Span attributes, std::string_view name) const;
  /// A type with its aliases followed.
  Span resolve(Span type) const;

  const std::map<std::string_view, Function>& functions() const { return functions_; }
  const std::map<std::string_view, Variable>& variables() const { return variables_; }
  /// Null unless the type is a structure.
  const std::vector<Member>* members_of(Span type) const;

  /// A name that the module does not use.
  std::string fresh_name(std::string_view name) const { return prefix_ + std::string(name); }
  /// The text has no line break. Later calls for a token go further from it.
  void insert_before(std::size_t index, std::string_view text) { edits_[index].before.insert(0, text); }
  void insert_after(std::size_t index, std::string_view text) { edits_[index].after += text; }
  void replace(std::size_t index, std::string_view text);
  /// Adds declarations behind the last line.
  void declare(std::string_view text) { declarations_ += text; }
  std::string edited_text() const;

 private:
  struct Edit {
    std::string before;
    std::string after;
    bool hides_token = false;
  };

  std::size_t behind_attributes(std::size_t index) const;
  std::vector<Member> read_members(std::size_t bracket) const;
  /// Returns the index behind it.
  std::size_t read_declaration(std::size_t start);

  std::string_view text_;
  std::vector<Token> tokens_;
  std::map<std::string_view, Function> functions_;
  std::map<std::string_view, Variable> variables_;
  std::map<std::string_view, std::vector<Member>> structures_;
  std::map<std::string_view, Span> aliases_;
  std::string prefix_;
  std::map<std::size_t, Edit> edits_;
  std::string declarations_;
};

}  // namespace druse::shader_source
