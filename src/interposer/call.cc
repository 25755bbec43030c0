#include "interposer/call.h"

#include <chrono>
#include <memory>
#include <shared_mutex>
#include <utility>
#include <vector>

namespace druse::interposer {
namespace {

constexpr double kLongestRecordingGapMs = 1;
constexpr std::chrono::seconds kLongestWaitForThreads(5);

/// It has no destructor, since calls still come while a thread or the process ends.
struct Thread {
  int depth = 0;
  int open_passes = 0;
  double left_ms = 0;  ///< When its last call returned, or 0 if the gap since then does not count.
  double recording_ms = 0;
  bool pausing = false;
  std::vector<std::function<void()>>* held_callbacks = nullptr;
};
constinit thread_local Thread thread;

std::shared_timed_mutex*& gate() {
  static auto* mutex = new std::shared_timed_mutex();
  return mutex;
}

}  // namespace

double now_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

Call::Call(Kind kind) : kind_(kind), entered_ms_(now_ms()) {
  if (thread.depth++ != 0) return;
  const double gap_ms = entered_ms_ - thread.left_ms;
  if (thread.left_ms != 0 && (thread.open_passes > 0 || gap_ms < kLongestRecordingGapMs))
    thread.recording_ms += gap_ms;
  if (!thread.pausing) gate()->lock_shared();
}

Call::~Call() {
  if (--thread.depth != 0) return;
  if (!thread.pausing) gate()->unlock_shared();
  const double left_ms = now_ms();
  if (kind_ == Kind::kNotReplayed) thread.recording_ms += left_ms - entered_ms_;
  thread.left_ms = kind_ == Kind::kEndsFrame ? 0 : left_ms;
}

void Call::note_wait() {
  thread.left_ms = 0;
  const Call passing_the_gate(Kind::kEndsFrame);
}

double Call::take_recording_ms() { return std::exchange(thread.recording_ms, 0); }

double Call::begin_pass() {
  ++thread.open_passes;
  return take_recording_ms();
}

double Call::end_pass() {
  if (thread.open_passes > 0) --thread.open_passes;
  return take_recording_ms();
}

Pause::Pause()
    : began_(thread.depth == 0 && !thread.pausing && gate()->try_lock_for(kLongestWaitForThreads)) {
  if (began_) thread.pausing = true;
}

Pause::~Pause() {
  if (!began_) return;
  thread.pausing = false;
  gate()->unlock();
}

bool Pause::is_on_this_thread() { return thread.pausing; }

void Pause::deliver(std::function<void()> callback) {
  if (!thread.pausing) return callback();
  if (thread.held_callbacks == nullptr) thread.held_callbacks = new std::vector<std::function<void()>>();
  thread.held_callbacks->push_back(std::move(callback));
}

void Pause::run_held_callbacks() {
  const std::unique_ptr<std::vector<std::function<void()>>> held(
      std::exchange(thread.held_callbacks, nullptr));
  if (!held) return;
  for (const auto& callback : *held) callback();
}

void Pause::reset() { gate() = new std::shared_timed_mutex(); }

}  // namespace druse::interposer
