"""SVG documents: reading, drawing and profiling."""

import os
from typing import Literal, Unpack, get_args

from druse import _checks, _core
from druse._checks import StrPath
from druse._deadline import Timeout, deadline_of
from druse._element import Element
from druse._errors import ArgumentError, LimitError, in_file, warn_of
from druse._image import MAX_PIXELS, Image
from druse._options import LoadOptions, load_options
from druse._profile import Profile
from druse._renderer import Renderer, borrowed, fastest
from druse._target import Target

Area = tuple[float, float, float, float]
Workload = Literal["idle", "redraw", "pan", "zoom", "drag", "animate"]

_LARGEST_PREVIEW_PX = 1024
_PROFILED_SIDE_PX = 1600


def load(path: StrPath, **options: Unpack[LoadOptions]) -> "Document":
    """Read an SVG file, which may be compressed. LoadOptions lists the keywords."""
    if isinstance(path, str) and path.lstrip().startswith("<") and not os.path.lexists(path):
        raise ArgumentError("load() takes the path of a file; give markup to parse()")
    return Document(_core.Document.load(path, load_options(**options)), os.fspath(path))


def parse(svg: str | bytes, *, name: str = "<memory>", **options: Unpack[LoadOptions]) -> "Document":
    """Read SVG from memory. `name` appears in messages. Links read only what the options allow."""
    # The mark outranks an XML declaration that names the encoding which the text once had.
    data = svg.removeprefix("\ufeff").encode("utf-8-sig") if isinstance(svg, str) else svg
    return Document(_core.Document.parse(data, load_options(**options), _checks.printable(name)), name)


class Document:
    """An editable SVG document, from load() or parse(). Jupyter shows it."""

    def __init__(self, core: _core.Document, name: str) -> None:
        self._core = core
        self._name = name
        warn_of(core.new_warnings())

    @property
    def size(self) -> tuple[float, float]:
        """The page's width and height in CSS pixels."""
        width, height = self._core.size()
        return width, height

    def render(
        self,
        *,
        width: int | None = None,
        height: int | None = None,
        zoom: float = 1,
        area: Area | None = None,
        background: str = "transparent",
        max_pixels: int = MAX_PIXELS,
        timeout: Timeout = None,
        renderer: Renderer | None = None,
    ) -> Image:
        """Draw the page, or the `area` of it that is given as x, y, width and height.

        `width` or `height` alone keeps the aspect ratio, both are a box to fit inside, and either overrides
        `zoom`. `background` is any CSS colour.
        """
        deadline = deadline_of(timeout)
        with in_file(self._name), borrowed(renderer) as core:
            shot = self._shot(width, height, zoom, area, background, max_pixels)
            return Image(core.snapshot(self._core, shot, deadline))

    def render_to_file(
        self,
        path: StrPath,
        *,
        width: int | None = None,
        height: int | None = None,
        zoom: float = 1,
        area: Area | None = None,
        background: str = "transparent",
        quality: int | None = None,
        max_pixels: int = 2**31,
        timeout: Timeout = None,
        renderer: Renderer | None = None,
    ) -> None:
        """Draw as render() does, into a file that is written as by Image.save().

        A PNG or JPEG is written in bands, so that the picture is never all in memory. A file that the
        document links to is never replaced.
        """
        deadline = deadline_of(timeout)
        with in_file(self._name), borrowed(renderer) as core:
            shot = self._shot(width, height, zoom, area, background, max_pixels)
            core.stream_image(self._core, shot, deadline, path, _checks.quality(quality))

    def draw(
        self,
        target: Target,
        *,
        area: Area | None = None,
        background: str = "transparent",
        timeout: Timeout = None,
    ) -> tuple[int, int, int, int] | None:
        """Bring a target up to date with the page, or its `area`, fitted and centred.

        After edits alone it draws just the pixels around them. It returns those that it drew as x, y, width
        and height, or None if there were none.
        """
        deadline = deadline_of(timeout)
        with in_file(self._name):
            shot = _core.Shot.fit(self.size, _checks.area(area), target.width, target.height, background)
            damage = target._core.draw(self._core, shot, deadline)
        if damage is None:
            return None
        x, y, width, height = damage
        return x, y, width, height

    def profile(
        self,
        *,
        width: int | None = None,
        height: int | None = None,
        area: Area | None = None,
        workload: Workload = "redraw",
        seconds: float | None = None,
        elements: bool = True,
        timeout: Timeout = None,
        renderer: Renderer | None = None,
    ) -> Profile:
        """Find what makes frames slow, down to the costliest elements unless `elements` is false.

        With no size the picture fits a square of 1600 px. `workload` is what changes in each frame. `seconds`
        is how long to measure: by default 600 to 850 frames, within 4 to 60 s. Very slow frames overrun it.
        With no `renderer` it measures a real GPU if there is one, and else the CPU.
        """
        deadline = deadline_of(timeout)
        _checks.choice("workload", workload, get_args(Workload))
        budget_ms = 0 if seconds is None else 1000 * _checks.positive("seconds", seconds)
        if width is None and height is None:
            width = height = _PROFILED_SIDE_PX
        with in_file(self._name):
            shot = self._shot(width, height, 1, area, "transparent", MAX_PIXELS)
            name = _checks.printable(self._name)
            inspection = _core.inspect(
                fastest(renderer), self._core, shot, name, workload, budget_ms, bool(elements), deadline
            )
        return Profile(inspection.report, inspection)

    @property
    def root(self) -> Element:
        return Element(self._core, self._core.root())

    def find(self, selector: str) -> Element:
        """Return the first element that matches a CSS selector. It is an ArgumentError if none does."""
        return Element(self._core, self._core.find(selector))

    def find_all(self, selector: str) -> list[Element]:
        return [Element(self._core, handle) for handle in self._core.find_all(selector)]

    @property
    def duration(self) -> float:
        """The seconds that it takes each animation to end or come round once. Zero for a still picture."""
        return self._core.animation_duration()

    def seek(self, time: float) -> None:
        """Show the animations as they are at this second."""
        self._core.seek(_checks.finite("time", time, 0))
        warn_of(self._core.new_warnings())

    def to_svg(self) -> str:
        """Return the document as it is now, with comments and unknown elements and attributes intact."""
        return self._core.to_svg()

    def save(self, path: StrPath) -> None:
        """Write the document as SVG. A failure leaves an existing file whole."""
        if os.fspath(path).lower().endswith(".png"):
            raise ArgumentError("save() writes SVG; for a picture, use render().save()", os.fspath(path))
        self._core.save(path)

    def __repr__(self) -> str:
        width, height = self.size
        return f"<druse.Document {self._name!r}, {width:g} x {height:g} px>"

    def _repr_png_(self) -> bytes:
        return self.render(zoom=min(1, _LARGEST_PREVIEW_PX / max(*self.size, 1))).to_png()

    def _shot(
        self,
        width: int | None,
        height: int | None,
        zoom: float,
        area: Area | None,
        background: str,
        most: int,
    ) -> _core.Shot:
        shot = _core.Shot.frame(
            self._core.size(),
            _checks.area(area),
            None if width is None else _checks.side("width", width),
            None if height is None else _checks.side("height", height),
            _checks.positive("zoom", zoom),
            background,
        )
        if shot.width * shot.height > _checks.whole("max_pixels", most):
            raise LimitError(
                f"a picture of {shot.width} x {shot.height} px is past the limit of {most} pixels"
                " (raise it with max_pixels=)"
            )
        return shot
