// How the threads of a dispatch share a stage's input.

#import "../pass.layout"

// Each stage is a grid-stride loop, so any dispatch size gives the same result.
struct Thread {
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
}

fn stride(thread: Thread) -> u32 { return thread.workgroups.x * THREADS; }

// A stage with little input takes as long as its slowest thread, so several threads, its lanes, share
// each element. There are 1 << shift of them, and their number never changes the result.
struct Lanes {
  first_element: u32,
  stride: u32,
  lane: u32,
  shift: u32,
}

fn lane_shift(elements: u32, wanted_threads: u32) -> u32 {
  return firstLeadingBit(clamp(wanted_threads / max(elements, 1u), 1u, MOST_LANES));
}

fn assign_lanes(id: u32, thread: Thread, elements: u32, wanted_threads: u32) -> Lanes {
  let shift = lane_shift(elements, wanted_threads);
  return Lanes(id >> shift, stride(thread) >> shift, id & ((1u << shift) - 1u), shift);
}
