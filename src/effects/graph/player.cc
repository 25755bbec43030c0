#include "effects/graph/player.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "effects/graph/wiring.h"
#include "profile/staged_pass.h"

namespace druse::effects::graph {
namespace {

constexpr std::uint64_t kLeastArenaBytes = 64U << 10U;
/// Room for four intermediate pictures, which no radius of a built-in outgrows.
constexpr std::uint64_t kScratchBytesPerPixel = 32;
constexpr std::size_t kBindingsPerPass = 4;

template <typename Integer>
std::uint32_t integer_bits(double value) {
  using Limits = std::numeric_limits<Integer>;
  return static_cast<std::uint32_t>(
      static_cast<Integer>(std::clamp<double>(value, Limits::min(), Limits::max())));
}

std::uint32_t bits_of(double value, Field::Scalar scalar) {
  if (scalar == Field::Scalar::kF32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return scalar == Field::Scalar::kI32 ? integer_bits<std::int32_t>(value)
                                       : integer_bits<std::uint32_t>(value);
}

bool stores_pictures(const Filter& filter) {
  return std::ranges::any_of(filter.primitives, [](const fe::Primitive& primitive) {
    return kernel_of(primitive.operation) != filter::Kernel::kProgram;
  });
}

}  // namespace

Player::Player(gpu::Context& context, const Shape& output_shape, const GraphOptions& options)
    : context_(context),
      output_(Surface::writable(context, "effects output", output_shape)),
      blank_(Surface::readable(context, context.create_texture("blank", {.width = 1, .height = 1}))),
      pool_(context, options.max_texture_bytes),
      clamp_sampler_(context.create_sampler(WGPUFilterMode_Linear)),
      repeat_sampler_(context.create_sampler(WGPUFilterMode_Linear, WGPUAddressMode_Repeat)),
      kernels_{FilterKernels(context, to_wgpu(Format::kRgba8)),
               FilterKernels(context, to_wgpu(Format::kRgba16Float))} {
  plan_.set_max_work(options.max_filter_work);
}

void Player::load(Program program) {
  program_ = std::move(program);
  // Submitted work is ahead of all that the new program will do, so the old textures are free already.
  slots_.clear();
  for (const Shape& shape : program_.slots) {
    slots_.push_back(Surface::writable(context_, pool_.acquire(spec_of(shape))));
  }
  states_.clear();
  plan_offset_ = kUniformAlignment;
  for (const Pass& pass : program_.passes) {
    states_.push_back({.uniform_offset = plan_offset_});
    if (pass.shader) plan_offset_ += pass.shader->uniform_bytes();
    const Shape& shape = program_.resources[pass.writes].shape;
    if (stores_pictures(pass.filter)) reserve_scratch(kScratchBytesPerPixel * shape.width * shape.height);
  }
  changed_.resize(program_.resources.size());
  wanted_.resize(program_.resources.size());
  fresh_ = true;
}

void Player::unload() {
  load({});
  scratch_ = {};
  arena_ = {};
}

const Surface& Player::surface(ResourceId id) const {
  const Resource& resource = program_.resources[id];
  if (resource.holder) return resource.holder->surface;
  return resource.slot ? slots_[*resource.slot] : output_;
}

std::uint64_t Player::texture_bytes() const {
  std::uint64_t bytes = pool_.bytes();
  for (const Surface& slot : slots_) {
    if (slot.lease.use_count() == 1) bytes += gpu::size_in_bytes(slot.texture().spec());
  }
  return bytes;
}

std::uint32_t Player::choose_passes() {
  for (ResourceId id = 0; id < program_.resources.size(); ++id) {
    const Node* holder = program_.resources[id].holder.get();
    changed_[id] = holder != nullptr && (holder->changed || holder->kind == Node::Kind::kTexture);
    wanted_[id] = false;
  }
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const Pass& pass = program_.passes[i];
    const Node* target = program_.resources[pass.writes].holder.get();
    states_[i].runs = fresh_ || (target != nullptr && target->to_clear) ||
                      (pass.shader && pass.shader->interface().reads_clock) ||
                      std::ranges::any_of(pass.nodes, &Node::changed) ||
                      std::ranges::any_of(pass.reads, [this](ResourceId id) { return changed_[id]; });
    changed_[pass.writes] = states_[i].runs;
  }
  // A picture that shares its texture must be made again for a reader, though it will be the same.
  std::uint32_t count = 0;
  for (std::size_t i = states_.size(); i-- > 0;) {
    const Pass& pass = program_.passes[i];
    states_[i].runs |= wanted_[pass.writes] && program_.resources[pass.writes].transient;
    if (!states_[i].runs) continue;
    ++count;
    for (const ResourceId read : pass.reads) wanted_[read] = true;
  }
  return count;
}

void Player::write_uniforms(const Pass& pass, std::uint32_t offset) {
  const Shape& shape = program_.resources[pass.writes].shape;
  const std::array resolution = {static_cast<float>(shape.width), static_cast<float>(shape.height)};
  std::memcpy(&arena_bytes_[offset], resolution.data(), sizeof resolution);
  for (const Field& field : pass.shader->interface().fields) {
    const Value value = pass.nodes.front()->settings[field.setting].value.value_or(field.initial);
    for (std::size_t i = 0; i < field.components; ++i) {
      const std::uint32_t bits = bits_of(value[i], field.scalar);
      std::memcpy(&arena_bytes_[offset + kUniformAlignment + field.offset + i * sizeof bits], &bits,
                  sizeof bits);
    }
  }
}

Status Player::plan_filter(Pass& pass, PassState& state) {
  static constexpr std::array<filter::Slot, kMaxSourceTextures> kSources = {
      {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0, 3}}};
  for (std::size_t i = 0; i < pass.nodes.size(); ++i) {
    pass.filter.primitives[i].operation = pass.nodes[i]->operation;
  }
  const Shape& shape = program_.resources[pass.writes].shape;
  const filter::PixelRect all = {0, 0, static_cast<std::int32_t>(shape.width),
                                 static_cast<std::int32_t>(shape.height)};
  const filter::FilterJob job = {.filter = &pass.filter,
                                 .source_area = all,
                                 .sources = std::span(kSources).first(pass.reads.size()),
                                 .output_area = all};
  if (!plan_.fits(job)) {
    DRUSE_TRY(plan_.check_work());
    return fail(ErrorCode::kLimit,
                formatted("\"{}\" reaches too far for the memory that a filter has at {} x {} px: lower its "
                          "radius or its size",
                          pass.label, shape.width, shape.height));
  }
  state.batch = plan_.add_batch({&job, 1});
  return plan_.check_work();
}

