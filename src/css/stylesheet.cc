#include "css/stylesheet.h"

#include <algorithm>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "css/ascii.h"
#include "css/pseudo_elements.h"

namespace druse::css {
namespace {

constexpr std::uint32_t kMaxImports = 256;
/// Each type selector holds a copy.
constexpr std::size_t kLongestNamespace = 256;
/// A test in a selector takes as much memory as this many declarations.
constexpr std::uint64_t kPartsPerTest = 8;
/// Those that a browser's picture may depend on. Others, such as @page, are passed over without a warning.
constexpr std::string_view kUnsupportedRules =
    "counter-style font-feature-values font-palette-values function position-try";

/// At least the number of tests in a selector, or of names in a list.
std::uint64_t name_count(std::string_view text) {
  return 1 + std::ranges::count_if(
                 text, [](char c) { return is_space(c) || std::string_view(",.#:[&>+~(").contains(c); });
}

bool starts_custom_property(Reader reader) {
  const Token name = reader.next();
  return name.kind == TokenKind::kIdentifier && name.text.starts_with("--") && reader.take_delimiter(':');
}

/// What the rules around a block pass down to it.
struct Nesting {
  std::shared_ptr<const SelectorList> selectors =
      nullptr;                  ///< Of the declarations in it, if it may have any.
  bool is_scope_block = false;  ///< Its rules are relative to the scoping root, and not to `selectors`.
  LayerPath layer = {};
  const ScopeRule* scope = nullptr;
  const Warning* unapplied = nullptr;
  std::uint32_t identity = 0;  ///< In the SelectorPool: all that selectors in it depend on, but namespaces.
  int depth = 0;

  Nesting inner() const {
    Nesting copy = *this;
    if (std::exchange(copy.is_scope_block, false)) copy.selectors = nullptr;
    ++copy.depth;
    return copy;
  }
};

/// A rule before it is understood.
struct RawRule {
  std::string_view prelude;
  std::optional<std::string_view> block;
};

RawRule take_rule(Reader& reader, bool ends_at_semicolon) {
  const std::string_view start = reader.rest();
  Token token = reader.next();
  while (token && token.kind != TokenKind::kBraces && !(ends_at_semicolon && token.is_delimiter(';'))) {
    token = reader.next();
  }
  RawRule rule = {trimmed(text_before(start, token.source))};
  if (token.kind == TokenKind::kBraces) rule.block = token.contents;
  return rule;
}

std::optional<std::string> take_url_or_string(Reader& reader) {
  if (const std::optional<Token> string = reader.take(TokenKind::kString)) return string->value();
  return reader.take_url();
}

}  // namespace

class Stylesheet::Parser {
 public:
  Parser(Stylesheet& sheet, SheetSource source, const SheetHost& host, const Parser* importer)
      : sheet_(sheet),
        source_(sheet.sources_.emplace_back(std::move(source))),
        host_(host),
        importer_(importer) {}

  void parse(const Nesting& nesting) {
    std::string_view text = source_.text;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    parse_block(text, nesting);
  }

 private:
  void parse_block(std::string_view text, const Nesting& nesting) {
    if (nesting.depth > kMaxNesting)
      return warn_of_loss(text, "CSS rules are nested too deeply, and are ignored");
    Reader reader(text);
    while (!reader.at_end()) {
      if (nesting.selectors && !read_declarations(reader, nesting)) return;
      if (reader.take(TokenKind::kHtmlCommentMark) || reader.at_end()) continue;
      if (nesting.selectors && starts_custom_property(reader)) {
        warn_invalid(trimmed(reader.take_until(';')));
        continue;
      }
      const std::optional<Token> keyword = reader.take(TokenKind::kAtKeyword);
      const RawRule rule = take_rule(reader, keyword || nesting.selectors);
      const std::size_t outer_count = nesting.selectors ? nesting.selectors->size() : 0;
      if (!host_.spend(kPartsPerTest * name_count(rule.prelude) + outer_count)) return;
      keyword ? add_at_rule(*keyword, rule, nesting) : add_style_rule(rule, nesting);
    }
  }

