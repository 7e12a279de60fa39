/** What finer ground is made from: part of a map, with its drainage, on the host. */
import { type Grid, isWhole, type Rect, sharedRect, wholeRect } from '../../core/grid.ts';
import type { HeightStatistics } from '../../core/heightmap.ts';
import { extendedOverVoids } from '../../core/inner-voids.ts';
import { clamp } from '../../core/math.ts';
import { cropped } from '../../core/raster.ts';
import type { Drainage } from '../../drainage/drainage.ts';
import { shoalM } from '../../drainage/parameters.ts';
import { VOID_HEIGHT } from '../../drainage/routes.ts';
import { cellsUnder, OWN_CELLS, type Window } from './lattice.ts';

/** The map's cells beyond a window that can bear on it, through the halos of all levels. */
const REACH_CELLS = 80;

export interface ParentLayers {
  /** With the nearest ground in voids. */
  readonly heights: Float32Array;
  /** The top of any lake, and elsewhere the ground. */
  readonly levels: Float32Array;
  readonly routes: Uint32Array;
  readonly discharge: Float32Array;
  /** Catchments, in m². */
  readonly areas: Float32Array;
  /** 1 in a void. */
  readonly voids?: Float32Array;
}

export class Parent {
  private constructor(
    readonly grid: Grid,
    /** The cells that its layers hold. */
    readonly rect: Rect,
    readonly layers: ParentLayers,
    readonly wrap: boolean,
    /** `VOID_HEIGHT` with no sea. */
    readonly seaLevelM: number,
    /** Of the whole map. */
    readonly statistics: HeightStatistics,
    private readonly shoalM: number,
  ) {}

  /** `heights` is the whole of the ground that was drained. Only what bears on `window` is kept. */
  static async of(
    drainage: Drainage,
    heights: Float32Array,
    statistics: HeightStatistics,
    window?: Window,
  ): Promise<Parent> {
    const { grid, network, setting } = drainage;
    const wrap = network.p.wrap === 1;
    const near = window && statistics.voids === 0 ? cellsUnder(window, OWN_CELLS, REACH_CELLS) : wholeRect(grid);
    const rect = sharedRect(wrap ? { ...near, x: 0, width: grid.width } : near, wholeRect(grid)) as Rect;
    const { backend } = network.scheduler;
    const field = await drainage.areas();
    const [levels, routes, discharge, areas] = await Promise.all([
      backend.read(network.fields.filled, rect),
      backend.read(network.fields.routes, rect),
      backend.read(drainage.discharge, rect),
      backend.read(field, rect),
    ]);
    network.scope.free(field);
    const own = isWhole(grid, rect) ? heights : cropped(heights, wholeRect(grid), rect);
    const voids = statistics.voids > 0 ? own.map((heightM) => Number(Number.isNaN(heightM))) : undefined;
    const layers = { heights: extendedOverVoids(rect, own), levels, routes, discharge, areas, voids };
    const seaLevelM = Math.max(network.p.seaLevelM, VOID_HEIGHT);
    return new Parent(grid, rect, layers, wrap, seaLevelM, statistics, shoalM(setting.scale.reliefM));
  }

  /** Of a cell of the map, in the layers. Beyond them it is the nearest, or the one across the seam. */
  indexOf(x: number, y: number): number {
    const { rect } = this;
    const column = this.wrap ? x - rect.width * Math.floor(x / rect.width) : clamp(x - rect.x, 0, rect.width - 1);
    return clamp(y - rect.y, 0, rect.height - 1) * rect.width + column;
  }

  /** A copy of some cells of a layer. */
  cut(values: Float32Array, { x, y, width, height }: Rect): Float32Array {
    const part = new Float32Array(width * height);
    for (let row = 0; row < height; row++)
      for (let column = 0; column < width; column++)
        part[row * width + column] = values[this.indexOf(x + column, y + row)];
    return part;
  }

  /** The level of a lake that may reach a place, or else −∞. Ground that drains away from it is no part of it. `tops` stand in for the brims. */
  lakeLevelAt(x: number, y: number, tops = this.layers.levels): number {
    const { levels, heights } = this.layers;
    const ownM = levels[this.indexOf(Math.floor(x), Math.floor(y))];
    let levelM = -Infinity;
    for (let corner = 0; corner < 4; corner++) {
      const cell = this.indexOf(Math.floor(x - 0.5) + (corner & 1), Math.floor(y - 0.5) + (corner >> 1));
      if (levels[cell] - heights[cell] > this.shoalM && levels[cell] <= ownM) levelM = Math.max(levelM, tops[cell]);
    }
    return levelM;
  }
}
