#include "interposer/history.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "interposer/hash.h"

namespace druse::interposer {
namespace {

constexpr std::size_t kMostBatches = 2048;
/// The latest two frames are held whatever their size.
constexpr std::uint64_t kMostHeldBytes = 64 << 20;
/// Between two submits that draw. A program that passes it is loading, or has stopped drawing.
constexpr std::uint64_t kMostOpenBytes = 512 << 20;
/// A guess at what a driver keeps for any object.
constexpr std::uint64_t kObjectBytes = 4096;
constexpr std::size_t kComparedFrames = 15;
/// Before a frame that comes only once, larger writes are taken for loading.
constexpr std::size_t kMostUniformBytes = 65536;
/// More than an interpreter takes between two calls, once it is warm.
constexpr double kLongestCommandMs = 0.05;

Shape shape_of_pass(const Pass& pass, const Pipeline& first) {
  std::size_t identity = pass.label.empty() ? first.signature : 0;
  if (const View* target = pass.target())
    identity = hash_of(identity, target->width_px(), target->height_px(), target->texture->descriptor.format);
  std::string label = pass.label.empty() ? pass.enclosing_group + pass.encoder_label : pass.label;
  const std::size_t exact = hash_of(identity, label);
  // "frame 1" and "frame 2" draw with one pipeline, which "pass 1" and "pass 2" seldom do.
  if (std::erase_if(label, [](char character) { return character >= '0' && character <= '9'; }) != 0)
    identity = hash_of(identity, first.signature);
  return {.exact = exact, .without_digits = hash_of(identity, label), .passes = 1};
}

void tally(const Pass& pass, Frame& frame) {
  Counters& counters = frame.counters;
  for_each_command(pass.commands, [&](const Command& command) {
    if (std::holds_alternative<SetPipeline>(command)) ++counters.pipeline_switches;
    if (const auto* dispatch = std::get_if<Dispatch>(&command)) {
      ++counters.dispatches;
      frame.items += 1.0 * dispatch->x * dispatch->y * dispatch->z;
    } else if (is_work(command)) {
      ++counters.draw_calls;
      const auto* draw = std::get_if<Draw>(&command);
      frame.items += draw != nullptr ? 1.0 * draw->count * draw->instances : 1;
    }
  });
  frame.pass_recording_ms.push_back(pass.recording_ms);
  for (const auto& [pipeline, draws] : pipelines_of(pass))
    frame.parts.insert(hash_of(pipeline->signature, shape_of_pass(pass, *pipeline).without_digits));
}

template <typename Figure>
auto lower_median(std::span<const Frame> frames, Figure figure) {
  std::vector<std::decay_t<decltype(figure(frames.front()))>> values;
  for (const Frame& frame : frames) values.push_back(figure(frame));
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

/// What comes before a frame that is drawn only once cannot be told from the program's start.
void leave_out_loading(Frame& frame) {
  const auto has_pass = [](const std::shared_ptr<Submit>& submit) { return !passes_of(*submit).empty(); };
  frame.submits.erase(frame.submits.begin(), std::ranges::find_if(frame.submits, has_pass));
  auto first = std::make_shared<Submit>(Submit{.lists = frame.submits.front()->lists});
  std::ranges::copy_if(frame.submits.front()->writes, std::back_inserter(first->writes),
                       [](const Transfer& write) {
                         return write.destination.buffer && write.data.size() <= kMostUniformBytes;
                       });
  frame.submits.front() = std::move(first);
  frame.is_alone = true;
  frame.recording_ms = 0;
  frame.counters = {.submits = frame.submits.size(),
                    .draw_calls = frame.counters.draw_calls,
                    .dispatches = frame.counters.dispatches,
                    .pipeline_switches = frame.counters.pipeline_switches};
}

/// With no other frame for a median, a long gap is taken for a first call's cost or a lost time slice.
void leave_out_stalls(Frame& frame) {
  auto recording_ms = frame.pass_recording_ms.begin();
  for (const auto& submit : frame.submits) {
    for (const Pass* pass : passes_of(*submit)) {
      const auto calls = static_cast<double>(pass->commands.size() + 1);
      *recording_ms = std::min(*recording_ms, calls * kLongestCommandMs);
      ++recording_ms;
    }
  }
}

}  // namespace

void History::count_creation(std::uint64_t Counters::* counter, std::uint64_t bytes) {
  ++(open_.counters.*counter);
  open_.held_bytes += kObjectBytes + bytes;
}

void History::add_write(Transfer write) {
  if (write.destination.buffer) {
    ++open_.counters.buffer_writes;
    open_.counters.buffer_write_bytes += write.data.size();
  } else {
    open_.counters.texture_write_bytes += write.data.size();
  }
  open_.held_bytes += sizeof(write) + write.data.size();
  if (open_.held_bytes <= kMostOpenBytes) writes_.push_back(std::move(write));
}

bool History::add_submit(std::vector<std::shared_ptr<CommandList>> lists, double recording_ms) {
  auto submit = std::make_shared<Submit>(std::exchange(writes_, {}), std::move(lists));
  ++open_.counters.submits;
  open_.recording_ms += recording_ms;
  open_.held_bytes += kObjectBytes;
  for (const auto& list : submit->lists) open_.recording_ms += list->recording_ms;
  Shape& shape = open_.shape;
  for (const Pass* pass : passes_of(*submit)) {
    open_.held_bytes += pass->commands.size() * sizeof(Command);
    const auto pipelines = pipelines_of(*pass);
    if (pipelines.empty()) continue;
    const Shape part = shape_of_pass(*pass, *pipelines.front().first);
    shape = {hash_of(shape.exact, part.exact), hash_of(shape.without_digits, part.without_digits),
             shape.passes + 1};
  }
  const bool works = shape.passes != 0;
  if (works || open_.held_bytes <= kMostOpenBytes) open_.submits.push_back(std::move(submit));
  if (!works) return false;
  held_bytes_ += open_.held_bytes;
  batches_.push_back(std::exchange(open_, {}));
  return true;
}

void History::add_present(WGPUSurface surface) {
  if (!batches_.empty() && batches_.back().presented == nullptr) batches_.back().presented = surface;
}

void History::defer(std::shared_ptr<void> destroyer, std::uint64_t bytes) {
  if (batches_.empty() || open_.held_bytes > kMostOpenBytes) return;
  open_.held_bytes += bytes;
  open_.destroyers.push_back(std::move(destroyer));
}

bool History::holds_too_much() const {
  return batches_.size() > kMostBatches || held_bytes_ > kMostHeldBytes;
}

std::vector<History::Span> History::split_at_presents() const {
  std::vector<Span> frames;
  WGPUSurface surface = nullptr;
  for (std::size_t index = 0; index < batches_.size(); ++index) {
    // With several windows, the first one's presents end the frames.
    if (surface == nullptr) surface = batches_[index].presented;
    if (surface != nullptr && batches_[index].presented == surface)
      frames.push_back({frames.empty() ? 0 : frames.back().end, index + 1});
  }
  // That window may have closed.
  if (!frames.empty() && batches_.size() - frames.back().end > kMostBatches / 4) frames.clear();
  return frames;
}

std::vector<History::Span> History::split_by_period() const {
  std::vector<Shape> shapes(batches_.size());
  std::ranges::transform(batches_, shapes.begin(), &Batch::shape);
  const Repetition found = find_frames(shapes).value_or(Repetition{0, shapes.size(), shapes.size()});
  std::vector<Span> frames;
  for (std::size_t end = found.begin + found.period; end <= found.end; end += found.period)
    frames.push_back({end - found.period, end});
  return frames;
}

std::optional<std::size_t> History::shape_of(Span span) const {
  std::size_t shape = 0;
  for (std::size_t index = span.begin; index < span.end; ++index) {
    const Batch& batch = batches_[index];
    if (batch.submits.empty()) return std::nullopt;
    shape = hash_of(shape, batch.shape.without_digits, batch.submits.size());
  }
  return shape;
}

/// Of the latest frames. A shape that the last two share is one that the program has moved on to.
std::vector<History::Span> History::most_common(const std::vector<Span>& frames) const {
  // The first has the program's loading in it.
  const auto recent = std::span(frames).last(std::clamp<std::size_t>(frames.size() - 1, 1, kComparedFrames));
  std::vector<std::optional<std::size_t>> shapes;
  for (const Span span : recent) shapes.push_back(shape_of(span));
  std::optional<std::size_t> chosen = shapes.back();
  if (shapes.size() > 1 && chosen != shapes[shapes.size() - 2]) {
    for (const auto& shape : std::views::reverse(shapes)) {
      if (shape && std::ranges::count(shapes, shape) > std::ranges::count(shapes, chosen)) chosen = shape;
    }
  }
  std::vector<Span> alike;
  for (std::size_t index = 0; index < recent.size(); ++index) {
    if (chosen && shapes[index] == chosen) alike.push_back(recent[index]);
  }
  return alike;
}

Frame History::describe(Span span) const {
  Frame frame = {.presented = batches_[span.end - 1].presented != nullptr, .shape = *shape_of(span)};
  for (std::size_t index = span.begin; index < span.end; ++index) {
    const Batch& batch = batches_[index];
    frame.submits.insert(frame.submits.end(), batch.submits.begin(), batch.submits.end());
    frame.recording_ms += batch.recording_ms;
    for (const CounterField& field : kCounterFields)
      frame.counters.*field.member += batch.counters.*field.member;
  }
  for (const auto& submit : frame.submits) {
    for (const Pass* pass : passes_of(*submit)) tally(*pass, frame);
  }
  return frame;
}

Frame History::summarize(const std::vector<Span>& spans) const {
  Frame latest = describe(spans.back());
  std::vector<Frame> frames;
  for (const Span span : spans) {
    Frame frame = describe(span);
    // Like passes may draw far less while a scene is still loading.
    if (frame.pass_recording_ms.size() == latest.pass_recording_ms.size() && 2 * frame.items >= latest.items)
      frames.push_back(std::move(frame));
  }
  latest.recording_ms = lower_median(frames, [](const Frame& frame) { return frame.recording_ms; });
  for (std::size_t pass = 0; pass < latest.pass_recording_ms.size(); ++pass) {
    latest.pass_recording_ms[pass] =
        lower_median(frames, [&](const Frame& frame) { return frame.pass_recording_ms[pass]; });
  }
  for (const CounterField& field : kCounterFields) {
    latest.counters.*field.member =
        lower_median(frames, [&](const Frame& frame) { return frame.counters.*field.member; });
  }
  if (frames.size() == 1) leave_out_stalls(latest);
  return latest;
}

/// Commands go first, and shapes last. Whole frames go, so that what is left begins with a frame.
void History::forget(const std::vector<Span>& frames) {
  if (!holds_too_much()) return;
  const std::size_t kept = frames[frames.size() - std::min<std::size_t>(frames.size(), 2)].begin;
  std::size_t erased = 0;
  if (batches_.size() > kMostBatches) {
    const auto next = std::ranges::lower_bound(frames, kMostBatches / 2, {}, &Span::begin);
    const bool among_frames = next != frames.begin() && next != frames.end();
    erased = among_frames ? next->begin : kMostBatches / 2;
  }
  for (std::size_t index = 0; index < erased || (index < kept && held_bytes_ > kMostHeldBytes / 2); ++index) {
    Batch& batch = batches_[index];
    held_bytes_ -= std::exchange(batch.held_bytes, 0);
    batch.submits.clear();
    batch.destroyers.clear();
  }
  batches_.erase(batches_.begin(), batches_.begin() + static_cast<std::ptrdiff_t>(erased));
}

std::optional<Frame> History::latest_frame() {
  if (batches_.empty()) return std::nullopt;
  std::vector<Span> frames = split_at_presents();
  if (frames.empty()) frames = split_by_period();
  const std::vector<Span> alike = most_common(frames);
  std::optional<Frame> frame;
  if (!alike.empty()) frame = summarize(alike);
  if (frame && frames.size() == 1) leave_out_loading(*frame);
  forget(frames);
  return frame;
}

}  // namespace druse::interposer
