// Short-circuiting by predication. Both sides are still evaluated, but a call that could be observed does
// nothing while a private counter says that its operand is being skipped:
//
//   a && b && f(x)   becomes   resume(first_and(a) && next_and(b) && guarded_f(x))
//
// The expression stays where it is, so this holds in any statement and keeps the order of evaluation. All
// else in an operand has no effect, and WGSL makes it safe whatever its values.

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/format.h"
#include "base/try.h"
#include "shader_source/guarantees.h"
#include "shader_source/module.h"

namespace druse::shader_source {
namespace {

/// `$` stands for the prefix of fresh names. Within a skipped operand each chain adds 1 and takes it away
/// again.
constexpr std::string_view kPredication = R"(var<private> $skipping: u32 = 0u;
fn $first_and($v: bool) -> bool { if ($skipping != 0u) | !$v { $skipping += 1u; } return $v; }
fn $first_or($v: bool) -> bool { return !$first_and(!$v); }
fn $next_and($v: bool) -> bool { if ($skipping == 0u) & !$v { $skipping = 1u; } return $v; }
fn $next_or($v: bool) -> bool { return !$next_and(!$v); }
fn $resume($v: bool) -> bool { if $skipping != 0u { $skipping -= 1u; } return $v; }
)";

/// No expression goes on across one of these.
constexpr auto kExpressionBounds = std::to_array<std::string_view>(
    {",", ";", ":", "=", "@", "{", "case", "const_assert", "if", "return", "switch", "while"});
/// A function with one of these may have an effect, or may never return.
constexpr auto kEffectWords = std::to_array<std::string_view>(
    {"discard", "for", "loop", "ptr", "textureStore", "while", "workgroupBarrier"});
constexpr auto kAtomicWrites =
    std::to_array<std::string_view>({"atomicAdd", "atomicAnd", "atomicCompareExchangeWeak", "atomicExchange",
                                     "atomicMax", "atomicMin", "atomicOr", "atomicSub", "atomicXor"});

/// The functions whose calls could be observed. It errs towards too many.
std::set<std::string_view> observable_functions(const Module& module) {
  std::vector<std::string_view> pending;
  std::map<std::string_view, std::vector<std::string_view>> callers;
  for (const auto& [name, function] : module.functions()) {
    bool has_effect = std::ranges::any_of(function.parameters, [&](const Member& parameter) {
      return module[module.resolve(parameter.type).begin] == "ptr";
    });
    for (std::size_t index = function.body.begin; index < function.body.end; ++index) {
      const std::string_view word = module[index];
      has_effect |= std::ranges::contains(kEffectWords, word) || module.variables().contains(word);
      if (module.functions().contains(word)) callers[word].push_back(name);
    }
    if (has_effect) pending.push_back(name);
  }
  std::set<std::string_view> observable;
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (observable.insert(name).second)
      pending.insert(pending.end(), callers[name].begin(), callers[name].end());
  }
  return observable;
}

class Predication {
 public:
  explicit Predication(Module& module) : module_(module), observable_(observable_functions(module)) {}

  Status rewrite(const Function& function) {
    calls_.clear();
    find_shadowed_names(function);
    std::vector<std::size_t> brackets = {function.body.begin - 1};
    for (std::size_t index = function.body.begin; index < function.body.end; ++index) {
      const std::string_view word = module_[index];
      const bool observable = module_.functions().contains(word) ? observable_.contains(word)
                                                                 : std::ranges::contains(kAtomicWrites, word);
      if (observable && module_[index + 1] == "(") calls_.push_back(index);
      if (module_.token(index).closer != 0) brackets.push_back(index);
    }
    unguarded_ = {calls_.begin(), calls_.end()};
    // Inner chains come first, so that the outer ones wrap them.
    for (; !brackets.empty(); brackets.pop_back()) DRUSE_TRY(rewrite_inside(brackets.back()));
    return {};
  }

