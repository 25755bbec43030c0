#pragma once

// This program defines some of WebGPU's functions itself, and passes the calls on. So it sees the library
// from outside, as a browser or a tracing tool would.

#include <cstdint>
#include <map>
#include <string>

namespace druse::test {

/// How often each of those functions has been called since the last call of this, by its name.
std::map<std::string, std::uint64_t> take_webgpu_calls();

/// While one exists WebGPU behaves as in a browser. No callback runs but in turn(), a call that waits fails
/// the test, and so does polling without end.
class EventLoop {
 public:
  EventLoop();
  /// Runs the callbacks that are left.
  ~EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  /// Lets the GPU finish, and runs the callbacks that have been held for a few turns. Kinds of callback are
  /// held for different numbers of turns, so they arrive out of order.
  void turn();
  /// Turns until `is_done` returns true. False if it never does.
  template <typename Condition>
  [[nodiscard]] bool run_until(const Condition& is_done) {
    for (int turns = 0; turns < 500; ++turns, turn()) {
      if (is_done()) return true;
    }
    return false;
  }

  /// The error scope around the next buffer's creation will report that memory ran out.
  void refuse_next_buffer();
};

}  // namespace druse::test
