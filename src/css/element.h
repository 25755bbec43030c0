#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace druse::css {

/// Reading this much of an attribute is a step of matching.
inline constexpr std::size_t kBytesPerStep = 32;
/// Remembering a result takes memory, so it costs more than a test.
inline constexpr std::size_t kStepsPerMemory = 16;

/// The name that an attribute is looked up by. It does not depend on the prefix that a file chose:
/// XLink's are always "xlink:href" and the like, and XML's "xml:lang".
inline std::string attribute_key(std::string_view namespace_uri, std::string_view local_name) {
  std::string key;
  if (namespace_uri == "http://www.w3.org/1999/xlink") {
    key = "xlink:";
  } else if (namespace_uri == "http://www.w3.org/XML/1998/namespace") {
    key = "xml:";
  } else if (!namespace_uri.empty()) {
    key.append("{").append(namespace_uri).append("}");
  }
  return key.append(local_name);
}

/// What selectors need to know of a document's element. Text and comments are not elements.
class Element {
 public:
  virtual std::string_view local_name() const = 0;
  virtual std::string_view namespace_uri() const = 0;
  /// The `id` attribute.
  virtual std::optional<std::string_view> id() const = 0;
  /// The `class` attribute: names separated by white space.
  virtual std::string_view class_names() const = 0;
  /// Any attribute, by its attribute_key().
  virtual std::optional<std::string_view> attribute_by_key(std::string_view key) const = 0;
  /// Lists its attributes' keys, perhaps with repeats. Nothing past the last.
  virtual std::optional<std::string_view> attribute_key_at(std::size_t index) const = 0;
  /// True when it holds no elements and no text.
  virtual bool is_empty() const = 0;

  virtual const Element* parent() const = 0;
  virtual const Element* first_child() const = 0;
  virtual const Element* previous_sibling() const = 0;
  virtual const Element* next_sibling() const = 0;

 protected:
  ~Element() = default;
};

/// The element after `element` in document order, inside `within`.
inline const Element* following(const Element& element, const Element& within) {
  const Element* next = element.first_child();
  for (const Element* done = &element; next == nullptr && done != &within; done = done->parent())
    next = done->next_sibling();
  return next;
}

}  // namespace druse::css
