#include "interrupt.h"

#include <atomic>
#include <csignal>

namespace druse::cli {
namespace {

std::atomic<bool> is_watching = false;
std::atomic<bool> interrupted = false;

}  // namespace

void stop_gently_on_signals() {
  // Setting the handler again would make a second signal gentle too.
  if (is_watching.exchange(true)) return;
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

Status check_interrupt() { return interrupted ? fail(ErrorCode::kCancelled, "interrupted") : Status(); }

}  // namespace druse::cli