  /// False if the host will pay for no more.
  bool read_declarations(Reader& reader, const Nesting& nesting) {
    std::vector<Declaration> declarations;
    while (true) {
      if (const std::optional<Declaration> declaration = read_declaration(reader)) {
        if (!host_.spend(1)) return false;
        declarations.push_back(*declaration);
      } else if (!reader.take_delimiter(';')) {
        break;
      }
    }
    if (declarations.empty()) return true;
    std::uint64_t test_count = 0;
    for (const Selector& selector : *nesting.selectors) {
      for (const CompoundSelector& compound : selector.compounds) test_count += compound.tests.size();
    }
    if (!host_.spend(nesting.selectors->size() + test_count / 64)) return false;
    const StyleRule& rule =
        sheet_.rules_.emplace_back(nesting.selectors, std::move(declarations), nesting.layer, nesting.scope,
                                   nesting.unapplied, source_.from_user);
    add_pseudo_elements(rule);
    return true;
  }

  /// Pseudo-elements are not drawn, so this adds a rule that warns where a browser would draw one.
  void add_pseudo_elements(const StyleRule& rule) {
    constexpr std::uint64_t kBytesPerPart = 16;
    SelectorList hosts = pseudo_element_hosts(
        rule, [this](std::uint64_t bytes) { return host_.spend(bytes / kBytesPerPart); });
    if (hosts.empty()) return;
    const Declaration first = rule.declarations.front();
    const Warning& warning = sheet_.unapplied_.emplace_back(
        "CSS pseudo-elements such as ::before are not supported, and are not drawn", locate(first.name),
        true);
    StyleRule stand_in = {
        std::make_shared<SelectorList>(std::move(hosts)), {first}, {}, rule.scope, &warning};
    sheet_.rules_.push_back(std::move(stand_in));
  }

  /// Null if they are invalid.
  std::shared_ptr<const SelectorList> read_selectors(std::string_view text, const Nesting& nesting) {
    std::optional<SelectorList> selectors =
        parse_selectors(text, {&namespaces_, nesting.is_scope_block ? nullptr : nesting.selectors,
                               nesting.scope != nullptr, &sheet_.pool_, identity_inside(nesting)});
    return selectors ? std::make_shared<SelectorList>(std::move(*selectors)) : nullptr;
  }

  std::uint32_t identity_inside(const Nesting& nesting) {
    return sheet_.pool_.join(nesting.identity, namespaces_identity_);
  }

  /// For the block of a rule that changes what selectors mean. `text` tells it from others.
  Nesting enter(const Nesting& nesting, std::string_view text) {
    Nesting inner = nesting.inner();
    inner.identity = sheet_.pool_.identify(identity_inside(nesting), text);
    imports_allowed_ = false;
    return inner;
  }

  void add_style_rule(const RawRule& rule, const Nesting& nesting) {
    std::shared_ptr<const SelectorList> selectors =
        rule.block ? read_selectors(rule.prelude, nesting) : nullptr;
    if (!rule.block || !selectors) return warn_invalid(rule.prelude);
    Nesting inner = enter(nesting, rule.prelude);
    inner.selectors = std::move(selectors);
    parse_block(*rule.block, inner);
  }

  /// `heading` is the rule up to its block.
  void add_scope(std::string_view heading, Reader prelude, std::string_view block, const Nesting& nesting) {
    ScopeRule& scope = sheet_.scopes_.emplace_back(nullptr, nullptr, source_.scope_root, nesting.scope);
    Nesting inner = enter(nesting, heading);
    inner.scope = &scope;
    inner.is_scope_block = true;
    if (const std::optional<Token> start = prelude.take(TokenKind::kParentheses)) {
      scope.start = read_selectors(start->contents, nesting);
      if (!scope.start) return warn_invalid(heading);
    } else {
      inner.identity = sheet_.pool_.unique_identity();
    }
    if (prelude.take_keyword("to")) {
      const std::optional<Token> end = prelude.take(TokenKind::kParentheses);
      scope.end = end ? read_selectors(end->contents, inner) : nullptr;
      if (!scope.end) return warn_invalid(heading);
    }
    if (!prelude.at_end()) return warn_invalid(heading);
    inner.selectors = read_selectors("&", inner);
    parse_block(block, inner);
  }

  void add_container(std::string_view heading, std::string_view block, const Nesting& nesting) {
    Nesting inner = enter(nesting, heading);
    inner.unapplied = &sheet_.unapplied_.emplace_back(
        "CSS @container rules are not supported, and are ignored", locate(heading), true);
    // The declarations directly inside must not pass for those of the rule around it.
    if (inner.selectors) inner.selectors = read_selectors("&", inner);
    parse_block(block, inner);
  }

