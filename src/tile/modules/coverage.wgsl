// How much of four pixels in a row a command covers, as the rasterize stage left it.

#import "../elements.layout"
#import "../pass.layout"
#import "elements.wgsl"
#import "samples.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

@group(0) @binding(BINDING_SLICES) var<storage, read> slices: array<PackedSlice>;

// The thread's word of the coverage, or of the masks.
fn load_plane(command: Command, offset: u32, thread: u32) -> vec4u {
  let place = thread - 4u * command.rows.first;
  if place >= 4u * command.rows.count { return vec4u(); }
  return unpack_halves(slices[command.first_slice + offset + place]);
}

fn coverage_of(command: Command, thread: u32) -> vec4f {
  if command.slice_count == 0u { return vec4f(1.0); }
  return vec4f(load_plane(command, 0u, thread)) / FULL_COVERAGE;
}

// For each pixel, the samples that are inside. Only a seamless draw keeps them, and any other claims them all.
fn masks_of(command: Command, thread: u32) -> vec4u {
  if command.slice_count == 0u || !has(command.flags, DRAW_SEAMLESS) { return vec4u(ALL_SAMPLES); }
  return load_plane(command, MASKS_OFFSET, thread);
}
