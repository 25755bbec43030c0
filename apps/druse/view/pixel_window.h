#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "druse/geometry.h"
#include "druse/result.h"

struct xcb_connection_t;

namespace druse::cli {

/// Sends pixels to a window of the X server with the core protocol's PutImage, which needs no GPU library
/// (https://www.x.org/releases/current/doc/xproto/x11protocol.html#requests:PutImage).
class PixelWindow {
 public:
  /// Writes the opaque RGBA pixels of the window's row `y`, from its column `x` on.
  using RowSource = std::function<void(std::uint32_t x, std::uint32_t y, std::span<std::uint8_t> row)>;

  static Result<std::unique_ptr<PixelWindow>> open(std::uint32_t window);
  PixelWindow(xcb_connection_t* connection, std::uint32_t window)
      : connection_(connection), window_(window) {}
  ~PixelWindow();
  PixelWindow(const PixelWindow&) = delete;
  PixelWindow& operator=(const PixelWindow&) = delete;

  /// Replaces a rectangle of whole pixels, and waits until the server has it.
  Status put(const Rect& area, const RowSource& source);

 private:
  Status prepare();

  xcb_connection_t* connection_;
  std::uint32_t window_;
  std::uint32_t context_ = 0;
  std::uint8_t depth_ = 0;
  std::vector<std::uint8_t> rows_;
};

}  // namespace druse::cli