  void add_property(std::string_view heading, Reader prelude, std::string_view block,
                    const LayerPath& layer) {
    // The initial value is read for each alternative of the syntax.
    const auto alternatives = static_cast<std::uint64_t>(1 + std::ranges::count(block, '|'));
    if (!host_.spend(kPartsPerTest * name_count(block) + alternatives * block.size() / 8)) return;
    const Token name = prelude.next();
    std::vector<Declaration> descriptors;
    parse_declarations(block, descriptors);
    std::optional<RegisteredProperty> property =
        RegisteredProperty::parse(descriptors, host_.media.units, host_.supports);
    if (!property || name.kind != TokenKind::kIdentifier || !name.text.starts_with("--") || !prelude.at_end())
      return warn_invalid(heading);
    const auto [known, added] = sheet_.property_layers_.try_emplace(std::string(name.text), layer);
    if (!added && is_weaker(layer, known->second)) return;
    known->second = layer;
    sheet_.properties_.insert_or_assign(known->first, std::move(*property));
  }

  void add_at_rule(const Token& keyword, const RawRule& rule, const Nesting& nesting) {
    if (keyword.named("layer")) return add_layer(rule, nesting);
    if (!rule.block) {
      if (keyword.named("import")) add_import(rule.prelude, nesting);
      if (keyword.named("namespace")) add_namespace(rule.prelude);
      return;
    }
    const std::string_view heading(keyword.source.begin(), rule.prelude.end());
    if ((keyword.named("media") && media_matches(rule.prelude, host_.media)) ||
        (keyword.named("supports") && is_supported(rule.prelude, host_.supports))) {
      parse_block(*rule.block, nesting.inner());
    } else if (keyword.named("font-face")) {
      if (!host_.spend(name_count(*rule.block))) return;
      FontFaceRule& face =
          sheet_.font_faces_.emplace_back(FontFaceRule{{}, &source_, locate(keyword.source)});
      parse_declarations(*rule.block, face.descriptors);
    } else if (keyword.named("keyframes") || keyword.named("-webkit-keyframes")) {
      // The prefixed rule gives way to the standard one, wherever that stands.
      const std::string name = Reader(rule.prelude).next().value();
      if (keyword.named("keyframes") || !sheet_.keyframes_.contains(name))
        add_keyframes(name, Reader(*rule.block), locate(keyword.source));
    } else if (keyword.named("scope")) {
      add_scope(heading, Reader(rule.prelude), *rule.block, nesting);
    } else if (keyword.named("property")) {
      add_property(heading, Reader(rule.prelude), *rule.block, nesting.layer);
    } else if (keyword.named("container")) {
      add_container(heading, *rule.block, nesting);
    } else if (Reader(keyword.text).take_keyword(kUnsupportedRules)) {
      warn_of_loss(heading, formatted("CSS @{} rules are not supported, and are ignored", keyword.text));
    }
  }

  void add_keyframes(const std::string& name, Reader reader, SourceLocation location) {
    KeyframesRule& rule = sheet_.keyframes_[name] = {{}, std::move(location)};
    while (!reader.at_end()) {
      const RawRule raw = take_rule(reader, false);
      if (!host_.spend(2 * name_count(raw.prelude) + std::ranges::count(raw.block.value_or(""), ':'))) return;
      Keyframe keyframe;
      Reader selectors(raw.prelude);
      do {
        const std::optional<std::size_t> end = selectors.take_one_of("from to");
        keyframe.offsets.push_back(end ? static_cast<double>(*end) : read_percentage(selectors).value_or(-1));
      } while (selectors.take_delimiter(','));
      const auto [least, most] = std::ranges::minmax(keyframe.offsets);
      if (!raw.block || !selectors.at_end() || least < 0 || most > 1) {
        warn(raw.prelude, formatted("invalid keyframe {} is ignored", excerpt(raw.prelude)));
        continue;
      }
      parse_declarations(*raw.block, keyframe.declarations);
      rule.keyframes.push_back(std::move(keyframe));
    }
  }

