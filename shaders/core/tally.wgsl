// 64-bit sums as (low, high) words. A thread sums in private, and publishes once.
fn add64(sum: vec2u, amount: u32) -> vec2u {
  let low = sum.x + amount;
  return vec2u(low, sum.y + u32(low < amount));
}

fn publish(slot: u32, sum: vec2u) {
  if (all(sum == vec2u(0u))) {
    return;
  }
  let before = atomicAdd(&tally[2u * slot], sum.x);
  let high = sum.y + u32(before + sum.x < before);
  if (high != 0u) {
    atomicAdd(&tally[2u * slot + 1u], high);
  }
}