 private:
  /// https://www.w3.org/TR/WGSL/#declaration-and-scope
  void find_shadowed_names(const Function& function) {
    shadowed_.clear();
    std::map<std::string_view, std::size_t> scope_ends;
    for (const Member& parameter : function.parameters) scope_ends[parameter.name] = function.body.end;
    std::vector<std::size_t> block_ends = {function.body.end};
    std::string_view declared;  // It is in scope once its statement has ended.
    for (std::size_t index = function.body.begin; index < function.body.end; ++index) {
      const std::string_view word = module_[index];
      while (block_ends.back() <= index) block_ends.pop_back();
      if (word == "{") block_ends.push_back(module_.behind(index));
      if (word == "for") block_ends.push_back(module_.behind(module_.behind(index + 1)));
      if (word == "let") declared = module_[index + 1];
      if (word == ";") {
        std::size_t& end = scope_ends[std::exchange(declared, {})];
        end = std::max(end, block_ends.back());
      }
      if (const auto local = scope_ends.find(word); local != scope_ends.end() && index < local->second)
        shadowed_.insert(index);
    }
  }

  /// Rewrites the expressions that lie directly in a bracket.
  Status rewrite_inside(std::size_t bracket) {
    const std::size_t end = module_.token(bracket).closer;
    std::size_t begin = bracket + 1;
    for (std::size_t index = begin; index <= end; index = module_.behind(index)) {
      if (index != end && !std::ranges::contains(kExpressionBounds, module_[index])) continue;
      // WGSL needs parentheses to mix the two, but wgpu takes them as C does.
      const std::vector<Span> alternatives = operands_of({begin, index}, "||");
      for (const Span alternative : alternatives)
        DRUSE_TRY(rewrite_chain(operands_of(alternative, "&&"), "and"));
      DRUSE_TRY(rewrite_chain(alternatives, "or"));
      begin = module_.behind(index);
    }
    return {};
  }

  std::vector<Span> operands_of(Span expression, std::string_view operation) const {
    std::vector<Span> operands = {expression};
    for (std::size_t index = expression.begin; index < expression.end; index = module_.behind(index)) {
      if (module_[index] != operation) continue;
      operands.back().end = index;
      operands.push_back({index + 1, expression.end});
    }
    return operands;
  }

  Status rewrite_chain(const std::vector<Span>& operands, std::string_view operation) {
    if (operands.size() < 2 || std::ranges::any_of(operands, &Span::empty)) return {};
    const Span skippable = {operands[1].begin, operands.back().end};
    const auto first_call = std::ranges::lower_bound(calls_, skippable.begin);
    if (first_call == calls_.end() || *first_call >= skippable.end) return {};

    if (!std::exchange(has_chains_, true)) declare(kPredication);
    for (auto call = unguarded_.lower_bound(skippable.begin);
         call != unguarded_.end() && *call < skippable.end; call = unguarded_.erase(call)) {
      DRUSE_TRY(guard(*call));
    }
    for (std::size_t i = 0; i + 1 < operands.size(); ++i)
      wrap(operands[i], formatted("{}_{}", i == 0 ? "first" : "next", operation));
    wrap({operands.front().begin, operands.back().end}, "resume");
    return {};
  }

  void wrap(Span span, std::string_view function) {
    module_.insert_before(span.begin, formatted(" {}(", module_.fresh_name(function)));
    module_.insert_after(span.end - 1, ")");
  }

  Status guard(std::size_t call) {
    const auto function = module_.functions().find(module_[call]);
    if (function == module_.functions().end()) return guard_atomic(call);
    const std::string name = formatted("guarded_{}", function->first);
    module_.replace(call, module_.fresh_name(name));
    if (!guarded_.insert(function->first).second) return {};
    std::string parameters;
    std::string arguments;
    for (std::size_t number = 0; const Member& parameter : function->second.parameters) {
      parameters += formatted("$p{}: {}, ", number, module_.spell(parameter.type));
      arguments += formatted("$p{}, ", number++);
    }
    declare_guarded(name, parameters, module_.spell(function->second.result),
                    formatted("return {}({});", function->first, arguments));
    return {};
  }

