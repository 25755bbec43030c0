#pragma once

#include <unordered_set>
#include <utility>

#include "svg/dom/element.h"

namespace druse::svg {

/// The elements of a document whose nodes may depend on the size of its root, as through a percentage.
/// They are kept only where content decides that size, so that just they are converted again when it does.
class ViewportReaders {
 public:
  using Elements = std::unordered_set<const Element*>;

  void reset(bool is_wanted) {
    *this = {};
    is_wanted_ = is_wanted;
  }
  /// `is_whole` says that all of the element's own nodes have just been made, and not only its effects.
  void add(const Element& element, bool is_whole) {
    if (is_wanted_ && (all_.insert(&element).second || is_whole)) fresh_.insert(&element);
  }
  void erase(const Element& element) {
    if (all_.erase(&element) != 0) fresh_.erase(&element);
  }

  const Elements& all() const { return all_; }
  /// Whether it was converted before the last take_fresh(), and not since.
  bool is_old(const Element& element) const { return all_.contains(&element) && !fresh_.contains(&element); }
  Elements take_fresh() { return std::exchange(fresh_, Elements()); }

 private:
  bool is_wanted_ = false;
  Elements all_;
  Elements fresh_;
};

}  // namespace druse::svg
