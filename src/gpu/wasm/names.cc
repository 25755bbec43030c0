#include "gpu/wasm/names.h"

namespace druse::gpu::js {

std::string_view word_at(std::string_view words, std::size_t index) {
  for (; index != 0 && !words.empty(); --index) words.remove_prefix(words.find(' ') + 1);
  return words.substr(0, words.find(' '));
}

}  // namespace druse::gpu::js
