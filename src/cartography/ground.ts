/** Reads the slopes and bends of a grid of heights. */
import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';

/** Enough for a percentile to be steady to about 1%. */
const SAMPLES = 200_000;
/** The golden ratio spreads samples evenly, in step with no row or column. */
const GOLDEN = 0.618033988749895;

/** No span that follows a map's size grows past that of this side, so a tile needs only so much of its neighbours. */
const LONGEST_SIDE = 8192;

/** The world that a grid is a tile of, and where in it. What is drawn follows the world, so that tiles match. */
export interface Whole {
  readonly grid: Grid;
  readonly x: number;
  readonly y: number;
  readonly min: number;
  readonly max: number;
  /** The contrasts of masks, by name. Each is fitted once, and then holds for every tile. */
  readonly fitted: Map<string, number>;
}

export class Ground {
  readonly width: number;
  readonly height: number;
  readonly cellM: number;
  /** Spans that follow the map's size are shares of this. */
  readonly side: number;

  constructor(
    readonly grid: Grid,
    readonly heights: Float32Array,
    readonly wrap: boolean,
    readonly seaLevelM = -Infinity,
    private own?: Whole,
  ) {
    this.side = Math.min(Math.max((own?.grid ?? grid).width, (own?.grid ?? grid).height), LONGEST_SIDE);
    this.width = grid.width;
    this.height = grid.height;
    this.cellM = meanCellSizeM(grid);
  }

  get whole(): Whole {
    this.own ??= { grid: this.grid, x: 0, y: 0, ...heightStatistics(this.heights), fitted: new Map() };
    return this.own;
  }

  fitted(name: string, measure: () => number): number {
    const { fitted } = this.whole;
    return fitted.get(name) ?? (fitted.set(name, measure()).get(name) as number);
  }

  /** NaN off the map, as in a void. */
  at(x: number, y: number): number {
    const { width } = this;
    if (y < 0 || y >= this.height) return NaN;
    if (x >= 0 && x < width) return this.heights[y * width + x];
    return this.wrap ? this.heights[y * width + (((x % width) + width) % width)] : NaN;
  }

  /** The rise over one step, from both sides where there are two. */
  rise(x: number, y: number, stepX: number, stepY: number): number {
    const ahead = this.at(x + stepX, y + stepY);
    const behind = this.at(x - stepX, y - stepY);
    if (!Number.isNaN(ahead - behind)) return (ahead - behind) / 2;
    const here = this.heights[y * this.width + x];
    return ahead - here || here - behind || 0;
  }

  /** The tangent of the steepest slope. */
  slope(x: number, y: number, cellSizeM = this.grid.cellSizeM): number {
    const east = this.rise(x, y, 1, 0) / cellSizeM[0];
    const south = this.rise(x, y, 0, 1) / cellSizeM[1];
    return Math.sqrt(east * east + south * south);
  }

  /** How far a cell lies below the middle of the two that are a step to either side. 0 if one is missing. */
  sag(x: number, y: number, stepX: number, stepY: number): number {
    return (this.at(x + stepX, y + stepY) + this.at(x - stepX, y - stepY)) / 2 - this.heights[y * this.width + x] || 0;
  }

  /** The value that this share of the land stays below, among cells where it is above 0. It is 0 if there are none. */
  percentile(share: number, measure: (x: number, y: number, index: number) => number): number {
    const { width, heights } = this;
    const whole = heights.length <= SAMPLES;
    const [land, sea]: number[][] = [[], []];
    for (let i = 0; i < Math.min(heights.length, SAMPLES); i++) {
      const index = whole ? i : Math.floor(((i * GOLDEN) % 1) * heights.length);
      if (Number.isNaN(heights[index])) continue;
      const value = measure(index % width, Math.floor(index / width), index);
      if (value > 0) (heights[index] > this.seaLevelM ? land : sea).push(value);
    }
    const values = Float64Array.from(land.length > 0 ? land : sea).sort();
    return values[Math.min(Math.floor(share * values.length), values.length - 1)] ?? 0;
  }
}

/** The means of square blocks of cells, so that neither side is longer than `side`. */
export function reduced(ground: Ground, side: number): { coarse: Ground; stride: number } {
  const stride = Math.ceil(Math.max(ground.width, ground.height) / side);
  if (stride === 1) return { coarse: ground, stride };
  const [width, height] = [Math.ceil(ground.width / stride), Math.ceil(ground.height / stride)];
  const [sums, counts] = [new Float32Array(width * height), new Uint16Array(width * height)];
  for (let y = 0, index = 0; y < ground.height; y++) {
    const row = Math.floor(y / stride) * width;
    for (let x = 0; x < ground.width; x++, index++) {
      if (Number.isNaN(ground.heights[index])) continue;
      const block = row + Math.floor(x / stride);
      sums[block] += ground.heights[index];
      counts[block]++;
    }
  }
  const [east, south] = ground.grid.cellSizeM;
  const grid: Grid = { width, height, cellSizeM: [east * stride, south * stride] };
  const means = sums.map((sum, block) => sum / counts[block]);
  return { coarse: new Ground(grid, means, ground.wrap, ground.seaLevelM), stride };
}
