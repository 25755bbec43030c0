#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <string>
#include <string_view>

// Between `druse weigh` and the interposer. The interposer connects, and sends one line: kUnweighed and a
// reason, or the offer of kSteadyFrame or kLastFrame. It then answers requests until the command hangs up:
// those of a Probe, and kPictureRequest, whose reply is the line "WIDTH HEIGHT" and then the pixels.
namespace druse::interposer {

/// Holds the name of the command's socket, in Linux's abstract namespace.
inline constexpr const char* kSocketVariable = "DRUSE_WEIGH_SOCKET";
inline constexpr std::string_view kUnweighed = "unweighed: ";
inline constexpr std::string_view kSteadyFrame = "steady frame";
inline constexpr std::string_view kLastFrame = "last frame";
inline constexpr std::string_view kPictureRequest = "picture";

/// One end of a connection. It raises no SIGPIPE, and outlasts signals.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  ~Channel() {
    if (socket_ >= 0) close(socket_);
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// The process at the other end, unless it is another user's: anyone can reach an abstract socket.
  std::optional<pid_t> peer() const {
    ucred credentials = {};
    socklen_t size = sizeof(credentials);
    const bool known = getsockopt(socket_, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0;
    return known && credentials.uid == geteuid() ? std::optional(credentials.pid) : std::nullopt;
  }

  bool write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
  }
  bool write_line(std::string_view line) const { return write(std::string(line) + '\n'); }

  /// These return nothing once the other end has hung up.
  std::optional<std::string> read(std::size_t size) {
    while (received_.size() < size) {
      if (!receive()) return std::nullopt;
    }
    std::string bytes = received_.substr(0, size);
    received_.erase(0, size);
    return bytes;
  }
  std::optional<std::string> read_line() {
    while (!received_.contains('\n')) {
      if (!receive()) return std::nullopt;
    }
    std::optional<std::string> line = read(received_.find('\n') + 1);
    line->pop_back();
    return line;
  }

 private:
  bool receive() {
    std::array<char, 16384> bytes;
    const ssize_t size = recv(socket_, bytes.data(), bytes.size(), 0);
    if (size > 0) received_.append(bytes.data(), static_cast<std::size_t>(size));
    return size > 0 || (size < 0 && errno == EINTR);
  }

  int socket_;
  std::string received_;
};

}  // namespace druse::interposer
