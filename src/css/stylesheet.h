#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "css/condition.h"
#include "css/declaration.h"
#include "css/registered_property.h"
#include "css/selector.h"
#include "css/style_rule.h"
#include "druse/result.h"

namespace druse::css {

/// The text of one style sheet.
struct SheetSource {
  std::string text;
  SourceLocation location = {};  ///< Where the text begins.
  std::string folder = {};       ///< Where its relative URLs start. Empty: where the document's do.
  bool from_user = false;
  const Element* scope_root = nullptr;  ///< That of a `@scope` which names none.
};

/// What a style sheet needs from the document that holds it.
struct SheetHost {
  Media media;
  SupportTest supports;
  /// Reads the target of an `@import` that stands at `location`, or warns and gives nothing.
  std::function<std::optional<SheetSource>(std::string_view url, const SheetSource& importer,
                                           const SourceLocation& location)>
      import;
  std::function<void(Warning)> warn;
  /// Pays for selectors, declarations and other such parts before they are kept. False ends the reading.
  std::function<bool(std::uint64_t parts)> spend;
};

struct FontFaceRule {
  std::vector<Declaration> descriptors;
  const SheetSource* source = nullptr;
  SourceLocation location;
};

struct Keyframe {
  std::vector<double> offsets;  ///< From 0 to 1.
  std::vector<Declaration> declarations;
};

struct KeyframesRule {
  std::vector<Keyframe> keyframes;
  SourceLocation location;
};

/// The rules of all of a document's style sheets whose conditions hold, in order, with imports in place
/// and nesting undone. It owns the text that their declarations view.
class Stylesheet {
 public:
  Stylesheet() = default;
  Stylesheet(Stylesheet&&) noexcept = default;
  Stylesheet& operator=(Stylesheet&&) noexcept = default;

  /// Broken rules are skipped, with a warning, as CSS Syntax prescribes.
  void add(SheetSource source, const SheetHost& host);
  /// Call it after the last add().
  void finish(const SupportTest& supports, Allowance& steps);

  const std::vector<StyleRule>& rules() const { return rules_; }
  /// See order_selectors().
  const std::vector<RuleSelector>& selectors() const { return selectors_; }
  /// The arguments of every :has().
  const std::vector<std::shared_ptr<const SelectorList>>& relative_lists() const {
    return pool_.relative_lists;
  }
  const PropertyRegistry& properties() const { return properties_; }
  const std::vector<FontFaceRule>& font_faces() const { return font_faces_; }
  /// By name. The last rule of a name replaces those before it.
  const std::map<std::string, KeyframesRule>& keyframes() const { return keyframes_; }

 private:
  class Parser;

  std::deque<SheetSource> sources_;
  std::vector<StyleRule> rules_;
  std::vector<RuleSelector> selectors_;
  SelectorPool pool_;
  std::deque<ScopeRule> scopes_;
  std::deque<Warning> unapplied_;
  PropertyRegistry properties_;
  std::map<std::string, LayerPath> property_layers_;
  std::vector<FontFaceRule> font_faces_;
  std::map<std::string, KeyframesRule> keyframes_;
  std::map<std::pair<LayerPath, std::string>, std::uint32_t> layer_positions_;
  std::uint32_t layer_count_ = 0;
  std::uint32_t import_count_ = 0;
};

}  // namespace druse::css
