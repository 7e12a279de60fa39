import type { ClimateParameters } from '../../climate/parameters.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { pick } from '../../domain/parameters.ts';
import { DRAIN_PARAMETERS, drain } from '../../drainage/drainage.ts';
import { readReceivers } from '../../drainage/receivers.ts';
import type { RiverPoint } from '../../drainage/rivers.ts';
import type { Earthworks } from './earthworks.ts';
import type { Land } from './land.ts';
import { distance, type MetrePoint } from './line.ts';
import { startsOf, type TracedDrainage, type TracedReach, traceReaches } from './traced-reaches.ts';
import type { Course } from './waterways.ts';

/** A larger map is drained at this size to plan on, which finds the same rivers in a small part of the time. */
const SNAPSHOT_CELLS = 2048;
/** A new river meets an old one within this many of the snapshot's cells. */
const MEETING_CELLS = 1.6;

/** The lowest cell of each block, which keeps valleys open, and where in the block it lies. */
function lowestOfBlocks({ grid, heights }: Land, stride: number): Heightmap & { cells: Uint32Array } {
  const [width, height] = [grid.width, grid.height].map((side) => Math.ceil(side / stride));
  const lows = new Float32Array(width * height).fill(Infinity);
  const cells = new Uint32Array(lows.length);
  for (let y = 0; y < grid.height; y++) {
    for (let x = 0, block = Math.floor(y / stride) * width; x < grid.width; x += stride, block++) {
      for (let cell = y * grid.width + x, end = cell + Math.min(stride, grid.width - x); cell < end; cell++) {
        if (heights[cell] >= lows[block] || Number.isNaN(lows[block])) continue;
        lows[block] = heights[cell];
        cells[block] = cell;
      }
    }
  }
  const wider = ([x, y]: readonly [number, number]): [number, number] => [stride * x, stride * y];
  const georeference = grid.georeference && { ...grid.georeference, step: wider(grid.georeference.step) };
  return { grid: { width, height, cellSizeM: wider(grid.cellSizeM), georeference }, heights: lows, cells };
}

/** The rivers and lakes that a map has already, which new works must respect. */
export class ExistingWater {
  /** In the map's own cells. */
  readonly tracedReaches: readonly TracedReach[];
  /** The side of the snapshot's cells. */
  readonly stepM: number;
  private readonly rivers = new Map<number, MetrePoint[]>();

  private constructor(
    private readonly land: Land,
    private readonly traced: TracedDrainage,
    /** Of any of the snapshot's cells. */
    private readonly receiverOf: (cell: number) => number,
    /** The map's cell that one of the snapshot's stands for. */
    private readonly cellOf: (snapshotCell: number) => number,
  ) {
    const { width } = land.grid;
    const onMap = ([x, y, levelM]: RiverPoint): RiverPoint => {
      const cell = cellOf(y * traced.land.grid.width + x);
      return [cell % width, Math.floor(cell / width), levelM];
    };
    this.tracedReaches = traced.tracedReaches.map((tracedReach) => ({
      ...tracedReach,
      points: tracedReach.points.map(onMap),
    }));
    this.stepM = traced.land.cellM;
  }

  static async snapshot(
    works: Earthworks,
    parameters: ClimateParameters,
    courses: readonly Course[],
    /** Only a river that is drawn may stop on dry land, and need `downhill`. */
    forDrawing = false,
  ): Promise<ExistingWater> {
    const { land, scheduler, signal } = works;
    const { width, height } = land.grid;
    // A side must keep eight cells, and the last block of each must be whole enough to stand for its place.
    const stride = Math.max(
      Math.min(Math.ceil(Math.sqrt(width * height) / SNAPSHOT_CELLS), Math.floor(Math.min(width, height) / 8)),
      1,
    );
    const blocks = stride > 1 ? lowestOfBlocks(land, stride) : undefined;
    // Earthworks must reckon with every pool that the ground really holds.
    const asItIs = { ...pick(DRAIN_PARAMETERS, parameters), lakeNoiseRatio: 0, breachDepthM: 0 };
    const options = { parameters: asItIs, signal, sliceMs: scheduler.sliceMs };
    const drainage = await drain(scheduler.backend, blocks ?? land, options);
    try {
      const snapshot = await drainage.snapshot(startsOf(drainage.grid, courses));
      const traced = traceReaches(snapshot, (blocks ?? land).heights, land.scale, courses);
      return new ExistingWater(
        land,
        traced,
        forDrawing ? await readReceivers(drainage.network) : () => -1,
        (cell) => blocks?.cells[cell] ?? cell,
      );
    } finally {
      drainage.destroy();
    }
  }

  /** From now on, new rivers join this one. */
  addRiver(line: readonly MetrePoint[]): void {
    for (const place of line.map((own) => this.land.nearestCopy(own))) {
      const square = this.squareOf(place);
      if (!this.rivers.get(square)?.push(place)) this.rivers.set(square, [place]);
    }
  }

  /** The nearest point of a river, if one is close enough to meet. */
  riverAt(place: MetrePoint): MetrePoint | undefined {
    let [nearest, least]: [MetrePoint | undefined, number] = [undefined, MEETING_CELLS * this.stepM];
    for (let k = 0; k < 9; k++) {
      for (const other of this.rivers.get(this.squareOf(place) + (Math.floor(k / 3) - 1) * 2 ** 14 + (k % 3) - 1) ??
        []) {
        if (distance(place, other) < least) [nearest, least] = [other, distance(place, other)];
      }
    }
    return nearest;
  }

  /** The share of a line that has a river within a distance of it. */
  shareBeside(line: readonly MetrePoint[], withinM: number): number {
    const others = [...this.rivers.values()].map(([place]) => place);
    const samples = line.filter((_, i) => i % Math.ceil(line.length / 16) === 0);
    return samples.filter((place) => others.some((other) => distance(place, other) < withinM)).length / samples.length;
  }

  /** The level of the lake over a place, if there is one of at least this area. */
  lakeAt(place: MetrePoint, leastAreaM2 = 0): number | undefined {
    const { land, lakes, lakeAt } = this.traced;
    const lake = lakes[lakeAt[land.cellAt(place)] - 1];
    return lake && lake.areaM2 >= leastAreaM2 ? lake.levelM : undefined;
  }

  /** The way that water takes from a place, to its end. */
  downhill(place: MetrePoint): MetrePoint[] {
    const { land } = this.traced;
    const way = [place];
    for (let cell = land.cellAt(this.land.nearestCopy(place)); cell >= 0; ) {
      cell = this.receiverOf(cell);
      if (cell >= 0) way.push(this.land.nearestCopy(this.land.centreOf(this.cellOf(cell)), way.at(-1)));
    }
    return way;
  }

  private squareOf([east, south]: MetrePoint): number {
    const side = MEETING_CELLS * this.stepM;
    return Math.floor(south / side) * 2 ** 14 + Math.floor(east / side);
  }
}
