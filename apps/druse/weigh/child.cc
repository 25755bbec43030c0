#include "weigh/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace druse::cli {
namespace {

constexpr std::array kPassedSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

std::atomic<pid_t> running_child = 0;
std::atomic<bool> child_was_interrupted = false;

void pass_on_signal(int number, siginfo_t* origin, void* /*context*/) {
  if (number == SIGCHLD) return;
  if (number != SIGUSR1 && number != SIGUSR2) child_was_interrupted = true;
  // The terminal's own have reached the whole process group.
  const pid_t child = running_child;
  if (child != 0 && origin->si_code != SI_KERNEL && origin->si_pid != child) kill(child, number);
}

void handle(int number) {
  struct sigaction action = {};
  action.sa_sigaction = pass_on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(number, &action, nullptr);
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

Result<Child> Child::start(std::vector<std::string> arguments, std::vector<std::string> environment) {
  const auto refuse = [&](int cause) {
    return fail(ErrorCode::kIo, "cannot run " + arguments.front() + ": " + std::strerror(cause));
  };
  const std::vector<char*> argument_pointers = pointers_to(arguments);
  const std::vector<char*> environment_pointers = pointers_to(environment);
  // It closes when the program starts, and otherwise carries the reason.
  std::array<int, 2> failure = {};
  if (pipe2(failure.data(), O_CLOEXEC) != 0) return refuse(errno);
  handle(SIGCHLD);
  const pid_t id = fork();
  int cause = id < 0 ? errno : 0;
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvpe(argument_pointers.front(), argument_pointers.data(), environment_pointers.data());
    cause = errno;
    _exit(write(failure[1], &cause, sizeof(cause)) > 0 ? 0 : 1);
  }
  close(failure[1]);
  const bool failed = id < 0 || read(failure[0], &cause, sizeof(cause)) > 0;
  close(failure[0]);
  if (failed) return refuse(cause);
  running_child = id;
  for (const int number : kPassedSignals) handle(number);
  return Child(id);
}

bool Child::wait_for(int descriptor) {
  // SIGCHLD gets through only inside ppoll(), so that none comes between the check and the wait.
  sigset_t blocked;
  sigset_t before;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, &before);
  sigset_t waiting = before;
  sigdelset(&waiting, SIGCHLD);
  pollfd request = {.fd = descriptor, .events = POLLIN};
  for (bool waits = true; waits && request.revents == 0;) {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
      status_ = status;
      running_child = 0;
    }
    waits = !status_;
    constexpr timespec kAtOnce = {};
    ppoll(&request, 1, waits ? nullptr : &kAtOnce, &waiting);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return request.revents != 0;
}

bool Child::take_interrupt() { return child_was_interrupted.exchange(false); }

void Child::stop() { stopped_ = !status_ && kill(id_, SIGTERM) == 0; }

bool Child::succeeded() const {
  return *status_ == 0 || (stopped_ && WIFSIGNALED(*status_) && WTERMSIG(*status_) == SIGTERM);
}

ExitStatus Child::pass_on_status() const {
  if (!WIFSIGNALED(*status_)) return static_cast<ExitStatus>(WEXITSTATUS(*status_));
  const int number = WTERMSIG(*status_);
  // A core of this process could replace the program's.
  prctl(PR_SET_DUMPABLE, 0);
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
  return static_cast<ExitStatus>(128 + number);
}

}  // namespace druse::cli
