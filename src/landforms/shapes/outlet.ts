/** Finds the way out of a lake or a valley that needs the least digging. */
import type { Heightmap } from '../../core/heightmap.ts';
import { leastDigging } from '../rivers/least-digging.ts';
import { angleOf, distance, distanceToLine, type MetrePoint, simplifyLine, toward } from '../rivers/line.ts';
import type { Mould } from './plan.ts';

function isInside([x, y]: MetrePoint, ring: readonly MetrePoint[]): boolean {
  let inside = false;
  for (let i = 1; i < ring.length; i++) {
    const [a, b] = [ring[i - 1], ring[i]];
    if (y < a[1] !== y < b[1] && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1])) inside = !inside;
  }
  return inside;
}

/**
 * From within the lake, over its shore, to the last ground that stands above it. `map` is a coarse copy of the whole
 * map. Undefined if none of the shore is on it.
 */
export function findOutlet(map: Heightmap, { line, levelsM, p }: Mould, seaLevelM: number): MetrePoint[] | undefined {
  const [[levelM], [cellM]] = [levelsM, map.grid.cellSizeM];
  const way = leastDigging(map, {
    starts: line,
    levelM,
    walkingM: p.freeboardM,
    seaLevelM,
    barred: (place) => isInside(place, line),
  });
  if (way.length === 0) return undefined;
  const shore = line.reduce((best, own) => (distance(own, way[0].place) < distance(best, way[0].place) ? own : best));
  const damM = p.wanderM + p.floorM + p.sideM[0];
  const needed = way.findLastIndex(
    ({ place, heightM }) => heightM > levelM - p.freeboardM || distance(place, shore) < damM,
  );
  const path = simplifyLine([shore, ...way.slice(1, needed + 3).map(({ place }) => place)], 0.8 * cellM);
  const around = Array.from({ length: 16 }, (_, k) => toward(shore, (k * Math.PI) / 8, 2 * p.wanderM));
  const [east, south] = [0, 1].map((axis) =>
    around.reduce((sum, own) => sum + Number(isInside(own, line)) * (own[axis] - shore[axis]), 0),
  );
  const whole = [toward(shore, Math.atan2(south, east), 2 * p.wanderM + cellM), ...path];
  // It must pass the edge of the map, which lies beyond the middle of a coarse cell.
  const [before, last] = whole.slice(-2);
  return [...whole, toward(last, angleOf(before, last), 2 * cellM)];
}

/** From a valley's lower end to the last ground that stands above it. Undefined if there is none. */
export function findGorge(map: Heightmap, { line, levelsM, p }: Mould, seaLevelM: number): MetrePoint[] | undefined {
  const end = levelsM[0] < levelsM[levelsM.length - 1] ? 0 : line.length - 1;
  const [start, levelM, [cellM]] = [line[end], levelsM[end], map.grid.cellSizeM];
  const barred = (place: MetrePoint): boolean =>
    distanceToLine(place, line) < Math.min(p.sideM[0], 0.9 * distance(place, start));
  const way =
    levelM > seaLevelM
      ? leastDigging(map, { starts: [start], levelM, walkingM: 0.02 * p.sideM[0], seaLevelM, barred })
      : [];
  const needed = way.findLastIndex(({ heightM }) => heightM > levelM);
  if (needed < 0 || way.length < 2) return undefined;
  const path = simplifyLine([start, ...way.slice(1, needed + 3).map(({ place }) => place)], 1.2 * cellM);
  const [before, last] = path.slice(-2);
  return [...path, toward(last, angleOf(before, last), 2 * cellM)];
}
