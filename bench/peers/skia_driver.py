"""Times Skia as it replays a picture recorded from an SVG: on headless OpenGL, or with --raster on the CPU.

It reads a job on standard input and prints a report; bench/compare/engines.py describes both.
"""

import ctypes
import gzip
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import skia

PERIOD_FRAMES = 40
PATIENCE_MS = 3000
RASTER_PATIENCE_MS = 500
CACHE_BYTES = 2 << 30

EGL_PLATFORM_DEVICE = 0x313F
EGL_OPENGL_API = 0x30A2
GL_RENDERER = 0x1F01


def make_current(adapter: str) -> str:
    """Make a context current on the EGL device that is Vulkan's `adapter`, and return its name."""
    egl = ctypes.CDLL("libEGL.so.1")
    pointer, integer = ctypes.c_void_p, ctypes.c_int
    egl.eglGetProcAddress.restype = pointer

    def function(name: str, *signature: Any) -> Callable[..., Any]:
        if not (address := egl.eglGetProcAddress(name.encode())):
            sys.exit(f"EGL has no driver with {name}")
        return ctypes.CFUNCTYPE(*signature)(address)

    devices, count = (pointer * 32)(), integer()
    query_devices = function("eglQueryDevicesEXT", integer, integer, pointer, pointer)
    query_devices(len(devices), devices, ctypes.byref(count))
    names = []
    for device in devices[: count.value]:
        get_display = function("eglGetPlatformDisplayEXT", pointer, integer, pointer, pointer)
        display = pointer(get_display(EGL_PLATFORM_DEVICE, device, None))
        if not (egl.eglInitialize(display, None, None) and egl.eglBindAPI(EGL_OPENGL_API)):
            continue
        context = function("eglCreateContext", *[pointer] * 5)(display, None, None, None)
        if not (context and egl.eglMakeCurrent(display, None, None, pointer(context))):
            continue
        name: str = function("glGetString", ctypes.c_char_p, integer)(GL_RENDERER).decode()
        # The two APIs name a device alike, up to the brackets that hold its driver.
        if adapter.split(" (")[0] in name:
            return name
        names.append(name)
    sys.exit(f"EGL has no headless context on {adapter}, only on {names}")


def record(job: dict[str, Any]) -> Any:
    file = Path(job["file"])
    text = gzip.decompress(file.read_bytes()) if file.suffix == ".svgz" else file.read_bytes()
    document = skia.SVGDOM.MakeFromStream(skia.MemoryStream(text, True))
    if document is None:
        sys.exit("Skia cannot parse the file")
    document.setContainerSize(skia.Size(job["document_width"], job["document_height"]))
    recorder = skia.PictureRecorder()
    # The index lets a replay skip what is out of view. The margin keeps what a pan brings into it.
    bounds = skia.Rect(job["width"], job["height"]).makeOutset(PERIOD_FRAMES, PERIOD_FRAMES)
    canvas = recorder.beginRecording(bounds, skia.RTreeFactory()())
    canvas.scale(job["scale"], job["scale"])
    document.render(canvas)
    return recorder.finishRecordingAsPicture()


