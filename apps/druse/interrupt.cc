#include "interrupt.h"

#include <csignal>

namespace druse::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void stop_gently_on_signals() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

Status check_interrupt() { return interrupted == 0 ? Status() : fail(ErrorCode::kCancelled, "interrupted"); }

}  // namespace druse::cli
