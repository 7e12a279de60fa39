import type { CellPoint, Grid } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import { interpolate, type WrappingSize } from '../../core/raster.ts';
import type { Boundary } from '../../domain/map-parameters.ts';
import type { MapScale } from '../../domain/parameters.ts';
import type { MetrePoint } from './line.ts';

/** A map's ground on the host, asked about by place. Rivers are planned on it, and earthworks change it in place. */
export class Land implements Heightmap {
  readonly grid: Grid;
  readonly heights: Float32Array;
  readonly raster: WrappingSize;
  /** −∞ where there is no sea. */
  readonly seaM: number;
  /** The longer side of a cell. */
  readonly cellM: number;
  /** A slope that counts as gentle here. It follows the map, so that an island of mountains has lowlands too. */
  readonly gentleSlope: number;
  /** A drop that both floats and fixed-point ground keep, at any of the map's heights. */
  readonly leastDropM: number;

  constructor(
    { grid, heights }: Heightmap,
    readonly boundary: Boundary,
    readonly scale: MapScale,
  ) {
    this.grid = grid;
    this.heights = heights;
    this.raster = { width: grid.width, height: grid.height, wrap: boundary.edges === 'wrapped' };
    this.seaM = boundary.sea ? Math.fround(boundary.seaLevelM) : -Infinity;
    this.cellM = Math.max(...grid.cellSizeM);
    const overall = scale.reliefM / scale.extentM;
    this.gentleSlope = clamp(Math.max(overall, Math.min(5 * overall, 0.012)), 1e-6, 0.08);
    this.leastDropM = Math.max(1e-6 * (scale.reliefM + Math.abs(boundary.seaLevelM)), 1e-4);
  }

  toPlace(point: ArrayLike<number>): MetrePoint {
    const { cellSizeM } = this.grid;
    return [(point[0] + 0.5) * cellSizeM[0], (point[1] + 0.5) * cellSizeM[1]];
  }

  toPoint(place: MetrePoint): CellPoint {
    const { cellSizeM } = this.grid;
    return [place[0] / cellSizeM[0] - 0.5, place[1] / cellSizeM[1] - 0.5];
  }

  centreOf(cell: number): MetrePoint {
    return this.toPlace([cell % this.grid.width, Math.floor(cell / this.grid.width)]);
  }

  /** −1 off the map. */
  cellAt(place: MetrePoint, columns = 0, rows = 0): number {
    const { width, height, cellSizeM } = this.grid;
    const x = Math.floor(place[0] / cellSizeM[0]) + columns;
    const y = Math.floor(place[1] / cellSizeM[1]) + rows;
    return x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;
  }

  /** As `cellAt`, but a wrapped map has no side to be off. */
  cellAround(place: MetrePoint, columns = 0, rows = 0): number {
    if (!this.raster.wrap) return this.cellAt(place, columns, rows);
    return this.cellAt(this.nearestCopy([place[0] + columns * this.grid.cellSizeM[0], place[1]]), 0, rows);
  }

  /** NaN beside a void. */
  heightAt(place: MetrePoint): number {
    const { cellSizeM } = this.grid;
    return interpolate(this.raster, this.heights, place[0] / cellSizeM[0] - 0.5, place[1] / cellSizeM[1] - 0.5);
  }

  isSea(cell: number): boolean {
    return this.heights[cell] <= this.seaM;
  }

  /** False in the sea, in a void and off the map. */
  isDry(cell: number): boolean {
    return this.heights[cell] > this.seaM;
  }

  /** Whether the short way between two places is over a wrapped map's side. */
  acrossSeam(a: MetrePoint, b: MetrePoint): boolean {
    return Boolean(this.raster.wrap) && Math.abs(a[0] - b[0]) > (this.grid.width * this.grid.cellSizeM[0]) / 2;
  }

  /** On a wrapped map, `place` moved by whole widths to lie nearest to `other`, or by default on the map. */
  nearestCopy(place: MetrePoint, other?: MetrePoint): MetrePoint {
    if (!this.raster.wrap) return place;
    const widthM = this.grid.width * this.grid.cellSizeM[0];
    const turns = Math.floor((place[0] - (other ? other[0] - widthM / 2 : 0)) / widthM);
    return [place[0] - turns * widthM, place[1]];
  }

  /** The short way. */
  distanceM(a: MetrePoint, b: MetrePoint): number {
    const east = Math.abs(a[0] - b[0]);
    return Math.sqrt(
      (this.acrossSeam(a, b) ? this.grid.width * this.grid.cellSizeM[0] - east : east) ** 2 + (a[1] - b[1]) ** 2,
    );
  }

  /** The lowest cell that passes a test, within so many cells each way; else −1. */
  lowestNear(place: MetrePoint, reach: number, counts: (cell: number) => boolean): number {
    let lowest = -1;
    for (let rows = -reach; rows <= reach; rows++) {
      for (let columns = -reach; columns <= reach; columns++) {
        const cell = this.cellAt(place, columns, rows);
        if (cell >= 0 && counts(cell) && (lowest < 0 || this.heights[cell] < this.heights[lowest])) lowest = cell;
      }
    }
    return lowest;
  }

  /** Samples on square cells, at most `side` each way. */
  sampled(side: number): Land {
    const { grid } = this;
    const [widthM, heightM] = [grid.width * grid.cellSizeM[0], grid.height * grid.cellSizeM[1]];
    const cellM = Math.max(Math.max(widthM, heightM) / side, Math.min(...grid.cellSizeM));
    const [width, height] = [widthM, heightM].map((length) => Math.max(Math.round(length / cellM), 2));
    const heights = new Float32Array(width * height);
    for (let y = 0; y < height; y++) {
      const row = grid.width * Math.floor(((y + 0.5) * grid.height) / height);
      for (let x = 0; x < width; x++) {
        heights[y * width + x] = this.heights[row + Math.floor(((x + 0.5) * grid.width) / width)];
      }
    }
    const cellSizeM = [widthM / width, heightM / height] as const;
    return new Land({ grid: { width, height, cellSizeM }, heights }, this.boundary, this.scale);
  }
}
