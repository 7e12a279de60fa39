/** A map whose height at (x, y) is `heightAt(x, y)`. */
export function mapOf(width, height, cellSizeM, heightAt) {
  const heights = Float32Array.from({ length: width * height }, (_, i) => heightAt(i % width, Math.floor(i / width)));
  return { grid: { width, height, cellSizeM: Array.isArray(cellSizeM) ? cellSizeM : [cellSizeM, cellSizeM] }, heights };
}

/** Storm with nothing but the flow of water. */
export const WATER_ONLY = { raining: false, evaporationMmPerHour: 0, acceleration: 0, slumping: 0 };

export function sameBits(a, b) {
  const [x, y] = [a, b].map((values) => new Uint8Array(values.buffer));
  return x.length === y.length && x.every((byte, i) => byte === y[i]);
}

export function largest(values, measure = (value) => value) {
  return values.reduce((most, value, i) => Math.max(most, measure(value, i)), -Infinity);
}

export function total(values, measure = (value) => value) {
  return values.reduce((sum, value, i) => sum + measure(value, i), 0);
}
