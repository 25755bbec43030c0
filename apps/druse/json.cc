#include "json.h"

#include <nlohmann/json.hpp>

#include "console.h"

namespace druse::cli {
namespace {

using Value = nlohmann::ordered_json;

/// Raised when a key changes its name or meaning.
constexpr std::uint32_t kFormat = 1;

Json located(const std::string& text, const SourceLocation& location) {
  return Json::object(
      {{"message", text}, {"file", location.file}, {"line", location.line}, {"column", location.column}});
}

std::string dumped(const Value& value, int indent) {
  // File names need not be UTF-8.
  return value.dump(indent, ' ', false, Value::error_handler_t::replace) + "\n";
}

}  // namespace

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : Json() { *value_ = value; }
Json::Json(double value) : Json() { *value_ = value; }
Json::Json(std::uint64_t value) : Json() { *value_ = value; }
Json::Json(std::string_view text) : Json() { *value_ = text; }
Json::Json(const Error& error) : Json(located(error.message, error.location)) {
  set("code", to_string(error.code));
}
Json::Json(const Warning& warning) : Json(located(warning.message, warning.location)) {
  set("not_drawn", warning.not_drawn);
}
Json::~Json() = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(Json&& other) noexcept = default;

Json Json::object(std::initializer_list<Member> members) {
  Json json;
  *json.value_ = Value::object();
  for (const auto& [key, value] : members) json.set(key, value);
  return json;
}

Json Json::array() {
  Json json;
  *json.value_ = Value::array();
  return json;
}

Json Json::parse(std::string_view text) {
  Json json;
  *json.value_ = Value::parse(text);
  return json;
}

void Json::set(std::string_view key, const Json& value) { (*value_)[std::string(key)] = *value.value_; }

void Json::push_back(const Json& value) { value_->push_back(*value.value_); }

std::string Json::text() const { return dumped(*value_, 2); }

std::string Json::line() const { return dumped(*value_, -1); }

void print_json(const Json& adapter, const Json& backend, std::initializer_list<Json::Member> members) {
  Json result = Json::object({{"format", kFormat}});
  result.set("adapter", adapter);
  result.set("backend", backend);
  for (const auto& [key, value] : members) result.set(key, value);
  print(result.text());
}

}  // namespace druse::cli
