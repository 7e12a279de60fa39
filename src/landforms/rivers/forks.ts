/** Drainage takes one arm of a delta. The others are added here, each with a share of the water. */

import type { RiverPoint } from '../../drainage/rivers.ts';
import { STEP_X, STEP_Y } from '../../drainage/routes.ts';
import { areaAt, levelAt } from '../../drainage/snapshot.ts';
import type { MetrePoint } from './line.ts';
import { reachBelow, type TracedDrainage, type TracedReach } from './traced-reaches.ts';
import type { Delta } from './waterways.ts';

/** A cell and its neighbours, the nearest first. */
const AROUND = [[0, 0], ...[0, 2, 4, 6, 1, 3, 5, 7].map((k) => [STEP_X[k], STEP_Y[k]])];
const BRANCH_SHARE = 0.42;
/** An arm whose bed stands above the fork by this share of the relief has silted up. */
const SILTED = 0.001;

/** The cells of an arm, up to the first in the sea; none if it does not get there. */
function cellsOf(arm: readonly MetrePoint[], { land, lattice, lakeAt }: TracedDrainage): number[] {
  const cells: number[] = [];
  const met = new Set<number>();
  const touches = (a: number, b: number): boolean =>
    [0, 1, 2, 3, 4, 5, 6, 7].some((k) => lattice.neighbour(a, k) === b);
  for (const place of arm) {
    const cell = land.cellAt(place);
    if (met.has(cell)) continue;
    met.add(cell);
    if (!land.isDry(cell) || lakeAt[cell]) return land.isSea(cell) ? [...cells, cell] : [];
    if (cells.length > 1 && touches(cells[cells.length - 2], cell)) cells.pop();
    cells.push(cell);
    const sea = [0, 2, 4, 6].map((k) => lattice.neighbour(cell, k)).find((other) => land.isSea(other));
    if (sea !== undefined) return [...cells, sea];
  }
  return [];
}

function withLess(tracedReach: TracedReach, flow: number): TracedReach {
  const flows = tracedReach.flows.map((own) => Math.max(own - flow, 0));
  return { ...tracedReach, kind: 'distributary', flows, dischargeM3PerS: flows[flows.length - 1] };
}

/** Adds the part of an arm below where it last touches a river. */
function addBranch(tracedReaches: TracedReach[], arm: readonly MetrePoint[], traced: TracedDrainage): void {
  const { land, snapshot } = traced;
  const { width } = land.grid;
  const points = cellsOf(arm, traced).map(
    (cell): RiverPoint => [
      cell % width,
      Math.floor(cell / width),
      Math.max(levelAt(snapshot, cell) ?? land.heights[cell], land.seaM),
    ],
  );
  const banks = new Set(points.flatMap(([x, y]) => AROUND.map(([east, south]) => (y + south) * width + x + east)));
  const near = new Map<number, { tracedReach: TracedReach; index: number }>();
  for (const tracedReach of tracedReaches) {
    for (let index = 0; index < tracedReach.points.length - 1; index++) {
      const cell = tracedReach.points[index][1] * width + tracedReach.points[index][0];
      if (banks.has(cell)) near.set(cell, { tracedReach, index });
    }
  }
  const besides = points
    .slice(0, -1)
    .map(([x, y]) => AROUND.flatMap(([east, south]) => near.get((y + south) * width + x + east) ?? []));
  const first = besides.findLastIndex((own) => own.length > 0);
  if (first < 0 || points.length - first < 3) return;
  const [{ tracedReach, index }] = besides[first];
  const fork = tracedReach.points[index];
  const below: TracedReach[] = [];
  for (let next = reachBelow(tracedReaches, tracedReach); next; next = reachBelow(tracedReaches, next))
    below.push(next);
  const course = points.slice(first);
  const open = course.every(([, , levelM]) => levelM <= fork[2] + SILTED * land.scale.reliefM);
  if (index === 0 || !open || (below.at(-1) ?? tracedReach).end !== 'sea') return;

  const flow = BRANCH_SHARE * Math.min(...tracedReach.flows.slice(index), ...below.map((own) => own.flows[0]));
  const upstreamAreaM2 = areaAt(
    traced.snapshot,
    tracedReach.points[index][1] * land.grid.width + tracedReach.points[index][0],
  );
  const [lowerId, branchId] = [tracedReaches.length + 1, tracedReaches.length + 2];
  let levelM = fork[2];
  const falling = course.map(([x, y, own]): RiverPoint => {
    levelM = Math.min(levelM, own);
    return [x, y, levelM];
  });
  tracedReaches[tracedReach.id - 1] = {
    ...tracedReach,
    points: tracedReach.points.slice(0, index + 1),
    flows: tracedReach.flows.slice(0, index + 1),
    dischargeM3PerS: tracedReach.flows[index],
    upstreamAreaM2,
    end: 'river',
    endId: lowerId,
  };
  for (const own of below) tracedReaches[own.id - 1] = withLess(own, flow);
  tracedReaches.push(
    withLess(
      { ...tracedReach, id: lowerId, points: tracedReach.points.slice(index), flows: tracedReach.flows.slice(index) },
      flow,
    ),
    {
      ...tracedReach,
      id: branchId,
      kind: 'distributary',
      points: [fork, ...falling],
      flows: [fork, ...falling].map(() => flow),
      dischargeM3PerS: flow,
      upstreamAreaM2,
      end: 'sea',
      endId: undefined,
    },
  );
}

export function withForks(traced: TracedDrainage, deltas: readonly Delta[]): TracedReach[] {
  const tracedReaches = [...traced.tracedReaches];
  for (const arm of deltas.flat()) addBranch(tracedReaches, arm, traced);
  return tracedReaches;
}
