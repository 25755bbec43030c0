#include "view/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cctype>
#include <utility>

// From glfw3native.h, which would need X11's headers for the names of these two types alone.
extern "C" {
void* glfwGetX11Display();                            // NOLINT(readability-identifier-naming)
std::uintptr_t glfwGetX11Window(GLFWwindow* window);  // NOLINT(readability-identifier-naming)
}

namespace druse::cli {

using Kind = InputEvent::Kind;

Result<std::unique_ptr<Window>> Window::open(const std::string& title, Size size) {
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  GLFWwindow* window = nullptr;
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), title.c_str(),
                              nullptr, nullptr);
  }
  if (window != nullptr) return std::make_unique<Window>(window);
  const char* reason = nullptr;
  glfwGetError(&reason);
  const std::string text = reason != nullptr ? reason : "no reason given";
  glfwTerminate();
  return fail(ErrorCode::kIo, "cannot open a window, which needs X11 or XWayland: " + text);
}

Window::Window(GLFWwindow* window) : window_(window) {
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window,
                           [](GLFWwindow* self, double x, double y) { add(self, {Kind::kMove, {x, y}}); });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* self, int button, int action, int /*modifiers*/) {
    if (button == GLFW_MOUSE_BUTTON_LEFT) add(self, {action == GLFW_PRESS ? Kind::kPress : Kind::kRelease});
  });
  glfwSetScrollCallback(window, [](GLFWwindow* self, double /*x*/, double y) {
    add(self, {.kind = Kind::kScroll, .notches = y});
  });
  // Characters follow the keyboard's layout, and key codes do not.
  glfwSetCharCallback(window, [](GLFWwindow* self, unsigned int character) {
    if (character >= 128) return;
    add(self, {.kind = Kind::kKey, .key = static_cast<char>(std::tolower(static_cast<int>(character)))});
  });
  glfwSetKeyCallback(window, [](GLFWwindow* self, int key, int /*scancode*/, int action, int /*modifiers*/) {
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS) add(self, {.kind = Kind::kKey, .key = '\x1b'});
  });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* self) { add(self, {}); });
  glfwSetFramebufferSizeCallback(window,
                                 [](GLFWwindow* self, int /*width*/, int /*height*/) { add(self, {}); });
  glfwSetWindowContentScaleCallback(window,
                                    [](GLFWwindow* self, float /*x*/, float /*y*/) { add(self, {}); });
  glfwGetCursorPos(window, &cursor_px_.x, &cursor_px_.y);
}

Window::~Window() { glfwTerminate(); }

void Window::add(GLFWwindow* window, InputEvent event) {
  Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
  // By the time that a slow frame lets a click be read, the cursor may be elsewhere.
  if (event.kind == Kind::kMove) self.cursor_px_ = event.cursor_px;
  event.cursor_px = self.cursor_px_;
  self.events_.push_back(event);
}

Result<WindowSurface> Window::create_surface(const Device& device) const {
  const WGPUSurfaceSourceXlibWindow source = {.chain = {.sType = WGPUSType_SurfaceSourceXlibWindow},
                                              .display = glfwGetX11Display(),
                                              .window = glfwGetX11Window(window_)};
  return WindowSurface::create(device, source.chain);
}

std::uint32_t Window::x11_id() const { return static_cast<std::uint32_t>(glfwGetX11Window(window_)); }

double Window::refresh_rate() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return mode != nullptr && mode->refreshRate > 0 ? mode->refreshRate : 60;
}

std::vector<InputEvent> Window::wait_for_events(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(events_, {});
}

bool Window::closing() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

Size Window::size_px() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  return {static_cast<double>(width), static_cast<double>(height)};
}

double Window::scale() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return scale;
}

}  // namespace druse::cli
