#include "console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <utility>

namespace druse::cli {
namespace {

constexpr std::size_t kBarWidth = 24;

bool bar_is_showing = false;

void write(std::FILE* stream, std::string_view text) {
  if (std::exchange(bar_is_showing, false)) std::fputs("\r\x1b[K", stderr);
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

template <typename... Precision>
std::string decimal(double value, Precision... precision) {
  std::array<char, 400> digits;  // The largest double has 309.
  return {digits.begin(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, precision...).ptr};
}

double now_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (static_cast<unsigned char>(character) < ' ' && character != '\n') character = ' ';
  }
  return result;
}

void print(std::string_view text) { write(stdout, text); }

void message(std::string_view line) { write(stderr, printable(line) + "\n"); }

void warn(const Warning& warning) {
  message(to_string(Warning{"warning: " + warning.message, warning.location}));
}

ExitStatus failed(const Error& error) {
  const std::string program = error.location.file.empty() ? "druse: " : "";
  message(program + to_string(Error{error.code, "error: " + error.message, error.location}));
  return ExitStatus::kFailed;
}

ExitStatus wrong_usage(std::string_view reason) {
  message("druse: " + std::string(reason));
  return ExitStatus::kUsage;
}

std::string fixed(double value, int decimals) { return decimal(value, decimals); }

std::string shortest(double value) { return decimal(value); }

Progress::Progress(std::size_t total) : total_(total) {}

Progress::~Progress() { write(stderr, ""); }

void Progress::start(std::string_view item) {
  const std::size_t done = done_++;
  if (total_ < 2) return;
  show(static_cast<double>(done) / static_cast<double>(total_),
       std::to_string(done_) + "/" + std::to_string(total_) + " " + std::string(item));
}

bool Progress::show(double share_done, std::string_view text) {
  winsize terminal = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return false;
  const auto filled = static_cast<std::size_t>(kBarWidth * share_done);
  const std::string line =
      "[" + std::string(filled, '#') + std::string(kBarWidth - filled, '.') + "] " + printable(text);
  // A line that wrapped could not be erased.
  write(stderr, line.substr(0, (terminal.ws_col != 0 ? terminal.ws_col : 80U) - 1));
  bar_is_showing = true;
  return true;
}

Stopwatch::Stopwatch() : start_ms_(now_ms()) {}

double Stopwatch::elapsed_ms() const { return now_ms() - start_ms_; }

double Stopwatch::lap_ms() {
  const double previous_ms = std::exchange(start_ms_, now_ms());
  return start_ms_ - previous_ms;
}

}  // namespace druse::cli
