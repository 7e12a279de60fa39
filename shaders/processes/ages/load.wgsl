// What the kernels of src/processes/ages/carry.ts share.
#include drainage/routes

const LOW_MASK = (1i << LOAD_BITS) - 1;

fn wantedAt(at: vec2i) -> i32 {
  return min(i32(clamp(read_change(at).x * GROUND_UNITS_PER_M, -2.0 * MAX_GROUND, f32(LOW_MASK))), LOW_MASK);
}

fn capacityAt(at: vec2i) -> i32 {
  return max(wantedAt(at), 0) >> SHARE_BITS;
}
