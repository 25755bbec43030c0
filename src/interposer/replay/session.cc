#include "interposer/replay/session.h"

#include <sys/un.h>

#include <cstddef>
#include <cstdlib>

#include "base/format.h"
#include "interposer/channel.h"
#include "interposer/replay/frame_probe.h"

namespace druse::interposer {
namespace {

/// It is read once, since the program may change its environment.
const std::string& socket_name() {
  static const auto* name = [] {
    const char* value = std::getenv(kSocketVariable);
    return new std::string(value != nullptr ? value : "");
  }();
  return *name;
}

/// A connection lasts only while it is used, so the program never sees its descriptor.
int connect_to_command() {
  sockaddr_un address = {.sun_family = AF_UNIX};
  const std::size_t size = socket_name().copy(address.sun_path + 1, sizeof(address.sun_path) - 1);
  const int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connection < 0 || connect(connection, reinterpret_cast<const sockaddr*>(&address),
                                offsetof(sockaddr_un, sun_path) + 1 + size) == 0) {
    return connection;
  }
  close(connection);
  return -1;
}

void send_picture(const Channel& channel, FrameProbe& probe) {
  const Image picture = probe.picture().value_or(Image());
  channel.write_line(formatted("{} {}", picture.width, picture.height));
  channel.write({reinterpret_cast<const char*>(picture.pixels.data()), picture.pixels.size()});
}

}  // namespace

bool is_being_weighed() { return !socket_name().empty(); }

void tell_why_unweighed(std::string_view reason) {
  const int programs_errno = errno;
  if (const Channel channel(connect_to_command()); channel.peer())
    channel.write_line(formatted("{}{}", kUnweighed, reason));
  errno = programs_errno;
}

bool serve_frame(const Device& device, const Frame& frame, bool is_last) {
  if (Tracker::Lock()->missed_objects) {
    tell_why_unweighed(
        "it uses objects that were created out of the interposer's sight, so no frame can be replayed");
    return false;
  }
  Channel channel(connect_to_command());
  if (!channel.peer() || !channel.write_line(is_last ? kLastFrame : kSteadyFrame)) return false;
  std::optional<std::string> request = channel.read_line();
  if (!request) return false;
  FrameProbe probe(device, frame);
  for (; request; request = channel.read_line()) {
    if (*request == kPictureRequest) {
      send_picture(channel, probe);
    } else {
      channel.write_line(profile::answer(probe, *request));
    }
  }
  return true;
}

}  // namespace druse::interposer
