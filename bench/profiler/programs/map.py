"""Draw map.wgsl offscreen with wgpu-py, and print a checksum. Its arguments are those of map.c."""

import sys
import zlib
from pathlib import Path
from typing import Any

import wgpu

size_px, frames, octaves, draws, instances = map(int, sys.argv[2:7])
tiled = len(sys.argv) > 8
vertex_stages = {"sprites": "place_sprite", "ground": "place_tile" if tiled else "cover"}
device: Any = wgpu.gpu.request_adapter_sync(power_preference="high-performance").request_device_sync()
shader = device.create_shader_module(label="map.wgsl", code=Path(sys.argv[1]).read_text())


def create_target(usage: str) -> Any:
    return device.create_texture(
        size=(size_px, size_px, 1), format="rgba8unorm", usage=f"RENDER_ATTACHMENT|{usage}"
    )


def create_pipeline(name: str) -> Any:
    over = {"operation": "add", "src_factor": "one", "dst_factor": "one-minus-src-alpha"}
    return device.create_render_pipeline(
        layout="auto",
        vertex={
            "module": shader,
            "entry_point": vertex_stages.get(name, "cover"),
            "constants": {"sprite_size": float(sys.argv[7])},
        },
        primitive={"topology": "triangle-strip"},
        fragment={
            "module": shader,
            "entry_point": name,
            "constants": {"ground_octaves": octaves},
            "targets": [{"format": "rgba8unorm", "blend": {"color": over, "alpha": over}}],
        },
    )


picture = create_target("COPY_SRC")
picture_view = picture.create_view()
scene = create_target("TEXTURE_BINDING").create_view()
pipelines = {name: create_pipeline(name) for name in ("sky", "ground", "sprites", "vignette")}
scene_binding = device.create_bind_group(
    layout=pipelines["vignette"].get_bind_group_layout(0), entries=[{"binding": 0, "resource": scene}]
)

for _ in range(frames):
    encoder = device.create_command_encoder()
    for name, pipeline in pipelines.items():
        color = {
            "view": picture_view if name == "vignette" else scene,
            "load_op": "clear" if name in ("sky", "vignette") else "load",
            "store_op": "store",
        }
        render_pass = encoder.begin_render_pass(label=name, color_attachments=[color])
        render_pass.set_pipeline(pipeline)
        if name == "vignette":
            render_pass.set_bind_group(0, scene_binding)
        if name == "sprites":
            for draw in range(draws):
                render_pass.draw(4, instances, 0, draw * instances)
        elif name == "ground" and tiled:
            render_pass.draw(4, 256)
        else:
            render_pass.draw(3)
        render_pass.end()
    device.queue.submit([encoder.finish()])

pixels = device.queue.read_texture({"texture": picture}, {"bytes_per_row": 4 * size_px}, picture.size)
print(f"checksum {zlib.crc32(pixels):08x}")
