#include "svg/dom/entities.h"

#include <libxml/SAX2.h>
#include <libxml/tree.h>

#include <memory>

#include "base/format.h"
#include "svg/dom/dom.h"

namespace druse::svg {
namespace {

std::string_view entity_text(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

/// libxml2 takes the content of a predefined entity as it is, without parsing it.
xmlEntity literal_entity(std::string& text) {
  return {.type = XML_ENTITY_DECL,
          .content = reinterpret_cast<xmlChar*>(text.data()),
          .length = static_cast<int>(text.size()),
          .etype = XML_INTERNAL_PREDEFINED_ENTITY};
}

std::string quoted_literal(const xmlChar* literal) {
  const char quote = entity_text(literal).contains('"') ? '\'' : '"';
  return formatted("{0}{1}{0}", quote, entity_text(literal));
}

std::string markup_of(xmlDoc& document, xmlNode& node) {
  const std::unique_ptr<xmlBuffer, decltype(&xmlBufferFree)> buffer(xmlBufferCreate(), xmlBufferFree);
  if (xmlNodeDump(buffer.get(), &document, &node, 0, 0) < 0) return {};
  return std::string(entity_text(xmlBufferContent(buffer.get())));
}

}  // namespace

xmlEntity* EntityResolver::find_general(xmlParserCtxt* parser, const xmlChar* name) {
  xmlEntity* const declared = xmlSAX2GetEntity(parser, name);
  if (declared == nullptr && entity_text(name) == "nbsp") {
    // A browser writes it into copied markup, and no other entity that XML lacks.
    static std::string text = "\u00A0";
    static xmlEntity no_break_space = literal_entity(text);
    return &no_break_space;
  }
  const bool is_unread = declared != nullptr ? declared->etype == XML_EXTERNAL_GENERAL_PARSED_ENTITY
                                             : may_be_declared_outside(parser);
  if (!is_unread || xmlCtxtIsInSubset(parser) != 0) return declared;
  const auto [entry, is_new] = placeholders_.try_emplace(std::string(entity_text(name)));
  auto& [text, entity] = entry->second;
  if (is_new) entity = literal_entity(text = kEntityMark + entry->first + kEntityMark);
  return &entity;
}

xmlEntity* EntityResolver::find_parameter(xmlParserCtxt* parser, const xmlChar* name) {
  xmlEntity* const declared = xmlSAX2GetParameterEntity(parser, name);
  if (declared != nullptr && declared->etype == XML_EXTERNAL_PARAMETER_ENTITY)
    unread_parameters_.insert(declared);
  return declared;
}

/// https://www.w3.org/TR/xml/#wf-entdeclared
bool EntityResolver::may_be_declared_outside(xmlParserCtxt* parser) const {
  const xmlDtd* dtd = xmlGetIntSubset(parser->myDoc);
  return dtd != nullptr && xmlCtxtGetStandalone(parser) != 1 &&
         (dtd->SystemID != nullptr || !unread_parameters_.empty());
}

std::string EntityResolver::doctype(xmlDoc& document) const {
  const xmlDtd* dtd = xmlGetIntSubset(&document);
  if (dtd == nullptr || (placeholders_.empty() && unread_parameters_.empty())) return {};
  std::string text = formatted("<!DOCTYPE {}", entity_text(dtd->name));
  if (dtd->ExternalID != nullptr) text += " PUBLIC " + quoted_literal(dtd->ExternalID);
  if (dtd->SystemID != nullptr)
    text += (dtd->ExternalID != nullptr ? " " : " SYSTEM ") + quoted_literal(dtd->SystemID);

  // What was not read may refer to any of the entities.
  std::string subset;
  for (xmlNode* node = dtd->children; node != nullptr; node = node->next) {
    if (node->type != XML_ENTITY_DECL) continue;
    subset += markup_of(document, *node);
    if (unread_parameters_.contains(reinterpret_cast<const xmlEntity*>(node)))
      subset += formatted("%{};\n", entity_text(node->name));
  }
  return text + (subset.empty() ? ">" : " [\n" + subset + "]>");
}

}  // namespace druse::svg
