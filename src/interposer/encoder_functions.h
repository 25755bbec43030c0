#pragma once

#include "interposer/commands.h"

namespace druse::interposer {

/// The functions that two or three kinds of encoder have in common, and the record of each kind.
template <typename Encoder>
struct EncoderFunctions;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DRUSE_BINDING_FUNCTIONS(Encoder)                                           \
  static constexpr auto kAddRef = &Functions::Encoder##AddRef;                     \
  static constexpr auto kRelease = &Functions::Encoder##Release;                   \
  static constexpr auto kSetPipeline = &Functions::Encoder##SetPipeline;           \
  static constexpr auto kSetBindGroup = &Functions::Encoder##SetBindGroup;         \
  static constexpr auto kSetPushConstants = &Functions::Encoder##SetPushConstants; \
  static constexpr auto kSetImmediates = &Functions::Encoder##SetImmediates;

#define DRUSE_DRAWING_FUNCTIONS(Encoder)                                         \
  static constexpr auto kSetVertexBuffer = &Functions::Encoder##SetVertexBuffer; \
  static constexpr auto kSetIndexBuffer = &Functions::Encoder##SetIndexBuffer;   \
  static constexpr auto kDraw = &Functions::Encoder##Draw;                       \
  static constexpr auto kDrawIndexed = &Functions::Encoder##DrawIndexed;         \
  static constexpr auto kDrawIndirect = &Functions::Encoder##DrawIndirect;       \
  static constexpr auto kDrawIndexedIndirect = &Functions::Encoder##DrawIndexedIndirect;
// NOLINTEND(bugprone-macro-parentheses)

template <>
struct EncoderFunctions<WGPUComputePassEncoder> {
  using Record = Pass;
  DRUSE_BINDING_FUNCTIONS(ComputePassEncoder)
};

template <>
struct EncoderFunctions<WGPURenderPassEncoder> {
  using Record = Pass;
  DRUSE_BINDING_FUNCTIONS(RenderPassEncoder)
  DRUSE_DRAWING_FUNCTIONS(RenderPassEncoder)
};

template <>
struct EncoderFunctions<WGPURenderBundleEncoder> {
  using Record = Bundle;
  DRUSE_BINDING_FUNCTIONS(RenderBundleEncoder)
  DRUSE_DRAWING_FUNCTIONS(RenderBundleEncoder)
};

}  // namespace druse::interposer
