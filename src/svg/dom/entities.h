#pragma once

#include <libxml/parser.h>

#include <functional>
#include <map>
#include <set>
#include <string>

namespace druse::svg {

/// Looks entities up for one parser. Nothing outside the file is read, so a reference to an external entity,
/// or to one that an external DTD may declare, is replaced by its name between two kEntityMark:
/// https://www.w3.org/TR/xml/#include-if-valid
class EntityResolver {
 public:
  xmlEntity* find_general(xmlParserCtxt* parser, const xmlChar* name);
  xmlEntity* find_parameter(xmlParserCtxt* parser, const xmlChar* name);

  /// Whether any text can hold a mark.
  bool has_marked() const { return !placeholders_.empty(); }
  /// The DOCTYPE that the unread references need, with the file's entity declarations. Empty if none do.
  std::string doctype(xmlDoc& document) const;

 private:
  struct Placeholder {
    std::string text;
    xmlEntity entity = {};
  };

  bool may_be_declared_outside(xmlParserCtxt* parser) const;

  std::map<std::string, Placeholder, std::less<>> placeholders_;  ///< By name.
  std::set<const xmlEntity*> unread_parameters_;
};

}  // namespace druse::svg
