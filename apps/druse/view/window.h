#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "druse/device.h"
#include "druse/geometry.h"
#include "druse/window_surface.h"

struct GLFWwindow;

namespace druse::cli {

struct InputEvent {
  enum class Kind : std::uint8_t {
    kPress,  ///< Of the left button.
    kRelease,
    kMove,
    kScroll,
    kKey,
    kExposed,  ///< The window was uncovered, resized or moved to another display.
  };

  Kind kind = Kind::kExposed;
  Point cursor_px = {};
  double notches = 0;  ///< Away from the user.
  char key = 0;        ///< In lower case. Escape is '\x1b'.
};

/// A window of the X server, through GLFW. A program has one at most.
class Window {
 public:
  /// The size is multiplied by the display's scale.
  static Result<std::unique_ptr<Window>> open(const std::string& title, Size size);
  explicit Window(GLFWwindow* window);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  Result<WindowSurface> create_surface(const Device& device) const;
  /// What the X server knows it by.
  std::uint32_t x11_id() const;
  /// Of the main display, in hertz.
  static double refresh_rate();
  /// Sleeps until something happens, or for `seconds` at most.
  std::vector<InputEvent> wait_for_events(double seconds);
  bool closing() const;
  Size size_px() const;
  /// Pixels for each CSS pixel: 2 on a typical HiDPI display.
  double scale() const;

 private:
  static void add(GLFWwindow* window, InputEvent event);

  GLFWwindow* window_;
  Point cursor_px_;
  std::vector<InputEvent> events_;
};

}  // namespace druse::cli
