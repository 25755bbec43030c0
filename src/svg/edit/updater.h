#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "svg/converter.h"
#include "svg/edit/content_extent.h"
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
/// The copy of a container that a `use` makes is updated in the same way, part by part.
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

  /// Whether anything refers to the element or to an ancestor.
  bool is_referenced(const Element& element) const;
  /// Also marks all that refers to the element or to an ancestor, and so on.
  void mark(const Element& element, Staleness staleness);
  /// Marks all that has looked for this id.
  void mark_referrers(std::string_view id);
  void mark_sheets() { sheets_changed_ = true; }
  /// Removes what an element draws. Call it just before the element leaves its place.
  void withdraw(const Element& element);
  /// Brings all that is marked up to date. After a failure the scene is incomplete until the next call.
  [[nodiscard]] Status refresh();

  /// What marks have reached that may be animated, in a document that has no time.
  struct Restyled {
    std::unordered_set<const Element*> elements;
    bool has_smil = false;  ///< An animation element was among them.
  };
  Restyled take_restyled() { return std::exchange(restyled_, {}); }

 private:
  using Mark = std::pair<const Element*, Staleness>;

  void spread_marks();
  void restyle(const Element& element);
  /// Notes that the unit of the site is out of date.
  void note(Site site, Staleness staleness);
  void queue_referrers(std::string_view id, const Element* kept = nullptr);
  /// The site itself, or else the nearest ancestor that is converted by a call of its own.
  Site unit_of(Site site) const;
  /// Whether it is the root, or the top of a copy.
  bool is_top(Site site) const;
  /// False for a site whose copy is gone, or no longer holds its element.
  bool exists(Site site) const;
  void withdraw_at(Site site);
  /// Drops the placements and marks of an element and its descendants.
  void unplace(Site top);

  void update_marked();
  void update(Site site, Staleness staleness);
  bool stays_a_group(Site site);
  /// Renews the transform and effects of an element's node, and leaves its content.
  void update_in_place(Site site, Staleness staleness);
  void rebuild(Site site);
  /// The node that a new one of this element goes under, if any.
  Node node_after(Site site) const;
  void clear_effects(Node node);
  /// Renews the effects that depend on the bounds of these sites and their ancestors.
  void refit(const std::vector<Site>& holders);
  Node replace(Node old, Node fresh);

  // The root, in updater_root.cc.
  void rebuild_root();
  void update_root(Staleness staleness);
  /// Ends a load or a refresh: gives the root its size, effects and background.
  void settle(const Report::Spending& start);
  void fit_root(const Report::Spending& start);
  void note_old_readers(const Element& top);
  void set_root_viewport(Size size);
  /// Of the elements that have moved.
  void rescale_markers();

  /// The one that the children of the site's element see.
  Size viewport_in(Site site) const;
  /// Calls `act` with the context that the site's element is converted in.
  template <typename Act>
  void in_place_of(Site site, const Act& act);
  const Style& style_of(Site site);
  const Style& inherited_style(Site site);
  const Placement& placement(Site site) const { return converter_.placements().of(site); }

  Scene scene_;
  Converter converter_;
  Root root_;
  std::vector<Mark> spreading_;
  Restyled restyled_;
  std::unordered_map<Site, Staleness, SiteHash> stale_;    ///< By unit.
  std::unordered_map<Site, Style, SiteHash> copy_styles_;  ///< During a refresh().
  ContentExtent extent_;                                   ///< Of a fitted root.
  std::vector<const Element*> moved_;  ///< Those whose bounds may have changed since it was measured.
  bool is_root_unfinished_ = false;
  bool sheets_changed_ = false;
};

}  // namespace druse::svg
