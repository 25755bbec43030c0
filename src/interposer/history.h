#pragma once

#include <deque>
#include <set>

#include "druse/counters.h"
#include "interposer/commands.h"
#include "interposer/repetition.h"

namespace druse::interposer {

/// One of the program's frames, with figures that are the medians of those like it.
struct Frame {
  std::vector<std::shared_ptr<Submit>> submits;
  Counters counters;
  double recording_ms = 0;                ///< The program's own time outside passes.
  std::vector<double> pass_recording_ms;  ///< For every pass, whether or not it draws.
  bool is_alone = false;                  ///< Nothing repeats.
  bool presented = false;

  std::size_t shape = 0;
  std::set<std::size_t> parts;  ///< Hashes of its passes and pipelines.
  double items = 0;             ///< Its vertices and workgroups.
};

/// A device's latest submits, and the frames among them.
class History {
 public:
  /// For the objects that the program creates, of which `bytes` stay in memory for as long as they are held.
  void count_creation(std::uint64_t Counters::* counter, std::uint64_t bytes = 0);
  void add_write(Transfer write);
  /// Returns whether any of the lists draws or dispatches.
  bool add_submit(std::vector<std::shared_ptr<CommandList>> lists, double recording_ms);
  void add_present(WGPUSurface surface);
  /// Lets go of `destroyer` once the frames that may have used its resource are forgotten.
  void defer(std::shared_ptr<void> destroyer, std::uint64_t bytes);

  bool holds_too_much() const;
  /// Also forgets older frames, to bound what is held. Nothing if no pass has drawn or dispatched.
  std::optional<Frame> latest_frame();

 private:
  /// All that happened up to a submit that draws or dispatches, since the one before.
  struct Batch {
    std::vector<std::shared_ptr<Submit>> submits;  ///< Empty once forgotten.
    std::vector<std::shared_ptr<void>> destroyers;
    std::uint64_t held_bytes = 0;
    Counters counters;
    double recording_ms = 0;
    Shape shape;
    WGPUSurface presented = nullptr;
  };
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::vector<Span> split_at_presents() const;
  std::vector<Span> split_by_period() const;
  std::optional<std::size_t> shape_of(Span span) const;
  std::vector<Span> most_common(const std::vector<Span>& frames) const;
  Frame describe(Span span) const;
  Frame summarize(const std::vector<Span>& spans) const;
  void forget(const std::vector<Span>& frames);

  std::deque<Batch> batches_;
  std::uint64_t held_bytes_ = 0;
  Batch open_;
  std::vector<Transfer> writes_;
};

}  // namespace druse::interposer
