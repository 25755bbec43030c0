#include "tile/stages.h"

#include <charconv>
#include <string>
#include <vector>

#include "base/threads.h"
#include "base/try.h"
#include "effects/blend.wgsl.h"
#include "gpu/context.h"
#include "resident/paint/mask.wgsl.h"
#include "resident/paint/paint.wgsl.h"
#include "resident/records.wgsl.h"
#include "tile/admit.wgsl.h"
#include "tile/backdrop.wgsl.h"
#include "tile/bin.wgsl.h"
#include "tile/bundle.wgsl.h"
#include "tile/command.wgsl.h"
#include "tile/common.wgsl.h"
#include "tile/count.wgsl.h"
#include "tile/coverage.wgsl.h"
#include "tile/cull.wgsl.h"
#include "tile/curve.wgsl.h"
#include "tile/cut.wgsl.h"
#include "tile/elements.wgsl.h"
#include "tile/emit.wgsl.h"
#include "tile/flatten.wgsl.h"
#include "tile/merge.wgsl.h"
#include "tile/piece.wgsl.h"
#include "tile/place.wgsl.h"
#include "tile/rank.wgsl.h"
#include "tile/reserve.wgsl.h"
#include "tile/scatter.wgsl.h"
#include "tile/shade.wgsl.h"
#include "tile/shared_tile.wgsl.h"
#include "tile/stroke.wgsl.h"
#include "tile/tile.wgsl.h"
#include "tile/vector_narrow.wgsl.h"
#include "tile/vector_wide.wgsl.h"
#include "tile/walk.wgsl.h"
#include "tile/wide.wgsl.h"

