import { fractal } from '../../src/core/noise.ts';
import { crossedVoids } from '../../src/drainage/condition.ts';
import { mapOf } from './maps.ts';

/** Noise, with pits everywhere and no valleys. */
export function noisyIsland(side, seed) {
  return mapOf(side, side, 16_000 / side, (x, y) => {
    const [u, v] = [x / side, y / side];
    return 260 * (1 - 5.5 * ((u - 0.5) ** 2 + (v - 0.5) ** 2) + 0.6 * fractal(5 * u, 5 * v, 5, 0.5, seed)) - 30;
  });
}

export function lengthOf(points) {
  return points.reduce((sum, [x, y], i) => (i ? sum + Math.hypot(x - points[i - 1][0], y - points[i - 1][1]) : 0), 0);
}

export function sinuosity(points) {
  return lengthOf(points) / lengthOf([points[0], points.at(-1)]);
}

/** The dry cells that are lower than all eight neighbours. */
export function wells({ grid: { width }, heights }, seaM = 0) {
  const around = [-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1];
  const inside = (i) => i % width > 0 && i % width < width - 1;
  return [...heights.keys()].filter(
    (i) => inside(i) && heights[i] > seaM && around.every((step) => heights[i + step] > heights[i]),
  );
}

/** The steepest slope between two dry neighbours. */
export function steepest({ grid: { width, cellSizeM }, heights }) {
  const slope = (i, j) => (heights[i] > 0 && heights[j] > 0 ? Math.abs(heights[i] - heights[j]) / cellSizeM[0] : 0);
  return heights.reduce((most, _, i) => Math.max(most, slope(i, i + width), (i + 1) % width ? slope(i, i + 1) : 0), 0);
}

/** The faces between dry neighbours that have become steeper than 50°, by more than a slope of a half. */
export function walls(before, { grid: { width, cellSizeM }, heights }) {
  const slope = (own, i, j) => Math.abs(own[i] - own[j]) / cellSizeM[0];
  const isWall = (i, j) =>
    heights[i] > 0 && heights[j] > 0 && slope(heights, i, j) > Math.max(1.2, slope(before.heights, i, j) + 0.5);
  return [...heights.keys()].filter((i) => isWall(i, i + width) || ((i + 1) % width > 0 && isWall(i, i + 1)));
}

function crossings(rivers, width) {
  const turn = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
  const squares = new Map();
  const found = [];
  for (const { id, points } of rivers) {
    for (let i = 1; i < points.length; i++) {
      const [a, b] = [points[i - 1], points[i]];
      if (Math.abs(a[0] - b[0]) > width / 2) continue;
      for (let y = Math.floor(Math.min(a[1], b[1])); y <= Math.max(a[1], b[1]); y++) {
        for (let x = Math.floor(Math.min(a[0], b[0])); x <= Math.max(a[0], b[0]); x++) {
          const pieces = squares.get(y * 1e4 + x) ?? [];
          for (const [c, d, other] of pieces) {
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
              found.push(`${id} crosses ${other} at ${a}`);
          }
          squares.set(y * 1e4 + x, [...pieces, [a, b, id]]);
        }
      }
    }
  }
  return found;
}

/** Every way in which the rivers of a map break the rules. It shares no code with what draws them. */
export function riverFaults({ grid, heights }, { rivers, lakes }, { seaM = 0, edges = true } = {}) {
  const { width, height } = grid;
  const groundAt = ([x, y]) => heights[Math.round(y) * width + Math.round(x)];
  const startingAt = new Map();
  for (const river of rivers)
    startingAt.set(`${river.points[0]}`, [...(startingAt.get(`${river.points[0]}`) ?? []), river]);
  const holes = new Set(crossedVoids(grid, heights).flatMap((cells) => [...cells]));
  const inHole = ([x, y]) => holes.has(Math.round(y) * width + Math.round(x));
  const faults = crossings(rivers, width);
  for (const river of rivers) {
    const { id, points, end, endId } = river;
    const fault = (text) => faults.push(`${river.kind} ${id} at ${points[0].slice(0, 2).map(Math.round)} ${text}`);
    const last = points.at(-1);
    if (!points.flat().every(Number.isFinite)) fault('has a place that is no number');
    if (points.some((point, i) => i > 0 && point[2] > points[i - 1][2])) fault('rises');
    const halves = points
      .slice(1, -1)
      .map(([x, y], i) => [Math.abs(x - points[i][0]) > 2 ? x : (x + points[i][0]) / 2, (y + points[i][1]) / 2]);
    if ([...points.slice(0, -1), ...halves].some((point) => !(groundAt(point) > seaM) && !inHole(point)))
      fault('runs over the sea');
    if (end === 'sea' && !(groundAt(last) <= seaM)) fault('ends short of the sea');
    if (end === 'lake' && last[2] !== lakes[endId - 1].levelM) fault('misses its lake');
    const besideVoid = [-1, 0, 1].some((i) =>
      [-1, 0, 1].some((j) => Number.isNaN(groundAt([last[0] + i, last[1] + j]))),
    );
    const atEdge = besideVoid || Math.min(last[0], last[1], width - 1 - last[0], height - 1 - last[1]) < 0.5;
    if (end === 'edge' && !(edges && atEdge)) fault('ends at the edge, or nowhere');
    if (end !== 'river') continue;
    const below = startingAt.get(`${last}`) ?? [];
    if (!below.some((own) => own.id === endId)) fault('misses the river that it joins');
    if (below.length > 1 && below.some(({ kind }) => kind !== 'distributary')) fault('forks outside a delta');
    const given = rivers.reduce(
      (sum, own) => sum + (own.end === 'river' && own.endId === endId ? own.dischargeM3PerS : 0),
      0,
    );
    const carried = below.reduce((sum, own) => sum + own.dischargeM3PerS, 0);
    // Only a pool, where the water stands above the ground, can take any.
    const pooled = below.some((own) =>
      own.points.slice(0, -1).some((point, i) => point[2] === own.points[i + 1][2] && point[2] > groundAt(point)),
    );
    if (carried < given * (1 - 1e-5) && !pooled) fault(`shrinks from ${given} to ${carried}`);
  }
  return faults;
}
