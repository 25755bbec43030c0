#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "druse/result.h"

namespace druse::cli {

/// A JSON value to print. It stands in front of nlohmann::json so that one file alone compiles that.
class Json {
 public:
  using Member = std::pair<std::string_view, Json>;

  /// Null.
  Json();
  Json(bool value);
  Json(double value);
  Json(std::uint64_t value);
  Json(std::uint32_t value) : Json(std::uint64_t{value}) {}
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const Error& error);
  Json(const Warning& warning);
  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  ~Json();
  Json(Json&& other) noexcept;
  Json& operator=(Json&& other) noexcept;

  static Json object(std::initializer_list<Member> members = {});
  static Json array();

  /// Of text that Druse itself wrote.
  static Json parse(std::string_view text);

  void set(std::string_view key, const Json& value);
  void push_back(const Json& value);
  /// Indented, and with a line break at its end.
  std::string text() const;
  /// The same on one line.
  std::string line() const;

 private:
  std::unique_ptr<nlohmann::ordered_json> value_;
};

/// Prints a command's result: `format`, `adapter` and `backend` (null if it used none), and then `members`.
void print_json(const Json& adapter, const Json& backend, std::initializer_list<Json::Member> members);
inline void print_json(const Json& adapter, std::initializer_list<Json::Member> members) {
  print_json(adapter, {}, members);
}

}  // namespace druse::cli
