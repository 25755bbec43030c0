#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "svg/dom/element.h"

namespace druse::svg {

/// The tree of one file, with unknown content intact. Its nodes and names never move.
/// Namespace declarations are kept as attributes with the prefix "xmlns".
class Dom {
 public:
  explicit Dom(std::string file_name) : file_name_(std::move(file_name)) {}
  Dom(const Dom&) = delete;
  Dom& operator=(const Dom&) = delete;

  const std::string& file_name() const { return file_name_; }
  /// A Dom that was parsed without error has a root.
  const Element& root() const { return *root_; }
  /// The first of the nodes outside every element: the root, and comments and instructions around it.
  const Element* first_node() const { return first_; }
  /// The first element with this id.
  const Element* find(std::string_view id) const;
  bool is_unique_id(std::string_view id) const;

  const Name& add_name(std::string_view prefix, std::string_view local, std::string_view namespace_uri);
  /// Each of these appends to `parent`, or to the top level if that is null.
  Element& add_element(Element* parent, const Name& name, std::vector<Attribute> attributes,
                       std::uint32_t line);
  void add_characters(Element& parent, std::string_view text, std::uint32_t line);
  void add_comment(Element* parent, std::string_view text, std::uint32_t line);
  void add_instruction(Element* parent, std::string_view target, std::string_view text, std::uint32_t line);

 private:
  struct IdUse {
    const Element* first;
    bool repeated = false;
  };

  Element& append(Element* parent, const Name& name, Tag tag, std::uint32_t line);

  std::string file_name_;
  std::deque<Name> names_;
  Name no_name_;
  std::deque<Element> nodes_;
  Element* root_ = nullptr;
  Element* first_ = nullptr;
  Element* last_ = nullptr;
  std::unordered_map<std::string_view, IdUse> ids_;  ///< The keys view attribute values.
};

}  // namespace druse::svg
