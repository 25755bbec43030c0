#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>

#include "filter/job.h"

namespace druse::display {

/// Places rectangles left to right on shelves, in pages of one size. Given the tallest first, this is
/// next-fit decreasing height (NFDH).
class ShelfPacker {
 public:
  ShelfPacker() = default;
  ShelfPacker(std::uint32_t page_width, std::uint32_t page_height)
      : width_(page_width), height_(page_height) {}

  bool can_hold(std::uint32_t width, std::uint32_t height) const {
    return width <= width_ && height <= height_;
  }

  /// The slot's layer is its page.
  filter::Slot place(std::uint32_t width, std::uint32_t height) {
    assert(can_hold(width, height));
    if (next_.x + width > width_) start_shelf(next_.y + shelf_height_);
    if (next_.y + height > height_) {
      start_shelf(0);
      ++next_.layer;
    }
    const filter::Slot slot = next_;
    next_.x += width;
    shelf_height_ = std::max(shelf_height_, height);
    return slot;
  }

  std::uint32_t pages() const { return next_.layer + 1; }

 private:
  void start_shelf(std::uint32_t y) {
    next_.x = 0;
    next_.y = y;
    shelf_height_ = 0;
  }

  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
  filter::Slot next_;
  std::uint32_t shelf_height_ = 0;
};

}  // namespace druse::display
