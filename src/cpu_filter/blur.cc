// One axis of a separable Gaussian blur: https://www.w3.org/TR/filter-effects-1/#feGaussianBlurElement
// Lanes lie across the axis, so that each tap is one weight for them all. To blur along rows, a strip of
// lines is transposed first.

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu_filter/blur.cc"
#include <hwy/foreach_target.h>  // Before any header that is compiled for each target.

#include "cpu_filter/taps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {
namespace {

/// A square of vectors, by perfect shuffles.
HWY_INLINE void transpose([[maybe_unused]] Floats (&vectors)[kLanes]) {
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(4)
  for (int stage = 1; stage < kLanes; stage *= 2) {
    Floats shuffled[kLanes];
    HWY_UNROLL(8)
    for (int i = 0; i < kLanes / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveWholeLower(FloatTag(), vectors[i], vectors[i + kLanes / 2]);
      shuffled[2 * i + 1] = hn::InterleaveWholeUpper(FloatTag(), vectors[i], vectors[i + kLanes / 2]);
    }
    HWY_UNROLL(16)
    for (int i = 0; i < kLanes; ++i) vectors[i] = shuffled[i];
  }
#endif
}

class Blur {
 public:
  explicit Blur(const Band& band)
      : band_(band),
        blur_(band.parameters<packed::BlurParameters>()),
        edge_mode_(static_cast<fe::EdgeMode>(blur_.edge_mode)),
        input_(band.picture(blur_.input_address, rect_of(blur_.input_rect))),
        output_(band.output()),
        held_(filter::along(input_.rect, blur_.vertical != 0)),
        weights_(blur_) {}

  void run() {
    if (input_.rect.empty()) return clear_rows(band_.top, band_.bottom);
    // The input holds every line that is wanted, since the two have the same bounds across the axis.
    HWY_DASSERT(input_.channels >= output_.channels);
    if (blur_.vertical != 0) {
      for (std::int32_t y = band_.top; y < band_.bottom;) {
        const bool is_group = y + kGroup <= band_.bottom && weights_.serve_group(y * blur_.spacing);
        y += is_group ? blur_columns<kGroup>(y) : blur_columns<1>(y);
      }
      return;
    }
    const std::int32_t lines = (band_.bottom - band_.top) * output_.channels;
    for (std::int32_t first = 0; first < lines; first += kStrip)
      blur_rows(first, std::min(lines - first, kStrip));
  }

 private:
  void clear_rows(std::int32_t top, std::int32_t bottom) const {
    std::fill(output_.line(top), output_.line(bottom), 0.0F);
  }

  /// The taps of the outputs from `first` to `last` that can be other than transparent.
  filter::Interval taps_of(std::int32_t first, std::int32_t last) const {
    const filter::Interval all = {first * blur_.spacing - blur_.reach,
                                  last * blur_.spacing + blur_.reach + 1};
    if (edge_mode_ != fe::EdgeMode::kNone) return all;
    return {std::max(all.begin, held_.begin), std::min(all.end, held_.end)};
  }

  /// Taps that show consecutive pixels of the input, or the same one, or none.
  struct Stretch {
    std::int32_t shown;
    std::int32_t count;
    bool repeats;
    bool is_held;
  };

  Stretch stretch_at(std::int32_t tap, std::int32_t end) const {
    const std::int32_t shown = apply_edge_mode(tap, blur_.begin, blur_.end, edge_mode_);
    const bool is_held = shown >= held_.begin && shown < held_.end;
    if (edge_mode_ == fe::EdgeMode::kDuplicate && shown != tap)
      return {shown, (tap < blur_.begin ? std::min(end, blur_.begin) : end) - tap, true, is_held};
    std::int32_t count = end - tap;
    if (edge_mode_ != fe::EdgeMode::kNone) count = std::clamp(blur_.end - shown, 1, count);
    if (shown < held_.end) count = std::min(count, (is_held ? held_.end : held_.begin) - shown);
    return {shown, count, false, is_held};
  }

  /// Returns how many rows it made.
  template <int kRows>
  std::int32_t blur_columns(std::int32_t y) {
    const auto [begin, end] = taps_of(y, y + kRows - 1);
    // Where the lines of both have one length, a row is summed as one line.
    const bool is_one_line =
        input_.line_length == output_.line_length && input_.rect.left == output_.rect.left;
    const int lines = is_one_line ? 1 : output_.channels;
    const std::ptrdiff_t width = output_.rect.width() + (output_.channels - lines) * output_.line_length;
    bool adds = false;
    for (std::int32_t tap = begin; tap < end;) {
      const Stretch stretch = stretch_at(tap, std::min(end, tap + kWindow));
      if (stretch.is_held) {
        const float* weights = weights_.at(y * blur_.spacing, tap, stretch.count);
        for (int line = 0; line < lines; ++line) {
          sum_taps<kRows>({input_.line(stretch.shown, line) + (output_.rect.left - input_.rect.left),
                           stretch.repeats ? 0 : input_.row_length(), weights, stretch.count, adds,
                           blur_.spacing, output_.row_length()},
                          width, output_.line(y, line));
        }
        adds = true;
      }
      tap += stretch.count;
    }
    if (!adds) clear_rows(y, y + kRows);
    return kRows;
  }

