"""Profile the drawing of a headless tile server that is written with wgpu-py, as a check for CI.

It writes the figures of each stage as JSON, and exits with 1 if tiles have become slower.
"""

import argparse
import struct
import sys
from itertools import cycle, product
from pathlib import Path

import druse
import wgpu

TILE_PX = 256


class TileServer:
    """Plain wgpu-py, but that its encoder comes from the timers."""

    def __init__(self) -> None:
        with druse.runtime_directory():
            adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
        self.device = device = adapter.request_device_sync(required_features=["timestamp-query"])
        self.timers = druse.PassTimers(device)

        size, usage = (TILE_PX, TILE_PX, 1), wgpu.TextureUsage
        self.place = device.create_buffer(size=16, usage=wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_DST)
        heights = device.create_texture(
            size=size, format="r32float", usage=usage.STORAGE_BINDING | usage.TEXTURE_BINDING
        ).create_view()
        self.picture = device.create_texture(
            size=size, format="rgba8unorm", usage=usage.RENDER_ATTACHMENT | usage.COPY_SRC
        )
        self.attachment = {"view": self.picture.create_view(), "load_op": "clear", "store_op": "store"}

        module = device.create_shader_module(code=Path(__file__).with_name("terrain.wgsl").read_text())
        self.raise_terrain = device.create_compute_pipeline(layout="auto", compute={"module": module})
        self.paint = device.create_render_pipeline(
            layout="auto",
            vertex={"module": module},
            fragment={"module": module, "targets": [{"format": "rgba8unorm"}]},
        )
        self.raise_group, self.paint_group = (
            device.create_bind_group(
                layout=pipeline.get_bind_group_layout(0),
                entries=[{"binding": 0, "resource": self.place}, {"binding": binding, "resource": heights}],
            )
            for pipeline, binding in ((self.raise_terrain, 1), (self.paint, 2))
        )

    def draw(self, zoom: int, x: int, y: int) -> None:
        side = 2.0**-zoom
        self.device.queue.write_buffer(self.place, 0, struct.pack("4f", x * side, y * side, side, 0))
        with self.timers.frame() as encoder:
            terrain = encoder.begin_compute_pass(label="terrain")
            terrain.set_pipeline(self.raise_terrain)
            terrain.set_bind_group(0, self.raise_group)
            terrain.dispatch_workgroups(TILE_PX // 8, TILE_PX // 8)
            terrain.end()

            paint = encoder.begin_render_pass(label="paint", color_attachments=[self.attachment])
            paint.set_pipeline(self.paint)
            paint.set_bind_group(0, self.paint_group)
            paint.draw(3)
            paint.end()

    def serve(self, zoom: int, x: int, y: int) -> bytes:
        """Return a tile as PNG."""
        self.draw(zoom, x, y)
        data = self.device.queue.read_texture(
            {"texture": self.picture}, {"bytes_per_row": 4 * TILE_PX}, self.picture.size
        )
        return druse.Image(data.cast("B", (TILE_PX, TILE_PX, 4))).to_png()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="the JSON file to write")
    parser.add_argument("--baseline", type=Path, help="the figures of an earlier run")
    parser.add_argument("--budget-ms", type=float, help="the most that a tile may take")
    parser.add_argument("--seconds", type=float, default=5, help="how long to measure; 5 by default")
    parser.add_argument("--tile", type=Path, help="also write the tile 0/0/0 to this PNG file")
    args = parser.parse_args()

    server = TileServer()
    if args.tile:
        args.tile.write_bytes(server.serve(0, 0, 0))
    requests = cycle(product(range(8), range(8)))
    profile = server.timers.profile(
        lambda: server.draw(3, *next(requests)), name="tiles", seconds=args.seconds
    )
    print(profile)

    checked = args.baseline or args.budget_ms is not None
    regressions = profile.regressions(baseline=args.baseline, budget_ms=args.budget_ms) if checked else []
    args.figures.write_text(profile.to_json())
    for regression in regressions:
        print("regression:", regression, file=sys.stderr)
    return 1 if regressions else 0


if __name__ == "__main__":
    sys.exit(main())
