#pragma once

#include <cstdint>
#include <functional>

#include <string>
#include <string_view>
#include <vector>

#include "druse/counters.h"
#include "druse/profile/report.h"
#include "druse/result.h"

// A probe sits inside a page or a program that knows nothing of it. It only draws frames as it is told, and
// hands back raw readings. All experiments, statistics and verdicts are weigh()'s.
//
// In JSON every structure is an object with its members' names, an enumerator is its name in lower case
// without the k, and a member that has a default may be left out. The requests are {"survey": {}},
// {"run": Trial} and {"set_pixel_ratio": 1.5}. A reply is the result, or {"error": "message"}.
namespace druse::profile {

/// What a probe has seen of a steady frame.
struct Survey {
  struct Pass {
    std::string label = {};  ///< It need not be unique.
    SourceLines source = {};
  };
  /// All the draws or dispatches of one program or pipeline in one pass.
  struct Element {
    std::string label = {};
    std::uint32_t pass = 0;
    std::uint32_t draws = 0;
    SourceLines source = {};
    /// Its fragments over the pixels that they land on, counted with no depth or stencil test. It tells items
    /// that pile up from a mesh that is costly to shade once. 0 if Trial::density leaves the element whole,
    /// or if they could not be counted.
    double layers_per_pixel = 0;
  };

  std::string adapter = {};
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
  /// Those that draw or dispatch, in the frame's order. Trials and readings name them by their indices here.
  std::vector<Pass> passes = {};
  std::vector<Element> elements = {};
  std::vector<std::string> switches = {};  ///< The user's own.

  bool has_timers = false;
  bool times_elements = false;   ///< Timing::Kind::kElement works.
  bool has_pixel_ratio = false;  ///< set_pixel_ratio() works.
  double timer_period_ns = 1;

  std::vector<std::string> warnings = {};  ///< As in Report.
  std::vector<std::string> notes = {};
};

/// How one frame is timed on the GPU.
struct Timing {
  enum class Kind : std::uint8_t { kOff, kPasses, kWhole, kElement };

  Kind kind = Kind::kOff;
  std::uint32_t element = 0;
};

/// One loop: an untimed frame and a one-pixel read, then the clock starts, then the frames back to back and
/// another read. Every change below holds for all of those frames, and for none after them.
struct Trial {
  /// A part of every target, in shares of its width and height from its top left corner.
  struct Window {
    double left = 0;
    double top = 0;
    double right = 1;
    double bottom = 1;
  };

  std::vector<Timing> frames = {};

  /// At most 1. Every viewport and scissor shrinks by it, so the same triangles cover fewer pixels. A
  /// dispatch keeps its size.
  double scale = 1;
  /// The share of the items to draw, spread evenly. They are the instances of a draw with 8 or more; else the
  /// primitives of a draw with 32 or more; else the draws of an element with 8 or more. Other draws stay.
  double density = 1;
  /// Each draw is issued this many times, each time after the state changes that led up to it. The extra ones
  /// draw one primitive, and no pixel.
  std::uint32_t draw_factor = 1;
  /// Every scissor is cut to it.
  Window window = {};

  /// These lose their draws and dispatches, and the commands that only serve those. Clears stay.
  std::vector<std::uint32_t> passes_off = {};
  std::vector<std::uint32_t> elements_off = {};
  std::vector<std::uint32_t> switches_off = {};
};

struct TrialResult {
  /// Two readings of the GPU's clock. An API that gives only durations lays them end to end.
  struct Stamps {
    /// Of a pass, in a frame timed by pass. One that the survey does not have is past the end of its list.
    std::uint32_t index = 0;
    double begin_ticks = 0;  ///< From any moment of the trial that is a whole number of the timer's steps.
    double end_ticks = 0;
  };
  struct Frame {
    double cpu_begin_ms = 0;  ///< On any clock that only runs forward.
    double cpu_end_ms = 0;
    /// None if the frame was not timed or its readings were dropped. One if it was timed whole or by element.
    std::vector<Stamps> stamps = {};
    Counters counters = {};  ///< The subject's own work, and none of the probe's.
  };

  double elapsed_ms = 0;  ///< From the clock's start to the end of the last read.
  std::vector<Frame> frames = {};
};

class Probe {
 public:
  virtual ~Probe() = default;

  /// Waits until shaders have compiled and the frames are steady.
  [[nodiscard]] virtual Result<Survey> survey() = 0;
  [[nodiscard]] virtual Result<TrialResult> run(const Trial& trial) = 0;
  /// Returns the survey at that ratio. Away from 1, trials change nothing, and are untimed or timed whole.
  [[nodiscard]] virtual Result<Survey> set_pixel_ratio(double ratio);
};

/// A probe at the other end of `ask`, which sends one request as a line of JSON and returns the reply.
class RemoteProbe final : public Probe {
 public:
  using Ask = std::function<Result<std::string>(std::string_view request)>;

  explicit RemoteProbe(Ask ask) : ask_(std::move(ask)) {}

  [[nodiscard]] Result<Survey> survey() override;
  [[nodiscard]] Result<TrialResult> run(const Trial& trial) override;
  [[nodiscard]] Result<Survey> set_pixel_ratio(double ratio) override;

 private:
  Ask ask_;
};

/// The other end: a probe's reply to a request, as one line of JSON with no line break.
std::string answer(Probe& probe, std::string_view request);

struct WeighOptions {
  std::string name = {};      ///< What reports call the subject.
  std::string workload = {};  ///< Which point of it is measured.
  /// The time to measure for. With 0 it is that of about 1,500 frames, from 6 s to about a minute. Very slow
  /// frames overrun it, since each experiment needs a few.
  double budget_ms = 0;
  bool cost_grid = false;  ///< Also measure Report::cost_grid, for a heat map.
  /// Told often what is being measured, and how much of the time has gone, from 0 to 1.
  std::function<void(std::string_view activity, double share_done)> progress = {};
  Clock clock = steady_clock_ms;
};

/// Runs every experiment on the probe's frames.
[[nodiscard]] Result<Report> weigh(Probe& probe, const WeighOptions& options = {});

}  // namespace druse::profile
