#pragma once

namespace druse {

/// Makes it safe to list WebGPU adapters, whatever XDG_RUNTIME_DIR holds. Mesa's lavapipe can crash if that
/// names no writable folder, and Mesa's device selection layer prints errors if it is unset or relative.
///
/// Device::create() and list_adapters() use one themselves. A host that makes its own device keeps one from
/// before it creates its instance until it has its adapter.
///
/// A usable variable is left alone. Otherwise it names a private temporary folder until the last of these
/// objects is destroyed, and is then as it was. Other threads may read the environment meanwhile.
class ScopedRuntimeDirectory {
 public:
  ScopedRuntimeDirectory();
  ~ScopedRuntimeDirectory();
  ScopedRuntimeDirectory(const ScopedRuntimeDirectory&) = delete;
  ScopedRuntimeDirectory& operator=(const ScopedRuntimeDirectory&) = delete;
};

}  // namespace druse