void Player::reserve_scratch(std::uint64_t bytes) {
  bytes =
      std::clamp<std::uint64_t>(std::bit_ceil(bytes), kLeastArenaBytes, filter::FilterPlan::kMaxScratchBytes);
  if (scratch_.size() >= bytes) return;
  for (PassState& state : states_) state.bindings.clear();
  scratch_ = context_.create_buffer("effects scratch", bytes, WGPUBufferUsage_Storage);
}

Status Player::upload(const Clock& clock) {
  plan_.clear();
  arena_bytes_.resize(plan_offset_);
  std::memcpy(arena_bytes_.data(), &clock, sizeof clock);
  for (std::size_t i = 0; i < states_.size(); ++i) {
    if (!states_[i].runs) continue;
    if (program_.passes[i].shader) {
      write_uniforms(program_.passes[i], states_[i].uniform_offset);
    } else {
      DRUSE_TRY(plan_filter(program_.passes[i], states_[i]));
    }
  }
  reserve_scratch(plan_.scratch_bytes());
  const std::span<const std::byte> plan = plan_.bytes(plan_offset_);
  arena_bytes_.insert(arena_bytes_.end(), plan.begin(), plan.end());
  if (arena_.size() < arena_bytes_.size()) {
    arena_bytes_.reserve(std::max(2 * arena_bytes_.size(), kLeastArenaBytes));
    arena_ =
        context_.create_buffer("effects arena", arena_bytes_.capacity(),
                               WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst);
  }
  context_.write_buffer(arena_, 0, arena_bytes_);
  return {};
}