namespace druse::tile {
namespace {

struct StageSource {
  std::string_view label;
  std::array<std::string_view, 9> parts;
};

constexpr std::string_view kFillItems =
    "const ITEM_POOL = POOL_FILL_ITEMS; @group(0) @binding(22) var<storage, read> items: array<vec4u>;";
constexpr std::string_view kItems =
    "const ITEM_POOL = POOL_ITEMS; @group(0) @binding(9) var<storage, read> items: array<vec4u>;";
constexpr std::string_view kGeneral = "const IS_PLAIN = false;";
constexpr std::string_view kPlain = "const IS_PLAIN = true;";

constexpr std::array<StageSource, kStageCount> kSources = {{
    {"place", {wgsl::kPlace, wgsl::kWide}},
    {"cull", {wgsl::kCull}},
    {"flatten fills",
     {wgsl::kFlatten, wgsl::kStroke, wgsl::kCurve, wgsl::kEmit, wgsl::kVectorNarrow, wgsl::kWide,
      kFillItems}},
    {"flatten strokes",
     {wgsl::kFlatten, wgsl::kStroke, wgsl::kCurve, wgsl::kEmit, wgsl::kVectorNarrow, wgsl::kWide, kItems}},
    {"flatten wide",
     {wgsl::kFlatten, wgsl::kStroke, wgsl::kCurve, wgsl::kEmit, wgsl::kVectorWide, wgsl::kWide, kItems}},
    {"count", {wgsl::kCount, wgsl::kWalk, wgsl::kCut, wgsl::kWide, wgsl::kPiece}},
    {"backdrop", {wgsl::kBackdrop, wgsl::kSharedTile}},
    {"bin", {wgsl::kBin, wgsl::kSharedTile}},
    {"reserve", {wgsl::kReserve, wgsl::kTile}},
    {"admit", {wgsl::kAdmit, wgsl::kSharedTile}},
    {"rank", {wgsl::kRank, wgsl::kTile}},
    {"merge", {wgsl::kMerge, wgsl::kTile}},
    {"scatter", {wgsl::kScatter, wgsl::kWalk, wgsl::kCut, wgsl::kWide, wgsl::kPiece}},
    {"bundle",
     {wgsl::kBundle, wgsl::kCommand, wgsl::kCoverage, wgsl::kTile, wgsl::kPiece, wgsl::kPaint, kGeneral}},
    {"bundle",
     {wgsl::kBundle, wgsl::kCommand, wgsl::kCoverage, wgsl::kTile, wgsl::kPiece, wgsl::kPaint, kPlain}},
    {"shade",
     {wgsl::kShade, wgsl::kCommand, wgsl::kCoverage, wgsl::kTile, wgsl::kPiece, wgsl::kPaint, wgsl::kMask,
      wgsl::kBlend, kGeneral}},
    {"shade",
     {wgsl::kShade, wgsl::kCommand, wgsl::kCoverage, wgsl::kTile, wgsl::kPiece, wgsl::kPaint, wgsl::kMask,
      wgsl::kBlend, kPlain}},
}};

/// The entries of group 0, read from the shader's own declarations so that the two cannot disagree.
std::vector<gpu::slot::Entry> declared_slots(std::string_view text) {
  constexpr std::string_view kPrefix = "@group(0) @binding(";
  std::vector<gpu::slot::Entry> slots;
  for (std::size_t at = text.find(kPrefix); at != std::string_view::npos; at = text.find(kPrefix)) {
    text.remove_prefix(at + kPrefix.size());
    const std::string_view declaration = text.substr(0, text.find(';'));
    std::uint32_t binding = 0;
    std::from_chars(declaration.begin(), declaration.end(), binding);
    if (declaration.contains("<uniform>")) {
      slots.push_back(gpu::slot::dynamic_uniform(binding));
    } else if (declaration.contains("<storage, read>")) {
      slots.push_back(gpu::slot::read_only_storage(binding));
    } else if (declaration.contains("<storage, read_write>")) {
      slots.push_back(gpu::slot::storage(binding));
    } else {
      slots.push_back(gpu::slot::texture(binding, WGPUTextureViewDimension_2DArray));
    }
  }
  return slots;
}

}  // namespace

StageSet stages_for(const Pass& pass, bool live) {
  const bool plain = (pass.flags & (Pass::kHasLayers | Pass::kHasPaints)) == 0;
  StageSet stages = StageSet().set();
  stages[std::to_underlying(Stage::kFlattenFills)] = (pass.flags & Pass::kFlattensTogether) == 0;
  stages[std::to_underlying(Stage::kFlattenWide)] = (pass.flags & Pass::kHasWideStage) != 0;
  stages[std::to_underlying(Stage::kFlattenStrokes)] = (pass.flags & Pass::kHasStrokes) != 0;
  stages[std::to_underlying(Stage::kBin)] = (pass.flags & Pass::kHasLayers) != 0;
  const bool bundles = live || pass.draw_count > kMostUnbundled;
  stages[std::to_underlying(Stage::kBundle)] = bundles && !plain;
  stages[std::to_underlying(Stage::kBundlePlain)] = bundles && plain;
  stages[std::to_underlying(Stage::kShade)] = !plain;
  stages[std::to_underlying(Stage::kShadePlain)] = plain;
  return stages;
}

Stages::Stages(gpu::Context& context)
    : context_(context),
      output_layout_(context.create_bind_group_layout(
          "output", {gpu::slot::storage_texture(0, WGPUTextureFormat_RGBA8Unorm)})) {}

Status Stages::compile(Stage stage) {
  const StageSource& source = kSources[std::to_underlying(stage)];
  std::string text;
  for (const std::string_view part : source.parts) text += part;
  text += wgsl::kCommon;
  text += wgsl::kElements;
  text += wgsl::kRecords;

  CompiledStage compiled = {.label = source.label};
  const std::vector<gpu::slot::Entry> slots = declared_slots(text);
  for (const gpu::slot::Entry& slot : slots)
    compiled.resources.push_back(static_cast<Resource>(slot.binding));
  compiled.layout = context_.create_bind_group_layout(source.label, slots);
  auto pipeline =
      writes_pixels(stage)
          ? context_.create_compute_pipeline(source.label, text,
                                             {.layouts = {compiled.layout.get(), output_layout_.get()}})
          : context_.create_compute_pipeline(source.label, text, {.layouts = {compiled.layout.get()}});
  DRUSE_TRY(pipeline);
  compiled.pipeline = std::move(*pipeline);
  stages_[std::to_underlying(stage)] = std::move(compiled);
  return {};
}

Status Stages::prepare(StageSet wanted) {
  wanted &= ~compiled_;
  if (wanted.none()) return {};
  std::vector<Stage> missing;
  for (std::size_t index = 0; index < kStageCount; ++index) {
    if (wanted[index]) missing.push_back(static_cast<Stage>(index));
  }
  // With a thread for each, the slowest never starts last.
  std::vector<Status> results(missing.size());
  parallel_for(missing.size(), missing.size(), [&](std::size_t at) { results[at] = compile(missing[at]); });
  for (const Status& result : results) DRUSE_TRY(result);
  compiled_ |= wanted;
  return {};
}

gpu::BindGroup Stages::bind_output(const gpu::TextureView& view) {
  return context_.create_bind_group("output", output_layout_, {{0, view}});
}

}  // namespace druse::tile