  /// A pointer to an atomic cannot be passed on, so the guard names the variable itself and takes the
  /// indices: `atomicAdd(&bins[i].count, n)` becomes `guarded(u32(i), n)`.
  Status guard_atomic(std::size_t call) {
    const std::vector<Span> operands = module_.items_in(call + 1);
    const auto refuse = [&] {
      return fail(
          ErrorCode::kParse,
          formatted("this {} would run even where && or || skips it: give it the variable itself, as in "
                    "&counts[i], or move it into an if statement",
                    module_[call]),
          {{}, module_.token(call).line});
    };
    if (operands.size() < 2) return refuse();
    std::size_t root = operands[0].begin;
    int addresses = 0;
    for (; module_[root] == "(" || module_[root] == "&" || module_[root] == "*"; ++root) {
      if (module_[root] != "(") addresses += module_[root] == "&" ? 1 : -1;
    }
    const auto variable = module_.variables().find(module_[root]);
    if (addresses != 1 || variable == module_.variables().end() || shadowed_.contains(root)) return refuse();

    std::string place(variable->first);
    std::string parameters;
    Span type = module_.resolve(variable->second.type);
    for (std::size_t index = root + 1; index < operands[0].end; type = module_.resolve(type)) {
      const std::vector<Member>* members = module_.members_of(type);
      if (module_[index] == ")") {
        module_.replace(index++, "");
      } else if (module_[index] == "." && members != nullptr) {
        const auto member = std::ranges::find(*members, module_[index + 1], &Member::name);
        if (member == members->end()) return refuse();
        type = member->type;
        place += formatted(".{}", member->name);
        module_.replace(index++, "");
        module_.replace(index++, "");
      } else if (module_[index] == "[" && module_.token(index).closer != 0 &&
                 module_[type.begin] == "array") {
        type.begin += 2;
        place += formatted("[$i{}]", index);
        parameters += formatted("$i{}: u32, ", index);
        module_.replace(index, "u32(");
        module_.replace(module_.token(index).closer, "),");
        index = module_.behind(index);
      } else {
        return refuse();
      }
    }
    if (module_[type.begin] != "atomic") return refuse();
    const std::string name = formatted("atomic{}", call);
    module_.replace(call, module_.fresh_name(name));
    for (std::size_t index = operands[0].begin; index <= root; ++index) module_.replace(index, "");
    module_.replace(operands[0].end, "");

    const std::string_view scalar = module_[type.begin + 2];
    parameters += formatted("$a: {}", scalar);
    if (module_[call] != "atomicCompareExchangeWeak") {
      declare_guarded(name, parameters, scalar, formatted("return {}(&{}, $a);", module_[call], place));
      return {};
    }
    // The type of its result has no name.
    const std::string result = formatted("${}_result", name);
    declare(formatted("struct {} ", result) + "{ old_value: " + std::string(scalar) +
            ", exchanged: bool }\n");
    declare_guarded(name, parameters + formatted(", $b: {}", scalar), result,
                    formatted("let $r = {}(&{}, $a, $b); return {}($r.old_value, $r.exchanged);",
                              module_[call], place, result));
    return {};
  }

  void declare_guarded(std::string_view name, std::string_view parameters, std::string_view result,
                       const std::string& statements) {
    declare(formatted("fn ${}({}) -> {} ", name, parameters, result) + "{ if $skipping != 0u { return " +
            std::string(result) + "(); } " + statements + " }\n");
  }

  void declare(std::string_view text) {
    const std::string prefix = module_.fresh_name("");
    for (const char& c : text) module_.declare(c == '$' ? std::string_view(prefix) : std::string_view(&c, 1));
  }

  Module& module_;
  std::set<std::string_view> observable_;
  std::set<std::string_view> guarded_;
  bool has_chains_ = false;

  // Of the function at hand.
  std::vector<std::size_t> calls_;  ///< The observable ones, ascending.
  std::set<std::size_t> unguarded_;
  std::set<std::size_t> shadowed_;  ///< The uses of a parameter or a `let`, which may be a pointer.
};

}  // namespace

Status short_circuit(Module& module) {
  Predication predication(module);
  for (const auto& [name, function] : module.functions()) DRUSE_TRY(predication.rewrite(function));
  return {};
}

}  // namespace druse::shader_source