class Player:
    """Plays the motions of src/workload/workload.cc that move only the view."""

    def __init__(self, surface: Any, picture: Any) -> None:
        self.surface = surface
        self.picture = picture

    def draw(self, workload: str, frame: int) -> None:
        steps = frame and (frame - 1) % PERIOD_FRAMES + 1
        canvas = self.surface.getCanvas()
        canvas.resetMatrix()
        canvas.clear(skia.ColorTRANSPARENT)
        if workload == "pan":
            canvas.translate(0.37 * steps, 0.23 * steps)
        elif workload == "zoom":
            scale = 8 ** (1 - abs(1 - 2 * steps / PERIOD_FRAMES))
            canvas.translate(self.surface.width() / 2 * (1 - scale), self.surface.height() / 2 * (1 - scale))
            canvas.scale(scale, scale)
        self.picture.playback(canvas)  # The binding of drawPicture() needs NumPy.
        self.surface.flushAndSubmit()

    def read_pixel(self) -> None:
        if not self.surface.readPixels(skia.ImageInfo.MakeN32Premul(1, 1), bytearray(4)):
            sys.exit("Skia cannot read its surface")

    def loop_ms(self, workload: str, frames: range) -> float:
        self.read_pixel()
        start = time.perf_counter()
        for frame in frames:
            self.draw(workload, frame)
        self.read_pixel()
        return 1000 * (time.perf_counter() - start) / max(len(frames), 1)

    def measure(self, workload: str, warmup: int, frames: int, repeats: int) -> float:
        self.draw(workload, 0)
        frame_ms = self.loop_ms(workload, range(1, 2))
        if frames == PERIOD_FRAMES and frame_ms * frames * repeats > PATIENCE_MS:
            # A slow scene gets one warm loop, of frames spread evenly over the motion.
            stride = next((s for s in (1, 2, 4, 5) if frame_ms * frames / s < PATIENCE_MS / 2), 10)
            spread = range(stride, frames + 1, stride)
            self.loop_ms(workload, spread)
            return self.loop_ms(workload, spread)
        self.loop_ms(workload, range(1, warmup + 1))
        starts = (1 + warmup + loop * frames for loop in range(repeats))
        return statistics.median(self.loop_ms(workload, range(start, start + frames)) for start in starts)


class RasterPlayer(Player):
    """Timed as in bench/peers/cpu/src/motion.rs."""

    def loop_ms(self, workload: str, frames: range) -> float:
        start = time.process_time()
        for frame in frames:
            self.draw(workload, frame)
        return 1000 * (time.process_time() - start) / len(frames)

    def measure(self, workload: str, warmup: int, frames: int, repeats: int) -> float:
        self.draw(workload, 0)
        is_slow = 8 * self.loop_ms(workload, range(1, 2)) > RASTER_PATIENCE_MS
        stride = 1 if frames != PERIOD_FRAMES else 10 if is_slow else 5
        played = range((stride + 1) // 2, frames + 1, stride)
        loops_ms = [self.loop_ms(workload, played)]
        while len(loops_ms) < repeats and sum(loops_ms) * len(played) < RASTER_PATIENCE_MS:
            loops_ms.append(self.loop_ms(workload, played))
        return min(loops_ms)


def gpu_surface(context: Any, job: dict[str, Any]) -> Any:
    flags = skia.SurfaceProps.kDynamicMSAA_Flag if "--msaa" in sys.argv else 0
    return skia.Surface.MakeRenderTarget(
        context,
        skia.Budgeted.kNo,
        skia.ImageInfo.Make(job["width"], job["height"], skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType),
        surfaceProps=skia.SurfaceProps(int(flags), skia.kUnknown_PixelGeometry),
    )


def main() -> None:
    job = json.load(sys.stdin)
    report: dict[str, Any] = {"version": f"skia-python {skia.__version__}"}
    is_raster = "--raster" in sys.argv
    if not is_raster:
        adapter = make_current(job["adapter"])
        context = skia.GrDirectContext.MakeGL(skia.GrGLInterface.MakeEGL())
        if context is None:
            sys.exit(f"Skia cannot use OpenGL on {adapter}")
        context.setResourceCacheLimit(CACHE_BYTES)
        report["version"] += f", OpenGL on {adapter}"
    if job["file"] is not None:
        size = job["width"], job["height"]
        surface = skia.Surface.MakeRasterN32Premul(*size) if is_raster else gpu_surface(context, job)
        if surface is None:
            sys.exit("Skia cannot make a surface of that size")
        player = (RasterPlayer if is_raster else Player)(surface, record(job))
        report["workloads"] = {}
        for workload, shown_frame in job["workloads"].items():
            ms = player.measure(workload, job["warmup"], job["frames"], job["repeats"])
            report["workloads"][workload] = {"ms": ms}
            player.draw(workload, shown_frame)
            surface.makeImageSnapshot().makeRasterImage().save(f"{job['pictures']}.{workload}.png", skia.kPNG)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
