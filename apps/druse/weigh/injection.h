#pragma once

#include <memory>
#include <string>
#include <vector>

#include "druse/result.h"

namespace druse::cli {

/// What puts the interposer into a program, and the socket that it calls back on.
class Injection {
 public:
  static Result<std::unique_ptr<Injection>> prepare();
  ~Injection();
  Injection(const Injection&) = delete;
  Injection& operator=(const Injection&) = delete;

  int listener() const { return listener_; }
  /// The one that this process started with, and the variables that load the interposer.
  std::vector<std::string> environment() const;

 private:
  Injection() = default;

  int listener_ = -1;
  int library_descriptor_ = -1;
  std::string socket_name_;
  std::string library_;
};

}  // namespace druse::cli