const gpu::BindGroup& Player::bind(const Pass& pass, PassState& state) {
  const Surface& target = surface(pass.writes);
  std::array<const gpu::TextureView*, Graph::kMaxShaderInputs> inputs = {&blank_.view()};
  decltype(Binding::resource_ids) ids = {arena_.id(), target.view().id()};
  for (std::size_t i = 0; i < pass.reads.size(); ++i) {
    inputs[i] = &surface(pass.reads[i]).view();
    ids[i + 2] = inputs[i]->id();
  }
  const auto found = std::ranges::find(state.bindings, ids, &Binding::resource_ids);
  if (found != state.bindings.end()) return found->group;

  if (state.bindings.size() == kBindingsPerPass) state.bindings.erase(state.bindings.begin());
  const Format format = program_.resources[pass.writes].shape.format;
  gpu::BindGroup group =
      pass.shader ? pass.shader->bind(context_, format,
                                      {arena_, state.uniform_offset, clamp_sampler_, repeat_sampler_,
                                       std::span(inputs).first(pass.reads.size()), target.view()})
                  : kernels(format).bind(
                        {arena_, {inputs[0], inputs[1], inputs[2], inputs[3]}, target.layers}, scratch_);
  return state.bindings.emplace_back(ids, std::move(group)).group;
}

Result<std::uint32_t> Player::record(gpu::Encoder& encoder, profile::StagedPass& passes, const Clock& clock,
                                     profile::PassTimers* timers) {
  const std::uint32_t count = choose_passes();
  if (count == 0) return count;
  DRUSE_TRY(upload(clock));
  for (const Resource& resource : program_.resources) {
    if (!resource.holder || !resource.holder->to_clear) continue;
    const gpu::RenderPass clearing =
        encoder.begin_render_pass("clear", {resource.holder->surface.view().get(), WGPUColor{}});
  }
  for (std::size_t i = 0; i < states_.size(); ++i) {
    if (!states_[i].runs) continue;
    const Pass& pass = program_.passes[i];
    const Shape& shape = program_.resources[pass.writes].shape;
    const gpu::BindGroup& group = bind(pass, states_[i]);
    if (!pass.shader) {
      DRUSE_TRY(kernels(shape.format).record(passes, pass.label, plan_, states_[i].batch, group));
    } else if (pass.shader->interface().compute) {
      pass.shader->dispatch(passes.stage(pass.label), group, shape);
    } else {
      passes.end();
      gpu::RenderPass drawing =
          encoder.begin_render_pass(pass.label, {surface(pass.writes).view().get(), WGPUColor{}},
                                    profile::timestamps_for(timers, pass.label));
      pass.shader->draw(drawing, group, shape.format);
    }
  }
  return count;
}

bool Player::has_changes() const {
  const auto holds_change = [](const Resource& resource) {
    return resource.holder && resource.holder->changed;
  };
  const auto uses_change = [](const Pass& pass) { return std::ranges::any_of(pass.nodes, &Node::changed); };
  return fresh_ || std::ranges::any_of(program_.resources, holds_change) ||
         std::ranges::any_of(program_.passes, uses_change);
}

void Player::settle() {
  fresh_ = false;
  for (const Resource& resource : program_.resources) {
    if (resource.holder) resource.holder->changed = resource.holder->to_clear = false;
  }
  for (const Pass& pass : program_.passes) {
    for (const std::shared_ptr<Node>& node : pass.nodes) node->changed = false;
    const std::shared_ptr<Node>& feedback = program_.resources[pass.writes].holder;
    if (feedback) feedback->changed = changed_[pass.writes];
  }
}

}  // namespace druse::effects::graph