  void add_namespace(std::string_view prelude) {
    namespaces_identity_ =
        sheet_.pool_.identify(sheet_.pool_.identify(namespaces_identity_, "@namespace"), prelude);
    Reader reader(prelude);
    const std::optional<Token> prefix = reader.take(TokenKind::kIdentifier);
    if (std::optional<std::string> uri = take_url_or_string(reader);
        uri && uri->size() <= kLongestNamespace) {
      namespaces_[prefix ? prefix->value() : ""] = std::move(*uri);
    }
  }

  /// Layers take their place in the order when they are first named. An empty name makes a new one.
  LayerPath declare_layer(LayerPath path, std::string_view name) {
    name = trimmed(name);
    if (name.empty()) path.push_back(sheet_.layer_count_++);
    while (!name.empty() && path.size() < kMaxNesting) {
      const auto key = std::pair(path, std::string(take_until(name, '.')));
      path.push_back(sheet_.layer_positions_.try_emplace(key, sheet_.layer_count_++).first->second);
    }
    return path;
  }

  void add_layer(const RawRule& rule, const Nesting& nesting) {
    if (rule.block) {
      Nesting inner = nesting.inner();
      inner.layer = declare_layer(nesting.layer, rule.prelude);
      return parse_block(*rule.block, inner);
    }
    for (std::string_view names = rule.prelude; !names.empty();)
      declare_layer(nesting.layer, take_until(names, ','));
  }

  void add_import(std::string_view prelude, const Nesting& nesting) {
    Reader reader(prelude);
    const std::optional<std::string> url = take_url_or_string(reader);
    if (!url || !imports_allowed_)
      return warn(prelude, "@import needs a URL, and must come before other rules");
    Nesting inner = nesting.inner();
    if (reader.take_keyword("layer")) inner.layer = declare_layer(nesting.layer, "");
    if (const auto name = reader.take_function("layer"))
      inner.layer = declare_layer(nesting.layer, name->rest());
    const std::optional<Reader> condition = reader.take_function("supports");
    if (condition && !is_supported(formatted("({})", condition->rest()), host_.supports)) return;
    if (!media_matches(reader.rest(), host_.media)) return;
    if (++sheet_.import_count_ > kMaxImports) {
      return warn_of_loss(prelude, formatted("@import rules past the first {} are ignored", kMaxImports));
    }

    std::optional<SheetSource> imported = host_.import(*url, source_, locate(prelude));
    if (!imported) return;
    for (const Parser* open = this; open != nullptr; open = open->importer_) {
      // A data URL is named by its beginning alone.
      if (open->source_.location.file != imported->location.file || open->source_.text != imported->text)
        continue;
      return warn(prelude, formatted("@import of {} is ignored: the sheet imports itself", excerpt(*url)));
    }
    imported->from_user = source_.from_user;
    imported->scope_root = source_.scope_root;
    Parser(sheet_, std::move(*imported), host_, this).parse(inner);
  }

  /// Places are asked for in the order of the text, so each line is counted once.
  SourceLocation locate(std::string_view place) {
    const char* const target = std::max(place.data(), counted_to_);
    line_ += static_cast<std::uint32_t>(std::count(std::exchange(counted_to_, target), target, '\n'));
    return {source_.location.file, line_};
  }

  void warn(std::string_view place, std::string message) { host_.warn({std::move(message), locate(place)}); }
  void warn_invalid(std::string_view text) {
    warn(text, formatted("invalid CSS {} is ignored", excerpt(text)));
  }
  /// For what a browser would have applied.
  void warn_of_loss(std::string_view place, std::string message) {
    host_.warn({std::move(message), locate(place), true});
  }

  Stylesheet& sheet_;
  const SheetSource& source_;
  const SheetHost& host_;
  const Parser* importer_;
  Namespaces namespaces_;
  std::uint32_t namespaces_identity_ = 0;
  bool imports_allowed_ = true;
  const char* counted_to_ = source_.text.data();
  std::uint32_t line_ = source_.location.line;
};

void Stylesheet::add(SheetSource source, const SheetHost& host) {
  const std::uint32_t origin = source.from_user ? pool_.unique_identity() : 0;
  Parser(*this, std::move(source), host, nullptr).parse({.identity = origin});
}

void Stylesheet::finish(const SupportTest& supports, Allowance& steps) {
  selectors_ = order_selectors(rules_, pool_.size(), supports, steps);
}

}  // namespace druse::css
