import type { Size } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { distanceTo } from './distance.ts';
import type { Land } from './land.ts';
import type { MetrePoint } from './line.ts';

/** A coast is judged on this many cells each way at most, so the answers are the same at any larger size. */
const COAST_CELLS = 512;
const RAYS = 24;
/** Waves are fully grown after this share of the map's side. */
const FETCH = 0.35;
const HEADINGS = Array.from({ length: RAYS }, (_, ray) => {
  const angle = (2 * Math.PI * (ray + 0.5)) / RAYS;
  return [Math.cos(angle), Math.sin(angle)];
});

/** Where land and sea lie, on a small grid with a margin in which the map's border runs on. */
export class Coast implements Size {
  /** The map, without the margin. */
  readonly land: Land;
  readonly margin: number;
  readonly width: number;
  readonly height: number;
  /** The distance to land in cells, which is 0 on it. A void is no land. */
  readonly clearance: Float32Array;
  private inland?: Float32Array;

  constructor(map: Land) {
    this.land = map.sampled(COAST_CELLS);
    const { raster } = this.land;
    const margin = Math.ceil(Math.max(raster.width, raster.height) / 4);
    this.margin = margin;
    this.width = raster.width + 2 * margin;
    this.height = raster.height + 2 * margin;
    const dry = new Uint8Array(this.width * this.height);
    for (let y = 0; y < this.height; y++) {
      const row = raster.width * clamp(y - margin, 0, raster.height - 1);
      for (let x = 0; x < this.width; x++) {
        dry[y * this.width + x] = Number(this.land.isDry(row + columnOn(raster, x - margin)));
      }
    }
    this.clearance = distanceTo(this, dry);
  }

  /** False where a file has its whole sea at sea level, as SRTM's do. */
  get sounded(): boolean {
    const { heights, seaM } = this.land;
    return heights.reduce((lead, heightM) => lead + Number(heightM < seaM) - Number(heightM === seaM), 0) >= 0;
  }

  placeOf(index: number): MetrePoint {
    return this.land.toPlace([(index % this.width) - this.margin, Math.floor(index / this.width) - this.margin]);
  }

  /** The place must be on the map. */
  indexOf(place: MetrePoint): number {
    const [x, y] = this.land.toPoint(place);
    return (Math.round(y) + this.margin) * this.width + Math.round(x) + this.margin;
  }

  /** How far a place on the map is from any water. */
  inlandM(place: MetrePoint): number {
    this.inland ??= distanceTo(
      this,
      new Uint8Array(this.clearance.length).map((_, index) => Math.sign(this.clearance[index])),
    );
    return this.inland[this.indexOf(place)] * this.land.cellM;
  }

  /** How much open water lies around a place: 0 in a pond, about 1 on a straight shore, and 2 far out at sea. */
  exposureAt(place: MetrePoint): number {
    const { width, height, clearance } = this;
    const start = this.waterNear(this.indexOf(place));
    const [x, y] = [(start % width) + 0.5, Math.floor(start / width) + 0.5];
    const fetch = (FETCH * this.land.scale.extentM) / this.land.cellM;
    let sum = 0;
    for (const [east, south] of HEADINGS) {
      let along = 0;
      for (let free = clearance[start]; free > 0 && along < fetch; ) {
        along += Math.max(free - 1, 0.7);
        const column = Math.floor(x + along * east);
        const row = Math.floor(y + along * south);
        free = column < 0 || row < 0 || column >= width || row >= height ? fetch : clearance[row * width + column];
      }
      sum += Math.min(along / fetch, 1) ** 1.5;
    }
    return (2 * sum) / RAYS;
  }

  /** From 0 on an open shore to 1 where no waves come. */
  shelterAt(place: MetrePoint): number {
    return Math.max(1 - this.exposureAt(place), 0);
  }

  /** The most open cell beside one, so that a nick in the shore does not count as a harbour. */
  private waterNear(index: number): number {
    let best = index;
    for (let k = 0; k < 9; k++) {
      const other = index + (Math.floor(k / 3) - 1) * this.width + (k % 3) - 1;
      if (this.clearance[other] > this.clearance[best]) best = other;
    }
    return best;
  }
}
