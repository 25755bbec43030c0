#include "css/stylesheet.h"

#include <algorithm>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "css/ascii.h"

namespace druse::css {
namespace {

constexpr std::uint32_t kMaxImports = 256;
/// Each type selector holds a copy.
constexpr std::size_t kLongestNamespace = 256;
/// A test in a selector takes as much memory as this many declarations.
constexpr std::uint64_t kPartsPerTest = 8;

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
struct Scope {
  std::shared_ptr<const SelectorList> selectors = nullptr;
  LayerPath layer = {};
  int depth = 0;

  Scope inner() const { return {selectors, layer, depth + 1}; }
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

  void parse(const Scope& scope) {
    std::string_view text = source_.text;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    parse_block(text, scope);
  }

 private:
  void parse_block(std::string_view text, const Scope& scope) {
    if (scope.depth > kMaxNesting) return warn(text, "CSS rules are nested too deeply, and are ignored");
    Reader reader(text);
    while (!reader.at_end()) {
      if (scope.selectors && !read_declarations(reader, scope)) return;
      if (reader.take(TokenKind::kHtmlCommentMark) || reader.at_end()) continue;
      if (scope.selectors && starts_custom_property(reader)) {
        const std::string_view invalid = trimmed(reader.take_until(';'));
        warn(invalid, formatted("invalid CSS {} is ignored", excerpt(invalid)));
        continue;
      }
      const std::optional<Token> keyword = reader.take(TokenKind::kAtKeyword);
      const RawRule rule = take_rule(reader, keyword || scope.selectors);
      const std::size_t outer_count = scope.selectors ? scope.selectors->size() : 0;
      if (!host_.spend(kPartsPerTest * name_count(rule.prelude) + outer_count)) return;
      keyword ? add_at_rule(*keyword, rule, scope) : add_style_rule(rule, scope);
    }
  }

  /// False if the host will pay for no more.
  bool read_declarations(Reader& reader, const Scope& scope) {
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
    if (!host_.spend(scope.selectors->size())) return false;
    sheet_.rules_.push_back({scope.selectors, std::move(declarations), scope.layer, source_.from_user});
    return true;
  }

  void add_style_rule(const RawRule& rule, const Scope& scope) {
    std::optional<SelectorList> selectors;
    if (rule.block) selectors = parse_selectors(rule.prelude, namespaces_, scope.selectors);
    if (!rule.block || !selectors) {
      return warn(rule.prelude, formatted("invalid CSS {} is ignored", excerpt(rule.prelude)));
    }
    imports_allowed_ = false;
    Scope inner = scope.inner();
    inner.selectors = std::make_shared<SelectorList>(std::move(*selectors));
    parse_block(*rule.block, inner);
  }

  void add_at_rule(const Token& keyword, const RawRule& rule, const Scope& scope) {
    if (keyword.named("layer")) return add_layer(rule, scope);
    if (!rule.block) {
      if (keyword.named("import")) add_import(rule.prelude, scope);
      if (keyword.named("namespace")) add_namespace(Reader(rule.prelude));
      return;
    }
    if ((keyword.named("media") && media_matches(rule.prelude, host_.media)) ||
        (keyword.named("supports") && is_supported(rule.prelude, host_.supports))) {
      parse_block(*rule.block, scope.inner());
    } else if (keyword.named("font-face")) {
      if (!host_.spend(name_count(*rule.block))) return;
      FontFaceRule& face =
          sheet_.font_faces_.emplace_back(FontFaceRule{{}, &source_, locate(keyword.source)});
      parse_declarations(*rule.block, face.descriptors);
    } else if (keyword.named("keyframes")) {
      add_keyframes(Reader(rule.prelude).next().value(), Reader(*rule.block), locate(keyword.source));
    } else if (keyword.named("container") || keyword.named("scope")) {
      warn(keyword.source, formatted("CSS @{} rules are not supported, and are ignored", keyword.text));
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

  void add_namespace(Reader reader) {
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

  void add_layer(const RawRule& rule, const Scope& scope) {
    if (rule.block) {
      return parse_block(*rule.block,
                         {scope.selectors, declare_layer(scope.layer, rule.prelude), scope.depth + 1});
    }
    for (std::string_view names = rule.prelude; !names.empty();)
      declare_layer(scope.layer, take_until(names, ','));
  }

  void add_import(std::string_view prelude, const Scope& scope) {
    Reader reader(prelude);
    const std::optional<std::string> url = take_url_or_string(reader);
    if (!url || !imports_allowed_)
      return warn(prelude, "@import needs a URL, and must come before other rules");
    Scope inner = scope.inner();
    if (reader.take_keyword("layer")) inner.layer = declare_layer(scope.layer, "");
    if (const auto name = reader.take_function("layer"))
      inner.layer = declare_layer(scope.layer, name->rest());
    const std::optional<Reader> condition = reader.take_function("supports");
    if (condition && !is_supported(formatted("({})", condition->rest()), host_.supports)) return;
    if (!media_matches(reader.rest(), host_.media)) return;
    if (++sheet_.import_count_ > kMaxImports) {
      return warn(prelude, formatted("@import rules past the first {} are ignored", kMaxImports));
    }

    std::optional<SheetSource> imported = host_.import(*url, source_, locate(prelude));
    if (!imported) return;
    for (const Parser* open = this; open != nullptr; open = open->importer_) {
      if (open->source_.location.file != imported->location.file) continue;
      return warn(prelude, formatted("@import of {} is ignored: the sheet imports itself", excerpt(*url)));
    }
    imported->from_user = source_.from_user;
    Parser(sheet_, std::move(*imported), host_, this).parse(inner);
  }

  /// Places are asked for in the order of the text, so each line is counted once.
  SourceLocation locate(std::string_view place) {
    const char* const target = std::max(place.data(), counted_to_);
    line_ += static_cast<std::uint32_t>(std::count(std::exchange(counted_to_, target), target, '\n'));
    return {source_.location.file, line_};
  }

  void warn(std::string_view place, std::string message) { host_.warn({std::move(message), locate(place)}); }

  Stylesheet& sheet_;
  const SheetSource& source_;
  const SheetHost& host_;
  const Parser* importer_;
  Namespaces namespaces_;
  bool imports_allowed_ = true;
  const char* counted_to_ = source_.text.data();
  std::uint32_t line_ = source_.location.line;
};

void Stylesheet::add(SheetSource source, const SheetHost& host) {
  Parser(*this, std::move(source), host, nullptr).parse({});
}

}  // namespace druse::css
