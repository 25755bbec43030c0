"""Draws one picture in three passes, each in a submit of its own, under the labels that it is given."""

import sys
import time

import wgpu

SHADER = """
@vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1);
}
@fragment fn scene() -> @location(0) vec4f { return vec4f(1); }
@fragment fn blur() -> @location(0) vec4f { return vec4f(0.5); }
"""

device = wgpu.gpu.request_adapter_sync().request_device_sync()
module = device.create_shader_module(code=SHADER)
target = device.create_texture(size=(16, 16, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT")
attachment = {"view": target.create_view(), "load_op": "load", "store_op": "store"}
for label, entry_point in zip(sys.argv[1:], ["scene", "blur", "blur"], strict=True):
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": "corner"},
        fragment={"module": module, "entry_point": entry_point, "targets": [{"format": target.format}]},
    )
    encoder = device.create_command_encoder()
    drawing = encoder.begin_render_pass(label=label, color_attachments=[attachment])
    time.sleep(0.01)
    drawing.set_pipeline(pipeline)
    drawing.draw(3)
    drawing.end()
    device.queue.submit([encoder.finish()])
