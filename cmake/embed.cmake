# Writes the text file INPUT as the header OUTPUT. some_name.wgsl becomes druse::wgsl::kSomeName.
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
file(WRITE ${OUTPUT} "#pragma once
#include <string_view>
namespace druse::wgsl {
inline constexpr std::string_view ${name} = R\"embedded(${text})embedded\";
}
")
