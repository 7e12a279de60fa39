// amount × fraction ÷ 2³², rounded up or down by random bits. The product takes 48 bits, so it is split.
fn portion(amount: vec4u, fraction: vec4u, bits: vec4u) -> vec4u {
  let half = vec4u(16u);
  let low = vec4u(0xffffu);
  let share = (fraction >> half) + (((fraction & low) + (bits & low)) >> half);
  return (amount >> half) * share + (((amount & low) * share + (bits >> half)) >> half);
}
