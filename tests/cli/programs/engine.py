"""A wgpu-py program with most of what a frame can hold. It prints all that weighing could disturb."""

import argparse
import ctypes
import os
import struct
import sys
import time
import zlib

import wgpu

parser = argparse.ArgumentParser()
parser.add_argument("--frames", type=int, default=4)
parser.add_argument("--window", action="store_true")
parser.add_argument("--timestamps", action="store_true")
parser.add_argument("--loading-seconds", type=float, default=0)
parser.add_argument("--end", choices=["return", "destroy", "_exit"], default="return")
options = parser.parse_args()

SIZE = 64
SHADER = """
@group(0) @binding(0) var<storage, read_write> state: array<u32>;
@group(0) @binding(1) var<uniform> step: u32;
// fn simulate is not here
@compute @workgroup_size(1) fn simulate() { state[0] += step; }

// Instance N is the column of pixels from 2 N to 2 N + 2, in the top half or the bottom one.
@vertex
fn column(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i + (v & 1u)) / 16.0 - 1.0, f32((v >> 1u) & 1u) - f32(v >> 2u), 0.5, 1.0);
}
// The same columns again for each 32 instances, moved by a vertex attribute and a uniform that cancel.
@group(0) @binding(2) var<uniform> shift: f32;
@vertex
fn piled(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32, @location(0) x: f32)
    -> @builtin(position) vec4f {
  return vec4f((f32(i % 32u) + x - shift) / 16.0 - 1.0, f32(v >> 1u), 0.5, 1.0);
}
@fragment fn red() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }
@fragment fn green() -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }

@vertex fn cover(@builtin(vertex_index) v: u32) -> @builtin(position) vec4f {
  return vec4f(f32(v & 1u) * 4.0 - 1.0, f32(v >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
@group(0) @binding(0) var scene: texture_2d<f32>;
@fragment
fn show(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(scene, vec2u(at.xy), 0); }
"""

features = ["timestamp-query"] if options.timestamps else []
device = wgpu.gpu.request_adapter_sync().request_device_sync(required_features=features)
queue = device.queue
shader = device.create_shader_module(code=SHADER)


def open_window():
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(xlib.XOpenDisplay(None))
    window = xlib.XCreateSimpleWindow(display, xlib.XDefaultRootWindow(display), 0, 0, SIZE, SIZE, 0, 0, 0)
    xlib.XMapWindow(display, window)
    context = wgpu.gpu.get_canvas_context(
        {"method": "screen", "platform": "x11", "window": window, "display": display.value, "vsync": False}
    )
    context.set_physical_size(SIZE, SIZE)
    context.configure(device=device, format="bgra8unorm")
    return context


def texture(usage="RENDER_ATTACHMENT", format="bgra8unorm", **more):
    return device.create_texture(size=(SIZE, SIZE, 1), format=format, usage=usage, **more)


def pipeline(vertex, fragment, buffers=(), **more):
    return device.create_render_pipeline(
        layout="auto",
        vertex={"module": shader, "entry_point": vertex, "buffers": buffers},
        fragment={"module": shader, "entry_point": fragment, "targets": [{"format": "bgra8unorm"}]},
        primitive={"topology": "triangle-strip"},
        **more,
    )


def bind(pipeline, *resources):
    entries = [{"binding": index, "resource": resource} for index, resource in enumerate(resources)]
    return device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)


def clearing(view, **more):
    return [{"view": view, "load_op": "clear", "store_op": "store", "clear_value": (0, 0, 1, 1), **more}]


def paint(encoder, view, label):
    render = encoder.begin_render_pass(label=label, color_attachments=clearing(view))
    render.set_pipeline(flat)
    render.draw(3)
    render.end()


def submit_alone(label):
    encoder = device.create_command_encoder()
    paint(encoder, scene, label)
    queue.submit([encoder.finish()])


