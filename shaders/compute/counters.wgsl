// 64-bit sums as (low, high) words. A thread sums in private, and publishes once.
fn add64(sum: vec2u, amount: u32) -> vec2u {
  let low = sum.x + amount;
  return vec2u(low, sum.y + u32(low < amount));
}

fn publish(slot: u32, sum: vec2u) {
  if (all(sum == vec2u(0u))) {
    return;
  }
  let before = atomicAdd(&counterSet[2u * slot], sum.x);
  let high = sum.y + u32(before + sum.x < before);
  if (high != 0u) {
    atomicAdd(&counterSet[2u * slot + 1u], high);
  }
}

// A negative amount takes away, in two's complement.
fn addSigned64(sum: vec2u, amount: i32) -> vec2u {
  return add64(sum, bitcast<u32>(amount)) - vec2u(0u, u32(amount < 0));
}

fn round64(sum: f32) -> vec2u {
  let high = floor(sum * 0x1p-32f);
  return vec2u(u32(sum - high * 0x1p32f + 0.5), u32(high));
}
