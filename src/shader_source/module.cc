#include "shader_source/module.h"

#include <algorithm>
#include <set>

#include "base/format.h"

namespace druse::shader_source {
namespace {

std::string unused_prefix(const std::vector<Token>& tokens) {
  std::set<std::string_view> taken;
  for (const Token& token : tokens) {
    if (token.text.starts_with("druse")) taken.insert(token.text.substr(0, token.text.find('_')));
  }
  for (std::size_t number = 0;; ++number) {
    if (const std::string prefix = formatted("druse{}", number); !taken.contains(prefix)) return prefix + '_';
  }
}

}  // namespace

Module::Module(std::string_view text)
    : text_(text), tokens_(tokens_of(text)), prefix_(unused_prefix(tokens_)) {
  for (std::size_t index = 0; index + 1 < tokens_.size();) index = read_declaration(index);
}

const Token& Module::token(std::size_t index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }

std::size_t Module::behind(std::size_t index) const { return std::max(index, token(index).closer) + 1; }

std::vector<Span> Module::items_in(std::size_t bracket) const {
  std::vector<Span> items;
  const std::size_t closer = token(bracket).closer;
  for (std::size_t index = bracket + 1; index < closer; ++index) {
    const std::size_t begin = index;
    while (index < closer && (*this)[index] != ",") index = behind(index);
    items.push_back({begin, index});
  }
  return items;
}

std::string Module::spell(Span span) const {
  std::string text;
  for (std::size_t index = span.begin; index < span.end; ++index) {
    const std::string_view before = (*this)[index - 1];
    if (index != span.begin && before.data() + before.size() != (*this)[index].data()) text += ' ';
    text += (*this)[index];
  }
  return text;
}

std::size_t Module::find_attribute(Span attributes, std::string_view name) const {
  for (std::size_t index = attributes.begin; index < attributes.end; index = behind(index)) {
    if ((*this)[index] == "@" && (*this)[index + 1] == name) return index + 2;
  }
  return 0;
}

Span Module::resolve(Span type) const {
  // A longer chain has a cycle.
  for (std::size_t steps = 0; steps < aliases_.size(); ++steps) {
    const auto alias = aliases_.find((*this)[type.begin]);
    if (alias == aliases_.end()) break;
    type = alias->second;
  }
  return type;
}

const std::vector<Member>* Module::members_of(Span type) const {
  const auto found = structures_.find((*this)[resolve(type).begin]);
  return found == structures_.end() ? nullptr : &found->second;
}

std::size_t Module::behind_attributes(std::size_t index) const {
  while ((*this)[index] == "@") {
    index += 2;
    if ((*this)[index] == "(") index = behind(index);
  }
  return index;
}

std::vector<Member> Module::read_members(std::size_t bracket) const {
  std::vector<Member> members;
  for (const Span item : items_in(bracket)) {
    const std::size_t name = behind_attributes(item.begin);
    members.push_back({{item.begin, name}, (*this)[name], {name + 2, item.end}});
  }
  return members;
}

std::size_t Module::read_declaration(std::size_t start) {
  const std::size_t keyword = behind_attributes(start);
  std::size_t end = keyword;
  while (!(*this)[end].empty() && (*this)[end] != ";" && (*this)[end] != "{") end = behind(end);
  const std::string_view kind = (*this)[keyword];
  const std::string_view name = (*this)[keyword + 1];
  const bool has_block = token(end).closer != 0;
  if (kind == "fn" && has_block && token(keyword + 2).closer != 0) {
    const std::size_t arrow = behind(keyword + 2);
    const Span result = (*this)[arrow] == "->" ? Span{behind_attributes(arrow + 1), end} : Span();
    functions_[name] = {
        {start, keyword}, keyword + 2, read_members(keyword + 2), result, {end + 1, token(end).closer}};
    // The body can have attributes too.
    Span& type = functions_[name].result;
    if (!type.empty())
      type.end = std::min(end, (*this)[type.begin + 1] == "<" ? behind(type.begin + 1) : type.begin + 1);
  } else if (kind == "struct" && has_block) {
    structures_[name] = read_members(end);
  } else if (kind == "alias") {
    aliases_[name] = {keyword + 3, end};
  } else if (kind == "var") {
    const std::size_t at = name == "<" ? behind(keyword + 1) : keyword + 1;
    variables_[(*this)[at]] = {at, name == "<" && (*this)[keyword + 2] == "workgroup", {at + 2, end}};
  }
  return behind(end);
}

void Module::replace(std::size_t index, std::string_view text) {
  Edit& edit = edits_[index];
  edit.before += text;
  edit.hides_token = true;
}

std::string Module::edited_text() const {
  std::string text;
  std::size_t copied = 0;
  for (const auto& [index, edit] : edits_) {
    const std::string_view old = (*this)[index];
    const auto offset = static_cast<std::size_t>(old.data() - text_.data());
    text.append(text_.substr(copied, offset - copied)).append(edit.before);
    text.append(edit.hides_token ? "" : old).append(edit.after);
    copied = offset + old.size();
  }
  text += text_.substr(copied);
  return declarations_.empty() ? text : text + '\n' + declarations_;
}

}  // namespace druse::shader_source
