/** The level of all water, and the way that it runs. */
import { COVER_SHIFT, COVERS } from '../../climate/habitat.ts';
import { discard } from '../../core/discard.ts';
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { STEP_X, STEP_Y } from '../../drainage/routes.ts';
import { depthOf } from '../../generation/regions/beds.ts';
import { nearestShare } from '../../landforms/rivers/line.ts';
import { riverWidthM } from '../../landforms/rivers/parameters.ts';
import type { River } from '../../landforms/rivers/river-map.ts';
import type { Mask } from './masks-ground.ts';
import type { ExportSource } from './source.ts';

/** Storm's water counts from this depth, in cell sides, as in the `water` mask. */
const FILM_CELLS = 0.006;
/** So that the widest river on the finest grid takes bounded time. */
const MAX_HALF_WIDTH_CELLS = 48;
/** The speed of a full channel in the flow map, in m/s, and Manning's roughness of a natural bed. */
const [FASTEST, ROUGHNESS] = [4, 0.04];

/** A point of a river's surface. Its place is in cells. */
export interface WaterPoint {
  readonly x: number;
  readonly y: number;
  readonly levelM: number;
  readonly widthM: number;
  readonly depthM: number;
}

/** A stretch of water that runs one way. */
export interface Stream extends Pick<River, 'dischargeM3PerS' | 'slope'> {
  readonly line: readonly WaterPoint[];
  /** What its spline says of it. */
  readonly properties: Readonly<Record<string, unknown>>;
}

/** Its water never rises downstream, and meets the sea or a lake at their level. It is cut where it crosses a seam. */
export function surfaceOf({ width }: Grid, { points, flows, end }: River): WaterPoint[][] {
  const parts: WaterPoint[][] = [];
  let levelM = Infinity;
  for (const [index, [x, y, bedM]] of points.entries()) {
    const depthM = depthOf(flows[index]);
    const standing = index === points.length - 1 && (end === 'sea' || end === 'lake');
    levelM = Math.min(levelM, bedM + (standing ? 0 : depthM));
    if (!(Math.abs(x - points[index - 1]?.[0]) < width / 2)) parts.push([]);
    parts[parts.length - 1].push({ x, y, levelM, depthM, widthM: riverWidthM(flows[index], 1) });
  }
  return parts.filter(({ length }) => length > 1);
}

/** `names` are by a reach's id. */
export function streamsOf(grid: Grid, rivers: readonly River[], names?: ReadonlyMap<number, string>): Stream[] {
  return rivers.flatMap((river) => {
    const { id, end, endId, dischargeM3PerS, slope } = river;
    const properties = { id, name: names?.get(id), end, endId };
    return surfaceOf(grid, river).map((line) => ({ line, dischargeM3PerS, slope, properties }));
  });
}

function eachWithin(
  { width, height }: Grid,
  x: number,
  y: number,
  reach: number,
  visit: (cell: number, x: number, y: number) => void,
): void {
  for (let row = Math.max(Math.ceil(y - reach), 0); row <= Math.min(y + reach, height - 1); row++)
    for (let column = Math.max(Math.ceil(x - reach), 0); column <= Math.min(x + reach, width - 1); column++)
      if ((column - x) ** 2 + (row - y) ** 2 <= reach ** 2) visit(row * width + column, column, row);
}

/** The lakes' levels, and as the rivers' their beds. The rivers' cells are listed. */
async function standingLevels(source: ExportSource): Promise<{ levels: Float32Array; rivers: number[] }> {
  const levels = (await source.lakeLevels()).slice();
  source.release?.();
  const [habitats, rivers] = [await source.habitats(), [] as number[]];
  for (let cell = 0; cell < levels.length; cell++) {
    const cover = habitats[cell] >>> COVER_SHIFT;
    if (cover === COVERS.RIVER) rivers.push(cell);
    else if (cover !== COVERS.LAKE) levels[cell] = NaN;
  }
  source.release?.();
  return { levels, rivers };
}

