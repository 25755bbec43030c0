# Writes the text file INPUT as the header OUTPUT. some_name.wgsl becomes druse::wgsl::kSomeName, and the
# SHA-256 digest that a Content Security Policy would name it by becomes kSomeNameSha256.
file(READ ${INPUT} text)
cmake_path(GET INPUT STEM stem)
string(REPLACE "_" ";" words ${stem})
set(name k)
foreach(word IN LISTS words)
  string(SUBSTRING ${word} 0 1 initial)
  string(SUBSTRING ${word} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND name ${initial}${rest})
endforeach()
cmake_path(GET INPUT EXTENSION LAST_ONLY extension)
string(SUBSTRING ${extension} 1 -1 language)
string(SHA256 digest "${text}")
string(REGEX REPLACE ".." "0x\\0," digest ${digest})
file(WRITE ${OUTPUT} "#pragma once
#include <cstdint>
#include <string_view>
namespace druse::${language} {
inline constexpr std::uint8_t ${name}Sha256[] = {${digest}};
inline constexpr std::string_view ${name} = R\"embedded(${text})embedded\";
}
")
