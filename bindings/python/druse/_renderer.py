"""Adapters, and the renderers that keep documents on them."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from druse import _checks, _core


@dataclass(frozen=True)
class Adapter:
    """A GPU, or a driver that runs shaders on the CPU."""

    name: str
    driver: str
    #: "Vulkan", "Metal" or "D3D12".
    api: str
    #: "discrete", "integrated", "unknown" or "software".
    kind: str
    has_timestamps: bool
    #: Why Druse refuses to run shaders on this adapter; empty if it is usable.
    problem: str


def _offer_drivers() -> None:
    """Kubernetes mounts NVIDIA's driver here, where no loader looks. Without a display it also needs EGL."""
    share = Path("/usr/local/nvidia/share")
    for variable, file in (
        ("VK_ADD_DRIVER_FILES", share / "vulkan/icd.d/nvidia_icd.json"),
        ("__EGL_VENDOR_LIBRARY_FILENAMES", share / "glvnd/egl_vendor.d/10_nvidia.json"),
    ):
        if file.exists():
            os.environ.setdefault(variable, str(file))


def adapters() -> list[Adapter]:
    """Return every adapter, with the one that a Renderer would choose first."""
    _offer_drivers()
    return [Adapter(*fields) for fields in _core.list_adapters()]


@contextmanager
def runtime_directory() -> Iterator[None]:
    """Give drivers a usable XDG_RUNTIME_DIR for a block, in which to request an adapter from wgpu-py.

    Without one, Mesa can crash or print errors. Druse's own renderers need no such help.
    """
    with closing(_core.RuntimeDirectory()):
        yield


class Renderer:
    """A device, and the documents that it has drawn. Each stays on the GPU until it or this is dropped.

    Calls that are given no renderer share one. Make your own to choose the adapter (by part of its name),
    the back end or the limits, of which None is the library's default.
    """

    def __init__(
        self,
        *,
        adapter: str = "",
        backend: Literal["tile", "slug"] = "tile",
        max_memory_bytes: int | None = None,
        max_drawing_work: int | None = None,
        max_filter_work: int | None = None,
    ) -> None:
        def limit(name: str, value: int | None) -> int | None:
            return None if value is None else _checks.whole(name, value)

        _offer_drivers()
        self._core = _core.Renderer.open(
            adapter,
            bool(_checks.choice("backend", backend, ("tile", "slug"))),
            limit("max_memory_bytes", max_memory_bytes),
            limit("max_drawing_work", max_drawing_work),
            limit("max_filter_work", max_filter_work),
        )

    @property
    def adapter(self) -> Adapter:
        return Adapter(*self._core.adapter())

    @property
    def counters(self) -> dict[str, int]:
        """Running totals of the work done, such as "path_encodes" and "buffer_write_bytes"."""
        return self._core.counters()

    @property
    def resident_bytes(self) -> int:
        """The GPU memory that holds documents."""
        return self._core.resident_bytes()

    def __repr__(self) -> str:
        return f"<druse.Renderer on {self.adapter.name}>"


class _SharedRenderer:
    """The renderer of calls that name none. A lost device, or a parent process's, is replaced."""

    def __init__(self) -> None:
        self._forget()
        os.register_at_fork(after_in_child=self._forget)

    def _forget(self) -> None:
        self._lock = threading.Lock()
        self._renderer: Renderer | None = None

    def get(self) -> Renderer:
        with self._lock:
            if self._renderer is None or self._renderer._core.is_lost():
                self._renderer = Renderer()
            return self._renderer


_shared = _SharedRenderer()


def renderer_of(renderer: Renderer | None) -> _core.Renderer:
    return (renderer or _shared.get())._core
