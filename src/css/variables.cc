#include "css/variables.h"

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
                                                           std::span<const Declaration* const> declarations) {
  for (const Declaration* declaration : declarations) {
    if (declaration->is_custom()) pending_[declaration->name] = {declaration->value};
  }
  if (pending_.empty()) return inherited;
  std::erase_if(pending_, [](const auto& entry) {
    return Reader(entry.second.value).take_one_of("inherit unset revert revert-layer").has_value();
  });

  auto variables = std::make_shared<Variables>(std::move(inherited));
  declaring_ = variables.get();
  while (!pending_.empty()) look_up(pending_.begin()->first, declaring_, 0);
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
    const std::string_view declared_name = found->first;
    Pending& pending = found->second;
    if (pending.open) {  // Every variable on the way here is part of the cycle.
      for (auto member = open_.rbegin();; ++member) {
        (*member)->cyclic = true;
        if (*member == &pending) break;
      }
      return nullptr;
    }
    pending.open = true;
    open_.push_back(&pending);
    std::string text;
    const bool valid =
        !Reader(pending.value).take_keyword("initial") && expand(pending.value, variables, depth, text);
    open_.pop_back();
    declaring_->values[std::string(declared_name)] =
        valid && !pending.cyclic ? std::optional(std::move(text)) : std::nullopt;
    pending_.erase(declared_name);
  }
  for (std::size_t reads = 1; variables != nullptr; variables = variables->inherited.get(), ++reads) {
    if (reads % kReadsPerByte == 0 && !bytes_.spend(1)) break;
    const auto found = variables->values.find(name);
    if (found == variables->values.end()) continue;
    const std::optional<std::string>& value = found->second;
    return value ? &*value : nullptr;
  }
  return nullptr;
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
