"""The command encoder of a timed frame. The objects of wgpu-py have no types to name here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from druse._errors import ArgumentError


@dataclass(frozen=True)
class Attachment:
    view: Any
    resolve_target: Any
    clears: bool


@dataclass(frozen=True)
class Stage:
    """A pass or a copy. It keeps its views alive, so that no other view gets their addresses in the frame."""

    label: str
    colors: list[Attachment]
    #: Textures, or None if they are not known.
    reads: list[Any] | None

    def may_read(self, view: Any) -> bool:
        if self.reads is None:
            return not any(view in (color.view, color.resolve_target) for color in self.colors)
        return view.texture in self.reads


class TimedEncoder:
    """A wgpu.GPUCommandEncoder whose passes are timed under their labels."""

    def __init__(self, encoder: Any, timestamp_writes: Callable[[str], dict[str, Any] | None]) -> None:
        self._encoder = encoder
        self._timestamp_writes = timestamp_writes
        self._unopened_passes = 0
        self._stages: list[Stage] = []

    def begin_compute_pass(self, *, reads: Iterable[Any] | None = None, **descriptor: Any) -> Any:
        return self._begin(self._encoder.begin_compute_pass, descriptor, reads)

    def begin_render_pass(self, *, reads: Iterable[Any] | None = None, **descriptor: Any) -> Any:
        """`reads` lists the textures or views that the pass samples, for PassTimers.warnings()."""
        return self._begin(self._encoder.begin_render_pass, descriptor, reads)

    def copy_texture_to_buffer(self, source: Any, destination: Any, copy_size: Any) -> None:
        self._encoder.copy_texture_to_buffer(source, destination, copy_size)
        self._stages.append(Stage("copy", [], [source["texture"]]))

    def copy_texture_to_texture(self, source: Any, destination: Any, copy_size: Any) -> None:
        self._encoder.copy_texture_to_texture(source, destination, copy_size)
        self._stages.append(Stage("copy", [], [source["texture"]]))

    def finish(self, **_descriptor: Any) -> None:
        raise ArgumentError("a timed frame finishes and submits its encoder itself, at the end of `with`")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._encoder, name)

    def _begin(
        self, begin: Callable[..., Any], descriptor: dict[str, Any], reads: Iterable[Any] | None
    ) -> Any:
        if descriptor.get("timestamp_writes") is not None:
            raise ArgumentError("a pass of a timed frame cannot have timestamp_writes of its own")
        textures = None if reads is None else [getattr(read, "texture", read) for read in reads]
        label = descriptor.get("label") or "unlabelled"
        writes = self._timestamp_writes(label)
        self._unopened_passes += 1
        opened = begin(**descriptor | {"timestamp_writes": writes})
        self._unopened_passes -= 1
        colors = [
            Attachment(color["view"], color.get("resolve_target"), color["load_op"] == "clear")
            for color in descriptor.get("color_attachments", ())
        ]
        self._stages.append(Stage(label, colors, textures))
        return opened
