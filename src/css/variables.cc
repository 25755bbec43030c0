#include "css/variables.h"

#include <algorithm>
#include <utility>

#include "css/ascii.h"

namespace druse::css {
namespace {

/// Functions inside functions, and variables defined by other variables, together.
constexpr int kMaxVariableDepth = 256;
/// Reading this many bytes, or looking at this many ancestors, counts as producing one byte.
constexpr std::size_t kReadsPerByte = 16;

}  // namespace

bool mentions_variable(std::string_view value) {
  for (std::size_t open = value.find('(', 3); open != std::string_view::npos;
       open = value.find('(', open + 1)) {
    if (equals_ignoring_case(value.substr(open - 3, 3), "var")) return true;
  }
  return false;
}

std::shared_ptr<const Variables> VariableExpander::declare(std::shared_ptr<const Variables> inherited,
                                                           std::span<const Declaration* const> declarations,
                                                           const Units* units) {
  needs_units_ = false;
  for (const Declaration* declaration : declarations) {
    if (declaration->is_custom()) pending_[declaration->name] = {declaration->value};
  }
  if (pending_.empty() && !(inherited && inherited->has_uninherited)) return inherited;

  auto variables = std::make_shared<Variables>(std::move(inherited));
  declaring_ = variables.get();
  units_ = units;
  while (!pending_.empty()) resolve(pending_.begin()->first, pending_.begin()->second, 0);
  declaring_ = nullptr;
  return variables;
}

std::optional<std::string> VariableExpander::substitute(std::string_view value, const Variables* variables) {
  std::string result;
  if (!expand(value, variables, 0, result)) return std::nullopt;
  return result;
}

const std::string* VariableExpander::look_up(std::string_view name, const Variables* variables, int depth) {
  if (const auto found = pending_.find(name); found != pending_.end()) {
    Pending& pending = found->second;
    if (pending.open) {  // Every variable on the way here is part of the cycle.
      for (auto member = open_.rbegin();; ++member) {
        (*member)->cyclic = true;
        if (*member == &pending) break;
      }
      return nullptr;
    }
    resolve(found->first, pending, depth);
  }
  return find(name, variables);
}

/// Moves a declaration from `pending_` to `declaring_`, where one that is unset has no entry.
void VariableExpander::resolve(std::string_view name, Pending& pending, int depth) {
  const RegisteredProperty* registered = registration(name);
  const bool inherits = registered == nullptr || registered->inherits();
  const auto keyword = parse_whole(pending.value, [](Reader& reader) {
    return reader.take_one_of("initial inherit unset|revert|revert-layer");
  });
  std::optional<std::string> text;
  bool is_unset = false;
  if (keyword == 0) {
    if (registered != nullptr && registered->initial()) append(*registered->initial(), text.emplace());
  } else if (keyword == 1 && !inherits) {
    if (const std::string* above = find(name, declaring_->inherited.get())) append(*above, text.emplace());
  } else if (keyword) {
    is_unset = true;
  } else {
    pending.open = true;
    open_.push_back(&pending);
    if (!expand(pending.value, declaring_, depth, text.emplace()) || pending.cyclic) text.reset();
    open_.pop_back();
    if (registered != nullptr && !registered->is_universal()) {
      const bool is_paid = text && bytes_.spend(text->size() * registered->reading_count());
      text = is_paid ? registered->compute(*text, units_) : std::nullopt;
      is_unset = !text;
      needs_units_ = needs_units_ || (text && units_ == nullptr && std::ranges::any_of(*text, is_digit));
    }
  }
  if (!is_unset) {
    declaring_->values[std::string(name)] = std::move(text);
    declaring_->has_uninherited = declaring_->has_uninherited || !inherits;
  }
  pending_.erase(name);
}

const std::string* VariableExpander::find(std::string_view name, const Variables* variables) {
  const RegisteredProperty* registered = registration(name);
  const auto address = [](const std::optional<std::string>& value) { return value ? &*value : nullptr; };
  for (std::size_t reads = 1; variables != nullptr; variables = variables->inherited.get(), ++reads) {
    if (reads % kReadsPerByte == 0 && !bytes_.spend(1)) break;
    if (const auto found = variables->values.find(name); found != variables->values.end())
      return address(found->second);
    if (registered != nullptr && !registered->inherits()) break;
  }
  return registered != nullptr ? address(registered->initial()) : nullptr;
}

const RegisteredProperty* VariableExpander::registration(std::string_view name) const {
  if (registry_ == nullptr) return nullptr;
  const auto found = registry_->find(name);
  return found != registry_->end() ? &found->second : nullptr;
}

bool VariableExpander::expand(std::string_view value, const Variables* variables, int depth,
                              std::string& result) {
  if (!mentions_variable(value)) return append(value, result);
  // Each level of brackets reads all that is inside it.
  if (depth > kMaxVariableDepth || !bytes_.spend(value.size() / kReadsPerByte)) return false;
  Reader reader(value);
  bool valid = true;
  for (Token token = reader.next_with_whitespace(); token && valid; token = reader.next_with_whitespace()) {
    if (token.is_function("var")) {
      Reader arguments(token.contents);
      const std::string* text = look_up(arguments.next().text, variables, depth + 1);
      // The spaces keep the replacement from joining the tokens around it.
      result += ' ';
      valid = text != nullptr
                  ? append(*text, result)
                  : arguments.take_delimiter(',') && expand(arguments.rest(), variables, depth + 1, result);
      result += ' ';
    } else if (token.has_contents()) {
      const std::string_view opening = text_before(token.source, token.contents);
      valid = append(opening, result) && expand(token.contents, variables, depth + 1, result) &&
              append(token.source.substr(opening.size() + token.contents.size()), result);
    } else {
      valid = append(token.source, result);
    }
  }
  return valid;
}

bool VariableExpander::append(std::string_view text, std::string& result) {
  // One byte more than the text, so that empty values cannot be expanded without end.
  if (!bytes_.spend(text.size() + 1)) return false;
  result += text;
  return true;
}

}  // namespace druse::css
