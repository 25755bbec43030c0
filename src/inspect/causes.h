#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "druse/document.h"
#include "inspect/parts.h"

namespace druse::inspect {

/// Something that many elements can have in common, and that can be taken from all of them at once.
struct Cause {
  enum class Kind : std::uint8_t { kFilter, kMask, kClip, kPattern, kDashing, kMarker, kText, kClass };

  /// The node that is filtered, patterned or dashed; or else the one to detach or hide.
  struct Use {
    Node node;
    bool is_stroke = false;  ///< For a pattern.
  };

  Kind kind = Kind::kFilter;
  std::string name = {};
  const svg::Element* element = nullptr;  ///< The one that defines it, or else its first user.
  std::vector<Use> uses = {};
  std::uint32_t users = 0;        ///< Elements, with each copy that a `use` makes.
  std::uint32_t definitions = 1;  ///< More where several are measured as one.
  double work = 0;                ///< A guess at its cost, to compare with others of its kind.
  bool is_all_text = false;       ///< For a class.
};

std::string_view to_string(Cause::Kind kind);

/// The causes in the visible scene, with the most work first.
///
/// Many definitions that are alike and have one user each are one cause. A class is left out if it says no
/// more than something else does: if it has one user, the same users as another, or the whole drawing.
std::vector<Cause> list_causes(const Document& document, std::span<const Part> parts);

/// Causes of one kind as one, which is named as in "#first and 9 `others`".
Cause joined(std::vector<Cause> causes, std::string_view others);

}  // namespace druse::inspect
