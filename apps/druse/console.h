#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "command.h"
#include "druse/result.h"

namespace druse::cli {

/// Names and values from a file must not reach the terminal as control sequences.
std::string printable(std::string_view text);
/// Writes results to standard output.
void print(std::string_view text);
/// Writes a line to standard error, above the progress bar if one is showing.
void message(std::string_view line);
void warn(const Warning& warning);
/// These print a message, and return the status to exit with.
ExitStatus failed(const Error& error);
ExitStatus wrong_usage(std::string_view reason);

std::string fixed(double value, int decimals);
/// With as few digits as give the value back, and no exponent.
std::string shortest(double value);

/// A bar on standard error for a batch. It shows only on a terminal, and is erased at the end.
class Progress {
 public:
  explicit Progress(std::size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Counts the previous item as done.
  void start(std::string_view item);
  /// For work that is not a number of items. False if there is no terminal to show it on.
  static bool show(double share_done, std::string_view text);

 private:
  std::size_t total_;
  std::size_t done_ = 0;
};

class Stopwatch {
 public:
  Stopwatch();
  double elapsed_ms() const;
  /// Returns the elapsed time and starts again.
  double lap_ms();

 private:
  double start_ms_;
};

}  // namespace druse::cli
