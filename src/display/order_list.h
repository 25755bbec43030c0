#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace druse::display {

/// A list of marks with labels that rise along it, so that comparing labels gives their order. Inserting
/// leaves most labels alone: it moves O(log n) of them for each new mark, amortised. This is the tag-range
/// relabelling of Bender, Cole, Demaine, Farach-Colton and Zito, "Two Simplified Algorithms for Maintaining
/// Order in a List", 2002.
class OrderList {
 public:
  /// The owner numbers its marks densely, from kFirstMark.
  using Mark = std::uint32_t;

  static constexpr Mark kHead = 0;
  static constexpr Mark kTail = 1;
  static constexpr Mark kFirstMark = 2;

  OrderList();

  /// Appends the other marks whose labels changed to `moved`.
  void insert(Mark after, std::span<const Mark> marks, std::vector<Mark>& moved);
  /// Removes both marks, and all between them.
  void erase(Mark first, Mark last);

  Mark next(Mark mark) const { return entries_[mark].next; }
  Mark previous(Mark mark) const { return entries_[mark].previous; }
  /// Above 0 and below 2^31 - 1.
  std::uint32_t label(Mark mark) const { return entries_[mark].label; }

 private:
  struct Entry {
    Mark previous = 0;
    Mark next = 0;
    std::uint32_t label = 0;
  };

  void link(Mark first, Mark second);

  std::vector<Entry> entries_;
};

}  // namespace druse::display
