#pragma once

#include <functional>

namespace druse::interposer {

double now_ms();

/// One of the program's calls, for as long as it runs. It waits for a Pause to end, and adds the time since
/// the thread's last call to the program's recording time.
///
/// Inside a pass all of that time counts. Outside, a long gap is the program's other work, or a sleep.
class Call {
 public:
  enum class Kind : unsigned char {
    kReplayed,
    kNotReplayed,  ///< So the call's own time counts too, as when it creates an object.
    kEndsFrame,    ///< The time until the next call is left out.
  };

  explicit Call(Kind kind = Kind::kReplayed);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// Before and after a call that may wait for long, or run the program's callbacks, and so is no Call.
  static void note_wait();
  /// These return the thread's recording time so far, and start it again.
  static double take_recording_ms();
  static double begin_pass();
  static double end_pass();

 private:
  Kind kind_;
  double entered_ms_;
};

/// Keeps the program's other threads out of WebGPU, and holds back the callbacks that come due on this one.
class Pause {
 public:
  Pause();
  ~Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;

  /// False inside a Call, whose locks in wgpu-native may be held, or if another thread's Call does not end.
  explicit operator bool() const { return began_; }

  static bool is_on_this_thread();
  /// Runs a callback of the program now, or holds it for run_held_callbacks().
  static void deliver(std::function<void()> callback);
  static void run_held_callbacks();
  /// In the child of a fork, where the other threads are gone.
  static void reset();

 private:
  bool began_ = false;
};

}  // namespace druse::interposer
