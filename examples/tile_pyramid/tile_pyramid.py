"""Cut a map into a pyramid of tiles, OUT/z/x/y.png, on a Dask cluster.

Each worker parses the map once and keeps it ready, so a task costs only the drawing. The map goes to the
workers and the tiles come back over Dask's connections, so they need no shared disk.
"""

import argparse
import asyncio
import json
import math
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import druse
from distributed import Client, LocalCluster, Worker, WorkerPlugin, as_completed, get_worker

TILE_PX = 256
# A task draws a square of this many tiles a side as one picture, which costs less than many small ones.
BLOCK_TILES = 4
TASKS_IN_FLIGHT = 256


@dataclass(frozen=True)
class Block:
    zoom: int
    columns: range
    rows: range


class ResidentMap(WorkerPlugin):
    """The map and its renderer. Dask sets a copy up on each worker, and on any that joins later."""

    def __init__(self, file: Path, adapter: str) -> None:
        self.adapter = adapter
        self.name = f"map-{uuid.uuid4()}"
        self.file_name = file.name
        self.svg = file.read_bytes()

    async def setup(self, worker: Worker) -> None:
        # On another thread, so that the worker still answers the scheduler.
        self.document = await asyncio.to_thread(druse.parse, self.svg, name=self.file_name)
        # On the CPU it keeps to the threads that Dask has given this worker.
        self.renderer = await asyncio.to_thread(
            druse.Renderer, adapter=self.adapter, threads=worker.state.nthreads
        )
        self.tiles = 0

    def draw(self, block: Block) -> dict[str, bytes]:
        """Return each tile's name and PNG."""
        side = max(self.document.size) / 2**block.zoom
        columns, rows = block.columns, block.rows
        pixels = self.document.render(
            area=(columns.start * side, rows.start * side, len(columns) * side, len(rows) * side),
            width=len(columns) * TILE_PX,
            renderer=self.renderer,
        ).pixels
        tiles = {}
        for x, y in product(columns, rows):
            left, top = (x - columns.start) * TILE_PX, (y - rows.start) * TILE_PX
            tile = druse.Image(pixels[top : top + TILE_PX, left : left + TILE_PX])
            tiles[f"{block.zoom}/{x}/{y}.png"] = tile.to_png()
        self.tiles += len(tiles)
        return tiles


def resident(name: str, worker: Worker) -> ResidentMap:
    plugin = worker.plugins[name]
    assert isinstance(plugin, ResidentMap)
    return plugin


def draw(block: Block, name: str) -> dict[str, bytes]:
    return resident(name, get_worker()).draw(block)


def page_size(name: str) -> tuple[float, float]:
    return resident(name, get_worker()).document.size


def work_done(name: str, dask_worker: Worker) -> dict[str, object]:
    plugin = resident(name, dask_worker)
    return {"adapter": plugin.renderer.adapter.name, "tiles": plugin.tiles, **plugin.renderer.counters}


def blocks(page: tuple[float, float], max_zoom: int) -> Iterator[Block]:
    """Cover the page at each zoom. At zoom 0 it fits one tile, from the top left."""
    for zoom in range(max_zoom + 1):
        columns, rows = (range(math.ceil(length / max(page) * 2**zoom)) for length in page)
        for x, y in product(columns[::BLOCK_TILES], rows[::BLOCK_TILES]):
            yield Block(zoom, columns[x : x + BLOCK_TILES], rows[y : y + BLOCK_TILES])


def write(file: Path, png: bytes) -> None:
    """A server that is reading the folder never sees half a tile."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    partial.write_bytes(png)
    partial.replace(file)


def cut(client: Client, file: Path, out: Path, max_zoom: int, adapter: str) -> object:
    """Write the pyramid, and return what each worker did."""
    plugin = ResidentMap(file, adapter)
    try:
        client.register_plugin(plugin)
        page = client.submit(page_size, plugin.name, pure=False).result()
        waiting = (client.submit(draw, block, plugin.name, pure=False) for block in blocks(page, max_zoom))
        # Each task that ends makes room for the next, so a deep pyramid is never all in memory.
        tasks = as_completed(list(islice(waiting, TASKS_IN_FLIGHT)))
        for task in tasks:
            for name, png in task.result().items():
                write(out / name, png)
            tasks.update(list(islice(waiting, 1)))
        return client.run(work_done, plugin.name)
    finally:
        client.unregister_worker_plugin(plugin.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path, help="an SVG or SVGZ file, with any images embedded")
    parser.add_argument("out", type=Path, help="the folder for the tiles")
    parser.add_argument(
        "--max-zoom", type=int, default=4, choices=range(25), metavar="Z", help="4 by default"
    )
    parser.add_argument("--adapter", default="", help="part of the name of a GPU to draw on, not the CPU")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--scheduler", metavar="ADDRESS", help="of a cluster whose workers have druse installed"
    )
    where.add_argument("--workers", type=int, default=2, help="of a cluster on this machine; 2 by default")
    args = parser.parse_args()
    if not args.map.is_file():
        parser.error(f"{args.map} is not a file")
    if args.workers < 1:
        parser.error("--workers must be 1 or more")

    with ExitStack() as stack:
        cluster = args.scheduler or stack.enter_context(
            LocalCluster(
                n_workers=args.workers,
                threads_per_worker=1,
                host="127.0.0.1",
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            )
        )
        client = stack.enter_context(Client(cluster))
        try:
            print(json.dumps(cut(client, args.map, args.out, args.max_zoom, args.adapter), indent=2))
        except (druse.Error, OSError) as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
