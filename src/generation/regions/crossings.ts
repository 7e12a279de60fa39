/** Where a parent's rivers and lakes cross the edges of a window. */
import { type CellPoint, meanCellSizeM, type Rect } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import type { HeldRim, Inflow, Share } from '../../core/surroundings.ts';
import { depthOf } from './beds.ts';
import { centreOn } from './lattice.ts';
import type { Pyramid } from './pyramid.ts';
import { type StreamPoint, widthOf } from './streams.ts';

/** The largest so many enter. */
const MOST_INFLOWS = 256;
/** Beside a river that enters, the rim holds its water for at most this share of the way round. */
const HELD_SHARE = 0.02;

interface Crossing extends Pick<StreamPoint, 'levelM' | 'dischargeM3PerS'> {
  /** In the window's cells, from its corner. */
  readonly place: CellPoint;
  readonly enters: boolean;
  readonly areaM2: number;
}

/** A river leaves when it reaches a cell of the rim, and enters when it has passed one. */
function crossingsOf(pyramid: Pyramid, rect: Rect): Crossing[] {
  const { step, phase } = pyramid.lattice;
  const placeOf = ({ x, y }: StreamPoint): CellPoint => [
    x / step[0] - phase[0] - rect.x,
    y / step[1] - phase[1] - rect.y,
  ];
  const depthIn = ([x, y]: CellPoint): number => Math.min(x, y, rect.width - x, rect.height - y) - 1;
  return pyramid.streams(rect).flatMap(({ points, areaM2 }) =>
    points.slice(1).flatMap((point, i) => {
      const [a, b] = [placeOf(points[i]), placeOf(point)];
      const [before, after] = [depthIn(a), depthIn(b)];
      if (before > 0 === after > 0) return [];
      const along = before / (before - after);
      const place = [mix(a[0], b[0], along), mix(a[1], b[1], along)] as const;
      return { ...point, levelM: mix(points[i].levelM, point.levelM, along), place, enters: after > 0, areaM2 };
    }),
  );
}

/** Those of the parent's own, where the window shares its edge. */
function inheritedBy({ parent: { grid, layers }, parent, lattice }: Pyramid, rect: Rect): Crossing[] {
  return (grid.surroundings?.inflows ?? []).flatMap(({ at, ...river }) => {
    const [x, y] = [grid.width, grid.height].map((side, axis) => clamp(Math.floor(at[axis] * side), 1, side - 2) + 0.5);
    const place = [
      x / lattice.step[0] - lattice.phase[0] - rect.x,
      y / lattice.step[1] - lattice.phase[1] - rect.y,
    ] as const;
    const inside = Math.min(place[0], place[1], rect.width - place[0], rect.height - place[1]) > 1;
    return inside ? { ...river, place, enters: true, levelM: layers.levels[parent.indexOf(x - 0.5, y - 0.5)] } : [];
  });
}

/** Clockwise from the north-west. Each side has both of its corners. */
function rimOf({ width, height }: Rect): CellPoint[][] {
  const side = (count: number, cellOf: (i: number) => CellPoint): CellPoint[] =>
    Array.from({ length: count }, (_, i) => cellOf(i));
  return [
    side(width, (i) => [i, 0]),
    side(height, (i) => [width - 1, i]),
    side(width, (i) => [width - 1 - i, height - 1]),
    side(height, (i) => [0, height - 1 - i]),
  ];
}

export function crossingsIn(
  pyramid: Pyramid,
  rect: Rect,
  heights: Float32Array,
): { inflows: Inflow[]; rims: HeldRim[] } {
  const { parent, lattice } = pyramid;
  const crossings = [...crossingsOf(pyramid, rect), ...inheritedBy(pyramid, rect)];
  const entering = crossings
    .filter(({ enters, dischargeM3PerS, levelM }) => enters && dischargeM3PerS > 0 && levelM > parent.seaLevelM)
    .sort((a, b) => b.dischargeM3PerS - a.dischargeM3PerS)
    .slice(0, MOST_INFLOWS);
  const sides = rimOf(rect);
  const rim = sides.flat();
  const grounds = rim.map(([x, y]) => heights[y * rect.width + x]);
  const levels = rim.map(([x, y]) =>
    parent.lakeLevelAt(centreOn(lattice, 0, rect.x + x), centreOn(lattice, 1, rect.y + y)),
  );
  const nearest = ({ place: [x, y] }: Crossing): number => {
    const gaps = rim.map((cell) => Math.hypot(cell[0] + 0.5 - x, cell[1] + 0.5 - y));
    return gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)));
  };
  const cellM = meanCellSizeM(parent.grid) * Math.sqrt(lattice.step[0] * lattice.step[1]);
  const exits = crossings.filter(({ enters }) => !enters).map((exit) => ({ ...exit, index: nearest(exit) }));
  for (const river of entering) {
    const [index, cells] = [nearest(river), widthOf(river.dischargeM3PerS) / cellM];
    const levelM = river.levelM + depthOf(river.dischargeM3PerS) + 0.01 * cellM;
    const others = exits.filter(({ dischargeM3PerS }) => dischargeM3PerS > 0.2 * river.dischargeM3PerS);
    const clear = others.reduce((least, exit) => Math.min(least, Math.abs(exit.index - index) / 2), Infinity);
    for (const way of [1, -1]) {
      for (let away = 0; away <= Math.min(HELD_SHARE * rim.length + cells, clear); away++) {
        const own = (index + way * away + 2 * rim.length) % rim.length;
        if (away > 2 && !(grounds[own] < levelM)) break;
        levels[own] = Math.max(levels[own], levelM);
      }
    }
  }

  const shareOf = (own: number, cells: number): number => (own === 0 ? 0 : own === cells - 1 ? 1 : (own + 0.5) / cells);
  const rims: HeldRim[] = [];
  let first = 0;
  for (const side of sides) {
    for (let from = 0, to = 0; to < side.length; from = ++to) {
      const levelM = levels[first + from];
      while (to + 1 < side.length && levels[first + to + 1] === levelM) to++;
      if (!grounds.slice(first + from, first + to + 1).some((groundM) => groundM < levelM)) continue;
      const ends = [side[from], side[to]].map(([x, y]): Share => [shareOf(x, rect.width), shareOf(y, rect.height)]);
      const [start, end] = ends.sort((a, b) => a[0] + a[1] - b[0] - b[1]);
      rims.push({ from: start, to: end, levelM });
    }
    first += side.length;
  }
  const inflows = entering.map(({ place, dischargeM3PerS, areaM2 }): Inflow => {
    return { at: [clamp(place[0] / rect.width, 0, 1), clamp(place[1] / rect.height, 0, 1)], dischargeM3PerS, areaM2 };
  });
  return { inflows, rims };
}
