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

/** Maps that make drainage work hardest, by name. */
export const HARD_CASES = {
  'all flat': () => 7,
  'a checkerboard of pits': (x, y) => ((x | y) % 2 === 0 ? -((x * 7 + y * 13) % 11) : 20 + ((x * 5 + y) % 3)),
  'nested bowls': (x, y, side) => {
    const ring = Math.round(Math.hypot(x - side / 2, y - side / 2));
    return ring + (ring % 3 === 0 ? 9 : 0);
  },
  'a level spiral': (x, y, side) => (spiralStep(x, y, side) < 0 ? 9 : 0),
  'a falling spiral': (x, y, side) => (spiralStep(x, y, side) < 0 ? side ** 2 : spiralStep(x, y, side)),
  'a spiral that falls inwards': (x, y, side) => (spiralStep(x, y, side) < 0 ? 9 : -spiralStep(x, y, side)),
  'all void': () => NaN,
  'all sea': (x, y) => -1e9 - x - y,
};

/** The steps from its mouth to a cell of a square spiral one cell wide, or −1 in its walls. */
function spiralStep(x, y, side) {
  if (x === 0 && y === 1) return 0;
  const ring = Math.min(x, y, side - 1 - x, side - 1 - y);
  const span = side - 1 - 2 * ring;
  const before = (ring) => 2 * (ring - 1) * (side - ring);
  const [u, v] = [x - ring, y - ring];
  if (ring % 2 === 0) return ring > 0 && u === 0 && v === 1 ? before(ring + 1) : -1;
  if (u === 0 && v === 1) return -1;
  return before(ring) + 1 + (v === 0 ? u : u === span ? span + v : v === span ? 3 * span - u : 4 * span - v);
}

/** Drains a map on a backend and on the CPU, and says which layers differ in any bit. */
export async function drainBoth(lab, backend, map, parameters) {
  const layersOn = async (backend) => {
    const drainage = await lab.drain(backend, map, { parameters });
    const layers = await drainage.read(...lab.DRAINAGE_LAYERS);
    // Water may cross a void, or end in one, and the layers leave those out.
    const [counts, surface] = [
      await backend.read(await drainage.network.accumulate()),
      await backend.read(drainage.network.fields.surface),
    ];
    const routes = await backend.read(drainage.network.fields.routes);
    drainage.destroy();
    const uncounted =
      total(surface, (height) => Number(height > -1e38)) - total(counts, (cells, i) => (routes[i] & 1 ? cells : 0));
    return { ...layers, uncounted };
  };
  const [ours, serial] = [await layersOn(backend), await layersOn(new lab.CpuBackend())];
  const differing = ['filled', 'direction', 'accumulation', 'basins'].filter(
    (name) => !sameBits(ours[name], serial[name]),
  );
  const { accumulation, discharge, uncounted } = ours;
  return {
    ours,
    differing,
    dischargeError:
      largest(discharge, (flow, i) => Math.abs(flow - serial.discharge[i]) || 0) /
      (largest(discharge, (flow) => flow || 0) || 1),
    uncounted,
    largestCatchment: largest(accumulation),
  };
}
