#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "druse/result.h"

namespace druse::cli {

/// The program that is weighed. It has this process's streams, gets the signals that are sent to it, and ends
/// with it. A process has one at most.
class Child {
 public:
  /// The first argument is the program, which is looked for on the PATH unless it has a slash.
  static Result<Child> start(std::vector<std::string> arguments, std::vector<std::string> environment);

  /// Waits until `descriptor` can be read, which it returns true for, or the program has ended.
  bool wait_for(int descriptor);
  /// Whether a signal has asked for an end since the last call.
  static bool take_interrupt();
  /// Sends SIGTERM, and counts an end by it as success.
  void stop();

  /// Once it has ended.
  bool succeeded() const;
  /// Its exit status. If a signal ended it, the same signal ends this process.
  ExitStatus pass_on_status() const;

 private:
  explicit Child(pid_t id) : id_(id) {}

  pid_t id_;
  std::optional<int> status_;
  bool stopped_ = false;
};

}  // namespace druse::cli