in_scene = {
    "multisample": {"count": 4},
    "depth_stencil": {"format": "depth24plus", "depth_write_enabled": True, "depth_compare": "less"},
}
corner_layout = {"array_stride": 4, "attributes": [{"format": "float32", "offset": 0, "shader_location": 0}]}
red, green = pipeline("piled", "red", [corner_layout], **in_scene), pipeline("column", "green", **in_scene)
corners = device.create_buffer_with_data(data=struct.pack("4f", 50, 51, 50, 51), usage="VERTEX")
shift = {"buffer": device.create_buffer_with_data(data=struct.pack("f", 50), usage="UNIFORM")}
shift_group = device.create_bind_group(
    layout=red.get_bind_group_layout(0), entries=[{"binding": 2, "resource": shift}]
)
flat, show = pipeline("cover", "red"), pipeline("cover", "show", label="tone map")
simulate = device.create_compute_pipeline(layout="auto", compute={"module": shader})
samples, depth = (
    texture(sample_count=4).create_view(),
    texture(format="depth24plus", sample_count=4).create_view(),
)
scene = texture("RENDER_ATTACHMENT|TEXTURE_BINDING").create_view()
picture = texture("RENDER_ATTACHMENT|COPY_SRC")
window = open_window() if options.window else None
state = device.create_buffer(size=4, usage="STORAGE|COPY_SRC")
arguments = device.create_buffer(size=16, usage="INDIRECT|COPY_DST")
queries = device.create_query_set(type="timestamp", count=2) if options.timestamps else None

recorder = device.create_render_bundle_encoder(
    color_formats=["bgra8unorm"], depth_stencil_format="depth24plus", sample_count=4
)
recorder.set_pipeline(green)
for column in range(32):
    recorder.draw(4, 1, 4, column)
bundle = recorder.finish()


def draw_frame(number):
    step = device.create_buffer(size=4, usage="UNIFORM|COPY_DST")
    queue.write_buffer(step, 0, struct.pack("I", number + 1))
    staging = device.create_buffer_with_data(data=struct.pack("4I", 4, 48, 0, 0), usage="MAP_WRITE|COPY_SRC")
    first = device.create_command_encoder()
    first.copy_buffer_to_buffer(staging, 0, arguments, 0, 16)
    stamps = queries and {
        "query_set": queries,
        "beginning_of_pass_write_index": 0,
        "end_of_pass_write_index": 1,
    }
    compute = first.begin_compute_pass(timestamp_writes=stamps)
    compute.set_pipeline(simulate)
    compute.set_bind_group(0, bind(simulate, {"buffer": state}, {"buffer": step}))
    compute.dispatch_workgroups(1)
    compute.end()
    queue.submit([first.finish()])

    second, third = device.create_command_encoder(), device.create_command_encoder()
    view = (window.get_current_texture() if window else picture).create_view()
    paint(second, view, "wasted <b>")
    second.begin_render_pass(label="only clears", color_attachments=clearing(scene)).end()
    second.push_debug_group("columns")
    render = second.begin_render_pass(
        color_attachments=clearing(samples, resolve_target=scene),
        depth_stencil_attachment={
            "view": depth,
            "depth_load_op": "clear",
            "depth_store_op": "discard",
            "depth_clear_value": 1,
        },
    )
    render.set_bind_group(0, shift_group)
    render.execute_bundles([bundle])
    render.set_pipeline(red)
    render.set_vertex_buffer(0, corners)
    render.set_bind_group(0, shift_group)
    render.draw_indirect(arguments, 0)
    render.end()
    second.pop_debug_group()
    render = third.begin_render_pass(color_attachments=clearing(view))
    render.set_pipeline(show)
    render.set_bind_group(0, bind(show, scene))
    render.draw(3)
    render.end()
    queue.submit([second.finish(), third.finish()])
    step.destroy()
    staging.destroy()
    if window:
        window.present()


for _ in range(12):
    submit_alone("loading")
    time.sleep(options.loading_seconds / 12)
for number in range(options.frames):
    draw_frame(number)

print("features", sorted(device.features))
print("state", queue.read_buffer(state).cast("I")[0])
print(
    "picture", zlib.crc32(queue.read_texture({"texture": picture}, {"bytes_per_row": 4 * SIZE}, picture.size))
)
print("on standard error", file=sys.stderr)
print("an unfinished line", end="", flush=True)
if options.end == "destroy":
    device.destroy()
elif options.end == "_exit":
    os._exit(7)