/** In metres, and NaN where it is dry. Rivers follow the cells that they are routed through, at their true width. */
export async function waterSurface(source: ExportSource): Promise<Float32Array> {
  const { grid, settings } = source;
  const [{ width }, cellM, { seaLevelM = -Infinity }] = [grid, meanCellSizeM(grid), settings];
  const { levels, rivers } = await standingLevels(source);
  const flows = await source.discharge().then((discharge) => rivers.map((cell) => discharge[cell]));
  source.release?.();
  for (const [index, cell] of rivers.entries()) levels[cell] += depthOf(flows[index]);
  const directions = await source.drainageLayer('direction');
  const below = (cell: number): number => {
    const k = 31 - Math.clz32(directions[cell]);
    return k < 0
      ? cell
      : (Math.floor(cell / width) + STEP_Y[k]) * width + (((cell % width) + STEP_X[k] + width) % width);
  };
  const isRiver = new Uint8Array(levels.length);
  for (const cell of rivers) isRiver[cell] = 1;
  for (let first = 0; first < levels.length; first++) {
    if (Number.isNaN(levels[first])) continue;
    for (
      let cell = first, next = below(cell);
      isRiver[next] && levels[next] > levels[cell];
      cell = next, next = below(cell)
    )
      levels[next] = levels[cell];
  }
  discard([isRiver.buffer]);
  source.release?.();

  const heights = await source.heights();
  for (const [index, cell] of rivers.entries()) {
    levels[cell] = Math.max(levels[cell], heights[cell]);
    const reach = Math.min(riverWidthM(flows[index], 1) / 2 / cellM, MAX_HALF_WIDTH_CELLS);
    eachWithin(grid, cell % width, Math.floor(cell / width), reach, (other) => {
      if (Number.isNaN(levels[other]) && heights[other] < levels[cell]) levels[other] = levels[cell];
    });
  }
  const depths = await source.water?.();
  for (let cell = 0; cell < levels.length; cell++) {
    if (heights[cell] <= seaLevelM) levels[cell] = seaLevelM;
    else if (depths && depths[cell] > FILM_CELLS * cellM && !(levels[cell] > heights[cell] + depths[cell]))
      levels[cell] = heights[cell] + depths[cell];
  }
  return levels;
}

/** With `southward`, green runs south. Larger rivers lie over smaller ones. */
export function flowMap(grid: Grid, streams: readonly Stream[], southward: boolean): Mask {
  const [{ width, height, cellSizeM }, cellM] = [grid, meanCellSizeM(grid)];
  const data = new Uint8Array(3 * width * height).fill(128);
  for (let blue = 2; blue < data.length; blue += 3) data[blue] = 0;
  for (const { line, slope } of streams.toSorted((a, b) => a.dischargeM3PerS - b.dischargeM3PerS)) {
    for (const [index, to] of line.slice(1).entries()) {
      const from = line[index];
      const [eastM, southM] = [(to.x - from.x) * cellSizeM[0], (to.y - from.y) * cellSizeM[1]];
      const speed = clamp((to.depthM ** (2 / 3) * Math.sqrt(slope || 0)) / ROUGHNESS, 0.2, FASTEST) / FASTEST;
      const perM = (127 * speed) / (Math.hypot(eastM, southM) || 1);
      const colour = [128.5 + perM * eastM, 128.5 + (southward ? perM : -perM) * southM, 255 * speed + 0.5];
      const [half, length] = [
        clamp(to.widthM / 2 / cellM + 0.5, 1.5, MAX_HALF_WIDTH_CELLS),
        Math.hypot(to.x - from.x, to.y - from.y),
      ];
      eachWithin(grid, (from.x + to.x) / 2, (from.y + to.y) / 2, half + length / 2, (cell, x, y) => {
        const share = nearestShare([x, y], [from.x, from.y], [to.x, to.y]);
        if (Math.hypot(from.x + share * (to.x - from.x) - x, from.y + share * (to.y - from.y) - y) <= half)
          data.set(colour, 3 * cell);
      });
    }
  }
  return { width, height, channels: 3, data, scale: describeFlowMap(southward) };
}

export function describeFlowMap(southward: boolean): string {
  return `Red is east and green is ${southward ? 'south' : 'north'}: (value − 128) / 127 × ${FASTEST} m/s. Blue is the speed, and 0 in still water.`;
}
