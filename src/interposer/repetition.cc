#include "interposer/repetition.h"

#include <algorithm>
#include <vector>

namespace druse::interposer {
namespace {

constexpr std::size_t kLongestPeriod = 256;

using Hash = std::size_t Shape::*;

/// For each period the latest two, with the shortest periods first.
std::vector<Repetition> repetitions_in(std::span<const Shape> submits, Hash hash) {
  std::vector<Repetition> found;
  for (std::size_t period = 1; period <= std::min(kLongestPeriod, submits.size() / 2); ++period) {
    const std::size_t enough = found.size() + 2;
    for (std::size_t end = submits.size(); end >= 2 * period && found.size() < enough;) {
      std::size_t at = end;
      while (at > period && submits[at - 1].*hash == submits[at - 1 - period].*hash) --at;
      const Repetition repetition = {.begin = at - period, .end = end, .period = period};
      // Two like submits among others are more likely two steps of one frame than two frames. So are the last
      // two, if each is one pass, as the halves of a blur are.
      const bool may_be_steps =
          period == 1 && (end != submits.size() || (repetition.begin != 0 && submits.back().passes == 1));
      if (repetition.repeats() >= (may_be_steps ? 3U : 2U)) found.push_back(repetition);
      end = at - 1;
    }
  }
  return found;
}

std::size_t passes_in_period(std::span<const Shape> submits, const Repetition& repetition) {
  std::size_t passes = 0;
  for (const Shape& shape : submits.subspan(repetition.begin, repetition.period)) passes += shape.passes;
  return passes;
}

std::optional<Repetition> latest_by(std::span<const Shape> submits, Hash hash) {
  const std::vector<Repetition> all = repetitions_in(submits, hash);
  std::vector<Repetition> outermost;
  for (const Repetition& inner : all) {
    const auto contains = [&](const Repetition& outer) {
      const bool same_span = outer.begin == inner.begin && outer.end == inner.end;
      return same_span ? outer.period < inner.period : outer.begin <= inner.begin && outer.end >= inner.end;
    };
    if (std::ranges::none_of(all, contains)) outermost.push_back(inner);
  }
  if (outermost.empty()) return std::nullopt;
  std::ranges::sort(outermost, std::greater(), &Repetition::end);
  // Something small that is done twice after the frames, such as saving them, is not a frame.
  const bool is_epilogue = outermost.size() > 1 && outermost[0].repeats() == 2 &&
                           outermost[1].repeats() > 2 &&
                           passes_in_period(submits, outermost[0]) < passes_in_period(submits, outermost[1]);
  return outermost[is_epilogue ? 1 : 0];
}

}  // namespace

std::optional<Repetition> find_frames(std::span<const Shape> submits) {
  const std::optional<Repetition> exact = latest_by(submits, &Shape::exact);
  const std::optional<Repetition> loose = latest_by(submits, &Shape::without_digits);
  return exact && (!loose || exact->end + exact->period > loose->end) ? exact : loose;
}

}  // namespace druse::interposer
