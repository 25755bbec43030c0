#include "display/order_list.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace druse::display {
namespace {

constexpr unsigned kLabelBits = 31;
constexpr std::uint32_t kLastLabel = (1U << kLabelBits) - 1;
/// A block of labels that is twice as large may hold this many times as many marks.
constexpr double kGrowthOfRoom = 1.67;

}  // namespace

OrderList::OrderList() : entries_{{kHead, kTail, 0}, {kHead, kTail, kLastLabel}} {}

void OrderList::link(Mark first, Mark second) {
  entries_[first].next = second;
  entries_[second].previous = first;
}

void OrderList::insert(Mark after, std::span<const Mark> marks, std::vector<Mark>& moved) {
  if (marks.empty()) return;
  entries_.resize(std::max<std::size_t>(entries_.size(), std::ranges::max(marks) + 1));
  // The marks strictly between `left` and `right` are spread between the labels `low` and `high`.
  Mark left = after;
  Mark right = next(after);
  Mark last = after;
  for (const Mark mark : marks) link(std::exchange(last, mark), mark);
  link(last, right);

  std::uint64_t count = marks.size();
  std::uint64_t low = label(left);
  std::uint64_t high = label(right);
  if (high - low <= count) {
    // The smallest aligned block around the place that is sparse enough.
    double room = 1;
    for (unsigned bits = 1; bits <= kLabelBits; ++bits) {
      room *= kGrowthOfRoom;
      const std::uint64_t start = label(after) >> bits << bits;
      const std::uint64_t end = start + (std::uint64_t{1} << bits);
      for (; left != kHead && label(left) >= start; left = previous(left), ++count) moved.push_back(left);
      for (; right != kTail && label(right) < end; right = next(right), ++count) moved.push_back(right);
      low = start;
      high = std::min<std::uint64_t>(end, kLastLabel);
      if (static_cast<double>(count) <= room && high - low > count) break;
    }
  }
  assert(high - low > count);
  std::uint64_t index = 0;
  for (Mark mark = next(left); mark != right; mark = next(mark)) {
    entries_[mark].label = static_cast<std::uint32_t>(low + (high - low) * ++index / (count + 1));
  }
}

void OrderList::erase(Mark first, Mark last) { link(previous(first), next(last)); }

}  // namespace druse::display
