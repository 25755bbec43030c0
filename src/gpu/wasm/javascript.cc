#include "gpu/wasm/javascript.h"

#include <emscripten/em_js.h>
#include <emscripten/emscripten.h>

#include <memory>
#include <utility>

using emscripten::EM_VAL;

// A pointer past 2 GB arrives as a negative number, which `>>> 0` undoes.
// clang-format off
EM_JS_DEPS(druse_javascript, "$Emval,$UTF8ToString");

EM_JS(EM_VAL, druse_text, (const char* text, std::size_t size), {
  return Emval.toHandle(UTF8ToString(text >>> 0, size));
})

EM_JS(EM_VAL, druse_bytes, (const void* bytes, std::size_t size), {
  return Emval.toHandle(new Uint8Array(HEAPU8.buffer, bytes >>> 0, size >>> 0));
})

EM_JS(void, druse_append, (EM_VAL array, EM_VAL value), {
  Emval.toValue(array).push(Emval.toValue(value));
})

EM_JS(void, druse_copy_bytes, (EM_VAL source, void* destination), {
  HEAPU8.set(new Uint8Array(Emval.toValue(source)), destination >>> 0);
})

EM_JS(EM_VAL, druse_try_call, (EM_VAL target, const char* method, EM_VAL parameters, bool* threw), {
  try {
    return Emval.toHandle(Emval.toValue(target)[UTF8ToString(method >>> 0)](...Emval.toValue(parameters)));
  } catch (error) {
    HEAPU8[threw >>> 0] = 1;
    return Emval.toHandle(String(error?.message ?? error));
  }
})

EM_JS(void, druse_when_settled, (EM_VAL promise, void* listener), {
  Promise.resolve(Emval.toValue(promise)).then(
      (value) => _druse_settle(listener, Emval.toHandle(value), 0),
      (error) => _druse_settle(listener, Emval.toHandle(String(error?.message ?? error)), 1));
})
// clang-format on

namespace druse::gpu::js {
namespace {

using Listener = std::function<void(const Outcome&)>;

Outcome outcome_of(EM_VAL handle, bool is_message) {
  val value = val::take_ownership(handle);
  if (is_message) return std::unexpected(value.as<std::string>());
  return value;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" EMSCRIPTEN_KEEPALIVE void druse_settle(Listener* listener, EM_VAL value, bool is_rejected) {
  (*std::unique_ptr<Listener>(listener))(outcome_of(value, is_rejected));
}

val Value::to_val() const {
  if (const auto* flag = std::get_if<bool>(&held_)) return val(*flag);
  if (const auto* number = std::get_if<double>(&held_)) return val(*number);
  if (const auto* object = std::get_if<const val*>(&held_)) return **object;
  if (const auto* text = std::get_if<std::string_view>(&held_); text != nullptr && !text->empty())
    return val::take_ownership(druse_text(text->data(), text->size()));
  if (const auto* bytes = std::get_if<std::span<const std::byte>>(&held_))
    return val::take_ownership(druse_bytes(bytes->data(), bytes->size()));
  return val::undefined();
}

val object(std::initializer_list<Member> members) {
  val made = val::object();
  for (const Member& member : members) made.set(member.name, member.value.to_val());
  return made;
}

val array(std::initializer_list<Value> values) {
  val made = val::array();
  for (const Value& value : values) append(made, value);
  return made;
}

void append(const val& array, const Value& value) {
  druse_append(array.as_handle(), value.to_val().as_handle());
}

Outcome try_call(const val& target, const char* method, std::initializer_list<Value> arguments) {
  bool threw = false;
  const EM_VAL result = druse_try_call(target.as_handle(), method, array(arguments).as_handle(), &threw);
  return outcome_of(result, threw);
}

void when_settled(const Outcome& promise, Listener use) {
  if (!promise) return after_this_script([promise, use = std::move(use)](const Outcome&) { use(promise); });
  druse_when_settled(promise->as_handle(), new Listener(std::move(use)));
}

void after_this_script(Listener use) { when_settled(val::undefined(), std::move(use)); }

void copy_bytes(const val& source, std::span<std::byte> destination) {
  druse_copy_bytes(source.as_handle(), destination.data());
}

}  // namespace druse::gpu::js