  /// Lines are counted through the channels of the band's rows.
  void blur_rows(std::int32_t first_line, std::int32_t lines) {
    // The lanes past the last line repeat it.
    const float* inputs[kStrip];
    float* outputs[kStrip];
    for (std::int32_t i = 0; i < whole_vectors(lines); ++i) {
      const std::int32_t line = first_line + std::min(i, lines - 1);
      const std::int32_t y = band_.top + (output_.channels == 1 ? line : line / kChannels);
      const int channel = line & (output_.channels - 1);
      inputs[i] = input_.line(y, channel);
      outputs[i] = output_.line(y, channel);
    }

    float* const window = band_.workspace;
    float* const sums = window + (kWindow + kLanes) * kStrip;
    // As many outputs as one window serves, if that is a vector's worth.
    const std::int32_t chunk =
        std::clamp(((kWindow - 2 * blur_.reach - 1) / blur_.spacing + 1) & -kLanes, kLanes, kChunk);
    for (std::int32_t left = output_.rect.left; left < output_.rect.right; left += chunk) {
      const std::int32_t right = std::min(left + chunk, output_.rect.right);
      const auto [begin, end] = taps_of(left, right - 1);
      if (end - begin > kWindow || end <= begin) std::fill_n(sums, (right - left) * kStrip, 0.0F);
      for (std::int32_t start = begin; start < end; start += kWindow) {
        const std::int32_t stop = std::min(start + kWindow, end);
        fill_window(inputs, lines, start, stop, window);
        for (std::int32_t x = left; x < right;) {
          const std::int32_t center = x * blur_.spacing;
          const std::int32_t made = x + kGroup <= right && weights_.serve_group(center) ? kGroup : 1;
          const std::int32_t first = std::clamp(center - blur_.reach, start, stop);
          const std::int32_t count = std::min((x + made - 1) * blur_.spacing + blur_.reach + 1, stop) - first;
          const Taps taps = {window + (first - start) * kStrip,
                             kStrip,
                             count > 0 ? weights_.at(center, first, count) : nullptr,
                             count,
                             end - begin > kWindow,
                             blur_.spacing,
                             kStrip};
          made == 1 ? sum_taps<1>(taps, lines, sums + (x - left) * kStrip)
                    : sum_taps<kGroup>(taps, lines, sums + (x - left) * kStrip);
          x += made;
        }
      }
      write_sums(sums, lines, left - output_.rect.left, right - left, outputs);
    }
  }

  /// Gives each tap a row of `window`, with its value in each line.
  void fill_window(const float* const* inputs, std::int32_t lines, std::int32_t start, std::int32_t stop,
                   float* window) const {
    for (std::int32_t tap = start; tap < stop;) {
      const Stretch stretch = stretch_at(tap, stop);
      const std::int32_t column = stretch.shown - held_.begin;
      float* const rows = window + (tap - start) * kStrip;
      if (!stretch.is_held || stretch.repeats) {
        for (std::int32_t i = 0; i < whole_vectors(lines); ++i)
          rows[i] = stretch.is_held ? inputs[i][column] : 0;
        for (std::int32_t i = 1; i < stretch.count; ++i) std::copy_n(rows, kStrip, rows + i * kStrip);
      } else {
        // What this writes past the stretch, the next one overwrites. After the last it is not read.
        for (std::int32_t line = 0; line < lines; line += kLanes) {
          for (std::int32_t x = 0; x < stretch.count; x += kLanes) {
            Floats square[kLanes];
            HWY_UNROLL(16)
            for (int i = 0; i < kLanes; ++i) square[i] = hn::LoadU(FloatTag(), inputs[line + i] + column + x);
            transpose(square);
            HWY_UNROLL(16)
            for (int i = 0; i < kLanes; ++i) store(square[i], rows + (x + i) * kStrip + line);
          }
        }
      }
      tap += stretch.count;
    }
  }

  static void write_sums(const float* sums, std::int32_t lines, std::int32_t column, std::int32_t count,
                         float* const* outputs) {
    for (std::int32_t line = 0; line < lines; line += kLanes) {
      for (std::int32_t x = 0; x < count; x += kLanes) {
        Floats square[kLanes];
        HWY_UNROLL(16)
        for (int i = 0; i < kLanes; ++i) square[i] = load(sums + (x + i) * kStrip + line);
        transpose(square);
        HWY_UNROLL(16)
        for (int i = 0; i < kLanes; ++i) store(square[i], outputs[line + i] + column + x);
      }
    }
  }

  const Band& band_;
  packed::BlurParameters blur_;
  fe::EdgeMode edge_mode_;
  Picture input_;
  Picture output_;
  filter::Interval held_;  ///< Of the input, along the axis.
  Weights weights_;
};

void blur(const Band& band) { Blur(band).run(); }

}  // namespace
}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu_filter {

HWY_EXPORT(blur);
void run_blur(const Band& band) { HWY_DYNAMIC_DISPATCH(blur)(band); }

}  // namespace druse::cpu_filter
#endif
