#pragma once

// What webgpu.h's handles point to in a browser. This folder defines those of the header's functions that
// Druse calls, for the members of their descriptors that Druse sets.

#include <webgpu.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gpu/wasm/javascript.h"

namespace druse::gpu::js {

/// A counted reference to an object of the browser's.
struct Counted {
  explicit Counted(val object) : js(std::move(object)) {}
  virtual ~Counted() = default;
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;

  void release();

  val js;  ///< `undefined` if making it threw. Each use of it is then an error, as of an invalid object.
  std::size_t references = 1;
};

template <typename T>
class Reference {
 public:
  explicit Reference(T* object) : object_(object) { ++object_->references; }
  Reference(const Reference& other) : Reference(other.object_) {}
  Reference& operator=(const Reference&) = delete;
  ~Reference() { object_->release(); }

  T* get() const { return object_; }
  T* operator->() const { return object_; }

 private:
  T* object_;
};

/// `undefined` for null.
inline Value js_of(const Counted* object) { return object != nullptr ? Value(object->js) : Value(); }

/// An error scope of webgpu.h's. It is answered once it is popped and all that it waits for has come.
struct Scope {
  /// Keeps the first.
  void set_error(std::string text);
  /// One of the things that it waits for has come.
  void count_down();

  WGPUErrorFilter filter;
  std::uint32_t awaited = 1;  ///< Its own pop is one.
  std::optional<std::string> error = {};
  WGPUPopErrorScopeCallbackInfo listener = {};
};

}  // namespace druse::gpu::js

/// The browser's error scopes cost a promise each, and one that stayed open would catch the page's errors. So
/// those of webgpu.h are kept here, and only a call that can fail gets one of the browser's, to itself.
struct WGPUDeviceImpl final : druse::gpu::js::Counted {
  using Arguments = std::initializer_list<druse::gpu::js::Value>;
  using Counted::Counted;

  /// For a method that can fail only by throwing, or whose errors its encoder keeps.
  emscripten::val call(const emscripten::val& target, const char* method, Arguments arguments = {});
  /// For one that can raise a validation error.
  emscripten::val call_checked(const emscripten::val& target, const char* method, Arguments arguments = {});
  /// For one of the device's that can also run out of memory.
  emscripten::val allocate(const char* method, const emscripten::val& descriptor);
  /// A validation error. Outside a scope it waits for the next one.
  void raise(std::string message);
  /// Makes the innermost scope with that filter wait for one more count_down(). Null if there is none.
  std::shared_ptr<druse::gpu::js::Scope> hold_scope(WGPUErrorFilter filter);

  std::vector<std::shared_ptr<druse::gpu::js::Scope>> scopes;
  std::optional<std::string> unscoped_error;
  bool is_lost = false;

  // See druse/browser.h.
  std::uint32_t compiling_pipelines = 0;
  std::vector<emscripten::val> compile_listeners;
  bool refuses_stalls = false;
  bool has_refused = false;
  emscripten::val record_trailer;
};

namespace druse::gpu::js {

/// An object of a device's. It holds the others that it uses, so that none is destroyed before it.
struct Child : Counted {
  Child(WGPUDevice owner, val object) : Counted(std::move(object)), device(owner) {}

  /// Null is ignored. It returns js_of() it.
  Value hold(Counted* used);
  /// Calls a method of its own.
  val call(const char* method, WGPUDeviceImpl::Arguments arguments = {}) const;

  Reference<WGPUDeviceImpl> device;
  std::vector<Reference<Counted>> held;
};

/// It holds the GPU's memory, whose size the garbage collector cannot see. So it is destroyed with its last
/// reference, unless it is the page's. WebGPU lets work that is already submitted finish.
struct Allocation : Child {
  using Child::Child;
  ~Allocation() override;

  bool is_the_pages = false;
};

/// An encoder or a pass, which holds all that its commands use.
struct Recorder : Child {
  using Child::Child;
  ~Recorder() override;

  bool is_the_pages = false;
};

struct Pass : Recorder {
  using Recorder::Recorder;

  /// Whoever holds what its commands use: its encoder, or itself if the page began it.
  Recorder* holder = this;
};

/// Its `js` is `undefined` until it is compiled.
struct Pipeline : Child {
  /// It starts compiling once the running script has ended. The open error scope waits for that.
  Pipeline(WGPUDevice owner, const char* create_now, const char* create_async, val descriptor);

  /// Compiles it on the spot if it is not ready.
  const val& compiled();

  const char* create_method;
  val descriptor;
  bool is_compiling = true;
};

}  // namespace druse::gpu::js

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DRUSE_OBJECT(name, base)                         \
  struct WGPU##name##Impl final : druse::gpu::js::base { \
    using base::base;                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

DRUSE_OBJECT(Adapter, Counted);  // Its `js` is the GPUDevice, which knows all that Druse asks of an adapter.
DRUSE_OBJECT(BindGroup, Child);
DRUSE_OBJECT(BindGroupLayout, Child);
DRUSE_OBJECT(CommandBuffer, Child);
DRUSE_OBJECT(CommandEncoder, Recorder);
DRUSE_OBJECT(ComputePassEncoder, Pass);
DRUSE_OBJECT(ComputePipeline, Pipeline);
DRUSE_OBJECT(Instance, Counted);
DRUSE_OBJECT(PipelineLayout, Child);
DRUSE_OBJECT(QuerySet, Allocation);
DRUSE_OBJECT(Queue, Child);
DRUSE_OBJECT(RenderPassEncoder, Pass);
DRUSE_OBJECT(RenderPipeline, Pipeline);
DRUSE_OBJECT(Sampler, Child);
DRUSE_OBJECT(ShaderModule, Child);
DRUSE_OBJECT(Texture, Allocation);
DRUSE_OBJECT(TextureView, Child);

#undef DRUSE_OBJECT

struct WGPUBufferImpl final : druse::gpu::js::Allocation {
  using Allocation::Allocation;

  std::vector<std::byte> mapped;  ///< A copy, since the browser's range lies outside the module's memory.
};
