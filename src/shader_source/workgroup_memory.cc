// The entry point first calls a function in which the threads share out the zeroing of each variable, and
// then meet at a barrier.

#include <set>
#include <string>
#include <vector>

#include "base/excerpt.h"
#include "base/format.h"
#include "shader_source/guarantees.h"
#include "shader_source/module.h"

namespace druse::shader_source {
namespace {

/// WGSL's own limit on the nesting of a composite type is 15.
constexpr std::size_t kMaxTypeDepth = 64;
/// Well above what 16 KiB of workgroup memory can need.
constexpr std::size_t kMaxZeroingBytes = std::size_t{1} << 21U;

/// The names in a function and in all that it calls. A variable that is not among them takes no memory.
std::set<std::string_view> names_reached(const Module& module, const Function& entry) {
  std::set<std::string_view> names;
  for (std::vector<const Function*> pending = {&entry}; !pending.empty();) {
    const Span body = pending.back()->body;
    pending.pop_back();
    for (std::size_t index = body.begin; index < body.end; ++index) {
      if (module[index - 1] == "." || !names.insert(module[index]).second) continue;
      if (const auto called = module.functions().find(module[index]); called != module.functions().end())
        pending.push_back(&called->second);
    }
  }
  return names;
}

/// An expression for the thread's local_invocation_index, which an entry point may take only once.
std::string thread_index(Module& module, const Function& entry) {
  const auto is_index = [&](const Member& member) {
    const std::size_t builtin = module.find_attribute(member.attributes, "builtin");
    return builtin != 0 && module[builtin + 1] == "local_invocation_index";
  };
  for (const Member& parameter : entry.parameters) {
    if (is_index(parameter)) return std::string(parameter.name);
    const std::vector<Member>* members = module.members_of(parameter.type);
    if (members == nullptr) continue;
    for (const Member& member : *members) {
      if (is_index(member)) return formatted("{}.{}", parameter.name, member.name);
    }
  }
  std::string name = module.fresh_name("thread");
  module.insert_after(entry.parenthesis, formatted("@builtin(local_invocation_index) {}: u32, ", name));
  return name;
}

class Zeroing {
 public:
  explicit Zeroing(const Module& module) : module_(module), item_(module.fresh_name("item")) {}

  const std::string& statements() const { return statements_; }

  /// Adds a loop for each scalar, vector, matrix or atomic in `type`, over all the arrays around it at once.
  /// `count` is the product of their lengths. False if the type is past the limits.
  bool add(const std::string& place, Span type, const std::string& count = "1u", std::size_t depth = 0) {
    work_ += place.size() + count.size() + 1;
    if (depth > kMaxTypeDepth || work_ + statements_.size() > kMaxZeroingBytes) return false;
    type = module_.resolve(type);
    if (const std::vector<Member>* members = module_.members_of(type)) {
      for (const Member& member : *members) {
        if (!add(formatted("{}.{}", place, member.name), member.type, count, depth + 1)) return false;
      }
      return true;
    }
    const std::vector<Span> arguments = module_.items_in(type.begin + 1);
    if (module_[type.begin] == "array" && arguments.size() == 2) {
      const std::string length = formatted("u32({})", module_.spell(arguments[1]));
      return add(formatted("{}[{} / ({}) % {}]", place, item_, count, length), arguments[0],
                 formatted("{} * {}", count, length), depth + 1);
    }
    const std::string store = module_[type.begin] == "atomic" && arguments.size() == 1
                                  ? formatted("atomicStore(&{}, {}())", place, module_.spell(arguments[0]))
                                  : formatted("{} = {}()", place, module_.spell(type));
    statements_ += formatted("  for (var {} = {}; {} < {}; {} += {}) ", item_, module_.fresh_name("first"),
                             item_, count, item_, module_.fresh_name("threads")) +
                   "{ " + store + "; }\n";
    return true;
  }

 private:
  const Module& module_;
  std::string item_;
  std::string statements_;
  std::size_t work_ = 0;
};

}  // namespace

Status zero_workgroup_memory(Module& module) {
  for (const auto& [entry_name, entry] : module.functions()) {
    const std::size_t size = module.find_attribute(entry.attributes, "workgroup_size");
    if (size == 0) continue;
    const std::set<std::string_view> names = names_reached(module, entry);
    Zeroing zeroing(module);
    for (const auto& [name, variable] : module.variables()) {
      if (!variable.is_workgroup || !names.contains(name) || zeroing.add(std::string(name), variable.type))
        continue;
      return fail(
          ErrorCode::kParse,
          formatted("workgroup variable {} cannot be set to zero: its type contains itself, or has too many "
                    "parts (use fewer structures, or arrays of them)",
                    excerpt(name)),
          {{}, module.token(variable.name).line});
    }
    if (zeroing.statements().empty()) break;

    std::string threads = "1u";
    for (const Span side : module.items_in(size)) threads += formatted(" * u32({})", module.spell(side));
    const std::string zero = module.fresh_name("zero");
    module.declare(formatted("fn {}({}: u32) ", zero, module.fresh_name("first")) + "{\n" +
                   formatted("  let {} = {};\n", module.fresh_name("threads"), threads) +
                   zeroing.statements() + "  workgroupBarrier();\n}\n");
    module.insert_after(entry.body.begin - 1, formatted(" {}({});", zero, thread_index(module, entry)));
    break;  // An effect has one entry point.
  }
  return {};
}

}  // namespace druse::shader_source
