// The uniform that every stage reads, and the window of tiles that it names.

#import "../pass.layout"

@group(0) @binding(BINDING_PASS) @dynamic_offset var<uniform> config: Pass;

fn pool_capacity(pool: u32) -> u32 { return config.capacity[pool / 4u][pool % 4u]; }
fn pool_element_work(pool: u32) -> f32 { return config.element_work[pool / 4u][pool % 4u]; }

fn window_tile_count() -> u32 { return (config.window.z - config.window.x) * (config.window.w - config.window.y); }

fn window_index(tile: vec2u) -> u32 {
  return (tile.y - config.window.y) * (config.window.z - config.window.x) + tile.x - config.window.x;
}

fn window_position(index: u32) -> vec2u {
  let width = config.window.z - config.window.x;
  return config.window.xy + vec2u(index % width, index / width);
}
