#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "svg/converter.h"
#include "svg/root.h"

namespace druse::svg {

/// How much of what an element draws is out of date. Each includes those before it.
enum class Staleness : std::uint8_t {
  kContent,      ///< Something inside it has changed, and sees to itself.
  kAppearance,   ///< Its transform or opacity.
  kOwn,          ///< Anything that its descendants do not inherit.
  kDescendants,  ///< Its descendants' styles too.
};

/// Keeps a scene in step with a document whose tree is being changed.
///
/// A group is updated in place. Anything else is converted again beside its old nodes, which then take the
/// new values if they have the same structure: so every feature is incremental without knowing of edits.
class Updater {
 public:
  /// `folder` is the document's, or empty.
  Updater(const Platform& platform, const LoadOptions& options, const std::filesystem::path& folder)
      : converter_(scene_, platform, options, folder) {}

  [[nodiscard]] Status load(std::string_view bytes, const std::string& name,
                            const std::filesystem::path& folder);

  Scene& scene() { return scene_; }
  Converter& converter() { return converter_; }
  SourceFile& file() { return converter_.document(); }
  const Root& root() const { return root_; }

  /// Also marks all that refers to the element or to an ancestor, and so on.
  void mark(const Element& element, Staleness staleness);
  /// Marks all that has looked for this id.
  void mark_referrers(std::string_view id);
  void mark_sheets() { sheets_changed_ = true; }
  /// Removes what an element draws. Call it just before the element leaves its place.
  void withdraw(const Element& element);
  /// Brings all that is marked up to date. After a failure the scene is incomplete until the next call.
  [[nodiscard]] Status refresh();

 private:
  void spread_marks();
  void queue_referrers(std::string_view id);
  /// The element itself, or else the nearest ancestor that is converted by a call of its own.
  const Element& unit_of(const Element& element) const;
  void update(const Element& element, Staleness staleness);
  bool stays_a_group(const Element& element);
  /// Renews the transform and effects of an element's node, and leaves its content.
  void update_in_place(const Element& element, Staleness staleness);
  void rebuild(const Element& element);
  /// The node that a new one of this element goes under, if any.
  Node node_after(const Element& element) const;
  void rebuild_root();
  /// Drops the placements and marks of an element and its descendants.
  void unplace(const Element& top);
  /// Renews the effects that depend on the bounds of these elements and their ancestors.
  void refit(const std::vector<const Element*>& holders);
  Node replace(Node old, Node fresh);
  Context place_of(const Element& element);
  const Placement& placement(const Element& element) const { return converter_.placements().of(element); }

  using Mark = std::pair<const Element*, Staleness>;

  Scene scene_;
  Converter converter_;
  Root root_;
  std::vector<Mark> spreading_;
  std::unordered_map<const Element*, Staleness> stale_;  ///< By unit.
  bool sheets_changed_ = false;
};

}  // namespace druse::svg
